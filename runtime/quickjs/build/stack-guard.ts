/**
 * Rewrites the QuickJS `.wasm` so that no recursion can overflow the host's own stack.
 *
 * QuickJS measures only its stack in linear memory. Many of its functions keep nothing there and everything on the
 * host's stack, whose size differs between engines and threads. So each call that can recur takes from the linear
 * stack about what its caller's frame takes from the host's, and QuickJS's own checks then see the true depth.
 * Where QuickJS checks nothing, as in a chain of iterator helpers, the call traps a little past the limit.
 */

import { IMPORT, INTERPRETER, STACK_FLOOR, STACK_POINTER_GLOBAL } from "../layout.ts";
import {
  constant,
  get,
  type Instruction,
  OPCODE as OP,
  operandOf,
  set,
  TYPE,
  type WasmFunction,
  type WasmModule,
} from "./wasm-binary.ts";

/** A call to the host can come back into the sandbox, through several frames of the host's JavaScript. */
const HOST_CALL_BYTES = 768;

/** An estimate from the number of locals, in the multiples of 16 that the stack pointer needs. */
const frameBytes = ({ locals }: WasmFunction): number => 16 * Math.ceil(2 + locals / 4);

function reachableFrom(start: number, callees: ReadonlyMap<number, readonly number[]>): Set<number> {
  const reached = new Set([start]);
  for (const index of reached) for (const callee of callees.get(index) ?? []) reached.add(callee);
  return reached;
}

function charged({ bytes }: Instruction, amount: number): number[] {
  const move = (opcode: number): number[] => [
    ...get(STACK_POINTER_GLOBAL),
    ...constant(amount),
    opcode,
    ...set(STACK_POINTER_GLOBAL),
  ];
  const check = [
    ...get(STACK_POINTER_GLOBAL),
    ...constant(STACK_FLOOR),
    OP.lessThan,
    OP.if,
    TYPE.none,
    OP.unreachable,
    OP.end,
  ];
  return [...move(OP.subtract), ...check, ...bytes, ...move(OP.add)];
}

export function addStackGuard(module: WasmModule): void {
  const host = module.imported("function").indexOf(IMPORT.callFunction);
  const functions = module.functions();
  const table = new Set(module.tableEntries());
  const pointedAt = functions.filter(({ index }) => table.has(index));
  const targetsOf = (instruction: Instruction): number[] => {
    if (instruction.opcode === OP.call) return [operandOf(instruction)];
    if (instruction.opcode !== OP.callIndirect) return [];
    const wanted = operandOf(instruction);
    return pointedAt.filter(({ type }) => type === wanted).map(({ index }) => index);
  };
  const callees = new Map(
    functions.map(({ index, instructions }) => [index, [...new Set(instructions.flatMap(targetsOf))]]),
  );
  const reachable = new Map(functions.map(({ index }) => [index, reachableFrom(index, callees)]));

  module.editInstructions((instruction, within) => {
    // The interpreter has a frame of its own in linear memory, and checks the limit itself.
    if (within.index === INTERPRETER.function) return undefined;
    const targets = targetsOf(instruction);
    if (targets.includes(host)) return charged(instruction, HOST_CALL_BYTES);
    const canRecur = targets.some((target) => reachable.get(target)?.has(within.index));
    return canRecur ? charged(instruction, frameBytes(within)) : undefined;
  });
}
