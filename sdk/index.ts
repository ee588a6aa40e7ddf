/**
 * `rocketthink/sdk`: everything that a mod imports. Start at {@link defineGuidance}.
 *
 * A mod runs in a sandbox with the standard JavaScript built-ins and `console`, and with no `Date`,
 * timers, files or network. `Math.random` is seeded from the match, so a run can be repeated.
 */
export type { BlockedBy, Contact, Noise, PlayerContact, RocketContact, Sighting } from "./contact.ts";
export type { Color, Draw, DrawStyle } from "./draw.ts";
export type { Intercept, Mover } from "./engagement.ts";
export { closestApproach, closingSpeed, intercept, sightRate, timeToGo } from "./engagement.ts";
export type { Airframe, EndContext, Guidance, Hook, HookContext, Outcome, Pilot, PilotContext } from "./guidance.ts";
export { defineGuidance } from "./guidance.ts";
export type { Activation, Linalg, MultiplyOptions } from "./linalg.ts";
export { linalg } from "./linalg.ts";
export type { Matrix, MatrixLike } from "./matrix.ts";
export { diagonal, matrix } from "./matrix.ts";
export { clamp, toDegrees, toRadians } from "./numbers.ts";
export type { BooleanParam, ChoiceParam, NumberParam, Param, Params, ParamValues } from "./params.ts";
export type { Player } from "./player.ts";
export type { Prediction, PredictOptions } from "./prediction.ts";
export type { Fragment, Limits, Rocket, Salvo, ScanOptions } from "./rocket.ts";
export type { VecLike } from "./vec.ts";
export { Vec, vec } from "./vec.ts";
export type { RaycastOptions, RayHit, Rect, World } from "./world.ts";

declare global {
  /** Writes to the game's console and to the output of `rocketthink run`. */
  interface Console {
    log(...values: unknown[]): void;
    debug(...values: unknown[]): void;
    info(...values: unknown[]): void;
    warn(...values: unknown[]): void;
    error(...values: unknown[]): void;
    /** Logs an error if the condition is falsy. It does not throw. */
    assert(condition?: unknown, ...values: unknown[]): void;
    /** The same as `log`. */
    table(...values: unknown[]): void;
    /** The same as `log`. */
    dir(...values: unknown[]): void;
    /** The same as `log`. */
    trace(...values: unknown[]): void;
    /** The same as `log`. */
    group(...values: unknown[]): void;
    /** Does nothing. */
    groupEnd(): void;
    /** Does nothing. */
    count(label?: string): void;
    /** Does nothing. */
    clear(): void;
    /** Does nothing, since a mod has no clock. `world.opsLeft` measures work. */
    time(label?: string): void;
    /** Does nothing. */
    timeLog(label?: string, ...values: unknown[]): void;
    /** Does nothing. */
    timeEnd(label?: string): void;
  }
  var console: Console;
}
