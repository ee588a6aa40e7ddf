/** Records how other bodies moved during a player's last shot with each mod, so that the shot can be re-flown. */

import { type Point, recordFrom } from "#runtime";
import type { Match } from "../sim/match.ts";
import { DT, toTicks } from "../sim/rules.ts";
import type { MatchSetup } from "../sim/setup.ts";
import type { ArenaBody, Player } from "../sim/state.ts";

/** A row is one body at the start of a tick. `owner` is 0 for a player. */
const COLUMNS = ["id", "seat", "owner", "x", "y", "vx", "vy", "health"] as const;
export type RecordedBody = Record<(typeof COLUMNS)[number], number>;

/** Enough rockets to give an interceptor targets, and few enough that a recording can be copied between two ticks. */
const MAX_RECORDED_ROCKETS = 16;
const LONGEST_RECORDING_SECONDS = 15;

export interface RecordedShot {
  readonly setup: MatchSetup;
  readonly id: number;
  readonly owner: Player;
  readonly heading: number;
  readonly launchTick: number;
  /** For each tick: the x and y of the owner's crosshair, the number of bodies, and a row for each body. */
  readonly ticks: Float64Array;
  /** Maps the id of each body that the shot hurt or destroyed to the last tick whose row the shot had not affected. */
  readonly disturbed: ReadonlyMap<number, number>;
}

interface Recording extends Omit<RecordedShot, "ticks"> {
  readonly numbers: number[];
  readonly disturbed: Map<number, number>;
}

export function* readTicks({ ticks }: RecordedShot): Generator<{ aim: Point; bodies: RecordedBody[] }, undefined> {
  let at = 0;
  const next = (): number => ticks[at++] ?? 0;
  while (at < ticks.length)
    yield { aim: { x: next(), y: next() }, bodies: Array.from({ length: next() }, () => recordFrom(COLUMNS, next)) };
}

export class ShotRecorder {
  /** Keyed by mod id. */
  private readonly recordings = new Map<string, Recording>();

  constructor(
    private readonly match: Match,
    private readonly seat: number,
  ) {}

  /** Call after each step. */
  observe(): void {
    const { match, seat } = this;
    const tick = match.tick - 1;
    for (const event of match.events) {
      if (event.type !== "fired" || event.shot.seat !== seat) continue;
      const owner = { ...match.seat(seat).player, ...event.from };
      const shot = { setup: match.setup, id: event.id, owner, heading: event.shot.heading, launchTick: tick };
      this.recordings.set(event.shot.mod, { ...shot, numbers: [], disturbed: new Map() });
    }
    let numbers: number[] | undefined;
    for (const { id, launchTick, disturbed, numbers: recorded } of this.recordings.values()) {
      if (tick - launchTick >= toTicks(LONGEST_RECORDING_SECONDS)) continue;
      numbers ??= this.encodeTick();
      recorded.push(...numbers);
      // A rocket that is destroyed has no row for its last tick.
      for (const body of this.disturbedBy(id))
        if (!disturbed.has(body.id)) disturbed.set(body.id, body.kind === "rocket" ? tick - 1 : tick);
    }
  }

  private disturbedBy(shotId: number): ArenaBody[] {
    return this.match.events.flatMap((event) => {
      if (event.type === "hurt") return event.by.kind === "rocket" && event.by.salvo.id === shotId ? event.player : [];
      return event.type === "ended" && event.rocket.salvo.id === shotId ? (event.outcome.victim ?? []) : [];
    });
  }

  private encodeTick(): number[] {
    const { match } = this;
    const { player, aim } = match.seat(this.seat);
    const killed = match.events.flatMap((event) => (event.type === "killed" ? event.player : []));
    const rockets = match.rockets.filter(({ team }) => team !== player.team).slice(0, MAX_RECORDED_ROCKETS);
    const bodies = [...match.players, ...killed, ...rockets];
    const numbers = [aim.x, aim.y, bodies.length];
    for (const { id, seat, owner = 0, x, y, vx, vy, health } of bodies) {
      const row: RecordedBody = { id, seat, owner, x: x - vx * DT, y: y - vy * DT, vx, vy, health };
      for (const column of COLUMNS) numbers.push(row[column]);
    }
    return numbers;
  }

  lastShot(mod: string): RecordedShot | undefined {
    const recording = this.recordings.get(mod);
    if (!recording) return undefined;
    const { numbers, ...shot } = recording;
    return { ...shot, ticks: new Float64Array(numbers) };
  }
}
