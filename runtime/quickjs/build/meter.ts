/**
 * Rewrites the QuickJS `.wasm` to count ops: one for each pass of any loop in the engine, and more for a bulk copy.
 *
 * QuickJS's own interrupt is polled only by the interpreter, so a long built-in call would escape it. When the count
 * runs out, the meter brings the next poll forward, and it traps if the engine goes far past without polling.
 *
 * QuickJS's other guards do not hold either. Promise executors, async functions and iterator clean-up swallow the
 * interrupt. The memory limit counts 8 bytes an allocation, so buffers pass it. The cycle collector does not see buffer
 * sizes, and charges whichever call is running. The library's `dump()` runs a mod's getters and `toJSON` unmetered.
 */

import { BYTES_PER_OP, TRAP_MARGIN_OPS } from "../../common/limits.ts";
import { constant, get, OPCODE as OP, SECTION, set, TYPE, type WasmModule } from "./wasm-binary.ts";

interface MeterGlobals {
  ops: number;
  pollAddress: number;
  scratch: number;
}

function spend(amount: number[], { ops, pollAddress }: MeterGlobals): number[] {
  const ifBelow = (floor: number, then: number[]): number[] =>
    [get(ops), constant(floor), OP.lessThan, OP.if, TYPE.none, then, OP.end].flat();
  const pollNow = [...get(pollAddress), ...constant(0), OP.store, 2, 0];
  const subtract = [...get(ops), ...amount, OP.subtract, ...set(ops)];
  return [...subtract, ...ifBelow(0, [...ifBelow(-TRAP_MARGIN_OPS, [OP.unreachable]), ...pollNow])];
}

function meterInstructions(module: WasmModule, globals: MeterGlobals): void {
  const { scratch } = globals;
  const perIteration = spend(constant(1), globals);
  const lengthInOps = [...get(scratch), ...constant(Math.log2(BYTES_PER_OP)), OP.shiftRight];
  const perCopy = [...set(scratch), ...spend(lengthInOps, globals), ...get(scratch)];
  module.editInstructions(({ opcode, bytes }) => {
    if (opcode === OP.loop) return [...bytes, ...perIteration];
    return opcode === OP.memoryCopy || opcode === OP.memoryFill ? [...perCopy, ...bytes] : undefined;
  });
}

export const METER_EXPORTS = ["getOps", "setOps", "setPollAddress"] as const;

/** Instruments every function, and exports the meter's accessors. Returns the index of the counter's global. */
export function addMeter(module: WasmModule): number {
  const variable = [TYPE.i32, 1, ...constant(0), OP.end];
  const ops = module.imported("global").length + module.append(SECTION.global, variable, variable, variable);
  const globals = { ops, pollAddress: ops + 1, scratch: ops + 2 };
  meterInstructions(module, globals);

  const accessors = {
    getOps: module.addFunction([], [TYPE.i32], get(ops)),
    setOps: module.addFunction([TYPE.i32], [], [OP.localGet, 0, ...set(ops)]),
    setPollAddress: module.addFunction([TYPE.i32], [], [OP.localGet, 0, ...set(globals.pollAddress)]),
  };
  for (const name of METER_EXPORTS) module.addExport(name, accessors[name]);
  return ops;
}
