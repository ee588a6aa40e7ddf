// A straight line fitted to a contact's positions by least squares, one measurement at a time. It is an
// alpha-beta filter whose gains shrink as the measurements add up.
import { type Contact, type Mover, Vec } from "rocketthink/sdk";

export interface Line extends Mover {
  readonly id: number;
  readonly time: number;
  readonly count: number;
}

/** A rocket turns, so the fit gives weight to only about this many measurements. */
const MEMORY = 10;

export function fit(line: Line | undefined, { id, seenAt: time, position }: Contact): Line {
  if (!line) return { id, time, count: 1, position, velocity: Vec.zero };
  const dt = time - line.time;
  // The sensor repeats itself between samples.
  if (dt <= 0) return line;
  const count = Math.min(line.count + 1, MEMORY);
  const expected = line.position.addScaled(line.velocity, dt);
  const error = position.sub(expected).scale(1 / (count * (count + 1)));
  const velocity = line.velocity.addScaled(error, 6 / dt);
  return { id, time, count, position: expected.addScaled(error, 4 * count - 2), velocity };
}

/** The sensor is late, so the line is carried on to the present. */
export function along({ time, position, velocity }: Line, now: number): Mover {
  return { position: position.addScaled(velocity, now - time), velocity };
}
