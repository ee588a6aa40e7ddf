/**
 * Finds a variable that may be read before it is set (definite assignment), since compiled code has no undefined.
 * A jump back to a loop's start can only add to what is set there, so one pass in order is enough.
 */

import type { Problem } from "../../common/errors.ts";
import { forEachLocal, type Label, type Local, type Statement } from "../ir.ts";

export function findUnset(statements: readonly Statement[]): Problem | undefined {
  const bits = new Map<Problem, bigint>();
  const bitOf = ({ ifUnset }: Local): bigint => {
    if (!ifUnset) return 0n;
    if (!bits.has(ifUnset)) bits.set(ifUnset, 1n << BigInt(bits.size));
    return bits.get(ifUnset) as bigint;
  };
  // Each variable that is surely set has a bit. Where no path leads, all bits are set.
  const UNREACHED = -1n;
  let set = 0n;
  const atLabels = new Map<Label, bigint>();
  let found: Problem | undefined;
  const read = (local: Local): void => {
    if (local.ifUnset && (set & bitOf(local)) === 0n) found ??= local.ifUnset;
  };
  for (const { action, operands, results } of statements) {
    for (const operand of operands) forEachLocal(operand, read);
    const label = "label" in action ? action.label : undefined;
    const atLabel = (label && atLabels.get(label)) ?? UNREACHED;
    if (label && (action.op === "jump" || action.op === "load")) atLabels.set(label, atLabel & set);
    else if (label && action.op === "end" && !label.isLoop) set &= atLabel;
    if (action.op === "stop" || (action.op === "jump" && operands.length === 0)) set = UNREACHED;
    for (const local of results) if (local.ifUnset) set |= bitOf(local);
  }
  return found;
}
