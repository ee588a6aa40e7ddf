// A particle filter in which each particle is a whole homing rocket, with a law of its own. Those that fly as the real
// one is seen to are kept, so the cloud learns where that rocket is, and how it will answer a dodge.
import { clamp, type Mover, type Vec, vec } from "rocketthink/sdk";
import { type Path, pathAt, STEP } from "./path.ts";

/** A particle is its position, its heading, the player's velocity as it believes it, its turn, and its law. */
const [POSITION, HEADING, BELIEF, TURN, LEAD, LEARNING] = [0, 2, 4, 6, 7, 8];
export const FIELDS = 9;
/** A rocket under the `standoff` rules. */
const SPEED = 1000;
const MAX_ACCEL = 2400;
const LAG = 0.1;
const GAIN = 6;

function gauss(): number {
  "use fast";
  return 2 * (Math.random() + Math.random() + Math.random() - 1.5);
}

function get(cloud: Float64Array, at: number): Vec {
  "use fast";
  return vec(cloud[at], cloud[at + 1]);
}

function put(cloud: Float64Array, at: number, { x, y }: Vec): void {
  "use fast";
  [cloud[at], cloud[at + 1]] = [x, y];
}

/** Most particles take their laws from an earlier rocket's cloud, since the enemy's next rocket is likely the same. */
export function scatter(count: number, seen: Vec, noise: number, player: Mover, earlier: Float64Array): Float64Array {
  "use fast";
  const cloud = new Float64Array(count * FIELDS);
  for (let at = 0; at < cloud.length; at += FIELDS) {
    const position = seen.addScaled(vec(gauss(), gauss()), noise);
    put(cloud, at + POSITION, position);
    put(cloud, at + HEADING, position.directionTo(player.position).rotate(0.2 * gauss()));
    put(cloud, at + BELIEF, player.velocity);
    const isNew = at >= earlier.length || Math.random() < 0.2;
    cloud[at + LEAD] = isNew ? 1.3 * Math.random() - 0.2 : earlier[at + LEAD] + 0.05 * gauss();
    cloud[at + LEARNING] = isNew ? 0.1 + 0.15 * Math.random() : earlier[at + LEARNING];
  }
  return cloud;
}

/** Flies a particle at the path. In a trial it stays as it was, and the result is its miss. */
export function fly(cloud: Float64Array, at: number, path: Path, from: number, to: number, isTrial: boolean): number {
  "use fast";
  let [position, heading] = [get(cloud, at + POSITION), get(cloud, at + HEADING)];
  let [belief, turn] = [get(cloud, at + BELIEF), cloud[at + TURN]];
  for (let step = from; step < to; step++) {
    const player = pathAt(path, step);
    const sight = player.position.sub(position);
    const seconds = sight.dot(heading) / SPEED;
    if (isTrial && seconds < STEP)
      return seconds < -STEP ? Infinity : Math.abs(heading.cross(sight.addScaled(player.velocity, seconds)));
    // It steers out the zero-effort miss, as `tracker` does.
    belief = belief.lerp(player.velocity, cloud[at + LEARNING]);
    const drift = (LAG * seconds ** 2) / (2 * LAG + Math.abs(seconds));
    const miss = heading.cross(sight.addScaled(belief, seconds * cloud[at + LEAD])) - turn * drift;
    turn += (clamp((GAIN * miss) / (seconds ** 2 + 1e-4), -MAX_ACCEL, MAX_ACCEL) - turn) * (STEP / (LAG + STEP / 2));
    heading = heading.addScaled(heading.perp(), turn * (STEP / SPEED)).unit();
    position = position.addScaled(heading, SPEED * STEP);
  }
  if (isTrial) return Infinity;
  put(cloud, at + POSITION, position);
  put(cloud, at + HEADING, heading);
  put(cloud, at + BELIEF, belief);
  cloud[at + TURN] = turn;
  return Infinity;
}

/** Flies every particle up to a measurement, and draws a new cloud from those that came closest to it. */
export function correct(cloud: Float64Array, path: Path, from: number, to: number, seen: Vec, noise: number) {
  "use fast";
  const [count, drawn] = [cloud.length / FIELDS, new Float64Array(cloud.length)];
  const totals = new Float64Array(count);
  let total = 0;
  for (let i = 0; i < count; i++) {
    fly(cloud, i * FIELDS, path, from, to, false);
    totals[i] = total += 1e-12 + Math.exp(-0.5 * (seen.distanceTo(get(cloud, i * FIELDS + POSITION)) / noise) ** 2);
  }
  const offset = Math.random();
  for (let i = 0, source = 0; i < count; i++) {
    while (source < count - 1 && totals[source] < ((i + offset) * total) / count) source++;
    const at = i * FIELDS;
    for (let field = 0; field < FIELDS; field++) drawn[at + field] = cloud[source * FIELDS + field];
    // Copies of one particle have to drift apart, since a real seeker's noise makes its rocket wander.
    put(drawn, at + POSITION, get(drawn, at + POSITION).addScaled(vec(gauss(), gauss()), 6));
    drawn[at + TURN] += 200 * gauss();
  }
  return drawn;
}
