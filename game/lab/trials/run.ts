/** Flies a scenario once. */

import { type Engine, InputError, type LogLine, type ModReport } from "#runtime";
import { Match } from "../../sim/match.ts";
import type { Entrant, MatchSetup } from "../../sim/setup.ts";
import type { PilotResult } from "../results.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import { type FindMod, goalOf, ScenarioRunner, setupOf } from "../scenarios/scenario-runner.ts";
import { DamageTally } from "./damage-tally.ts";
import { type FlightRecord, FlightRecorder, TICKS_PER_PATH_POINT } from "./flight-recorder.ts";
import { type PilotRecord, PilotRecorder } from "./pilot-recorder.ts";
import { pilotResultOf } from "./pilot-result.ts";

export interface RunOptions {
  readonly entrant?: Partial<Entrant>;
  /** Default: the scenario's. */
  readonly seed?: number | undefined;
  /** Keep each rocket's and pilot's track and each player's path. */
  readonly tracks?: boolean;
  /** Keep each rocket's and pilot's `state` with its track. */
  readonly state?: boolean;
  /** Switch drawing on, which `draw.plot` needs. Drawing uses some of the mod's ops. */
  readonly drawing?: boolean;
  /** Stop once the result is decided. */
  readonly stopEarly?: boolean;
  /** Called with the match before anything happens in it. The function that it returns is called after each step. */
  readonly watch?: ((match: Match) => () => void) | undefined;
}

export interface Run {
  readonly setup: MatchSetup;
  readonly hash: string;
  readonly flights: readonly FlightRecord[];
  /** The id of the mod under test. `underTest` holds the flights that it is judged on. */
  readonly subject: string;
  readonly underTest: readonly FlightRecord[];
  /** Present if the mod under test drove a player. */
  readonly pilot: PilotResult | undefined;
  /** Every pilot's track. Empty unless the `tracks` option is on. */
  readonly pilotRecords: readonly PilotRecord[];
  /** Each seat's path as a flat array of x, y pairs. With no pilots, it is sampled only while a rocket is in the air. */
  readonly paths: readonly (readonly number[])[];
  readonly mods: readonly ModReport[];
  readonly logs: readonly LogLine[];
}

export const MAX_LOG_LINES_PER_MOD = 10_000;
const LOG_CUT = `Log output was cut: a run keeps ${MAX_LOG_LINES_PER_MOD} lines a mod.`;
/** This many rows take about 400 MB. */
const MAX_TRACK_ROWS = 10_000_000;
/** The largest `state` that is kept takes as much room as this many rows. */
const ROWS_PER_STATE = 50;

function cappedLog(logs: LogLine[]): (line: LogLine) => void {
  const logged = new Map<string, number>();
  return (line) => {
    const count = (logged.get(line.mod) ?? 0) + 1;
    logged.set(line.mod, count);
    if (count <= MAX_LOG_LINES_PER_MOD) logs.push(line);
    else if (count === MAX_LOG_LINES_PER_MOD + 1) logs.push({ ...line, level: "warn", text: LOG_CUT });
  };
}

export function runScenario(engine: Engine, scenario: Scenario, findMod: FindMod, options: RunOptions = {}): Run {
  const { entrant = {}, tracks = false } = options;
  const logs: LogLine[] = [];
  const log = cappedLog(logs);
  const match = new Match(engine, setupOf(scenario, options.seed), log);
  try {
    const afterStep = options.watch?.(match);
    // Nobody reads the log of a trial that stops early.
    if (!options.stopEarly) match.mods.warnOfNaN();
    if (options.drawing) match.apply({ type: "drawing", enabled: true });
    const runner = new ScenarioRunner(match, scenario, entrant, findMod);
    const [goal, state] = [goalOf(scenario), options.state === true];
    const recorder = new FlightRecorder(match, { tracks, state, goal });
    const damage = new DamageTally(goal.seat);
    const pilots = tracks ? new PilotRecorder(match, state) : undefined;
    const paths = match.seats.map(({ player }) => [player.x, player.y]);
    const refusal = `A shot was not fired: maxRockets is ${scenario.rules.maxRockets}.`;
    let rows = 0;
    while (options.stopEarly ? !runner.isDecided : !runner.isOver) {
      const { time } = match;
      runner.step();
      recorder.observe();
      damage.observe(match);
      pilots?.observe();
      afterStep?.();
      for (const event of match.events)
        if (event.type === "refused") log({ mod: event.mod, time, level: "warn", text: refusal });
      const subjects = match.rockets.length + (pilots?.records.length ?? 0);
      if (!tracks || (subjects === 0 && match.events.length === 0)) continue;
      rows += subjects * (state ? ROWS_PER_STATE : 1) + 1;
      if (rows > MAX_TRACK_ROWS)
        throw new InputError(
          `The tracks are over the limit of ${MAX_TRACK_ROWS} rows. Shorten the run, or leave out --json, --csv and --svg.`,
        );
      if (match.tick % TICKS_PER_PATH_POINT === 0 || subjects === 0)
        for (const { seat, x, y } of match.players) paths[seat]?.push(x, y);
    }
    const flights = recorder.records;
    const { subject, unfinishedShots } = runner;
    for (const { rocket, isHit } of flights) if (isHit) unfinishedShots.delete(rocket.salvo.id);
    const underTest = flights.filter(
      ({ rocket }) => runner.isUnderTest(rocket) && !unfinishedShots.has(rocket.salvo.id),
    );
    const piloting = { pilot: pilotResultOf(runner, damage, scenario.duration), pilotRecords: pilots?.records ?? [] };
    const { setup, hash, mods } = match;
    return { setup, hash, flights, subject, underTest, ...piloting, paths, mods: mods.mods(), logs };
  } finally {
    match.close();
  }
}
