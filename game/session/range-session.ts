/** A scenario as a practice range. It loops, with the next seed each time, and keeps the score. */

import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import type { Rect } from "../../runtime/world/types.ts";
import { FlightRecorder } from "../lab/flight-recorder.ts";
import { cornersOf, extentOf } from "../lab/output/field-view.ts";
import type { NamedScenario } from "../lab/scenario.ts";
import { type FindMod, Stage, setupOf } from "../lab/scenario-runner.ts";
import { shotResults } from "../lab/trials.ts";
import { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import type { MatchEvent } from "../sim/setup.ts";
import type { Arena } from "./frame.ts";
import { LiveMatch } from "./local-session.ts";
import type { Gaze, Picture, Show } from "./session.ts";

/** Long enough to see how it ended. */
const LINGER_TICKS = toTicks(1);
const FRAMED = { seeds: 4, seconds: 2, padding: 220 };

export interface RangeHost {
  readonly engine: Engine;
  readonly findMod: FindMod;
  readonly onLog: (line: LogLine) => void;
  /** What the player has tuned and switched on. */
  standingEvents(): MatchEvent[];
}

/** Around where the players go in a few trials, so that the camera need not move. */
function frameFor(engine: Engine, { scenario }: NamedScenario): Rect {
  const paths = scenario.walls.map(cornersOf);
  for (let trial = 0; trial < FRAMED.seeds; trial++) {
    const match = new Match(engine, setupOf(scenario, scenario.seed + trial));
    for (; match.time <= FRAMED.seconds; match.step()) paths.push(match.players.flatMap(({ x, y }) => [x, y]));
  }
  return extentOf(paths, FRAMED.padding);
}

export class Range implements Show {
  readonly named: NamedScenario;
  live!: LiveMatch;
  arena!: Arena;
  private readonly host: RangeHost;
  private readonly area: Rect;
  private stage!: Stage;
  private flights!: FlightRecorder;
  private mod: string;
  private trial = 0;
  private score = { hits: 0, shots: 0 };
  private restartAt = Number.POSITIVE_INFINITY;

  /** Like `restart`, it throws an InputError or a FieldError if the scenario cannot be flown. */
  constructor(host: RangeHost, named: NamedScenario, mod: string) {
    this.host = host;
    this.named = named;
    this.mod = mod;
    this.area = named.scenario.bounds ?? frameFor(host.engine, named);
    this.begin();
  }

  private begin(): void {
    const { engine, findMod, onLog } = this.host;
    const { name, scenario } = this.named;
    const seed = scenario.seed + this.trial;
    const live = new LiveMatch(engine, setupOf(scenario, seed), null, onLog);
    try {
      for (const event of this.host.standingEvents()) live.match.apply(event);
      this.stage = new Stage(live.match, scenario, { mod: this.mod }, findMod);
    } catch (error) {
      live.match.close();
      throw error;
    }
    this.live?.match.close();
    this.live = live;
    this.flights = new FlightRecorder(live.match, { tracks: false, goal: scenario.goal });
    this.arena = { ...live.arena, area: this.area, mode: { type: "range", name, seed, ...this.score } };
    this.restartAt = Number.POSITIVE_INFINITY;
  }

  /** The same trial again, so that the only difference to see is the mod's. */
  restart(mod = this.mod): void {
    this.mod = mod;
    this.score = { hits: 0, shots: 0 };
    this.begin();
  }

  step(): void {
    const { stage, live } = this;
    if (live.match.tick >= this.restartAt) {
      this.trial++;
      this.begin();
      return;
    }
    stage.step();
    live.observe();
    this.flights.observe();
    if (this.restartAt !== Number.POSITIVE_INFINITY || !(stage.underTest.size > 0 ? stage.isDecided : stage.isOver))
      return;
    const shots = shotResults(
      this.flights.records.filter(({ rocket }) => stage.underTest.has(rocket)),
      this.named.scenario,
    );
    this.score = {
      hits: this.score.hits + shots.filter(({ isHit }) => isHit).length,
      shots: this.score.shots + shots.length,
    };
    this.restartAt = live.match.tick + LINGER_TICKS;
  }

  picture(gaze: Gaze): Picture {
    return this.live.picture(gaze);
  }
}
