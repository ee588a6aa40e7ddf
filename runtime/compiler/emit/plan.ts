/** Works out what the emitter has to know of each function before it emits any. */

import { type Id, type IrFunction, partsOf, type Statement } from "../ir.ts";
import type { ValueType } from "../opcodes.ts";
import { allocateLocals, type Frame } from "./locals.ts";
import { findRanges } from "./ranges.ts";

/** A frame has this much besides its locals: its return address, the emitter's own locals and some operands. */
const FRAME_BYTES = 128;

export const passedAs = (kind: string): ValueType => (kind === "number" ? "f64" : "i32");

/** What follows from a function's own IR. */
interface Analysis extends Frame {
  readonly statements: readonly Statement[];
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
  /** An estimate of what a call takes from the host's stack. */
  readonly frameBytes: number;
  readonly calls: readonly Id[];
  readonly hasAllocation: boolean;
}

export interface Callee {
  readonly frameBytes: number;
  /** Whether it, or any function that it calls, makes arrays. */
  readonly allocates: boolean;
}

export interface Plan extends Analysis {
  /** What follows from the other functions. */
  readonly callGraph: {
    readonly isCalled: boolean;
    readonly allocates: boolean;
    readonly callees: Readonly<Record<Id, Callee>>;
  };
}

/** The analyses fill in the IR's locals, so each function is analysed only once. */
const analyses = new WeakMap<IrFunction, Analysis>();

function analysisOf(checked: IrFunction): Analysis {
  const known = analyses.get(checked);
  if (known) return known;
  const { statements } = checked;
  findRanges(statements);
  const frame = allocateLocals(statements);
  const parameters: ValueType[] = [
    "i64",
    "i32",
    ...checked.parameters.flatMap(({ type }) => partsOf(type)).map(passedAs),
  ];
  const results: ValueType[] = ["i64", ...partsOf(checked.result).map(passedAs)];
  const loops = statements.filter(({ action }) => action.op === "loop").length;
  const analysis = {
    ...frame,
    statements,
    parameters,
    results,
    frameBytes: FRAME_BYTES + 8 * (frame.types.length + loops + 2 * (parameters.length + results.length)),
    calls: statements
      .filter(({ action }) => action.op === "call")
      .flatMap(({ action }) => ("callee" in action ? action.callee : [])),
    hasAllocation: statements.some(({ action }) => action.op === "allocate"),
  };
  analyses.set(checked, analysis);
  return analysis;
}

export function planFunctions(functions: readonly IrFunction[]): Plan[] {
  const all = new Map(functions.map((checked) => [checked.id, analysisOf(checked)]));
  const called = new Set([...all.values()].flatMap(({ calls }) => calls));
  const allocating = new Set([...all].flatMap(([id, { hasAllocation }]) => (hasAllocation ? id : [])));
  for (const callee of allocating)
    for (const [caller, { calls }] of all) if (calls.includes(callee)) allocating.add(caller);
  const calleeOf = (id: Id): [Id, Callee] => [
    id,
    { frameBytes: (all.get(id) as Analysis).frameBytes, allocates: allocating.has(id) },
  ];
  return [...all].map(([id, analysis]) => ({
    ...analysis,
    callGraph: {
      isCalled: called.has(id),
      allocates: allocating.has(id),
      callees: Object.fromEntries(analysis.calls.map(calleeOf)),
    },
  }));
}
