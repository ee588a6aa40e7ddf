/** Records how everything else moved during a player's last shot with each mod, so that it can be flown again. */
import type { Body, Point } from "../../runtime/world/types.ts";
import type { Match } from "../sim/match.ts";
import { DT, toTicks } from "../sim/rules.ts";
import type { MatchSetup } from "../sim/setup.ts";

/** A row is one body at the start of a tick. `owner` is 0 for a player. */
export const ROW = { id: 0, seat: 1, owner: 2, x: 3, y: 4, vx: 5, vy: 6, health: 7, length: 8 } as const;
/** Enough for an interceptor to have something to do, at a size that can be copied between two ticks. */
const MAX_RECORDED_ROCKETS = 16;
const LONGEST_RECORDING_SECONDS = 15;

export interface RecordedShot {
  readonly setup: MatchSetup;
  readonly seat: number;
  readonly owner: Body;
  readonly heading: number;
  readonly firstId: number;
  readonly launchTick: number;
  /** For each tick: the owner's crosshair as x and y, a count, and that many rows. */
  readonly ticks: Float64Array;
  /** The last tick of each body that the shot itself disturbed. Without that blast they would have gone straight on. */
  readonly disturbed: ReadonlyMap<number, number>;
}

interface Recording extends Omit<RecordedShot, "ticks"> {
  readonly numbers: number[];
  readonly disturbed: Map<number, number>;
}

export class ShotRecorder {
  private readonly match: Match;
  private readonly seat: number;
  private readonly recordings = new Map<string, Recording>();

  constructor(match: Match, seat: number) {
    this.match = match;
    this.seat = seat;
  }

  /** Call after each step. */
  observe(): void {
    const { match, seat } = this;
    const tick = match.tick - 1;
    for (const item of match.news) {
      if (item.type !== "launched" || item.rocket.seat !== seat || item.rocket.salvo.index > 0) continue;
      const owner = { ...match.seat(seat).player, ...item.from };
      const shot = {
        setup: match.setup,
        seat,
        owner,
        heading: item.heading,
        firstId: item.rocket.id,
        launchTick: tick,
      };
      this.recordings.set(item.rocket.mod, { ...shot, numbers: [], disturbed: new Map() });
    }
    let numbers: number[] | undefined;
    for (const recording of this.recordings.values()) {
      if (tick - recording.launchTick >= toTicks(LONGEST_RECORDING_SECONDS)) continue;
      numbers ??= this.snapshot(match.seat(seat).aim);
      recording.numbers.push(...numbers);
      for (const id of this.disturbedBy(recording.firstId))
        if (!recording.disturbed.has(id)) recording.disturbed.set(id, tick);
    }
  }

  private disturbedBy(salvoId: number): number[] {
    return this.match.news.flatMap((item) => {
      if (item.type === "hurt") return "salvo" in item.by && item.by.salvo.id === salvoId ? item.player.id : [];
      return item.type === "ended" && item.rocket.salvo.id === salvoId ? (item.outcome.victim?.id ?? []) : [];
    });
  }

  private snapshot(aim: Point): number[] {
    const { match } = this;
    const { team } = match.seat(this.seat).player;
    const killed = match.news.flatMap((item) => (item.type === "killed" ? item.player : []));
    const rockets = match.rockets.filter((rocket) => rocket.team !== team).slice(0, MAX_RECORDED_ROCKETS);
    const bodies = [...match.players, ...killed, ...rockets];
    const numbers = [aim.x, aim.y, bodies.length];
    for (const { id, seat, owner = 0, x, y, vx, vy, health } of bodies)
      numbers.push(id, seat, owner, x - vx * DT, y - vy * DT, vx, vy, health);
    return numbers;
  }

  lastShot(mod: string): RecordedShot | undefined {
    const recording = this.recordings.get(mod);
    if (!recording) return undefined;
    const { numbers, ...shot } = recording;
    return { ...shot, ticks: new Float64Array(numbers) };
  }
}
