/**
 * Interval analysis: finds the numbers that are always whole and exact, which can then be kept in integers. It takes no
 * account of the order of statements, so a local has one range for the whole function.
 */

import { MAX_OPS } from "../../common/limits.ts";
import { FUEL_SHIFT } from "../../common/program.ts";
import type { Expression, Local, Statement } from "../ir.ts";
import { ELEMENTS, INT32, OPERATORS, type Range, rangeOf } from "../operators.ts";

/** Each addition costs fuel, so no counter takes more steps than this in one call. */
const MAX_STEPS = 2 * MAX_OPS * 2 ** FUEL_SHIFT;
/** A range that keeps growing jumps to the next of these (widening), so that the analysis ends. */
const BOUNDS = [0, 2 ** 31 - 1, 2 ** 32, 2 ** 45];
const EXACT_ROUNDS = 2;
const MAX_ROUNDS = 12;
/** How many sums in a row are searched for a counter. */
const MAX_SUMS = 8;
const ZERO: Range = { low: 0, high: 0 };

const wrapped = (range: Range | undefined): Range =>
  range && range.low >= INT32.low && range.high <= INT32.high ? range : INT32;

export function rangeOfExpression(expression: Expression, ofOperand = rangeOfExpression): Range | undefined {
  if (expression.op === "get") return expression.local.range;
  if (expression.op === "constant")
    return Object.is(expression.value, -0) ? undefined : rangeOf(expression.value, expression.value);
  const { range, f64 } = OPERATORS[expression.op];
  if (!range) return undefined;
  const { operands } = expression;
  const a = ofOperand(operands[0] as Expression);
  if (f64 && !a) return undefined;
  const b = operands[1] ? ofOperand(operands[1]) : a;
  return f64 ? a && b && range(a, b) : range(wrapped(a), wrapped(b));
}

/** The range of `a % b`, if neither can make it −0 or NaN. */
export function remainderOf(a: Range | undefined, b: Range | undefined): Range | undefined {
  return a && b && a.low >= 0 && b.low > 0 ? rangeOf(0, Math.min(a.high, b.high - 1)) : undefined;
}

function rangeOfResult({ action, operands }: Statement): Range | undefined {
  if (action.op === "set") return rangeOfExpression(operands[0] as Expression);
  if (action.op === "load") return ELEMENTS[action.array].range;
  if (action.op !== "library" || action.name !== "fmod") return undefined;
  return remainderOf(rangeOfExpression(operands[0] as Expression), rangeOfExpression(operands[1] as Expression));
}

/** If the expression is the counter, plus or minus some whole numbers, the range of what they add up to. */
function stepOf(expression: Expression, counter: Local, sums = 0): Range | undefined {
  if (expression.op === "get") {
    const { local } = expression;
    return local === counter
      ? ZERO
      : local.value && sums < MAX_SUMS
        ? stepOf(local.value, counter, sums + 1)
        : undefined;
  }
  if (expression.op !== "+" && expression.op !== "-") return undefined;
  const a = stepOf(expression.operands[0] as Expression, counter, sums + 1);
  const b = a && rangeOfExpression(expression.operands[1] as Expression);
  return a && b && OPERATORS[expression.op].range?.(a, b);
}

function join(old: Range, added: Range, widens: boolean): Range | undefined {
  if (added.low >= old.low && added.high <= old.high) return old;
  const widened = (bound: number): number => (widens ? (BOUNDS.find((it) => it >= bound) ?? Number.NaN) : bound);
  const low = widens && added.low >= 0 ? 0 : -1 - widened(-1 - added.low);
  return rangeOf(added.low < old.low ? low : old.low, added.high > old.high ? widened(added.high) : old.high);
}

/** A local's range is that of what it is set to, and then as far again as its steps can take it. */
interface Bounds {
  base: Range | undefined;
  step: Range | undefined;
}

/** Returns whether the local's range has changed. */
function update(local: Local, statement: Statement, bounds: Bounds, round: number): boolean {
  const { base, step } = bounds;
  const taken = statement.action.op === "set" ? stepOf(statement.operands[0] as Expression, local) : undefined;
  const range = rangeOfResult(statement);
  if (range && taken && step && rangeOf(taken.low * MAX_STEPS, taken.high * MAX_STEPS))
    bounds.step = join(step, taken, false);
  else bounds.base = base && range && join(base, range, round >= EXACT_ROUNDS && !local.value);
  if (round >= MAX_ROUNDS) bounds.base = undefined;
  if (bounds.base === base && bounds.step === step) return false;
  local.range =
    bounds.base &&
    bounds.step &&
    rangeOf(bounds.base.low + bounds.step.low * MAX_STEPS, bounds.base.high + bounds.step.high * MAX_STEPS);
  return true;
}

/** Fills in each local's `range`. Only a local that has one after the first round can keep one. */
export function findRanges(statements: readonly Statement[]): void {
  const bounds = new Map<Local, Bounds>();
  const setters: Statement[] = [];
  for (const statement of statements) {
    // A statement that can give a range has one result.
    const local = statement.results[0];
    if (local?.kind !== "number") continue;
    const known = bounds.get(local);
    if (!known) {
      local.range = rangeOfResult(statement);
      bounds.set(local, { base: local.range, step: ZERO });
    } else if (local.range) update(local, statement, known, 0);
    if (local.range) setters.push(statement);
  }
  for (let round = 1, hasChanged = true; hasChanged; round++) {
    hasChanged = false;
    for (const statement of setters) {
      const local = statement.results[0] as Local;
      if (local.range && update(local, statement, bounds.get(local) as Bounds, round)) hasChanged = true;
    }
  }
}
