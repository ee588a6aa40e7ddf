/** Observes a match, and records each rocket's flight and outcome. */

import { type Body, type EndReason, length, type Scalar } from "#runtime";
import type { Match } from "../../sim/match.ts";
import { DT, toSeconds } from "../../sim/rules.ts";
import { type Goal, isHit } from "../../sim/scoring.ts";
import type { ArenaRocket, SimEvent } from "../../sim/state.ts";
import type { Approach, MovingBody } from "./approach.ts";
import { Targets } from "./approach.ts";

export const TRACK_COLUMNS = 5;
export const TICKS_PER_PATH_POINT = 4;

/** A rocket's figures from the moment that its shot was fired, through any splits. */
export interface Lineage extends Pick<FlightRecord, "effort" | "approach"> {
  readonly time: number;
}

export interface FlightRecord {
  readonly rocket: ArenaRocket;
  end: EndReason | "flying";
  /** The name of the player that the rocket hurt most. */
  victim: string | null;
  /** How many enemy rockets the rocket's blast destroyed. */
  downed: number;
  isHit: boolean;
  /** The damage dealt to enemies. */
  damage: number;
  /** The sum of the rocket's changes of velocity (delta-v), in u/s. */
  effort: number;
  /** Null when there was never an enemy. */
  approach: Approach | null;
  /** For a fragment, the figures of the rockets that it came from. */
  readonly earlier: Lineage | undefined;
  /** A flat array with a row of t, x, y, vx, vy for each tick. Empty unless the `tracks` option is on. */
  readonly track: number[];
  /** The `draw.plot` series, keyed by name and indexed by row of the track. Empty unless drawing is on. */
  readonly plots: Map<string, number[]>;
  /** The parts of `state` after each row's hooks, keyed by path. Empty unless the `state` option is on. */
  readonly state: Map<string, Scalar[]>;
}

export interface RecorderOptions {
  readonly tracks: boolean;
  readonly state?: boolean;
  /** What counts as a hit, and what miss distances are measured to. */
  readonly goal: Goal;
  /** The id of the only shot to record. */
  readonly shot?: number;
}

interface InFlight extends MovingBody {
  readonly record: FlightRecord;
  age: number;
}

export class FlightRecorder {
  /** In launch order. */
  readonly records: FlightRecord[] = [];
  private readonly flying = new Map<ArenaRocket, InFlight>();

  constructor(
    private readonly match: Match,
    private readonly options: RecorderOptions,
  ) {}

  get isFlying(): boolean {
    return this.flying.size > 0;
  }

  /** Call after each step. `others` are rockets that can be targets but are not being recorded. */
  observe(others: readonly MovingBody[] = []): void {
    const { match, flying } = this;
    const players: Body[] = [...match.players];
    for (const event of match.events) {
      if (event.type === "killed") players.push(event.player);
      else this.recordEvent(event);
    }
    if (flying.size === 0) return;
    const playerStarts = players.map((body) => ({ body, x: body.x - body.vx * DT, y: body.y - body.vy * DT }));
    const isGoalRocket = this.options.goal.kind === "rocket";
    const goals = new Targets(isGoalRocket ? [...flying.values()] : playerStarts);
    let allBodies: Targets | undefined;
    for (const [rocket, entry] of flying) {
      // A rocket that is fused for rockets can still strike a player.
      const targetsBothKinds = rocket.airframe.fuseOn === "rocket" && !isGoalRocket;
      if (targetsBothKinds) allBodies ??= new Targets([...playerStarts, ...flying.values(), ...others]);
      const targets = (targetsBothKinds && allBodies) || goals;
      entry.record.approach = targets.closerApproach(entry.record.approach, entry, (rocket.age - entry.age) / DT);
    }
    for (const entry of flying.values()) this.advance(entry);
  }

