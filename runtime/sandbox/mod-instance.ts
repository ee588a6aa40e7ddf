/** One version of one mod, loaded in its own sandbox. It runs what it is told to, and keeps no accounts. */

import type { Scene } from "../bindings/command-buffer.ts";
import { HOOKS, type MemoryName, Stage } from "../bindings/constants.ts";
import { Bridge, type Output } from "../bindings/host.ts";
import { type Location, NOWHERE, type Problem } from "../common/errors.ts";
import { Random } from "../common/hash.ts";
import { ERRAND_OPS, HOUSEKEEPING_OPS, LOAD_OPS } from "../common/limits.ts";
import { FieldError } from "../common/schema.ts";
import { type CompiledMod, locateText, moduleOf } from "../loader/mod.ts";
import { type ParamValues, resolveParams } from "../loader/params.ts";
import type { Handle } from "../quickjs/api.ts";
import type { Engine, Seat } from "../quickjs/instance-pool.ts";
import type { Outcome, Rocket } from "../world/types.ts";
import { type Airframe, type Description, parseDescription, parseTuning } from "./description.ts";
import { HOST_MODULES, ModuleLoader } from "./module-loader.ts";
import { Failure, Sandbox } from "./sandbox.ts";
import type { ProgramSnapshot } from "./snapshot.ts";

/** One set of param values, and what the mod makes of them. */
export interface Tuning {
  readonly params: Handle;
  readonly airframe: Airframe;
  readonly thinkEvery: number;
}

/** A rocket as its mod knows it. */
export interface Guided {
  readonly rocket: Rocket;
  /** 0 until `launch` has made it. */
  state: Handle;
  /** The address of the object that `state` holds, or 0 until a hook has needed it. */
  stateObject: number;
  readonly outcome: Outcome | undefined;
}

/** The caller may use one of these for every call. */
export interface HookCall {
  stage: Stage;
  guided: Guided;
  scene: Scene;
  tuning: Tuning;
  elapsed: number;
  allowance: number;
  /** What `world.opsLeft` starts from. */
  share: number;
}

/** The host's own work to start a hook. */
const HOOK_OPS = 16;
const SILENCE: Output = { log() {}, shape() {}, plot() {} };
const NOT_LOADED: Description = { isLibrary: true, params: {}, presets: {}, hooks: {}, warnings: [] };

export class Program {
  readonly mod: CompiledMod;
  readonly sandbox: Sandbox;
  readonly bridge: Bridge;
  readonly modules: ModuleLoader;
  /** Each team's `shared`. */
  readonly shared = new Map<string, Handle>();
  description = NOT_LOADED;
  private readonly engine: Engine;
  private definition: Handle = 0;
  /** By stage, with 0 for a hook that the mod does not have. */
  methods: readonly Handle[] = HOOKS.map(() => 0);
  /** The one that `world` and `draw` show. */
  private shown: Scene | undefined;

  constructor(engine: Engine, mod: CompiledMod, seed: number, output: Output) {
    this.engine = engine;
    this.mod = mod;
    this.modules = new ModuleLoader(mod);
    this.bridge = new Bridge(this.modules, output, new Random(seed, mod.source.id));
    this.sandbox = new Sandbox(engine, (seat) => this.bridge.hostFor(seat));
  }

  /** Runs the mod's top level and reads its definition. Returns its default tuning, or why it cannot fly. */
  load(): Tuning | Problem {
    const result = this.sandbox.attempt(LOAD_OPS, (seat) => {
      try {
        return this.evaluate(seat);
      } catch (error) {
        if (!(error instanceof FieldError)) throw error;
        return { ...locateText(this.mod, this.mod.main, ...error.path.map(String)), message: error.message };
      }
    });
    const refusal = this.modules.takeProblem();
    if (refusal || !(result instanceof Failure)) return refusal ?? (result as Tuning | Problem);
    const missingExport = /^SyntaxError: Could not find export '(.*?)'/.exec(result.message)?.[1];
    const member = /^TypeError: (state|shared) should/.exec(result.message)?.[1];
    if (member) return { ...locateText(this.mod, this.mod.main, `${member}:`), message: result.message };
    const importers = missingExport ? this.modules.loaded.map((file) => locateText(this.mod, file, missingExport)) : [];
    const where =
      importers.find(({ line }) => line !== null) ?? this.locate(result, { file: this.mod.main, line: null });
    return { ...where, message: result.message };
  }

