/** Reads what a mod threw, and where. */

import { MAX_MESSAGE_LENGTH } from "../../common/limits.ts";
import { CommandError } from "./arguments.ts";
import { format } from "./format.ts";

const NativeError = Error;
const MAX_STACK_LENGTH = 4000;

let lastThrown: unknown;
let lastPlace = "";

/**
 * The loader puts a call of this in `throw` statements. An Error that is thrown again keeps its own trace, but the
 * trace of a new subclass of Error would start inside its constructor.
 */
export function markThrow(place: string, isNew: boolean, value: unknown): unknown {
  if (isNew || !(value instanceof NativeError)) {
    lastThrown = value;
    lastPlace = place;
  }
  return value;
}

/** Returns kind, stack and message, with a form feed between each. */
export function readError(error: unknown): string {
  const place = lastPlace && Object.is(error, lastThrown) ? `    at ${lastPlace}\n` : "";
  [lastThrown, lastPlace] = [undefined, ""];
  if (!(error instanceof NativeError))
    return `exception\f${place}\fThrew ${format(error).slice(0, MAX_MESSAGE_LENGTH)}`;
  const stack = `${place}${error.stack ?? ""}`.slice(0, MAX_STACK_LENGTH);
  const message = `${error.message}`.slice(0, MAX_MESSAGE_LENGTH);
  return error instanceof CommandError
    ? `command\f${stack}\f${message}`
    : `exception\f${stack}\f${error.name}: ${message}`;
}
