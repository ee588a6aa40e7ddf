/**
 * Rewrites QuickJS's interpreter to store its program counter at each jump and on entering a function.
 *
 * The interpreter otherwise stores it only at calls, so the host could not tell where a loop that makes no calls is.
 */

import { FRAME, INTERPRETER } from "../layout.ts";
import { constant, type Instruction, local, OPCODE as OP, operandOf, type WasmModule } from "./wasm-binary.ts";

const is = (instruction: Instruction | undefined, opcode: number, operand: number): boolean =>
  instruction?.opcode === opcode && operandOf(instruction) === operand;

export function addProgramCounter(module: WasmModule): void {
  const { counterLocal, frameLocal, poll } = INTERPRETER;
  // A stored counter points past the instruction that is running, and the one at a jump's target has yet to start.
  const store = [...local(frameLocal), ...local(counterLocal), ...constant(1), OP.add, OP.store, 2, FRAME.counter];
  module.editInstructions((instruction, { index, instructions }, position) => {
    if (index !== INTERPRETER.function) return undefined;
    const isJump = is(instruction, OP.localSet, counterLocal) && is(instructions[position + 2], OP.call, poll);
    return isJump || is(instruction, OP.localTee, frameLocal) ? [...instruction.bytes, ...store] : undefined;
  });
}
