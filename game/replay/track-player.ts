/** Plays back a replay's tracks. It can seek straight to any tick, and runs no simulation and no mods. */
import type { EndReason, Point } from "#runtime";
import { DT } from "../sim/rules.ts";
import { deltaDecode, STEPS_PER_UNIT, TICKS_PER_SAMPLE, type Tracks } from "./format.ts";

export interface Motion extends Point {
  readonly vx: number;
  readonly vy: number;
}

export interface RecordedSeat extends Motion {
  readonly facing: number;
  readonly health: number;
}

export interface RecordedRocket extends Motion {
  readonly id: number;
  readonly seat: number;
  readonly color: string;
  /** Null except in the tick in which the rocket ends. */
  readonly end: EndReason | null;
}

const positions = (series: readonly number[]): number[] =>
  deltaDecode(deltaDecode(series)).map((steps) => steps / STEPS_PER_UNIT);

function interpolate(from: Point, to: Point, ticks: number, elapsed: number): Motion {
  const [dx, dy] = [(to.x - from.x) / (ticks || 1), (to.y - from.y) / (ticks || 1)];
  return { x: from.x + dx * elapsed, y: from.y + dy * elapsed, vx: dx / DT, vy: dy / DT };
}

export class TrackPlayer {
  /** Each seat's path, as alternating x and y coordinates. */
  readonly seatPaths: number[][];
  private readonly seats: { x: number[]; y: number[]; facingDeg: number[]; health: number[] }[];
  private readonly rockets: Tracks["rockets"];
  private readonly flares: Tracks["flares"];

  constructor(readonly tracks: Tracks) {
    this.seats = tracks.seats.map(({ x, y, facingDeg, health }) => ({
      x: positions(x),
      y: positions(y),
      facingDeg: deltaDecode(facingDeg),
      health: deltaDecode(health),
    }));
    this.seatPaths = this.seats.map(({ x, y }) => x.flatMap((value, index) => [value, y[index] ?? 0]));
    this.rockets = tracks.rockets.map((rocket) => ({ ...rocket, x: positions(rocket.x), y: positions(rocket.y) }));
    this.flares = tracks.flares.map((flare) => ({ ...flare, x: positions(flare.x), y: positions(flare.y) }));
  }

  flaresAt(tick: number): (Motion & { readonly seat: number })[] {
    return this.flares.flatMap(({ seat, launch, x, y }) => {
      const sample = Math.floor((tick - launch) / TICKS_PER_SAMPLE);
      if (sample < 0 || sample >= x.length) return [];
      const from = { x: x[sample] ?? 0, y: y[sample] ?? 0 };
      const to = { x: x[sample + 1] ?? from.x, y: y[sample + 1] ?? from.y };
      return { ...interpolate(from, to, TICKS_PER_SAMPLE, (tick - launch) % TICKS_PER_SAMPLE), seat };
    });
  }

  seatsAt(tick: number): RecordedSeat[] {
    const sample = Math.floor(tick / TICKS_PER_SAMPLE);
    return this.seats.map(({ x, y, facingDeg, health }) => {
      const from = { x: x[sample] ?? 0, y: y[sample] ?? 0 };
      const motion = interpolate(
        from,
        { x: x[sample + 1] ?? from.x, y: y[sample + 1] ?? from.y },
        TICKS_PER_SAMPLE,
        tick % TICKS_PER_SAMPLE,
      );
      return { ...motion, facing: ((facingDeg[sample] ?? 0) * Math.PI) / 180, health: health[sample] ?? 0 };
    });
  }

  rocketsAt(tick: number): RecordedRocket[] {
    const shown: RecordedRocket[] = [];
    for (const [index, { seat, color, launch, x, y, last }] of this.rockets.entries()) {
      if (tick <= launch || tick > last.tick) continue;
      const sample = Math.floor((tick - launch - 1) / TICKS_PER_SAMPLE);
      const start = launch + sample * TICKS_PER_SAMPLE;
      const to = { x: x[sample + 1] ?? last.x / STEPS_PER_UNIT, y: y[sample + 1] ?? last.y / STEPS_PER_UNIT };
      const motion = interpolate(
        { x: x[sample] ?? to.x, y: y[sample] ?? to.y },
        to,
        Math.min(TICKS_PER_SAMPLE, last.tick - start),
        tick - start,
      );
      shown.push({ ...motion, id: index + 1, seat, color, end: tick === last.tick ? last.end : null });
    }
    return shown;
  }
}
