/** Watches a match and keeps what became of each rocket. */

import { clamp, length } from "../../runtime/common/math.ts";
import { nearestFraction } from "../../runtime/world/geometry.ts";
import type { Body, EndReason, Point } from "../../runtime/world/types.ts";
import type { Match } from "../sim/match.ts";
import { DT, toSeconds } from "../sim/rules.ts";
import type { ArenaRocket, News } from "../sim/state.ts";

export const TRACK_COLUMNS = 5;

/** Where a rocket came nearest to an enemy. */
export interface Approach {
  /** From the enemy's edge, so 0 for a hit. */
  readonly distance: number;
  readonly rocket: Point;
  readonly target: Point;
}

export interface FlightRecord {
  readonly rocket: ArenaRocket;
  end: EndReason | "flying";
  /** The name of the player that it hurt most. */
  victim: string | null;
  /** It destroyed an enemy rocket. */
  intercepted: boolean;
  /** Dealt to enemies. */
  damage: number;
  /** The sum of its changes of velocity, in u/s. */
  effort: number;
  /** Null when there was never an enemy. */
  approach: Approach | null;
  /** Rows of t, x, y, vx, vy, end to end. Empty unless tracks were asked for. */
  readonly track: number[];
  /** By name, and then by row of the track. Empty unless drawing is on. */
  readonly plots: Map<string, number[]>;
}

export interface RecorderOptions {
  readonly tracks: boolean;
  /** What miss distances are measured to, for rockets whose fuse does not say. */
  readonly goal: "player" | "rocket";
}

/** A body, and where it began the tick. */
interface Moving extends Point {
  readonly body: Body;
}

interface InFlight extends Moving {
  readonly record: FlightRecord;
  age: number;
}

/** What is left of a direct hit's miss distance by floating-point error. */
const ROUNDING = 1e-6;

/**
 * The nearer of `best` and this tick's closest approach to any enemy.
 * @param flown The fraction of the tick for which the rocket flew.
 */
export function closerApproach(
  best: Approach | null,
  mover: Moving,
  flown: number,
  targets: readonly Moving[],
): Approach | null {
  const rocket = mover.body;
  let closest = best;
  for (const { body, x, y } of targets) {
    if (body.team === rocket.team) continue;
    const dx = (rocket.vx - body.vx) * DT;
    const dy = (rocket.vy - body.vy) * DT;
    const fraction = clamp(nearestFraction(mover.x - x, mover.y - y, dx, dy), 0, flown);
    const gap = length(mover.x - x + dx * fraction, mover.y - y + dy * fraction) - body.radius;
    if (closest && gap >= closest.distance) continue;
    const seconds = fraction * DT;
    closest = {
      distance: gap < ROUNDING ? 0 : gap,
      rocket: { x: mover.x + rocket.vx * seconds, y: mover.y + rocket.vy * seconds },
      target: { x: x + body.vx * seconds, y: y + body.vy * seconds },
    };
  }
  return closest;
}

export class FlightRecorder {
  /** In launch order. */
  readonly records: FlightRecord[] = [];
  private readonly flying = new Map<ArenaRocket, InFlight>();
  private readonly match: Match;
  private readonly options: RecorderOptions;

  constructor(match: Match, options: RecorderOptions) {
    this.match = match;
    this.options = options;
  }

  /** Call after each step. */
  observe(): void {
    const { match, flying } = this;
    const players: Body[] = [...match.players];
    for (const item of match.news) {
      if (item.type === "killed") players.push(item.player);
      else this.note(item);
    }
    if (flying.size === 0) return;
    const playerStarts = players.map((body) => ({ body, x: body.x - body.vx * DT, y: body.y - body.vy * DT }));
    const goals: Moving[] = this.options.goal === "rocket" ? [...flying.values()] : playerStarts;
    let everything: Moving[] | undefined;
    for (const [rocket, entry] of flying) {
      // A rocket that is fused for rockets can still strike a player.
      const huntsBoth = rocket.airframe.fuseOn === "rocket" && goals === playerStarts;
      if (huntsBoth) everything ??= [...playerStarts, ...flying.values()];
      const targets = (huntsBoth && everything) || goals;
      entry.record.approach = closerApproach(entry.record.approach, entry, (rocket.age - entry.age) / DT, targets);
    }
    for (const entry of flying.values()) this.advance(entry);
  }

  private note(item: News): void {
    if (item.type === "launched") {
      const { rocket, from, velocity } = item;
      const track = this.options.tracks ? [toSeconds(rocket.launchTick), from.x, from.y, velocity.x, velocity.y] : [];
      const record: FlightRecord = {
        rocket,
        end: "flying",
        victim: null,
        intercepted: false,
        damage: 0,
        effort: 0,
        approach: null,
        track,
        plots: new Map(),
      };
      this.records.push(record);
      this.flying.set(rocket, { record, body: rocket, x: from.x, y: from.y, age: 0 });
    }
    const rocket =
      item.type === "ended" ? item.rocket : item.type === "hurt" && "salvo" in item.by ? item.by : undefined;
    const record = rocket && this.flying.get(rocket)?.record;
    if (!record) return;
    if (item.type === "hurt" && item.player.team !== item.by.team) record.damage += item.damage;
    if (item.type !== "ended") return;
    record.end = item.outcome.reason;
    record.victim = this.match.seats.find(({ player }) => player.id === item.outcome.victim?.id)?.setup.name ?? null;
    record.intercepted = item.downed > 0;
  }

  private advance(entry: InFlight): void {
    const { record } = entry;
    const { rocket, track, plots, end } = record;
    const { x, y, vx, vy, age, acceleration } = rocket;
    record.effort += length(acceleration.x, acceleration.y) * DT;
    entry.x = x;
    entry.y = y;
    entry.age = age;
    if (end !== "flying") this.flying.delete(rocket);
    if (!this.options.tracks) return;
    for (const [name, value] of this.match.mods.plotsOf(rocket)) {
      const series = plots.get(name) ?? [];
      series[track.length / TRACK_COLUMNS - 1] = value;
      plots.set(name, series);
    }
    if (end === "flying" || end === "expired") track.push(this.match.time, x, y, vx, vy);
  }
}

export function trackRows({ track }: FlightRecord): number[][] {
  return Array.from({ length: track.length / TRACK_COLUMNS }, (_, row) =>
    track.slice(row * TRACK_COLUMNS, (row + 1) * TRACK_COLUMNS),
  );
}

/** The size of the acceleration in each tick: one fewer than there are rows. */
export function accelerations(rows: readonly number[][]): number[] {
  return rows
    .slice(1)
    .map(([, , , vx = 0, vy = 0], index) => length(vx - (rows[index]?.[3] ?? 0), vy - (rows[index]?.[4] ?? 0)) / DT);
}
