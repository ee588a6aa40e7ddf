/** Turns a scenario, a seed and a choice of mod into a match and its shots. */

import {
  atan2,
  type CompiledMod,
  checkParamValues,
  FieldError,
  type FieldPath,
  InputError,
  type ModReport,
  type ParamValues,
  type Point,
  recordFrom,
  suggest,
} from "#runtime";
import type { Match } from "../../sim/match.ts";
import { randomFor } from "../../sim/random-streams.ts";
import { toTicks } from "../../sim/rules.ts";
import type { Goal } from "../../sim/scoring.ts";
import {
  COUNTERMEASURES,
  type Control,
  type Entrant,
  type MatchInput,
  type MatchSetup,
  type Shot,
} from "../../sim/setup.ts";
import type { ArenaRocket } from "../../sim/state.ts";
import type { Scenario } from "./scenario.ts";
import type { Varying } from "./scenario-schema.ts";

export type FindMod = (id: string) => CompiledMod;

export const DEFAULT_MOD = "quake3";

type Sampler = (value: Varying) => number;

function createSampler(setup: Pick<MatchSetup, "seed" | "rules">, stream: string): Sampler {
  const random = randomFor(setup, stream);
  return (value) => (typeof value === "number" ? value : random.between(value.min, value.max));
}

const sampleIfSet = (sample: Sampler, value: Varying | undefined): number | undefined =>
  value === undefined ? undefined : sample(value);

const samplePoint = (sample: Sampler, [x, y]: readonly [Varying, Varying]): Point => ({ x: sample(x), y: sample(y) });

function controlOf(behaviour: Scenario["players"][number]["behaviour"], sample: Sampler): Control {
  switch (behaviour.type) {
    case "weave":
      return {
        ...behaviour,
        amplitude: sample(behaviour.amplitude),
        period: sample(behaviour.period),
        phase: sample(behaviour.phase),
      };
    case "circle":
      return { ...behaviour, radius: sample(behaviour.radius) };
    case "break":
      return { ...behaviour, range: sample(behaviour.range), accel: sample(behaviour.accel) };
    case "waypoints":
      return {
        ...behaviour,
        speed: sample(behaviour.speed),
        points: behaviour.points.map((point) => samplePoint(sample, point)),
      };
    default:
      return behaviour;
  }
}

export function setupOf({ rules, players, walls, pits, bounds, seed: ownSeed }: Scenario, seed = ownSeed): MatchSetup {
  const sample = createSampler({ seed, rules }, "/players");
  const seats = players.map(({ name, team = name, position, velocity, health, behaviour, countermeasures }) => ({
    name,
    team,
    position: samplePoint(sample, position),
    velocity: samplePoint(sample, velocity),
    health: sampleIfSet(sample, health),
    control: controlOf(behaviour, sample),
    countermeasures: countermeasures && recordFrom(COUNTERMEASURES, (use) => sampleIfSet(sample, countermeasures[use])),
  }));
  return { seed, rules, walls, pits, bounds: bounds ?? null, spawns: [], seats };
}

export function goalOf({ goal, mark, players }: Scenario): Goal {
  return { kind: goal, seat: mark === undefined ? undefined : players.findIndex(({ name }) => name === mark) };
}

/** A mod that did not load has no params to check against, and its rockets fly straight anyway. */
function valuesFor(mod: ModReport, { preset, params = {} }: Omit<Entrant, "mod">, path: FieldPath): ParamValues {
  if (mod.status === "failed") return {};
  if (preset !== undefined && !Object.hasOwn(mod.presets, preset)) {
    throw new FieldError(
      [...path, "preset"],
      `is "${preset}", which ${mod.id} does not have. ${suggest(preset, Object.keys(mod.presets))}`,
    );
  }
  const stranger = Object.keys(params).find((name) => !Object.hasOwn(mod.params, name));
  // In a scenario, the mod that flies a shot may be one that its author never had in mind.
  if (stranger !== undefined && path.length > 0)
    throw new FieldError(
      [...path, "params", stranger],
      `is not one of the params of ${mod.id}. ${suggest(stranger, Object.keys(mod.params))}`,
    );
  checkParamValues(mod.params, params, [...path, "params"]);
  return { ...(preset === undefined ? {} : mod.presets[preset]), ...params };
}