  private evaluate(seat: Seat): Tuning | Problem {
    const { vm, kernel } = seat;
    const gather = (name: string, files: readonly string[]): Handle | undefined =>
      vm.evalModule(
        HOST_MODULES + name,
        files.map((file, index) => `export * as m${index} from ${JSON.stringify(file)};`).join(""),
      );
    const entry = gather("entry", [this.mod.main]);
    const all = entry && gather("modules", [...this.modules.loaded]);
    if (!entry || !all)
      return { file: this.mod.main, line: null, message: "The top level awaits a promise that never settles." };

    const main = vm.get(entry, "m0");
    this.description = parseDescription(
      vm.readText(vm.call(kernel.adopt, main)),
      (file) => moduleOf(this.mod, file) !== undefined,
    );
    vm.call(kernel.registerClasses, all);
    this.definition = vm.keep(vm.get(main, "default"));
    this.methods = HOOKS.map((hook) => (this.description.hooks[hook] ? vm.keep(vm.get(this.definition, hook)) : 0));
    // A mistake in these would fail every rocket, so it should keep the last good version flying.
    this.withoutChance(() => {
      for (const name of ["state", "shared"] as const) vm.release(this.createMemory(seat, name));
    });
    return this.readTuning(seat, resolveParams(this.description.params));
  }

  snapshot(): ProgramSnapshot {
    const { mod, description, definition, methods, bridge } = this;
    return {
      mod,
      description,
      definition,
      methods,
      sandbox: this.sandbox.snapshot(),
      shared: [...this.shared],
      words: [...bridge.contacts.words],
      files: [...this.modules.loaded],
      random: bridge.random.counter,
    };
  }

  /** In place of `load`. None of the mod's code runs. */
  restore(saved: ProgramSnapshot): void {
    this.description = saved.description;
    this.definition = saved.definition;
    this.methods = saved.methods;
    this.sandbox.restore(saved.sandbox);
    for (const [team, memory] of saved.shared) this.shared.set(team, memory);
    for (const [text, string] of saved.words) this.bridge.contacts.words.set(text, string);
    this.modules.loaded.push(...saved.files);
    this.bridge.random.counter = saved.random;
  }

  /** Gives `Math.random` a fixed stream for a while, so that a look at `state()` takes nothing from the mod's own. */
  withoutChance<Result>(work: () => Result): Result {
    const { random } = this.bridge;
    this.bridge.random = new Random(0, "");
    try {
      return work();
    } finally {
      this.bridge.random = random;
    }
  }

  private createMemory(seat: Seat, name: MemoryName): Handle {
    return seat.vm.keep(seat.vm.call(seat.kernel.createMemory, this.bridge.contacts.word(seat, name)));
  }

  private readTuning({ vm, kernel }: Seat, values: ParamValues): Tuning {
    const params = vm.call(kernel.parseParams, vm.newText(JSON.stringify(values)));
    return { ...parseTuning(vm.readText(vm.call(kernel.readTuning, params))), params: vm.keep(params) };
  }

  tune(values: ParamValues): Tuning | Failure {
    return this.sandbox.attempt(ERRAND_OPS, (seat) => {
      try {
        return this.readTuning(seat, values);
      } catch (error) {
        if (error instanceof FieldError) return new Failure("exception", error.message);
        throw error;
      }
    });
  }

