/** Turns a scenario, a seed and a choice of mod into a match and its shots. */

import { InputError } from "../../runtime/common/errors.ts";
import { Random } from "../../runtime/common/hash.ts";
import { atan2 } from "../../runtime/common/math.ts";
import { FieldError, type FieldPath } from "../../runtime/common/schema.ts";
import { suggest } from "../../runtime/common/suggest.ts";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { checkParamValues, type ParamValues } from "../../runtime/loader/params.ts";
import type { ModReport } from "../../runtime/scheduler/report.ts";
import type { Point } from "../../runtime/world/types.ts";
import type { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import type { Control, MatchSetup, Shot } from "../sim/setup.ts";
import type { ArenaRocket } from "../sim/state.ts";
import type { Scenario } from "./scenario.ts";
import type { Varying } from "./scenario-schema.ts";

/** The mod under test, which flies the shots that name no mod of their own. */
export interface Entrant {
  readonly mod?: string | undefined;
  readonly preset?: string | undefined;
  readonly params?: ParamValues | undefined;
}

export type FindMod = (id: string) => CompiledMod;

export const DEFAULT_MOD = "quake3";

type Draw = (value: Varying) => number;

function drawer(seed: number, stream: string): Draw {
  const random = new Random(seed, stream);
  return (value) => (typeof value === "number" ? value : random.between(value.min, value.max));
}

const drawPoint = (draw: Draw, [x, y]: readonly [Varying, Varying]): Point => ({ x: draw(x), y: draw(y) });

function controlOf(behaviour: Scenario["players"][number]["behaviour"], draw: Draw): Control {
  switch (behaviour.type) {
    case "weave":
      return {
        ...behaviour,
        amplitude: draw(behaviour.amplitude),
        period: draw(behaviour.period),
        phase: draw(behaviour.phase),
      };
    case "circle":
      return { ...behaviour, radius: draw(behaviour.radius) };
    case "break":
      return { ...behaviour, range: draw(behaviour.range), accel: draw(behaviour.accel) };
    case "waypoints":
      return {
        ...behaviour,
        speed: draw(behaviour.speed),
        points: behaviour.points.map((point) => drawPoint(draw, point)),
      };
    default:
      return behaviour;
  }
}

export function setupOf({ rules, players, walls, bounds, seed: ownSeed }: Scenario, seed = ownSeed): MatchSetup {
  const draw = drawer(seed, "/players");
  const seats = players.map(({ name, team = name, position, velocity, health, behaviour }) => ({
    name,
    team,
    position: drawPoint(draw, position),
    velocity: drawPoint(draw, velocity),
    health: health === undefined ? undefined : draw(health),
    control: controlOf(behaviour, draw),
  }));
  return { seed, rules, walls, bounds: bounds ?? null, spawns: [], seats };
}

/** A mod that did not load has no params to check against, and its rockets fly straight anyway. */
function valuesFor(mod: ModReport, { preset, params = {} }: Entrant, path: FieldPath): ParamValues {
  if (mod.status === "failed") return {};
  if (preset !== undefined && !Object.hasOwn(mod.presets, preset)) {
    throw new FieldError(
      [...path, "preset"],
      `is "${preset}", which ${mod.id} does not have. ${suggest(preset, Object.keys(mod.presets))}`,
    );
  }
  checkParamValues(mod.params, params, [...path, "params"]);
  return { ...(preset === undefined ? {} : mod.presets[preset]), ...params };
}

/** The values that an entrant asks for. Throws an InputError if its mod cannot fly with them. */
export function entrantValues(mod: ModReport, entrant: Entrant): ParamValues {
  if (mod.isLibrary) throw new InputError(`${mod.id} is a library: it has no default export, so it cannot be fired.`);
  try {
    return valuesFor(mod, entrant, []);
  } catch (error) {
    throw error instanceof FieldError ? new InputError(`For ${mod.id}, ${error.message}`) : error;
  }
}

/** Every mod that the scenario itself names. */
export function modsNamedBy({ shots, players }: Scenario): string[] {
  const bots = players.flatMap(({ behaviour }) => (behaviour.type === "bot" ? behaviour.mods : []));
  return [...new Set([...shots.flatMap(({ mod }) => mod ?? []), ...bots])];
}

interface PlannedShot extends Shot {
  readonly aimAt: number;
  readonly isUnderTest: boolean;
}

/** Loads the mods that a scenario needs into a match, and fires its shots. A FieldError is about the scenario. */
export class Stage {
  /** The id of the mod under test. */
  readonly subject: string;
  readonly match: Match;
  /** The rockets of the shots under test. */
  readonly underTest = new Set<ArenaRocket>();
  private readonly lastTick: number;
  private lastShotTick = -1;
  private readonly shots = new Map<number, PlannedShot[]>();

  constructor(match: Match, scenario: Scenario, entrant: Entrant, findMod: FindMod) {
    const { shots, players } = scenario;
    const hasOpenShots = shots.some(({ mod }) => mod === undefined);
    this.match = match;
    this.lastTick = toTicks(scenario.duration);
    // With no mod chosen, a preset or params are for the mod that the shots name.
    this.subject = entrant.mod ?? (hasOpenShots ? undefined : shots[0]?.mod) ?? DEFAULT_MOD;
    const ids = new Set([...shots.map(({ mod }) => mod ?? this.subject), ...modsNamedBy(scenario)]);
    for (const id of ids) match.apply({ type: "load", mod: findMod(id) });
    const reports = new Map(match.mods.mods().map((report) => [report.id, report]));

    const draw = drawer(match.setup.seed, "/shots");
    const seatOf = (name: string | undefined): number => players.findIndex((player) => player.name === name);
    for (const [index, shot] of shots.entries()) {
      const mod = shot.mod ?? this.subject;
      const report = reports.get(mod) as ModReport;
      // An opponent may happen to fly the same mod, and must not be tuned with it.
      const isUnderTest = hasOpenShots ? shot.mod === undefined : mod === this.subject;
      const params = {
        ...entrantValues(report, isUnderTest ? entrant : {}),
        ...valuesFor(report, shot, ["shots", index]),
      };
      const fixed = { seat: seatOf(shot.by), aimAt: seatOf(shot.aimAt), mod, params, isUnderTest };
      for (let repeat = 0; repeat < shot.count; repeat++) {
        const tick = toTicks(draw(shot.at) + repeat * shot.every);
        const due = this.shots.get(tick) ?? [];
        due.push({ ...fixed, heading: (draw(shot.headingDeg) / 180) * Math.PI });
        this.shots.set(tick, due);
        if (isUnderTest) this.lastShotTick = Math.max(this.lastShotTick, tick);
      }
    }
  }

  get isOver(): boolean {
    return this.match.tick >= this.lastTick;
  }

  /** Every shot under test has been fired and has ended, so the rest of the scenario can tell nothing. */
  get isDecided(): boolean {
    return (
      this.isOver ||
      (this.match.tick > this.lastShotTick && !this.match.rockets.some((rocket) => this.underTest.has(rocket)))
    );
  }

  step(): void {
    const { match } = this;
    const due = this.shots.get(match.tick);
    match.step(
      due?.map(({ aimAt, isUnderTest: _, ...shot }) => {
        if (aimAt < 0) return { type: "shot", ...shot };
        const [from, { x, y }] = [match.seat(shot.seat).player, match.seat(aimAt).player];
        return { type: "shot", ...shot, aim: { x, y }, heading: shot.heading + atan2(y - from.y, x - from.x) };
      }),
    );
    if (!due) return;
    // A step's own events are the first of its news, in order.
    const fired = match.news.filter(
      (item) => item.type === "refused" || (item.type === "launched" && item.rocket.salvo.index === 0),
    );
    const salvos = new Set(
      fired.flatMap((item, index) => (item.type === "launched" && due[index]?.isUnderTest ? item.rocket.id : [])),
    );
    for (const item of match.news)
      if (item.type === "launched" && salvos.has(item.rocket.salvo.id)) this.underTest.add(item.rocket);
  }
}
