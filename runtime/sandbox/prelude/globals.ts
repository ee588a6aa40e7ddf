/** The prelude's changes to the globals: it adds `console` and `structuredClone`, and seeds `Math.random`. */

import { LOG_LEVELS } from "../../bindings/constants.ts";
import { MAX_MESSAGE_LENGTH } from "../../common/limits.ts";
import { THROW_MARK } from "../../common/throw-mark.ts";
import { markThrow } from "./errors.ts";
import { format } from "./format.ts";
import { services } from "./host.ts";
import { structuredClone } from "./structured-clone.ts";

function logger(level: (typeof LOG_LEVELS)[number]): (...values: unknown[]) => void {
  const code = LOG_LEVELS.indexOf(level);
  return (...values) => {
    let line = "";
    for (let index = 0; index < values.length && line.length <= MAX_MESSAGE_LENGTH; index++) {
      const value = values[index];
      line += (index ? " " : "") + (typeof value === "string" ? value : format(value));
    }
    // One extra character tells the host that the line was cut. NULs are escaped, since they end a C string.
    services.log(code, line.slice(0, MAX_MESSAGE_LENGTH + 1).replaceAll("\0", "\\0"));
  };
}

export function installGlobals(): void {
  const log = logger("log");
  const error = logger("error");
  const assert = (holds: unknown, ...values: unknown[]): unknown => holds || error("Assertion failed:", ...values);
  // These methods do nothing, but exist so that calling one does not throw. The sandbox has no clock for the timers.
  const ignored = Object.fromEntries(
    ["time", "timeEnd", "timeLog", "groupEnd", "count", "clear"].map((name) => [name, (): void => {}]),
  );
  const logs = Object.fromEntries(
    ["log", "debug", "info", "table", "dir", "trace", "group"].map((name) => [name, log]),
  );
  Object.assign(globalThis, { console: { ...ignored, ...logs, warn: logger("warn"), error, assert } });
  Object.assign(globalThis, { structuredClone });
  Object.defineProperty(globalThis, THROW_MARK, { value: markThrow });
  Math.random = services.random;
}
