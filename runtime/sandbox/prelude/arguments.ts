/** Checks what a mod passes to the SDK, so that a mistake is reported at its own line. */
import type { VecLike } from "../../../sdk/index.ts";
import { format } from "./format.ts";

/** A bad argument to the SDK. The host reports it as a fault of kind `command`. */
export class CommandError extends Error {}

export function refuse(method: string, wanted: string, given: unknown): never {
  throw new CommandError(`${method} needs ${wanted}, but got ${format(given)}.`);
}

const isFiniteNumber = Number.isFinite;

export function refusePoint(method: string, point: unknown): never {
  const isContact = typeof point === "object" && point !== null && "position" in point;
  if (isContact) throw new CommandError(`${method} needs a point, but got a contact. Pass its position.`);
  refuse(method, "an { x, y } of finite numbers", point);
}

export function checkPoint(method: string, point: VecLike): void {
  if (!(isFiniteNumber(point?.x) && isFiniteNumber(point.y))) refusePoint(method, point);
}

/** Listing an object's keys costs as much as a scan, so only a method's first few calls are checked for misspellings. */
const CALLS_TO_CHECK = 16;
const callsChecked: Record<string, number> = {};

export function warnOfUnknownOptions(method: string, options: object, known: readonly string[]): void {
  const checked = callsChecked[method] ?? 0;
  if (checked >= CALLS_TO_CHECK) return;
  callsChecked[method] = checked + 1;
  for (const key of Object.keys(options)) {
    if (known.includes(key)) continue;
    console.warn(`${method} ignores "${key}". Its options are ${known.join(", ")}.`);
    callsChecked[method] = CALLS_TO_CHECK;
  }
}

/** Returns the option's index in BLOCKED_BY. */
export function blockedByCode(method: string, blockedBy: unknown): number {
  if (blockedBy === undefined || blockedBy === "walls") return 0;
  if (blockedBy === "bodies") return 1;
  return blockedBy === "nothing" ? 2 : refuse(method, 'a blockedBy of "walls", "bodies" or "nothing"', blockedBy);
}
