/** Hosts any number of mods for one match. It knows bodies and walls, and no rule of any game. */

import { createScene, type Scene } from "../bindings/command-buffer.ts";
import { type BudgetRules, DEFAULT_BUDGET, MAX_OPS } from "../common/limits.ts";
import type { Shape } from "../diagnostics/debug-draw.ts";
import type { LogLine } from "../diagnostics/fault-log.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { Engine } from "../quickjs/instance-pool.ts";
import type { Airframe } from "../sandbox/description.ts";
import type { Outcome, Rocket, World } from "../world/types.ts";
import { Supervisor, type SupervisorOptions } from "./mod-scheduler.ts";
import { type ModReport, reportOn } from "./report.ts";
import type { Flight } from "./rocket-task.ts";
import type { RuntimeSnapshot } from "./snapshot.ts";

export interface RuntimeOptions {
  /** Seeds each mod's `Math.random`. Default: 0. */
  readonly seed?: number;
  readonly budget?: Partial<BudgetRules>;
  /** Receives `console` output, and the runtime's warnings. The text is a mod's, so show it only as text. */
  readonly onLog?: ((line: LogLine) => void) | undefined;
}

/**
 * Each tick: `launch` new rockets, `guide`, then `steer` and move each rocket; `end` those that ended,
 * and `finish`. Load, unload and tune between ticks. Given the same calls, it does the same on every machine.
 */
export interface Runtime {
  /** Loads a mod, or swaps a new version in under its rockets. If it fails, the last good one flies on. */
  load(mod: CompiledMod): void;
  unload(id: string): void;
  /** Replaces the values that the player has tuned. They outlive reloads. */
  setParams(id: string, values: ParamValues): void;
  /** What the mod asks for with these values laid over the tuned ones. */
  airframe(id: string, params?: ParamValues): Airframe;
  /** Puts a rocket in a mod's care. If the mod is not running, the rocket flies straight until it is. */
  launch(id: string, rocket: Rocket, params?: ParamValues): void;
  /** Runs `launch`, `think` and `tick`, which set each rocket's `command`, `lock` and `detonating`. */
  guide(world: World): void;
  end(rocket: Rocket, outcome: Outcome): void;
  /** Runs the `end` hooks that are due. */
  finish(world: World): void;
  /** The standing of each mod, in the order first loaded. */
  mods(): ModReport[];
  /** Gives back the sandboxes' memory. */
  close(): void;
}

export interface Inspection {
  readonly state: [name: string, value: string][];
  readonly shared: [name: string, value: string][];
}

const NO_PARAMS: ParamValues = {};

export class ModHost implements Runtime {
  private readonly options: SupervisorOptions;
  private readonly supervisors = new Map<string, Supervisor>();
  private readonly flights = new Map<Rocket, { supervisor: Supervisor; flight: Flight }>();
  private scene: Scene | undefined;
  private terrain: Pick<World, "walls" | "bounds"> | undefined;
  private drawing = false;

  constructor(engine: Engine, { seed = 0, budget = {}, onLog = () => {} }: RuntimeOptions) {
    const { opsPerTick = DEFAULT_BUDGET.opsPerTick, opsPerCall = DEFAULT_BUDGET.opsPerCall } = budget;
    if (!(opsPerTick >= 0 && opsPerCall >= 0)) throw new RangeError("opsPerTick and opsPerCall should be 0 or more");
    const rules = {
      opsPerTick: Math.min(opsPerTick, Number.MAX_SAFE_INTEGER),
      opsPerCall: Math.floor(Math.min(opsPerCall, MAX_OPS)),
    };
    this.options = { engine, seed, budget: rules, onLog };
  }

  private supervisor(id: string): Supervisor {
    const supervisor = this.supervisors.get(id) ?? new Supervisor(id, this.options);
    this.supervisors.set(id, supervisor);
    supervisor.journal.time = this.scene?.world.time ?? 0;
    return supervisor;
  }

  load(mod: CompiledMod): void {
    this.supervisor(mod.source.id).load(mod);
  }

  unload(id: string): void {
    this.supervisors.get(id)?.unload();
  }

  setParams(id: string, values: ParamValues): void {
    this.supervisor(id).setParams(values);
  }

  /** For a game in which teams come and go, or what mods remember for them would fill their sandboxes. */
  keepTeams(teams: readonly string[]): void {
    for (const id of this.supervisors.keys()) this.supervisor(id).keepTeams(teams);
  }

  /** Drawing costs ops, so it is part of what a match is: switch it at the same tick to get the same result. */
  setDrawing(enabled: boolean): void {
    this.drawing = enabled;
    if (!enabled) for (const { sketchpad } of this.supervisors.values()) sketchpad.clear();
  }

