/** Runs any number of mods for one match. It knows about bodies and walls, and about no rule of any game. */

import { Random } from "../common/hash.ts";
import { DEFAULT_BUDGET, MAX_OPS } from "../common/limits.ts";
import type { Shape } from "../diagnostics/debug-draw.ts";
import type { Fault } from "../diagnostics/fault-log.ts";
import type { Tracer } from "../diagnostics/tracer.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { Scalar } from "../quickjs/index.ts";
import type { Airframe } from "../sandbox/description.ts";
import type { Engine } from "../sandbox/engine.ts";
import { KIND, type SubjectKind } from "../sandbox/subjects.ts";
import type { Pilot, Subject } from "../world/subject.ts";
import type { Outcome, Rocket, World } from "../world/types.ts";
import { ModScheduler, type SchedulerOptions, type SchedulerSnapshot } from "./mod-scheduler.ts";
import { Perception, type PerceptionRules, type PerceptionSnapshot } from "./perception.ts";
import { type ModReport, reportOn } from "./report.ts";
import type { Runtime, RuntimeOptions, Split } from "./runtime.ts";
import type { Task } from "./task.ts";

/** The options that Rocketthink's own arena uses, which are not published. */
interface ArenaOptions {
  readonly seekers?: PerceptionRules | undefined;
  /** Makes the stream of random numbers that has this name. Default: a `Random` from the seed. */
  readonly randomFor?: (stream: string) => Random;
  /** Names the stream behind a mod's `Math.random`. Default: the mod's id. */
  readonly streamOfMod?: (id: string) => string;
}

/** Everything that a runtime remembers between two ticks, as plain data. */
export interface RuntimeSnapshot {
  readonly mods: readonly (readonly [id: string, scheduler: SchedulerSnapshot])[];
  readonly perception: PerceptionSnapshot;
}

export interface Inspection {
  readonly state: [name: string, value: string][];
  readonly shared: [name: string, value: string][];
}

const NO_PARAMS: ParamValues = {};
const NO_PILOTS: readonly Pilot[] = [];

export class ModRuntime implements Runtime {
  private readonly options: SchedulerOptions;
  private readonly schedulers = new Map<string, ModScheduler>();
  private readonly tasks = new Map<Subject, { scheduler: ModScheduler; task: Task }>();
  private pilots: readonly Pilot[] = [];
  private readonly tracers = new Map<string, Tracer>();
  private readonly onFault: RuntimeOptions["onFault"];
  private readonly unreported: [fault: Fault, quarantine: string | null][] = [];
  readonly perception: Perception;

  constructor(
    engine: Engine,
    { seed = 0, budget = {}, onLog = () => {}, onFault }: RuntimeOptions,
    {
      seekers,
      randomFor = (stream): Random => new Random(seed, stream),
      streamOfMod = (id): string => id,
    }: ArenaOptions = {},
  ) {
    const { opsPerTick = DEFAULT_BUDGET.opsPerTick, opsPerCall = DEFAULT_BUDGET.opsPerCall } = budget;
    if (!(opsPerTick >= 0 && opsPerCall >= 0)) throw new RangeError("opsPerTick and opsPerCall should be 0 or more");
    const rules = {
      opsPerTick: Math.min(opsPerTick, Number.MAX_SAFE_INTEGER),
      opsPerCall: Math.floor(Math.min(opsPerCall, MAX_OPS)),
    };
    this.perception = new Perception(randomFor, seekers);
    this.onFault = onFault;
    this.options = {
      engine,
      randomOfMod: (id): Random => randomFor(streamOfMod(id)),
      budget: rules,
      perception: this.perception,
      onLog,
      onFault: onFault && ((fault, quarantine): unknown => this.unreported.push([{ ...fault }, quarantine])),
      warnsOfNaN: false,
    };
  }

  private reportFaults(): void {
    for (let next = this.unreported.shift(); next; next = this.unreported.shift()) this.onFault?.(...next);
  }

  private scheduler(id: string): ModScheduler {
    const known = this.schedulers.get(id);
    if (known) return known;
    const [scheduler, tracer] = [new ModScheduler(id, this.options), this.tracers.get(id)];
    if (tracer) scheduler.trace(tracer);
    this.schedulers.set(id, scheduler);
    return scheduler;
  }

