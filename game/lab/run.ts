/** Flies a scenario to its end. */
import type { Engine } from "../../runtime/sandbox/engine.ts";
import type { LogLine } from "../../runtime/watchdog/journal.ts";
import type { ModReport } from "../../runtime/watchdog/report.ts";
import { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import { type FlightRecord, FlightRecorder } from "./flight-recorder.ts";
import type { Scenario } from "./scenario.ts";
import { type Entrant, type FindMod, loadShots, setupOf } from "./stage.ts";

export interface RunOptions {
  readonly entrant?: Entrant;
  readonly tracks?: boolean;
}

export interface Run {
  readonly hash: string;
  readonly flights: readonly FlightRecord[];
  readonly mods: readonly ModReport[];
  readonly logs: readonly LogLine[];
}

export const MAX_LOG_LINES_PER_MOD = 10_000;

export function runScenario(
  engine: Engine,
  scenario: Scenario,
  findMod: FindMod,
  { entrant = {}, tracks = false }: RunOptions = {},
): Run {
  const logs: LogLine[] = [];
  const logged = new Map<string, number>();
  const log = (line: LogLine): void => {
    const count = (logged.get(line.mod) ?? 0) + 1;
    logged.set(line.mod, count);
    if (count <= MAX_LOG_LINES_PER_MOD) logs.push(line);
    else if (count === MAX_LOG_LINES_PER_MOD + 1) {
      logs.push({
        ...line,
        level: "warn",
        text: `Log output was cut: a run keeps ${MAX_LOG_LINES_PER_MOD} lines a mod.`,
      });
    }
  };
  const match = new Match(engine, setupOf(scenario), log);
  try {
    const shots = loadShots(match, scenario, entrant, findMod);
    const recorder = new FlightRecorder(match, tracks);
    while (match.tick < toTicks(scenario.duration)) {
      const { time } = match;
      match.step(shots.get(match.tick));
      recorder.observe();
      const refused = match.news.find((item) => item.type === "refused");
      if (refused)
        log({
          mod: refused.mod,
          time,
          level: "warn",
          text: `A shot was not fired: maxRockets is ${scenario.rules.maxRockets}.`,
        });
    }
    return { hash: match.hash, flights: recorder.records, mods: match.mods.mods(), logs };
  } finally {
    match.close();
  }
}
