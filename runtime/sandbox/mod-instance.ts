/** One version of one mod, loaded in its own sandbox. It runs what the scheduler asks for, and knows no budget. */

import { type CommandBuffer, Host, type Output } from "../bindings/host.ts";
import type { ContextType, HookArguments } from "../bindings/objects.ts";
import { writeWorldViews } from "../bindings/views.ts";
import type { Problem } from "../common/errors.ts";
import { Random } from "../common/hash.ts";
import { INTROSPECTION_OPS, OVERHEAD_OPS } from "../common/limits.ts";
import { recordFrom } from "../common/records.ts";
import { FieldError } from "../common/schema.ts";
import { type CompiledMod, locateText, moduleOf } from "../loader/mod.ts";
import { type ParamValues, resolveParams } from "../loader/params.ts";
import type { Handle, Template } from "../quickjs/index.ts";
import type { Subject } from "../world/subject.ts";
import type { Outcome } from "../world/types.ts";
import type { WorldView } from "../world/view.ts";
import { type Airframe, type Description, parseDescription } from "./description.ts";
import type { Engine, QuickJs } from "./engine.ts";
import { describeLoadFailure, Failure } from "./failure.ts";
import { HOST_MODULES, loadAllowance, ModuleLoader } from "./module-loader.ts";
import { createParamSet, type ParamSet, ParamSets, tryParamSet } from "./param-sets.ts";
import { installProbes, type ProbeListener } from "./probe-listener.ts";
import { installPrograms } from "./programs.ts";
import { Sandbox, type SandboxSnapshot } from "./sandbox.ts";
import { HOOKS, type Hook, KINDS, MEMORIES, type Member, SHARED, type SubjectKind } from "./subjects.ts";

/** What a mod instance knows of a task: its subject, and that subject's `state` in the sandbox. */
export interface HookTask {
  readonly kind: SubjectKind;
  readonly subject: Subject;
  /** 0 until the launch call has made it. */
  state: Handle;
  /** Whether `state` is still that of the rocket that split. A fragment's `launch` begins by copying it. */
  isStateInherited: boolean;
  /** The address of the object behind `state`, or 0 until a hook has needed it. */
  stateObject: number;
  readonly outcome: Outcome | undefined;
}

/** Mutable, so that the caller can reuse one object for every call. */
export interface HookCall {
  hook: Hook;
  task: HookTask;
  view: WorldView;
  paramSet: ParamSet;
  elapsed: number;
  allowance: number;
  /** What `world.opsLeft` starts from. */
  share: number;
}

/** Handles are addresses, so they stay valid in the restored memory. */
export interface ModInstanceSnapshot {
  readonly mod: CompiledMod;
  readonly sandbox: SandboxSnapshot;
  readonly plain: Pick<ModInstance, "description" | "sections" | "methods" | "defaults">;
  readonly shared: readonly (readonly [team: string, memory: Handle])[];
  readonly strings: readonly (readonly [text: string, string: Handle])[];
  readonly paramSets: readonly (readonly [values: string, paramSet: ParamSet | null])[];
  readonly files: readonly string[];
  readonly random: number;
}

/** The price of the host's own work to start a hook. */
const HOOK_OPS = 16;
const NO_OUTPUT: Output = { log() {}, shape() {}, plot() {} };
const hookArguments: HookArguments = { state: 0, shared: 0, params: 0, elapsed: Number.NaN, outcome: undefined };

export class ModInstance {
  readonly sandbox: Sandbox;
  readonly host: Host;
  readonly modules: ModuleLoader;
  /** Each team's `shared`. */
  readonly shared = new Map<string, Handle>();
  /** `load` or `restore` sets these five. */
  paramSets!: ParamSets;
  description!: Description;
  defaults!: ParamSet;
  /** By name, the parts of the mod's default export that hold each kind's members. Each is `this` in its hooks. */
  sections: Readonly<Record<string, Handle>> = {};
  /** In the order of HOOKS, with 0 for a hook that the mod does not have. */
  methods: readonly Handle[] = [];
  private preview: { readonly tuned: ParamValues; readonly airframe: Airframe } | undefined;
  /** The view that `world` and `draw` were last written from. */
  private writtenView: WorldView | undefined;
  /** The last hook's team and its `shared`, which saves most lookups. A team can leave between ticks, so a new view resets it. */
  private lastTeam: string | undefined;
  private lastShared: Handle = 0;
  /** Whether the last hook ran to its end, and failed only by a promise that nothing awaited. Its commands then stand. */
  private hasOnlyRejected = false;

  constructor(
    private readonly engine: Engine,
    readonly mod: CompiledMod,
    random: Random,
    output: Output,
    private readonly probes?: ProbeListener,
  ) {
    this.modules = new ModuleLoader(probes?.instrumented ?? mod);
    this.host = new Host(output, random);
    this.sandbox = new Sandbox(engine, this.host, this.modules, engine.bootImage, probes);
  }

