/** Decides when a mod's faults put it in quarantine. */

import { QUARANTINE_OVERRUNS, QUARANTINE_WINDOW_SECONDS } from "../common/limits.ts";
import type { Failure } from "../sandbox/failure.ts";

/** Returns the times of the overruns that still count, with a new one added. */
export function withOverrun(times: readonly number[], now: number): number[] {
  return [...times.filter((then) => now - then < QUARANTINE_WINDOW_SECONDS), now];
}

/** Returns undefined if the mod may go on. */
export function quarantineReason({ kind }: Failure, isSandboxDead: boolean, overruns: number): string | undefined {
  if (kind === "memory") return "It ran out of memory.";
  if (isSandboxDead && kind === "budget") return "It overran its budget inside a built-in, which had to be cut off.";
  if (isSandboxDead && kind === "stack") return "It overflowed its stack inside a built-in, which had to be cut off.";
  if (isSandboxDead) return "It crashed its sandbox.";
  if (overruns < QUARANTINE_OVERRUNS) return undefined;
  return `It overran its budget ${QUARANTINE_OVERRUNS} times in ${QUARANTINE_WINDOW_SECONDS} seconds.`;
}
