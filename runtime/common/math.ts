/**
 * Arithmetic that gives the same bits in every JavaScript engine. `Math.sin`, `Math.atan2`, `Math.hypot`
 * and `**` do not, so these are series built from `+ - * /` and `Math.sqrt`, which IEEE 754 fixes exactly.
 */

const QUARTER_TURN = Math.PI / 2;
const TAN_EIGHTH_PI = Math.SQRT2 - 1;
const ATAN_TERMS = [23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1].map((power) => 1 / power);

/**
 * A point whose fields are written often. All `{ x, y }` literals share one V8 hidden class, and once any of them has
 * held a non-number, V8 boxes every float stored in any of them. A separate class avoids those allocations.
 */
export class MutablePoint {
  constructor(
    public x: number = Number.NaN,
    public y: number = Number.NaN,
  ) {}
}

export function length(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

/** The Taylor series of cos(x) when `firstPower` is 0, and of sin(x) / x when it is 1, for |x| ≤ π/4. */
function series(x: number, firstPower: 0 | 1): number {
  let sum = 1;
  for (let power = 16 + firstPower; power > 1; power -= 2) sum = 1 - (sum * x * x) / (power * (power - 1));
  return sum;
}

function shiftedSine(radians: number, quarterTurns: number): number {
  const nearest = Math.round(radians / QUARTER_TURN);
  const rest = radians - nearest * QUARTER_TURN;
  const quadrant = (nearest + quarterTurns) & 3;
  const value = quadrant & 1 ? series(rest, 0) : rest * series(rest, 1);
  return quadrant & 2 ? 0 - value : value;
}

export function sin(radians: number): number {
  return shiftedSine(radians, 0);
}

export function cos(radians: number): number {
  return shiftedSine(radians, 1);
}

/** The arctangent of a ratio from 0 to 1. */
function atan(ratio: number): number {
  const isSteep = ratio > TAN_EIGHTH_PI;
  const reduced = isSteep ? (ratio - 1) / (ratio + 1) : ratio;
  const half = reduced / (1 + Math.sqrt(1 + reduced * reduced));
  let sum = 0;
  for (let term = 0; term < ATAN_TERMS.length; term++) sum = (ATAN_TERMS[term] as number) - sum * half * half;
  return (isSteep ? Math.PI / 4 : 0) + 2 * half * sum;
}

export function atan2(y: number, x: number): number {
  const absX = Math.abs(x);
  const absY = Math.abs(y);
  const acute = absY === 0 ? 0 : absY <= absX ? atan(absY / absX) : QUARTER_TURN - atan(absX / absY);
  const unsigned = x < 0 ? Math.PI - acute : acute;
  return y < 0 ? -unsigned : unsigned;
}
