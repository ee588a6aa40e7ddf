/** Flies a scenario with many seeds, and summarises the results. A salvo counts as one shot. */

import { describeLocation, type Engine, type Fault, recordFrom } from "#runtime";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import type { Figures, PilotResult } from "../results.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import type { FindMod } from "../scenarios/scenario-runner.ts";
import { PILOT_FIGURES, type PilotFigure } from "../scenarios/scenario-schema.ts";
import { mean, median, sum, wilsonInterval } from "../statistics.ts";
import { bestFlight, type FlightRecord, pathOf } from "./flight-recorder.ts";
import { type Run, runScenario } from "./run.ts";
import { formatThrottleRate, type Throttling, throttleRateOf, throttlingOf } from "./throttling.ts";

/** `damage` is the total for the salvo. The other figures are those of the salvo's best rocket. */
export interface ShotResult extends Pick<FlightRecord, "end" | "victim" | "damage" | "effort" | "isHit"> {
  readonly time: number;
  readonly missDistance: number | null;
}

export interface Trial extends Throttling {
  readonly seed: number;
  readonly shots: readonly ShotResult[];
  /** Present if the mod under test drove a player. */
  readonly pilot?: PilotResult | undefined;
  /** The ops that the mod under test spent in hooks. */
  readonly ops: number;
  /** Of `ticksFlown`, those in which the mod was in quarantine. */
  readonly ticksQuarantined: number;
  readonly fault: string | null;
  /** The paths to draw in a report, each as a flat array of x, y pairs. */
  readonly paths?: {
    readonly rockets: readonly { readonly points: readonly number[]; readonly isUnderTest: boolean }[];
    readonly players: Run["paths"];
  };
}

export function shotResults(flights: readonly FlightRecord[]): ShotResult[] {
  const shots = new Map<number, FlightRecord[]>();
  for (const flight of flights)
    if (!shots.get(flight.rocket.salvo.id)?.push(flight)) shots.set(flight.rocket.salvo.id, [flight]);
  return [...shots.values()].map((shot) => {
    const { end, victim, effort, isHit, time, approach } = bestFlight(shot);
    const damage = sum(shot.map((flight) => flight.damage));
    return { end, victim, effort, damage, isHit, time, missDistance: approach?.distance ?? null };
  });
}

export function describeFault(fault: Fault): string {
  return `${describeLocation(fault) || fault.mod}: ${fault.kind} fault: ${fault.message}`;
}

const MAX_PICTURED_ROCKETS = 16;

export function runTrial(
  engine: Engine,
  scenario: Scenario,
  findMod: FindMod,
  entrant: Entrant,
  seed: number,
  withPaths = false,
): Trial {
  const run = runScenario(engine, scenario, findMod, { entrant, seed, tracks: withPaths, stopEarly: true });
  const usage = run.mods.find(({ id }) => id === run.subject)?.usage;
  const hooks = Object.values(usage?.hooks ?? {});
  const [fault] = run.mods.flatMap(({ faults }) => faults);
  const trial = {
    seed,
    shots: shotResults(run.underTest),
    pilot: run.pilot,
    ops: hooks.reduce((sum, { ops }) => sum + ops, 0),
    ticksFlown: run.flights.reduce(
      (sum, { rocket }) => sum + (rocket.mod === run.subject ? Math.ceil(rocket.age * TICKS_PER_SECOND) : 0),
      usage?.pilotTicks.flown ?? 0,
    ),
    ticksThrottled: throttlingOf(usage).ticksThrottled,
    ticksQuarantined: usage ? usage.rocketTicks.quarantined + usage.pilotTicks.quarantined : 0,
    fault: fault ? describeFault(fault) : null,
  };
  if (!withPaths) return trial;
  const rockets = run.flights
    .slice(0, MAX_PICTURED_ROCKETS)
    .map((flight) => ({ points: pathOf(flight), isUnderTest: run.underTest.includes(flight) }));
  return { ...trial, paths: { rockets, players: run.paths } };
}

