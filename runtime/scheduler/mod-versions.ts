/** Swaps the versions of one mod id: it loads each, migrates state into it, and keeps the last good one running. */

import type { Output } from "../bindings/host.ts";
import type { Random } from "../common/hash.ts";
import type { Fault, FaultLog } from "../diagnostics/fault-log.ts";
import type { Tracer } from "../diagnostics/tracer.ts";
import type { Usage } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { Engine } from "../sandbox/engine.ts";
import { Failure } from "../sandbox/failure.ts";
import { migrateState } from "../sandbox/migration/migrate.ts";
import { ModInstance, type ModInstanceSnapshot } from "../sandbox/mod-instance.ts";
import type { Task } from "./task.ts";

export interface VersionOptions {
  readonly engine: Engine;
  /** Makes the generator behind a mod's `Math.random`, at its start. */
  readonly randomOfMod: (id: string) => Random;
  readonly onFault: ((fault: Fault, quarantine: string | null) => void) | undefined;
}

export interface VersionsSnapshot extends Pick<ModVersions, "latest" | "loadFaults"> {
  readonly instance: ModInstanceSnapshot | undefined;
}

export class ModVersions {
  /** The last version given to `load`, whether or not it loaded. Undefined once the mod is unloaded. */
  latest: CompiledMod | undefined = undefined;
  /** The last version that loaded. */
  instance: ModInstance | undefined = undefined;
  /** Why `latest` did not load. */
  loadFaults: readonly Fault[] = [];
  /** Every version that is loaded while this is set runs in its instrumented form. */
  tracer: Tracer | undefined = undefined;

  constructor(
    private readonly options: VersionOptions,
    private readonly output: Output,
    private readonly faultLog: FaultLog,
    private readonly usage: Usage,
  ) {}

  snapshot(): VersionsSnapshot {
    return { latest: this.latest, loadFaults: this.loadFaults, instance: this.instance?.snapshot() };
  }

  restore({ latest, loadFaults, instance }: VersionsSnapshot): void {
    this.latest = latest;
    this.loadFaults = loadFaults;
    this.instance = instance && this.instantiate(instance.mod).restore(instance);
  }

  /** Moves the tasks to the new version. Returns false if it does not load, and the last good version then runs on. */
  load(mod: CompiledMod, tasks: readonly Task[]): boolean {
    this.latest = mod;
    const old = this.instance;
    let next = this.start(mod);
    if (!next) return false;
    const canMigrate = old && !old.sandbox.death && !next.description.isLibrary;
    let migration = canMigrate ? migrateState(old, next, tasks, this.newRandom(mod)) : undefined;
    if (migration instanceof Failure) {
      const warnings = [`All of state and shared start afresh, since carrying them over failed. ${migration.message}`];
      migration = { states: new Map(), ops: next.sandbox.lastOps, warnings };
      next.sandbox.close();
      next = this.start(mod);
      if (!next) return false;
    }
    this.usage.addOverhead(migration?.ops ?? 0);
    if (old) next.host.random.counter = old.host.random.counter;
    this.replaceInstance(next);
    for (const task of tasks) {
      task.switchVersion(migration?.states.get(task) ?? 0);
      if (next.description.isLibrary) task.letGo();
    }

    for (const warning of [...(mod.warnings ?? []), ...next.description.warnings]) this.faultLog.warn(warning);
    for (const warning of migration?.warnings ?? []) this.faultLog.warnOfReload(warning);
    return true;
  }

  /** Swaps the running version for its instrumented form, by a reload that the mod is not told of. */
  instrument(tasks: readonly Task[]): void {
    const { instance, latest, loadFaults } = this;
    const wereDue = tasks.map(({ isReloadDue }) => isReloadDue);
    if (instance) this.load(instance.mod, tasks);
    this.latest = latest;
    this.loadFaults = loadFaults;
    for (const [index, task] of tasks.entries()) task.isReloadDue &&= wereDue[index] === true;
  }

  /** The tasks let go of their subjects, and start afresh if the mod is loaded again. */
  unload(tasks: readonly Task[]): void {
    this.replaceInstance(undefined);
    this.latest = undefined;
    this.loadFaults = [];
    for (const task of tasks) {
      task.switchVersion(0);
      task.letGo();
    }
  }

  private newRandom(mod: CompiledMod): Random {
    return this.options.randomOfMod(mod.source.id);
  }

  private instantiate(mod: CompiledMod): ModInstance {
    return new ModInstance(this.options.engine, mod, this.newRandom(mod), this.output, this.tracer?.listenerFor(mod));
  }

  private start(mod: CompiledMod): ModInstance | undefined {
    const instance = this.instantiate(mod);
    const problem = mod.problem ?? instance.load();
    this.usage.addOverhead(instance.sandbox.lastOps);
    const problems = problem ? [problem, ...(problem.others ?? [])] : [];
    this.loadFaults = problems.map((one) => this.faultLog.describe(mod, "load", null, one));
    if (!problem) return instance;
    for (const fault of this.loadFaults) this.options.onFault?.(fault, null);
    instance.sandbox.close();
    return undefined;
  }

  private replaceInstance(next: ModInstance | undefined): void {
    this.instance?.sandbox.close();
    this.instance = next;
    this.faultLog.restart();
    this.usage.restart();
  }
}
