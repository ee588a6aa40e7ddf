/**
 * Everything about one mod id in one match: the version that is flying, its rockets, its account and its
 * record. It shares nothing with any other mod's supervisor, so no mod can change how another flies.
 */

import type { Scene } from "../bindings/command-buffer.ts";
import { HOOKS, type HookName, Stage } from "../bindings/constants.ts";
import type { Output } from "../bindings/host.ts";
import { type BudgetRules, QUARANTINE_OVERRUNS, QUARANTINE_WINDOW_SECONDS } from "../common/limits.ts";
import { Sketchpad } from "../diagnostics/debug-draw.ts";
import { type Fault, Journal, type LogLine } from "../diagnostics/fault-log.ts";
import { Usage } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { Engine } from "../quickjs/instance-pool.ts";
import { type Airframe, DEFAULT_AIRFRAME } from "../sandbox/description.ts";
import { carryOver } from "../sandbox/migration.ts";
import { type HookCall, Program, type Tuning } from "../sandbox/mod-instance.ts";
import { Version } from "../sandbox/param-sets.ts";
import type { Failure } from "../sandbox/sandbox.ts";
import type { Outcome, Rocket } from "../world/types.ts";
import { Budget } from "./budget.ts";
import { Flight } from "./rocket-task.ts";
import type { SupervisorSnapshot } from "./snapshot.ts";

export interface SupervisorOptions {
  readonly engine: Engine;
  readonly seed: number;
  readonly budget: BudgetRules;
  readonly onLog: (line: LogLine) => void;
}

export class Supervisor {
  readonly journal: Journal;
  readonly usage = new Usage();
  readonly sketchpad = new Sketchpad((text) => this.journal.warn(text));
  /** The last one offered, whether or not it loaded. Undefined once the mod is unloaded. */
  latest: CompiledMod | undefined;
  /** The last one that loaded. */
  version: Version | undefined;
  /** Why `latest` did not load. */
  loadFault: Fault | undefined;
  /** Why the mod is in quarantine. */
  quarantine: string | undefined;
  tuned: ParamValues = {};
  flights: Flight[] = [];
  private readonly options: SupervisorOptions;
  private readonly output: Output;
  private readonly call: HookCall;
  private budget: Budget;
  private overrunTimes: number[] = [];
  private launches = 0;
  private tick = 0;
  /** Those that have ended and have not been let go of. */
  private ended: Flight[] = [];
  /** Where the last tick ran out of ops, and so where the next one starts. */
  private resume: { serial: number; stage: Stage } | undefined;

  constructor(id: string, options: SupervisorOptions) {
    this.options = options;
    this.journal = new Journal(id, options.onLog);
    this.budget = new Budget(options.budget);
    this.call = { elapsed: Number.NaN, allowance: options.budget.opsPerCall } as HookCall;
    this.output = {
      log: (level, text) => this.journal.log(level, text),
      shape: (...shape) => this.sketchpad.shape(...shape),
      plot: (name, value) => this.sketchpad.plot(name, value),
    };
  }

  snapshot(): SupervisorSnapshot {
    const { latest, loadFault, quarantine, tuned, overrunTimes, launches, tick, resume } = this;
    return {
      plain: { latest, loadFault, quarantine, tuned, overrunTimes, launches, tick, resume },
      version: this.version?.snapshot(),
      flights: this.flights.map((flight) => flight.snapshot()),
      budget: this.budget.snapshot(),
      journal: this.journal.snapshot(),
      usage: this.usage.snapshot(),
    };
  }

  restore({ plain, version, flights, ...saved }: SupervisorSnapshot, findRocket: (id: number) => Rocket): void {
    Object.assign(this, plain);
    this.version = version && Version.restore(this.programOf(version.program.mod), version);
    this.flights = flights.map((flight) => Flight.restore(findRocket(flight.rocket), flight));
    this.ended = this.flights.filter(({ outcome }) => outcome);
    this.budget.restore(saved.budget);
    this.journal.restore(saved.journal);
    this.usage.restore(saved.usage);
  }

  private programOf(mod: CompiledMod): Program {
    return new Program(this.options.engine, mod, this.options.seed, this.output);
  }

  /** The version whose code may run. */
  private get active(): Version | undefined {
    return this.quarantine === undefined ? this.version : undefined;
  }

