/** Watches a match and keeps what became of each rocket. */
import { nearestFraction } from "../../runtime/world/geometry.ts";
import { clamp, length } from "../../runtime/world/math.ts";
import type { Body, EndReason, Point } from "../../runtime/world/types.ts";
import type { Match } from "../sim/match.ts";
import { DT, toSeconds } from "../sim/rules.ts";
import type { ArenaRocket } from "../sim/state.ts";

export const TRACK_COLUMNS = 5;

export interface FlightRecord {
  readonly rocket: ArenaRocket;
  end: EndReason | "flying";
  /** The name of the player that it hurt most. */
  victim: string | null;
  /** From an enemy's edge at closest approach, so 0 for a hit. Null when there was never an enemy. */
  missDistance: number | null;
  /** Rows of t, x, y, vx, vy, end to end. Empty unless tracks were asked for. */
  readonly track: number[];
}

interface Moving extends Point {
  readonly body: Body;
}

export class FlightRecorder {
  /** In launch order. */
  readonly records: FlightRecord[] = [];
  private flying: { record: FlightRecord; from: Point; age: number }[] = [];
  private readonly match: Match;
  private readonly keepTracks: boolean;

  constructor(match: Match, keepTracks: boolean) {
    this.match = match;
    this.keepTracks = keepTracks;
  }

  get isIdle(): boolean {
    return this.flying.length === 0;
  }

  /** Call after each step. */
  observe(): void {
    const { match } = this;
    const players: Body[] = [...match.players];
    const endings = new Map<ArenaRocket, Pick<FlightRecord, "end" | "victim">>();
    for (const item of match.news) {
      if (item.type === "killed") players.push(item.player);
      else if (item.type === "launched") this.begin(item.rocket, item.from, item.velocity);
      else if (item.type === "ended") {
        const victim = match.seats.find(({ player }) => player.id === item.outcome.victim?.id)?.setup.name ?? null;
        endings.set(item.rocket, { end: item.outcome.reason, victim });
      }
    }
    const startsOfPlayers = players.map((body) => ({ body, x: body.x - body.vx * DT, y: body.y - body.vy * DT }));
    let startsOfRockets: Moving[] | undefined;
    for (const { record, from, age } of this.flying) {
      const chasesRockets = record.rocket.airframe.fuseOn === "rocket";
      if (chasesRockets) startsOfRockets ??= this.flying.map((other) => ({ body: other.record.rocket, ...other.from }));
      measureMiss(record, from, (record.rocket.age - age) / DT, (chasesRockets && startsOfRockets) || startsOfPlayers);
    }
    this.flying = this.flying.filter((entry) => {
      const { record } = entry;
      const { x, y, vx, vy, age } = record.rocket;
      const ending = endings.get(record.rocket);
      if (ending) Object.assign(record, ending);
      if (this.keepTracks && (!ending || ending.end === "expired")) record.track.push(match.time, x, y, vx, vy);
      entry.from = { x, y };
      entry.age = age;
      return !ending;
    });
  }

  private begin(rocket: ArenaRocket, from: Point, velocity: Point): void {
    const track = this.keepTracks ? [toSeconds(rocket.launchTick), from.x, from.y, velocity.x, velocity.y] : [];
    const record: FlightRecord = { rocket, end: "flying", victim: null, missDistance: null, track };
    this.records.push(record);
    this.flying.push({ record, from, age: 0 });
  }
}

/** What is left of a direct hit's miss distance by floating-point error. */
const ROUNDING = 1e-6;

/**
 * How near a rocket comes to a body's edge in one tick, given where each began it.
 * @param flown The fraction of the tick for which the rocket flew.
 */
export function gapInTick(rocket: Body, from: Point, flown: number, { body, x, y }: Moving): number {
  const dx = (rocket.vx - body.vx) * DT;
  const dy = (rocket.vy - body.vy) * DT;
  const fraction = clamp(nearestFraction(from.x - x, from.y - y, dx, dy), 0, flown);
  const gap = length(from.x - x + dx * fraction, from.y - y + dy * fraction) - body.radius;
  return gap < ROUNDING ? 0 : gap;
}

function measureMiss(record: FlightRecord, from: Point, flown: number, targets: readonly Moving[]): void {
  for (const target of targets) {
    if (target.body.team === record.rocket.team) continue;
    record.missDistance = Math.min(
      record.missDistance ?? Number.POSITIVE_INFINITY,
      gapInTick(record.rocket, from, flown, target),
    );
  }
}