  recordEvent(event: SimEvent): void {
    if (event.type === "launched" && event.rocket.salvo.id === (this.options.shot ?? event.rocket.salvo.id)) {
      const { rocket, from, velocity, parent } = event;
      const parentRecord = parent && this.flying.get(parent)?.record;
      const track = this.options.tracks ? [toSeconds(rocket.launchTick), from.x, from.y, velocity.x, velocity.y] : [];
      const record: FlightRecord = {
        rocket,
        end: "flying",
        victim: null,
        downed: 0,
        isHit: false,
        damage: 0,
        effort: 0,
        approach: null,
        earlier: parentRecord && lineageOf(parentRecord),
        track,
        plots: new Map(),
        state: new Map(),
      };
      this.records.push(record);
      this.flying.set(rocket, { record, body: rocket, x: from.x, y: from.y, age: 0 });
    }
    if (event.type === "hurt" && event.by.kind === "rocket" && event.player.team !== event.by.team) {
      const entry = this.flying.get(event.by);
      if (entry) entry.record.damage += event.damage;
    }
    const record = event.type === "ended" && this.flying.get(event.rocket)?.record;
    if (!record) return;
    const { reason, victim } = event.outcome;
    record.end = reason;
    record.victim = victim?.kind === "player" ? this.match.seat(victim.seat).setup.name : null;
    record.downed = event.downed;
    record.isHit = isHit(event, this.options.goal);
  }

  private advance(entry: InFlight): void {
    const { record } = entry;
    const { rocket, track, plots, end } = record;
    const { x, y, vx, vy, age, acceleration } = rocket;
    // A rocket splits before it is steered, so its acceleration is still that of the tick before.
    if (end !== "split") record.effort += length(acceleration.x, acceleration.y) * DT;
    entry.x = x;
    entry.y = y;
    entry.age = age;
    if (end !== "flying") this.flying.delete(rocket);
    if (!this.options.tracks) return;
    const row = track.length / TRACK_COLUMNS - 1;
    addRow(plots, row, this.match.mods.plotsOf(rocket));
    if (this.options.state) addRow(record.state, row, this.match.mods.stateOf(rocket));
    if (end === "flying" || end === "expired") track.push(this.match.time, x, y, vx, vy);
  }
}

export function addRow<Value>(table: Map<string, Value[]>, row: number, cells: readonly [string, Value][]): void {
  for (const [name, value] of cells) {
    const series = table.get(name) ?? [];
    series[row] = value;
    table.set(name, series);
  }
}

function lineageOf({ rocket, effort, approach, earlier }: FlightRecord): Lineage {
  if (!earlier) return { time: rocket.age, effort, approach };
  const isNearer = approach && approach.distance < (earlier.approach?.distance ?? Number.POSITIVE_INFINITY);
  const time = toSeconds(rocket.launchTick - rocket.shotTick) + rocket.age;
  return { time, effort: earlier.effort + effort, approach: isNearer ? approach : earlier.approach };
}

/**
 * Returns the flight that represents a whole shot: the shot's earliest hit, or else its nearest miss. A fragment's
 * figures include those of the rockets that it came from.
 */
export function bestFlight(shot: readonly FlightRecord[]): FlightRecord & Lineage {
  const rank = ({ isHit, time, approach }: FlightRecord & Lineage): number =>
    isHit ? -1 / (1 + time) : (approach?.distance ?? 0);
  const lasts = shot.filter(({ end }) => end !== "split").map((flight) => ({ ...flight, ...lineageOf(flight) }));
  return lasts.reduce((a, b) => (rank(b) < rank(a) ? b : a));
}

/** Returns the path as a flat array of x, y pairs, with a point every `stride` ticks and a point at the end. */
export function pathOf({ track, rocket }: FlightRecord, stride = TICKS_PER_PATH_POINT): number[] {
  const points: number[] = [];
  for (let index = 0; index < track.length; index += TRACK_COLUMNS * stride)
    points.push(track[index + 1] ?? 0, track[index + 2] ?? 0);
  return [...points, rocket.x, rocket.y];
}

export function trackRows({ track }: Pick<FlightRecord, "track">): number[][] {
  return Array.from({ length: track.length / TRACK_COLUMNS }, (_, row) =>
    track.slice(row * TRACK_COLUMNS, (row + 1) * TRACK_COLUMNS),
  );
}

/** Returns the magnitude of the acceleration in each tick, so there is one value fewer than there are rows. */
export function accelerations(rows: readonly number[][]): number[] {
  return rows
    .slice(1)
    .map(([, , , vx = 0, vy = 0], index) => length(vx - (rows[index]?.[3] ?? 0), vy - (rows[index]?.[4] ?? 0)) / DT);
}
