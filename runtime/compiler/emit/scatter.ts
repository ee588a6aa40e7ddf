/**
 * Finds the indices that may jump about. In an array that is too large for the processor's cache, each such access waits
 * for memory, which can take a hundred times as long as the next element does.
 */

import type { Expression, Statement } from "../ir.ts";

const MAX_ROUNDS = 8;

/** Only sums and products of counters and parameters are taken to move steadily. */
export function isScattered(expression: Expression): boolean {
  if (expression.op === "get") return expression.local.isScattered;
  if (expression.op === "constant" || expression.op === "fromWord") return false;
  return !["+", "-", "*", "min", "max"].includes(expression.op) || expression.operands.some(isScattered);
}

/** Fills in each local's `isScattered`. A function that others call cannot tell what it is given. */
export function findScattered(statements: readonly Statement[], isCalled: boolean): void {
  // The statements may have been emitted before, for a version of the mod in which `isCalled` differed.
  for (const { results } of statements) for (const local of results) local.isScattered = false;
  for (let round = 0, hasChanged = true; hasChanged; round++) {
    hasChanged = false;
    for (const { action, operands, results } of statements)
      for (const local of results) {
        if (local.isScattered || local.kind === "word") continue;
        if (action.op === "input") local.isScattered = isCalled && action.constant === undefined;
        else local.isScattered = action.op !== "set" || round >= MAX_ROUNDS || isScattered(operands[0] as Expression);
        hasChanged ||= local.isScattered;
      }
  }
}