  private start(mod: CompiledMod): Version | undefined {
    const program = this.programOf(mod);
    const result = mod.problem ?? program.load();
    this.usage.addOverhead(program.sandbox.lastOps);
    this.loadFault = "message" in result ? this.journal.describe(mod, "load", null, result) : undefined;
    if (!("message" in result)) return new Version(program, result);
    program.sandbox.close();
    return undefined;
  }

  /** If it does not load, the last good version keeps flying. */
  load(mod: CompiledMod): void {
    this.latest = mod;
    const old = this.version?.program;
    let next = this.start(mod);
    if (!next) return;
    const canCarry = old && !old.sandbox.death && !next.program.description.isLibrary;
    let carried = canCarry ? carryOver(old, next.program, this.flights) : undefined;
    this.usage.addOverhead(carried?.ops ?? 0);
    if (next.program.sandbox.death) {
      carried = {
        states: new Map(),
        ops: 0,
        warnings: ["There is too much state to carry over a reload: all of it starts afresh."],
      };
      next = this.start(mod);
      if (!next) return;
    }
    if (old) next.program.bridge.random.counter = old.bridge.random.counter;
    this.replaceVersion(next);
    for (const flight of this.flights) {
      flight.handOver(carried?.states.get(flight) ?? 0);
      if (next.program.description.isLibrary) flight.flyStraight();
    }

    const { id = mod.source.id } = mod.manifest;
    if (id !== mod.source.id)
      this.journal.warn(`mod.json gives the id "${id}", but a mod's id is the name of its folder.`);
    for (const warning of [...next.program.description.warnings, ...(carried?.warnings ?? [])])
      this.journal.warn(warning);
  }

  /** Its rockets fly straight, and are taken up again if the mod comes back. */
  unload(): void {
    this.replaceVersion(undefined);
    this.latest = this.loadFault = undefined;
    for (const flight of this.flights) {
      flight.handOver(0);
      flight.flyStraight();
    }
  }

  private replaceVersion(next: Version | undefined): void {
    this.version?.program.sandbox.close();
    this.version = next;
    this.quarantine = this.resume = undefined;
    this.overrunTimes = [];
    this.budget = new Budget(this.options.budget);
    this.journal.restart();
    this.usage.restart();
    this.sketchpad.clear();
  }

  setParams(values: ParamValues): void {
    this.tuned = values;
    for (const flight of this.flights) flight.tuning = undefined;
    this.keepHouse(this.version?.forgetTunings() ?? 0);
  }

  /** Frees the `shared` of any other team, unless it still has rockets. */
  keepTeams(teams: readonly string[]): void {
    const program = this.version?.program;
    if (!program) return;
    const wanted = new Set([...teams, ...this.flights.map(({ rocket }) => rocket.team)]);
    for (const [team, memory] of program.shared) {
      if (wanted.has(team)) continue;
      program.shared.delete(team);
      this.keepHouse(program.release(memory));
    }
  }

  private tuningFor(version: Version, params: ParamValues): Tuning {
    return version.tuningFor(this.tuned, params, (failure) => {
      this.keepHouse(version.program.sandbox.lastOps);
      if (failure) this.blame(version.program, failure, null);
    });
  }

  airframe(params: ParamValues): Airframe {
    return (this.active ? this.tuningFor(this.active, params) : this.version?.defaults)?.airframe ?? DEFAULT_AIRFRAME;
  }

  launch(rocket: Rocket, params: ParamValues): Flight {
    const flight = new Flight(rocket, this.launches++, params, this.tick + 1);
    this.flights.push(flight);
    return flight;
  }

  /** Serves the rockets in launch order, or in rotation while there are more than the mod can afford. */
  guide(scene: Scene): void {
    this.tick++;
    this.budget.earn();
    this.usage.nextTick();
    this.journal.nextTick();
    this.sketchpad.nextTick();
    const { flights, resume } = this;
    this.resume = undefined;
    const first = resume
      ? Math.max(
          0,
          flights.findIndex(({ serial }) => serial >= resume.serial),
        )
      : 0;
    for (let served = 0; served < flights.length && this.active; served++) {
      const flight = flights[(first + served) % flights.length] as Flight;
      const from = flight.serial === resume?.serial ? resume.stage : Stage.Launch;
      const stage = this.serve(flight, from, scene, flights.length - served);
      if (stage === undefined) continue;
      this.resume = { serial: flight.serial, stage };
      return;
    }
  }

  end(flight: Flight, outcome: Outcome): void {
    flight.outcome = outcome;
    this.ended.push(flight);
  }