  /** Runs the mod's top level and reads its definition. Returns why the mod cannot fly, if it cannot. */
  load(): Problem | undefined {
    const result = this.sandbox.attempt(loadAllowance(this.probes?.instrumented ?? this.mod), (quickJs) => {
      try {
        return this.evaluate(quickJs);
      } catch (error) {
        if (!(error instanceof FieldError)) throw error;
        return { ...locateText(this.mod, this.mod.main, ...error.path.map(String)), message: error.message };
      }
    });
    const refusedImport = this.modules.takeProblem();
    if (refusedImport) return refusedImport;
    if (!(result instanceof Failure)) return result;
    return describeLoadFailure(result, this.mod, this.modules.loaded);
  }

  private evaluate(quickJs: QuickJs): Problem | undefined {
    const { api, boot } = quickJs;
    if (this.probes) installProbes(quickJs);
    installPrograms(quickJs, this.modules.programs);
    const entry = api.evalModule(`${HOST_MODULES}entry`, `export * as main from ${JSON.stringify(this.mod.main)};`);
    if (!entry)
      return { file: this.mod.main, line: null, message: "The top level awaits a promise that never settles." };

    const main = api.get(entry, "main");
    const report = api.readText(api.call(boot.prelude.adopt, main));
    this.sections = recordFrom(
      KINDS.map(({ section }) => section),
      (name) => api.keep(api.call(boot.prelude.sectionOf, name)),
    );
    this.description = parseDescription(
      report,
      (section) => api.readText(api.call(boot.prelude.describeSection, this.sections[section] as Handle)),
      (file) => moduleOf(this.mod, file) !== undefined,
    );
    this.paramSets = new ParamSets(this.sandbox, this.description.params);
    this.methods = HOOKS.map(({ name, section, key }) =>
      this.description.hooks[name] ? api.keep(api.get(this.sections[section] as Handle, key)) : 0,
    );
    // A mistake in `state` or `shared` would fail every subject. Finding it now keeps the last good version flying.
    this.withFixedSeed(() => {
      for (const memory of MEMORIES) api.release(this.createMemory(quickJs, memory));
    });
    this.defaults = createParamSet(quickJs, resolveParams(this.description.params));
    const rejection = api.takeRejection();
    if (rejection) throw rejection;
    return undefined;
  }

  snapshot(): ModInstanceSnapshot {
    const { mod, description, sections, methods, defaults, host } = this;
    return {
      mod,
      plain: { description, sections, methods, defaults },
      sandbox: this.sandbox.snapshot(),
      shared: [...this.shared],
      strings: [...host.strings],
      paramSets: [...this.paramSets.made],
      files: [...this.modules.loaded],
      random: host.random.counter,
    };
  }

  /** Takes the place of `load`. None of the mod's code runs. */
  restore(saved: ModInstanceSnapshot): this {
    this.sandbox.restore(saved.sandbox);
    for (const [team, memory] of saved.shared) this.shared.set(team, memory);
    for (const [text, string] of saved.strings) this.host.strings.set(text, string);
    this.paramSets = new ParamSets(this.sandbox, saved.plain.description.params, new Map(saved.paramSets));
    this.modules.loaded.push(...saved.files);
    this.host.random.counter = saved.random;
    return Object.assign(this, saved.plain);
  }

  /** Runs `work` with a separate `Math.random`, so that a trial call of `state()` does not advance the mod's own. */
  withFixedSeed<Result>(work: () => Result): Result {
    const { random } = this.host;
    this.host.random = new Random(0, "");
    try {
      return work();
    } finally {
      this.host.random = random;
    }
  }

  /** Calls the mod's `state()` or `shared()`. The caller owns the result. */
  createMemory({ api, boot }: QuickJs, { section, key, name }: Member): Handle {
    const { host } = this;
    const holder = this.sections[section] as Handle;
    return api.keep(api.call(boot.prelude.createMemory, holder, host.cachedString(key), host.cachedString(name)));
  }

  /** This version as it was when it had just loaded, in a new sandbox, which the caller must close. */
  loadAgain(random: Random): ModInstance {
    const ignore = (): void => {};
    const { instrumented } = this.probes ?? {};
    const probes = instrumented && { instrumented, beginHook: ignore, onProbe: ignore, endHook: ignore };
    const instance = new ModInstance(this.engine, this.mod, random, NO_OUTPUT, probes);
    instance.load();
    return instance;
  }

  /** The launch call also makes the subject's `state`, so it is made even for a mod that has no `launch` hook. */
  callHook(call: HookCall): Failure | undefined {
    const { host } = this;
    const { task, view, allowance } = call;
    const { kind, subject } = task;
    const commands: CommandBuffer = host.commands[kind.name];
    host.view = view;
    host.subject = subject;
    host.subjectName = kind.name;
    host.shareEndsAt = allowance - call.share;
    commands.clear();
    this.probes?.beginHook(call.hook, subject.id, allowance);
    this.hasOnlyRejected = false;
    const failure = this.sandbox.attempt(allowance, this.runHook, call);
    this.probes?.endHook(allowance - this.sandbox.lastOps);
    host.view = host.subject = undefined;
    if ((!failure || this.hasOnlyRejected) && !task.outcome) commands.applyTo(subject, view);
    return failure;
  }