  airframe(id: string, params = NO_PARAMS): Airframe {
    return this.supervisor(id).airframe(params);
  }

  launch(id: string, rocket: Rocket, params = NO_PARAMS): void {
    const supervisor = this.supervisor(id);
    this.flights.set(rocket, { supervisor, flight: supervisor.launch(rocket, params) });
  }

  private look(world: World): Scene {
    const { walls, bounds } = world;
    const isSameTerrain = walls === this.terrain?.walls && bounds === this.terrain.bounds;
    if (!isSameTerrain) this.terrain = { walls, bounds };
    const { moment = 0, terrain = 0 } = this.scene ?? {};
    this.scene = createScene(
      world,
      { moment: moment + 1, terrain: isSameTerrain ? terrain : terrain + 1 },
      this.drawing,
    );
    return this.scene;
  }

  guide(world: World): void {
    const scene = this.look(world);
    for (const supervisor of this.supervisors.values()) {
      supervisor.journal.time = world.time;
      supervisor.guide(scene);
    }
  }

  end(rocket: Rocket, outcome: Outcome): void {
    const entry = this.flights.get(rocket);
    if (!entry) return;
    this.flights.delete(rocket);
    entry.supervisor.end(entry.flight, outcome);
  }

  finish(world: World): void {
    const scene = this.look(world);
    for (const supervisor of this.supervisors.values()) {
      supervisor.journal.time = world.time;
      supervisor.finish(scene);
    }
  }

  mod(id: string): ModReport | undefined {
    const supervisor = this.supervisors.get(id);
    return supervisor?.latest && reportOn(supervisor, supervisor.latest);
  }

  mods(): ModReport[] {
    return [...this.supervisors.keys()].flatMap((id) => this.mod(id) ?? []);
  }

  /** The version that is flying. */
  running(id: string): CompiledMod | undefined {
    return this.supervisors.get(id)?.version?.program.mod;
  }

  /** The last version of each that was offered, whether or not it loaded. */
  get offered(): CompiledMod[] {
    return [...this.supervisors.values()].flatMap(({ latest }) => latest ?? []);
  }

  /** What all the mods have ever spent. */
  get totalOps(): number {
    return [...this.supervisors.values()].reduce((sum, { usage }) => sum + usage.ops, 0);
  }

  /** Those that have ended but whose `end` hook has had to wait. */
  get lingering(): Rocket[] {
    const flights = [...this.supervisors.values()].flatMap((supervisor) => supervisor.flights);
    return flights.filter(({ outcome }) => outcome).map(({ rocket }) => rocket);
  }

  /** Take it between ticks. It names rockets by id, since they are the game's to save. */
  snapshot(): RuntimeSnapshot {
    const { scene, drawing } = this;
    const mods = [...this.supervisors].map(([id, supervisor]) => [id, supervisor.snapshot()] as const);
    return { mods, stamps: scene && { moment: scene.moment, terrain: scene.terrain }, drawing };
  }

  /** Into a new host with the same options. It then does what the one that was saved does, to the op. */
  restore({ mods, stamps, drawing }: RuntimeSnapshot, world: World, findRocket: (id: number) => Rocket): void {
    this.drawing = drawing;
    this.scene = stamps && createScene(world, stamps, drawing);
    this.terrain = stamps && { walls: world.walls, bounds: world.bounds };
    for (const [id, saved] of mods) {
      const supervisor = this.supervisor(id);
      supervisor.restore(saved, findRocket);
      for (const flight of supervisor.flights)
        if (!flight.outcome) this.flights.set(flight.rocket, { supervisor, flight });
    }
  }

  shapesOf(rocket: Rocket): Shape[] {
    return this.flights.get(rocket)?.supervisor.sketchpad.shapesOf(rocket.id) ?? [];
  }

  /** The values that its mod plotted in the last tick. */
  plotsOf(rocket: Rocket): [name: string, value: number][] {
    return this.flights.get(rocket)?.supervisor.sketchpad.plotsOf(rocket.id) ?? [];
  }

  opsOf(rocket: Rocket): number {
    return this.flights.get(rocket)?.flight.ops ?? 0;
  }

  /** It reads a copy of the sandbox, so looking changes nothing. */
  inspect(rocket: Rocket): Inspection | undefined {
    const entry = this.flights.get(rocket);
    const program = entry?.supervisor.version?.program;
    const team = program?.shared.get(rocket.team);
    if (!entry?.flight.state || !program || program.sandbox.death) return undefined;
    const [state = [], shared = []] = program.inspect(team ? [entry.flight.state, team] : [entry.flight.state]);
    return { state, shared };
  }

  close(): void {
    for (const supervisor of this.supervisors.values()) supervisor.unload();
  }
}
