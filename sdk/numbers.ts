/** `value`, kept between `min` and `max`. */
export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}

/** Degrees to radians, which is what every angle in the SDK is in. */
export function toRadians(degrees: number): number {
  return (degrees / 180) * Math.PI;
}

/** Radians to degrees, for showing to people. */
export function toDegrees(radians: number): number {
  return (radians / Math.PI) * 180;
}