  private readonly runHook = (quickJs: QuickJs, { hook, task, view, paramSet, elapsed }: HookCall): undefined => {
    const { api, writer, boot } = quickJs;
    const { host } = this;
    const { kind, subject } = task;
    api.meter.spend(HOOK_OPS);
    if (view !== this.writtenView) {
      writeWorldViews(view, host);
      this.writtenView = view;
      this.lastTeam = undefined;
    }
    kind.writeView(subject, host);
    if (subject.team !== this.lastTeam) {
      this.lastShared = this.shared.get(subject.team) ?? this.createMemory(quickJs, SHARED);
      this.shared.set(subject.team, this.lastShared);
      this.lastTeam = subject.team;
    }
    if (task.isStateInherited) this.copyInheritedState(quickJs, task);
    task.state ||= this.createMemory(quickJs, kind.state);
    const method = this.methods[hook.index];
    if (!method) return;

    task.stateObject ||= writer.addressOf(task.state);
    hookArguments.state = task.stateObject;
    hookArguments.shared = this.lastShared;
    hookArguments.params = paramSet.params;
    hookArguments.elapsed = elapsed;
    hookArguments.outcome = task.outcome;
    const contextType = hook.context as ContextType;
    const context = contextType.create(hookArguments, host);
    const exception = api.callAndSettle(method, this.sections[kind.section] as Handle, writer.lend(context));
    writer.takeBack(context, boot.objectTemplates[contextType.id] as Template);
    if (exception) throw exception;
    const rejection = api.takeRejection();
    // A refused `import()` rejects too, but is reported in better words.
    if (!rejection || this.modules.hasProblem) return;
    this.hasOnlyRejected = api.meter.opsLeft() >= 0;
    throw rejection;
  };

  /** If the copy fails, the fragment is left with no state, and so is launched afresh in the next tick. */
  private copyInheritedState({ api, boot }: QuickJs, task: HookTask): void {
    const inherited = api.temporary(task.state);
    task.state = 0;
    task.isStateInherited = false;
    task.state = api.keep(api.call(boot.prelude.copyState, inherited, this.lastShared));
  }

  /** Returns the place of the first NaN in a subject's `state` or its team's `shared`, such as "state.aim.x". */
  findNaN({ kind, subject, state }: HookTask): string | undefined {
    const { reader } = this.sandbox;
    const shared = this.shared.get(subject.team);
    const inState = state ? reader?.findNaN(state) : undefined;
    if (inState !== undefined) return `${kind.state.name}.${inState}`;
    const inShared = shared ? reader?.findNaN(shared) : undefined;
    return inShared === undefined ? undefined : `shared.${inShared}`;
  }

  /** Returns 0 if the sandbox is dead. */
  duplicate(handle: Handle): Handle {
    const result = this.sandbox.attempt(OVERHEAD_OPS, ({ api }) => api.duplicate(handle));
    return result instanceof Failure ? 0 : result;
  }

  /** Returns the ops that freeing took. */
  release(handle: Handle): number {
    this.sandbox.attempt(OVERHEAD_OPS, ({ api }) => api.release(handle));
    return this.sandbox.lastOps;
  }

  /** A sandbox in which the mod's code can run without affecting the match. The caller must close it. */
  private copySandbox(): Sandbox {
    const host = new Host(NO_OUTPUT, new Random(0, ""));
    return new Sandbox(this.engine, host, new ModuleLoader(this.mod), this.sandbox.save());
  }

  /** The airframe for these values, for display. It is found in a copy of the sandbox, unless it is known already. */
  previewAirframe(tuned: ParamValues): Airframe {
    if (Object.keys(tuned).length === 0 || this.sandbox.death) return this.defaults.airframe;
    if (this.preview?.tuned !== tuned) {
      const copy = this.copySandbox();
      const result = tryParamSet(copy, resolveParams(this.description.params, tuned));
      copy.close();
      this.preview = { tuned, airframe: (result instanceof Failure ? this.defaults : result).airframe };
    }
    return this.preview.airframe;
  }

  /** Returns the fields of each `state` or `shared` as text. The mod's getters may run, so it reads a copy of the sandbox. */
  inspect(memories: readonly Handle[]): [name: string, value: string][][] {
    const copy = this.copySandbox();
    const texts = memories.map((memory) =>
      copy.attempt(INTROSPECTION_OPS, ({ api, boot }) => api.readText(api.call(boot.prelude.inspect, memory))),
    );
    copy.close();
    return texts.map((text) => {
      if (text instanceof Failure) return [["(unreadable)", text.message]];
      return [...text.matchAll(/^([^\t\n]*)\t(.*)$/gm)].map(([, name = "", value = ""]) => [name, value]);
    });
  }
}