  load(mod: CompiledMod): void {
    this.scheduler(mod.source.id).load(mod);
    this.reportFaults();
  }

  unload(id: string): void {
    this.schedulers.get(id)?.unload();
  }

  setParams(id: string, values: ParamValues): void {
    this.scheduler(id).setParams(values);
  }

  /** Frees the `shared` of teams that have left. Otherwise a long match with many comings and goings would fill sandboxes. */
  keepTeams(teams: readonly string[]): void {
    for (const id of this.schedulers.keys()) this.scheduler(id).keepTeams(teams);
  }

  setDrawing(enabled: boolean): void {
    this.perception.isDrawing = enabled;
    if (!enabled) for (const { debugDraw } of this.schedulers.values()) debugDraw.clear();
  }

  /** From now on, the first NaN in each version's `state` or `shared` is logged as a warning. */
  warnOfNaN(): void {
    this.options.warnsOfNaN = true;
  }

  /** Module variables start afresh if the mod is already loaded, so trace a copy of a match and never the match itself. */
  trace(id: string, tracer: Tracer): void {
    this.tracers.set(id, tracer);
    this.schedulers.get(id)?.trace(tracer);
  }

  get isDrawing(): boolean {
    return this.perception.isDrawing;
  }

  airframe(id: string, params: ParamValues = NO_PARAMS): Airframe {
    return this.scheduler(id).airframe(params);
  }

  launch(id: string, rocket: Rocket, params: ParamValues = NO_PARAMS): void {
    this.attach(id, KIND.rocket, rocket, params);
  }

  /** Has a mod run its hooks for a subject of any kind, from that kind's next phase. */
  private attach(id: string, kind: SubjectKind, subject: Subject, params: ParamValues): void {
    const scheduler = this.scheduler(id);
    this.tasks.set(subject, { scheduler, task: scheduler.attach(kind, subject, params) });
  }

  /** Has a mod drive a player. If the mod is not running, or has no pilot, the player stands still until that changes. */
  addPilot(id: string, pilot: Pilot, params: ParamValues = NO_PARAMS): void {
    this.attach(id, KIND.pilot, pilot, params);
    this.pilots = [...this.pilots, pilot];
  }

  removePilot(pilot: Pilot): void {
    const entry = this.tasks.get(pilot);
    this.tasks.delete(pilot);
    this.pilots = this.pilots.filter((other) => other !== pilot);
    entry?.scheduler.remove(entry.scheduler.queueOf(KIND.pilot), [entry.task]);
  }

  /** Call before the players move, in each tick in which there is a pilot. */
  runPilots(world: World): void {
    this.runPhase(KIND.pilot, world);
  }

  guide(world: World): void {
    this.runPhase(KIND.rocket, world);
  }

  /** A game calls the phases in the order of KINDS, and may skip any but the last. */
  private runPhase(kind: SubjectKind, world: World): void {
    this.perception.update(world);
    this.perception.sampleIfDue(kind.name, world, kind === KIND.pilot ? this.pilots : NO_PILOTS);
    for (const scheduler of this.schedulers.values()) scheduler.runPhase(kind, world.dt);
  }

  /** Whether any rocket may have asked to split since the last call. It saves a game from looking at them all. */
  takeSplitNotice(): boolean {
    let isDue = false;
    for (const scheduler of this.schedulers.values()) {
      isDue ||= scheduler.mayHaveSplits;
      scheduler.mayHaveSplits = false;
    }
    return isDue;
  }

  split(world: World, splits: readonly Split[]): void {
    this.perception.update(world);
    for (const { rocket, fragments } of splits) {
      const entry = this.tasks.get(rocket);
      if (!entry) continue;
      const { scheduler } = entry;
      for (const fragment of fragments) this.perception.seekers.rocket?.admit(fragment, rocket);
      for (const task of scheduler.launchFragments(entry.task, fragments, world.dt))
        this.tasks.set(task.subject, { scheduler, task });
      this.end(rocket, { reason: "split", victim: null });
    }
  }

