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
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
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
import type { ArenaRocket, Seat } from "../../sim/state.ts";
import { hasOpenPilot, hasOpenRole, pilotsIn, type Scenario } from "./scenario.ts";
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
    // Only a runner knows the mod under test and the mods' presets, so it completes this control.
    case "pilot":
      return { type: "pilot", mod: behaviour.mod ?? "", weapon: behaviour.weapon };
    default:
      return behaviour;
  }
}

export function setupOf(scenario: Scenario, seed = scenario.seed): MatchSetup {
  const { rules, players, walls, pits, bounds, spawns, pickups, fragLimit, duration } = scenario;
  const sample = createSampler({ seed, rules }, "/players");
  const seats = players.map(({ name, team = name, position, velocity, health, behaviour, countermeasures }) => ({
    name,
    team,
    position: position && samplePoint(sample, position),
    velocity: samplePoint(sample, velocity),
    health: sampleIfSet(sample, health),
    control: controlOf(behaviour, sample),
    countermeasures: countermeasures && recordFrom(COUNTERMEASURES, (use) => sampleIfSet(sample, countermeasures[use])),
  }));
  const limits = fragLimit ? { pickups, fragLimit, timeLimit: duration } : {};
  return { seed, rules, walls, pits, bounds: bounds ?? null, spawns, seats, ...limits };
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
export function modsNamedBy(scenario: Scenario): string[] {
  const { shots, players } = scenario;
  const bots = players.flatMap(({ behaviour }) => (behaviour.type === "bot" ? behaviour.mods : []));
  const pilots = pilotsIn(scenario).flatMap(({ mod, weapon }) => [mod ?? [], weapon ?? []].flat());
  return [...new Set([...shots.flatMap(({ mod }) => mod ?? []), ...bots, ...pilots])];
}

/** With no mod chosen, a preset or params are for the mod that the scenario names first. */
function defaultSubjectOf(scenario: Scenario): string {
  if (hasOpenRole(scenario)) return hasOpenPilot(scenario) ? DEFAULT_PILOT : DEFAULT_MOD;
  return scenario.shots[0]?.mod ?? pilotsIn(scenario)[0]?.mod ?? DEFAULT_MOD;
}

interface PlannedShot extends Shot {
  readonly aimAt: number;
  readonly isUnderTest: boolean;
}

/**
 * Loads a scenario's mods into a match, seats its pilots and fires its shots. A FieldError means a mistake in the
 * scenario.
 */
export class ScenarioRunner {
  /** The id of the mod under test. */
  readonly subject: string;
  /** The seats on which the mod under test is judged as a pilot. They are of one team. */
  readonly pilotedSeats: readonly number[];
  /** The ids of the shots under test that have been fired, which include every shot from `pilotedSeats`. */
  readonly underTest = new Set<number>();
  private readonly pilotShots = new Set<number>();
  private readonly lastTick: number;
  /** Of the scenario's own shots: the last that is under test, and the last of all. */
  private lastShotTick = -1;
  private lastScriptedTick = -1;
  private readonly shots = new Map<number, PlannedShot[]>();

  /** @param entrant Flies the shots, and drives the pilots' players, that name no mod of their own. */
  constructor(
    public match: Match,
    scenario: Scenario,
    entrant: Partial<Entrant>,
    findMod: FindMod,
  ) {
    this.lastTick = toTicks(scenario.duration);
    this.subject = entrant.mod?.source.id ?? defaultSubjectOf(scenario);
    const flown = [...scenario.shots, ...pilotsIn(scenario)].map(({ mod }) => mod ?? this.subject);
    for (const id of new Set([...flown, ...modsNamedBy(scenario)]))
      match.apply({ type: "load", mod: id === entrant.mod?.source.id ? entrant.mod : findMod(id) });
    const reports = new Map(match.mods.mods().map((report) => [report.id, report]));
    this.planShots(scenario, entrant, reports);
    this.pilotedSeats = this.seatPilots(scenario, entrant, reports);
  }

  private planShots(scenario: Scenario, entrant: Partial<Entrant>, reports: ReadonlyMap<string, ModReport>): void {
    const { shots, players } = scenario;
    const isOpen = hasOpenRole(scenario);
    const sample = createSampler(this.match.setup, "/shots");
    const seatOf = (name: string | undefined): number => players.findIndex((player) => player.name === name);
    for (const [index, shot] of shots.entries()) {
      const mod = shot.mod ?? this.subject;
      const report = reports.get(mod) as ModReport;
      // An opponent may fly the same mod, and must not get the entrant's preset or params.
      const isUnderTest = isOpen ? shot.mod === undefined : mod === this.subject;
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
        this.lastScriptedTick = Math.max(this.lastScriptedTick, tick);
        if (isUnderTest) this.lastShotTick = Math.max(this.lastShotTick, tick);
      }
    }
  }

  /** Returns the seats that are under test. Call it once the shots are planned. */
  private seatPilots(scenario: Scenario, entrant: Partial<Entrant>, reports: ReadonlyMap<string, ModReport>): number[] {
    const { match, subject } = this;
    const pilots = pilotsIn(scenario);
    // A pilot that names the mod under test is an opponent, unless that mod has nothing else to do.
    const wanted = hasOpenRole(scenario) || this.lastShotTick >= 0 ? undefined : subject;
    const candidates = pilots.filter(({ mod }) => mod === wanted).map(({ seat }) => match.seat(seat));
    const tested = candidates.filter(({ setup }) => setup.team === candidates[0]?.setup.team).map(({ index }) => index);
    for (const pilot of pilots) {
      const { seat, mod = subject, weapon } = pilot;
      const [report, path] = [reports.get(mod) as ModReport, ["players", seat, "behaviour"]];
      const { setup } = match.seat(seat);
      if (report.status !== "failed" && !report.hasPilot)
        throw pilot.mod === undefined
          ? new InputError(`${mod} has no pilot, and the scenario needs one to drive "${setup.name}".`)
          : new FieldError([...path, "mod"], `is "${mod}", which has no pilot.`);
      if (weapon !== undefined && reports.get(weapon)?.isLibrary)
        throw new FieldError([...path, "weapon"], `is "${weapon}", which is a library and cannot be fired.`);
      const isEntrant = pilot.mod === undefined || tested.includes(seat);
      const params = { ...entrantValues(report, isEntrant ? entrant : {}), ...valuesFor(report, pilot, path) };
      match.apply({ type: "seat", seat, setup: { ...setup, control: { type: "pilot", mod, weapon, params } } });
    }
    return tested;
  }

  /** Goes on in a copy of the match from an earlier tick. */
  continueIn(earlier: Match): void {
    this.match = earlier;
    for (const ids of [this.underTest, this.pilotShots]) for (const id of ids) if (id > earlier.lastId) ids.delete(id);
  }

  isUnderTest(rocket: ArenaRocket): boolean {
    return this.underTest.has(rocket.salvo.id);
  }

  get isOver(): boolean {
    return this.match.tick >= this.lastTick || this.match.isOver;
  }

  /** Whether the result is final, because a limit is reached or nothing that is under test can still change it. */
  get isDecided(): boolean {
    if (this.isOver) return true;
    const { tick, rockets, seats, setup } = this.match;
    const hasShotsLeft = tick <= this.lastShotTick || rockets.some((rocket) => this.isUnderTest(rocket));
    const own = seats.filter(({ index }) => this.pilotedSeats.includes(index));
    const team = own[0]?.setup.team;
    if (team === undefined) return !hasShotsLeft;
    if (setup.fragLimit && setup.spawns.length > 0) return false;
    const isDead = ({ player }: Seat): boolean => player.health <= 0;
    // In a match, the others' frags can still change who wins.
    if (own.every(isDead) && !setup.fragLimit) return !hasShotsLeft;
    const enemies = seats.filter((seat) => seat.setup.team !== team);
    const isThreatened = tick <= this.lastScriptedTick || rockets.some((rocket) => rocket.team !== team);
    return enemies.length > 0 && enemies.every(isDead) && !isThreatened;
  }

  /**
   * The shots that a pilot under test has in the air. A trial may end at any moment of their flight, so they are not
   * counted as misses.
   */
  get unfinishedShots(): Set<number> {
    return new Set(this.match.rockets.map(({ salvo }) => salvo.id).filter((id) => this.pilotShots.has(id)));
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
    if (due.length === 0 && this.pilotedSeats.length === 0) return;
    const planned = new Map<Shot, PlannedShot | undefined>(inputs.map((input, index) => [input, due[index]]));
    for (const event of match.events) {
      if (event.type !== "fired") continue;
      const shot = planned.get(event.shot);
      if (shot ? shot.isUnderTest : this.pilotedSeats.includes(event.shot.seat)) this.underTest.add(event.id);
      if (!shot && this.underTest.has(event.id)) this.pilotShots.add(event.id);
    }
  }
}