  /** Runs `end` for the rockets that have ended, as far as the balance allows, and lets go of those that are done. */
  finish(scene: Scene): void {
    const { flights, ended } = this;
    if (ended.length === 0) return;
    for (const flight of ended.sort((a, b) => a.serial - b.serial)) {
      if (this.active && !flight.isDone) this.serve(flight, Stage.Launch, scene, 1);
      else flight.isDone = true;
    }
    const done = ended.filter(({ isDone }) => isDone);
    this.ended = ended.filter(({ isDone }) => !isDone);
    // Both lists are in launch order, so the flights that stay need not even be read.
    let gone = 0;
    for (let index = 0; index < flights.length; index++) {
      const flight = flights[index] as Flight;
      if (flight === done[gone]) gone++;
      else flights[index - gone] = flight;
    }
    flights.length -= gone;
    for (const flight of done) this.letGo(flight);
  }

  private letGo({ rocket, state }: Flight): void {
    this.sketchpad.erase(rocket.id);
    if (state && this.version) this.keepHouse(this.version.program.release(state));
  }

  /** Runs a rocket's due hooks. Returns the stage at which the balance ran out, if it did. */
  private serve(flight: Flight, from: Stage, scene: Scene, unserved: number): Stage | undefined {
    const { dt } = scene.world;
    let share: number | undefined;
    let spent = 0;
    for (let next = from; !flight.isDone; ) {
      if (!flight.tuning && this.active) flight.tuning = this.tuningFor(this.active, flight.params);
      const { tuning } = flight;
      const program = this.active?.program;
      if (!program || !tuning) return undefined;
      const stage = flight.nextDue(next, program.methods, this.tick, dt);
      if (stage === undefined) break;
      if (!this.budget.canCall) {
        this.usage.markThrottled();
        return stage;
      }
      if (scene.drawing) this.sketchpad.begin(flight.rocket.id, HOOKS[stage]);
      share ??= this.budget.fairShare(this.flights.length, unserved);
      const { call } = this;
      call.stage = stage;
      call.guided = flight;
      call.scene = scene;
      call.tuning = tuning;
      call.elapsed = flight.markRun(stage, this.tick, dt);
      call.share = share - spent;
      const failure = program.callHook(call);
      spent += program.sandbox.lastOps;
      flight.ops = spent;
      this.settle(program, stage, failure);
      next = stage + 1;
    }
    flight.isDone = flight.outcome !== undefined;
    return undefined;
  }

  private settle(program: Program, stage: Stage, failure: Failure | undefined): void {
    const { sandbox } = program;
    this.budget.spend(sandbox.lastOps);
    this.usage.addCall(stage, sandbox.lastOps);
    const refusedImport = program.modules.takeProblem();
    if (refusedImport) this.journal.fault(program.mod, "load", HOOKS[stage], refusedImport);
    if (failure) this.blame(program, failure, HOOKS[stage]);
    if (sandbox.isUntidy && this.active) this.keepHouse(sandbox.tidy());
  }

  private keepHouse(ops: number): void {
    this.budget.spendOnHousekeeping(ops);
    this.usage.addOverhead(ops);
    const program = this.active?.program;
    if (program?.sandbox.death) this.blame(program, program.sandbox.death, null);
  }

  private blame(program: Program, failure: Failure, hook: HookName | null): void {
    if (!this.active) return;
    const where = program.locate(failure, hook ? program.description.hooks[hook] : undefined);
    this.journal.fault(program.mod, failure.kind, hook, { ...where, message: failure.message });
    const { time } = this.journal;
    if (failure.kind === "budget") {
      this.overrunTimes = [...this.overrunTimes.filter((then) => time - then < QUARANTINE_WINDOW_SECONDS), time];
    }
    if (failure.kind === "memory") this.quarantine = "It ran out of memory.";
    else if (program.sandbox.death) {
      this.quarantine =
        failure.kind === "budget"
          ? "It overran its budget inside a built-in, which had to be cut off."
          : "It crashed its sandbox.";
    } else if (this.overrunTimes.length >= QUARANTINE_OVERRUNS) {
      this.quarantine = `It overran its budget ${QUARANTINE_OVERRUNS} times in ${QUARANTINE_WINDOW_SECONDS} seconds.`;
    } else return;
    this.sketchpad.clear();
    for (const flight of this.flights) flight.flyStraight();
  }
}