const ratio = (total: number, count: number): number | null => (count === 0 ? null : total / count);

/** The ticks that a trial's ops paid for. Counting the others would make a mod look cheaper the less it can afford. */
export const ticksServed = ({ ticksFlown, ticksThrottled, ticksQuarantined }: Trial): number =>
  Math.max(ticksFlown - ticksThrottled - ticksQuarantined, Math.min(ticksFlown, 1));

/** Each of a pilot's figures, for one trial. */
export const PILOT_FIGURE_OF: Record<PilotFigure, (result: PilotResult) => number | null> = {
  damageDealt: ({ damageDealt }) => damageDealt,
  damageTaken: ({ damageTaken }) => damageTaken,
  survivalRate: ({ deaths }) => Number(deaths === 0),
  timeToKill: ({ timeToKill }) => timeToKill,
  winRate: ({ points }) => points,
  fragLead: ({ fragLead }) => fragLead,
};

/** Whether the mod under test drove a player in any of the trials. */
export const isPiloted = ({ damageTaken }: Figures): boolean => damageTaken !== null;

export function summarise(trials: readonly Trial[]): Figures {
  const pilotFigures = recordFrom(PILOT_FIGURES, (name) => {
    const values = trials.flatMap(({ pilot }) => (pilot && PILOT_FIGURE_OF[name](pilot)) ?? []);
    return values.length > 0 ? mean(values) : null;
  });
  const shots = trials.flatMap((trial) => trial.shots);
  const hits = shots.filter((shot) => shot.isHit);
  return {
    shots: shots.length,
    hits: hits.length,
    hitRate: ratio(hits.length, shots.length),
    interval: wilsonInterval(hits.length, shots.length),
    missDistance: median(shots.flatMap((shot) => shot.missDistance ?? [])),
    timeToHit: median(hits.map((shot) => shot.time)),
    damage: ratio(sum(shots.map((shot) => shot.damage)), shots.length),
    effort: ratio(sum(shots.map((shot) => shot.effort)), shots.length),
    opsPerTick: ratio(sum(trials.map((trial) => trial.ops)), sum(trials.map(ticksServed))),
    throttleRate: throttleRateOf(trials),
    faults: trials.filter((trial) => trial.fault).length,
    ...pilotFigures,
  };
}

const figure = (value: number | null, digits: number, unit = ""): string =>
  value === null
    ? "-"
    : value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) + unit;

const rate = (share: number | null): string => figure(share === null ? null : share * 100, 0, "%");

export const PILOT_HEADINGS = ["Dealt", "Taken", "Survived", "Time to kill", "Win rate", "Frag lead"];
export const PILOT_KEY = "A pilot's figures are means for one trial. With no kill, the time is the whole duration.";

export function pilotCells({
  damageDealt,
  damageTaken,
  survivalRate,
  timeToKill,
  winRate,
  fragLead,
}: Figures): string[] {
  const damage = [damageDealt, damageTaken].map((value) => figure(value, 0));
  return [...damage, rate(survivalRate), figure(timeToKill, 2, " s"), rate(winRate), figure(fragLead, 2)];
}

export const SUMMARY_HEADINGS = [
  "Hits",
  "95% interval",
  "Miss",
  "Time to hit",
  "Damage",
  "Effort",
  "Ops a tick",
  "Throttled",
];

export function summaryCells(summary: Figures): string[] {
  const { hitRate, interval, missDistance, timeToHit, damage, effort, opsPerTick } = summary;
  const [low, high] = interval.map((end) => Math.round(end * 100));
  const figures = [
    figure(missDistance, 1, " u"),
    figure(timeToHit, 2, " s"),
    figure(damage, 0),
    figure(effort, 0, " u/s"),
    figure(opsPerTick, 0),
    formatThrottleRate(summary.throttleRate),
  ];
  return [rate(hitRate), `${low}–${high}%`, ...figures];
}