/** Returns the param values that an entrant asks for. Throws an InputError if its mod cannot fly with them. */
export function entrantValues(mod: ModReport, entrant: Omit<Entrant, "mod">): ParamValues {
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

/** Loads a scenario's mods into a match, and fires its shots. A FieldError means a mistake in the scenario. */
export class ScenarioRunner {
  /** The id of the mod under test. */
  readonly subject: string;
  /** The ids of the shots under test that have been fired. */
  readonly underTest = new Set<number>();
  private readonly lastTick: number;
  private lastShotTick = -1;
  private readonly shots = new Map<number, PlannedShot[]>();

  /** @param entrant Flies the shots that name no mod of their own. */
  constructor(
    public match: Match,
    scenario: Scenario,
    entrant: Partial<Entrant>,
    findMod: FindMod,
  ) {
    const { shots, players } = scenario;
    const hasOpenShots = shots.some(({ mod }) => mod === undefined);
    this.lastTick = toTicks(scenario.duration);
    // With no mod chosen, a preset or params are for the mod that the shots name.
    this.subject = entrant.mod?.source.id ?? (hasOpenShots ? undefined : shots[0]?.mod) ?? DEFAULT_MOD;
    const ids = new Set([...shots.map(({ mod }) => mod ?? this.subject), ...modsNamedBy(scenario)]);
    for (const id of ids) match.apply({ type: "load", mod: id === entrant.mod?.source.id ? entrant.mod : findMod(id) });
    const reports = new Map(match.mods.mods().map((report) => [report.id, report]));

    const sample = createSampler(match.setup, "/shots");
    const seatOf = (name: string | undefined): number => players.findIndex((player) => player.name === name);
    for (const [index, shot] of shots.entries()) {
      const mod = shot.mod ?? this.subject;
      const report = reports.get(mod) as ModReport;
      // An opponent may fly the same mod, and must not get the entrant's preset or params.
      const isUnderTest = hasOpenShots ? shot.mod === undefined : mod === this.subject;
      const params = {
        ...entrantValues(report, isUnderTest ? entrant : {}),
        ...valuesFor(report, shot, ["shots", index]),
      };
      const aimAt = seatOf(shot.aimAt);
      const trackedSeat = shot.trackAim ? aimAt : undefined;
      const fixed = { seat: seatOf(shot.by), aimAt, trackedSeat, mod, params, isUnderTest };
      for (let repeat = 0; repeat < shot.count; repeat++) {
        const tick = toTicks(sample(shot.at) + repeat * shot.every);
        const due = this.shots.get(tick) ?? [];
        const heading = (sample(shot.headingDeg) / 180) * Math.PI;
        due.push({ ...fixed, heading, triggerAt: sampleIfSet(sample, shot.triggerAt) });
        this.shots.set(tick, due);
        if (isUnderTest) this.lastShotTick = Math.max(this.lastShotTick, tick);
      }
    }
  }

  /** Goes on in a copy of the match from an earlier tick. */
  continueIn(earlier: Match): void {
    this.match = earlier;
    for (const id of this.underTest) if (id > earlier.lastId) this.underTest.delete(id);
  }

  isUnderTest(rocket: ArenaRocket): boolean {
    return this.underTest.has(rocket.salvo.id);
  }

  get isOver(): boolean {
    return this.match.tick >= this.lastTick;
  }

  /** Whether the result is final, because time is up or every shot under test has been fired and has ended. */
  get isDecided(): boolean {
    return (
      this.isOver ||
      (this.match.tick > this.lastShotTick && !this.match.rockets.some((rocket) => this.isUnderTest(rocket)))
    );
  }

  step(): void {
    const { match } = this;
    const due = this.shots.get(match.tick) ?? [];
    const inputs = due.map(({ aimAt, isUnderTest: _, ...shot }): MatchInput & Shot => {
      if (aimAt < 0) return { type: "shot", ...shot };
      const [from, { x, y }] = [match.seat(shot.seat).player, match.seat(aimAt).player];
      return { type: "shot", ...shot, aim: { x, y }, heading: shot.heading + atan2(y - from.y, x - from.x) };
    });
    match.step(inputs);
    if (due.length === 0) return;
    const tested = new Set<Shot>(inputs.filter((_, index) => due[index]?.isUnderTest));
    for (const event of match.events)
      if (event.type === "fired" && tested.has(event.shot)) this.underTest.add(event.id);
  }
}