  /** `launch` also makes the rocket's memory, so it is called even for a mod that has no such hook. */
  callHook(call: HookCall): Failure | undefined {
    const { hook, orders } = this.bridge;
    const { guided, scene, allowance } = call;
    hook.scene = scene;
    hook.rocket = guided.rocket;
    hook.shareEndsAt = allowance - call.share;
    orders.clear();
    const failure = this.sandbox.attempt(allowance, this.runHook, call);
    hook.scene = hook.rocket = undefined;
    if (!failure && !guided.outcome) orders.applyTo(guided.rocket, scene.world);
    return failure;
  }

  /** Writes the live views' plain fields, in the order that the kernel declares them. */
  private show(seat: Seat, scene: Scene, rocket: Rocket): void {
    const { forge, kernel } = seat;
    if (scene !== this.shown) {
      this.shown = scene;
      forge.open(kernel.world).number(scene.world.time).number(scene.world.dt);
      forge.open(kernel.stamps).number(scene.moment).number(scene.terrain);
      forge.open(kernel.draw).flag(scene.drawing);
    }
    const team = this.bridge.contacts.word(seat, rocket.team);
    forge.open(kernel.rocket).number(rocket.id).number(rocket.owner).shared(team).float(rocket.age);
    forge.vec(rocket).velocity(rocket).float(rocket.speed).vec(rocket.forward);
  }

  private readonly runHook = (seat: Seat, { stage, guided, scene, tuning, elapsed }: HookCall): undefined => {
    const { forge, kernel, vm, machine } = seat;
    const { rocket } = guided;
    machine.spend(HOOK_OPS);
    this.show(seat, scene, rocket);
    let shared = this.shared.get(rocket.team);
    if (!shared) {
      shared = this.createMemory(seat, "shared");
      this.shared.set(rocket.team, shared);
    }
    guided.state ||= this.createMemory(seat, "state");
    const method = this.methods[stage];
    if (!method) return;

    const outcome = stage === Stage.End && guided.outcome ? this.bridge.contacts.outcome(seat, guided.outcome) : 0;
    const template = outcome ? forge.templates.endContext : forge.templates.context;
    const context = forge.begin(template);
    guided.stateObject ||= machine.word(guided.state);
    forge.shared(kernel.rocket).shared(kernel.world).borrowed(guided.stateObject).shared(shared);
    forge.shared(tuning.params).shared(kernel.draw).float(elapsed);
    if (outcome) forge.objectOr(outcome, "null");
    const exception = vm.callAndSettle(method, this.definition, forge.lend(context));
    forge.takeBack(context, template);
    if (exception) throw exception;
  };

  /** Returns the ops that freeing took. */
  release(handle: Handle): number {
    this.sandbox.attempt(HOUSEKEEPING_OPS, ({ vm }) => vm.release(handle));
    return this.sandbox.lastOps;
  }

  /** The fields of a `state` or `shared` as text. Getters may run, so it reads a copy of the sandbox. */
  inspect(memories: readonly Handle[]): [name: string, value: string][][] {
    const bridge = new Bridge(new ModuleLoader(this.mod), SILENCE, new Random(0, ""));
    const copy = new Sandbox(this.engine, (seat) => bridge.hostFor(seat), this.sandbox.save());
    const texts = memories.map((memory) =>
      copy.attempt(ERRAND_OPS, ({ vm, kernel }) => vm.readText(vm.call(kernel.inspect, memory))),
    );
    copy.close();
    return texts.map((text) => {
      if (text instanceof Failure) return [["(unreadable)", text.message]];
      return [...text.matchAll(/^([^\t\n]*)\t(.*)$/gm)].map(([, name = "", value = ""]) => [name, value]);
    });
  }

  /** The innermost place in the mod's own code that a failure's stack names. */
  locate({ stack }: Failure, otherwise: Location = NOWHERE): Location {
    for (const frame of stack.split("\n")) {
      const [, place = "", line] = /^(.*?):(\d{1,7})(?::\d+)?\)?$/.exec(frame) ?? [];
      const file = this.modules.loaded.find((name) => place.endsWith(`(${name}`) || place.endsWith(`at ${name}`));
      if (file !== undefined) return { file, line: Number(line) };
    }
    return otherwise;
  }
}
