/**
 * Gives each of the IR's locals a WebAssembly local, and reuses that once the first is dead (linear scan). An engine's
 * first compiler gives every local a place on the stack, so this keeps frames small and compiling quick.
 */

import { MAX_IN_COMPILED } from "../../common/limits.ts";
import { type Expression, forEachLocal, type Label, Local, type Statement } from "../ir.ts";
import type { ValueType } from "../opcodes.ts";
import { OPERATORS } from "../operators.ts";

export const typeOf = ({ kind, range }: Local): ValueType => (kind === "word" ? "i32" : range ? "i64" : "f64");

export interface Frame {
  /** The type of each WebAssembly local, by `Local.index`. */
  readonly types: readonly ValueType[];
  /** For each call and allocation, the references that are still needed after it. */
  readonly references: ReadonlyMap<Statement, readonly Local[]>;
  /** Whether it holds more at once than the limits allow. The references are then incomplete. */
  readonly isCrowded: boolean;
}

/**
 * A hash often begins as a parameter, which is a double, and is then only ever wrapped. Converting it there and back
 * would take longer than the hash, so such a variable, and each copy of it, is also kept as a word.
 */
function addShadows(statements: readonly Statement[]): void {
  const isBitwise = (value: Expression | undefined): boolean =>
    value !== undefined &&
    (value.op === "get"
      ? isBitwise(value.local.value)
      : "operands" in value && !OPERATORS[value.op].f64 && value.op !== "fromWord");
  const sets = statements.filter(({ action, results }) => action.op === "set" && typeOf(results[0] as Local) === "f64");
  for (const { operands, results } of sets)
    if (isBitwise(operands[0])) (results[0] as Local).shadow ??= new Local("word");
  for (const { operands, results } of sets)
    if (operands[0]?.op === "get" && operands[0].local.shadow) (results[0] as Local).shadow ??= new Local("word");
}

/** Returns the locals in the order of their first uses. One that enters a loop is needed to that loop's end. */
function findSpans(statements: readonly Statement[]): Local[] {
  const ends = new Map<Label, number>();
  statements.forEach(
    ({ action }, at) => void (action.op === "end" && action.label.isLoop && ends.set(action.label, at)),
  );
  const locals: Local[] = [];
  const loops: { start: number; end: number }[] = [];
  let at = 0;
  const touch = (local: Local): void => {
    if (local.first < 0) {
      local.first = at;
      locals.push(local);
    }
    let last = at;
    for (const { start, end } of loops) if (start > local.first) last = Math.max(last, end);
    local.last = Math.max(local.last, last);
    if (local.shadow) touch(local.shadow);
  };
  for (const { action, operands, results } of statements) {
    if (action.op === "loop") loops.push({ start: at, end: ends.get(action.label) ?? at });
    else if (action.op === "end" && action.label.isLoop) loops.pop();
    for (const operand of operands) forEachLocal(operand, touch);
    results.forEach(touch);
    at++;
  }
  return locals;
}

export function allocateLocals(statements: readonly Statement[]): Frame {
  addShadows(statements);
  const born = findSpans(statements);
  const dying = born.toSorted((a, b) => a.last - b.last);
  const types: ValueType[] = [];
  const free: Record<ValueType, number[]> = { i32: [], i64: [], f64: [] };
  const [live, references] = [new Set<Local>(), new Map<Statement, Local[]>()];
  let [nextBorn, nextDying, isCrowded] = [0, 0, false];
  statements.forEach((statement, at) => {
    for (let local = born[nextBorn]; local?.first === at; local = born[++nextBorn]) {
      local.index = free[typeOf(local)].pop() ?? types.push(typeOf(local)) - 1;
      if (local.isReference) live.add(local);
    }
    for (let local = dying[nextDying]; local?.last === at; local = dying[++nextDying]) {
      free[typeOf(local)].push(local.index);
      if (local.isReference) live.delete(local);
    }
    if (statement.action.op !== "call" && statement.action.op !== "allocate") return;
    isCrowded ||= live.size > MAX_IN_COMPILED.arrays;
    if (!isCrowded) references.set(statement, [...live]);
  });
  return { types, references, isCrowded: isCrowded || types.length > MAX_IN_COMPILED.locals };
}
