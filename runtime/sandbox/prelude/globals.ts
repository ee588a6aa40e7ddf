/** What the kernel adds to the language, and the one thing that it changes. */

import { LOG_LEVELS } from "../../bindings/constants.ts";
import { MAX_MESSAGE_LENGTH } from "../../common/limits.ts";
import { format } from "./format.ts";
import { services } from "./host.ts";

function logger(level: (typeof LOG_LEVELS)[number]): (...values: unknown[]) => void {
  const code = LOG_LEVELS.indexOf(level);
  return (...values) => {
    let line = "";
    for (let index = 0; index < values.length && line.length <= MAX_MESSAGE_LENGTH; index++) {
      const value = values[index];
      line += (index ? " " : "") + (typeof value === "string" ? value : format(value));
    }
    // One more than fits, so that the host knows that it was cut. A NUL would end the text early.
    services.log(code, line.slice(0, MAX_MESSAGE_LENGTH + 1).replaceAll("\0", "\\0"));
  };
}

export function installGlobals(): void {
  const log = logger("log");
  const error = logger("error");
  const assert = (holds: unknown, ...values: unknown[]): unknown => holds || error("Assertion failed:", ...values);
  // Habits from elsewhere should not cost a hook its call. There is no clock to time with.
  const ignored = Object.fromEntries(
    ["time", "timeEnd", "timeLog", "groupEnd", "count", "clear"].map((name) => [name, (): void => {}]),
  );
  const logs = Object.fromEntries(
    ["log", "debug", "info", "table", "dir", "trace", "group"].map((name) => [name, log]),
  );
  Object.assign(globalThis, { console: { ...ignored, ...logs, warn: logger("warn"), error, assert } });
  Math.random = services.random;
}