  end(rocket: Rocket, outcome: Outcome): void {
    const entry = this.tasks.get(rocket);
    if (!entry) return;
    this.tasks.delete(rocket);
    entry.scheduler.end(entry.task, this.perception.outcomeFor(rocket, outcome));
  }

  finish(world: World): void {
    this.perception.update(world);
    for (const scheduler of this.schedulers.values()) scheduler.finish(world.dt);
    if (this.unreported.length > 0) this.reportFaults();
  }

  mod(id: string): ModReport | undefined {
    const scheduler = this.schedulers.get(id);
    return scheduler?.versions.latest && reportOn(scheduler, scheduler.versions.latest);
  }

  mods(): ModReport[] {
    return [...this.schedulers.keys()].flatMap((id) => this.mod(id) ?? []);
  }

  /** The version that is flying. */
  running(id: string): CompiledMod | undefined {
    return this.schedulers.get(id)?.versions.instance?.mod;
  }

  /** The generator behind the mod's `Math.random`. */
  randomOf(id: string): Random | undefined {
    return this.schedulers.get(id)?.versions.instance?.host.random;
  }

  /** The last version of each mod that was given to `load`, whether or not it loaded. */
  get latest(): CompiledMod[] {
    return [...this.schedulers.values()].flatMap(({ versions }) => versions.latest ?? []);
  }

  /** What all the mods have ever spent. */
  get totalOps(): number {
    return [...this.schedulers.values()].reduce((sum, { usage }) => sum + usage.ops, 0);
  }

  /** The rockets that have ended, but whose `end` hook is still waiting for budget. */
  get awaitingEnd(): Rocket[] {
    const tasks = [...this.schedulers.values()].flatMap((scheduler) => scheduler.queueOf(KIND.rocket).tasks);
    return tasks.filter(({ outcome }) => outcome).map(({ subject }) => subject as Rocket);
  }

  /** Call between ticks. Subjects are saved by id only, because they belong to the game. */
  snapshot(): RuntimeSnapshot {
    const mods = [...this.schedulers].map(([id, scheduler]) => [id, scheduler.snapshot()] as const);
    return { mods, perception: this.perception.snapshot() };
  }

  /** Call on a new runtime with the same options. It then behaves exactly as the saved runtime does, to the op. */
  restore({ mods, perception }: RuntimeSnapshot, world: World, findSubject: (id: number) => Subject): void {
    this.perception.restore(perception, world);
    // A game's setup may have given the new runtime pilots already, and the saved ones take their place.
    this.schedulers.clear();
    this.tasks.clear();
    for (const [id, saved] of mods) {
      const scheduler = this.scheduler(id);
      scheduler.restore(saved, findSubject);
      for (const task of scheduler.tasks) if (!task.outcome) this.tasks.set(task.subject, { scheduler, task });
    }
    this.pilots = [...this.tasks.values()].flatMap(({ task }) =>
      task.kind === KIND.pilot ? (task.subject as Pilot) : [],
    );
  }

  shapesOf(subject: Subject): Shape[] {
    return this.tasks.get(subject)?.scheduler.debugDraw.shapesOf(subject.id) ?? [];
  }

  plotsOf(subject: Subject): [name: string, value: number][] {
    return this.tasks.get(subject)?.scheduler.debugDraw.plotsOf(subject.id) ?? [];
  }

  opsOf(subject: Subject): number {
    return this.tasks.get(subject)?.task.ops ?? 0;
  }

  stateOf(subject: Subject): [path: string, value: Scalar][] {
    const { scheduler, task } = this.tasks.get(subject) ?? {};
    return (task?.state && scheduler?.versions.instance?.sandbox.reader?.scalarsOf(task.state)) || [];
  }

  /** Reads a copy of the sandbox, so that inspecting a subject cannot change the match. */
  inspect(subject: Subject): Inspection | undefined {
    const entry = this.tasks.get(subject);
    const instance = entry?.scheduler.versions.instance;
    const team = instance?.shared.get(subject.team);
    if (!entry?.task.state || !instance || instance.sandbox.death) return undefined;
    const [state = [], shared = []] = instance.inspect(team ? [entry.task.state, team] : [entry.task.state]);
    return { state, shared };
  }

  close(): void {
    for (const scheduler of this.schedulers.values()) scheduler.unload();
  }
}
