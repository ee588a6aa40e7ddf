/**
 * Rewrites the QuickJS `.wasm` so that it counts its own work.
 *
 * An op is one iteration of any loop in QuickJS, or 64 bytes of a bulk copy or fill. The interpreter's
 * dispatch is a loop too, so bytecodes and built-ins are counted alike, and because WebAssembly is
 * deterministic the count is the same on every computer.
 *
 * The count runs down in a global, which nothing in linear memory can overwrite. Below zero, every op
 * zeroes QuickJS's poll counter, so the script is interrupted at its next branch or call and the error
 * has a stack. A built-in that never polls runs on for TRAP_MARGIN_OPS and then traps.
 */
import { concat } from "../../common/bytes.ts";
import { BYTES_PER_OP, TRAP_MARGIN_OPS } from "../../common/limits.ts";
import {
  constant,
  get,
  leb,
  OPCODE as OP,
  readInstruction,
  SECTION,
  set,
  sized,
  TYPE,
  type WasmModule,
  WasmReader,
} from "./wasm-binary.ts";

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

function meterFunction(body: Uint8Array, globals: MeterGlobals): Uint8Array {
  const { scratch } = globals;
  const perIteration = spend(constant(1), globals);
  const lengthInOps = [...get(scratch), ...constant(Math.log2(BYTES_PER_OP)), OP.shiftRight];
  const perCopy = [...set(scratch), ...spend(lengthInOps, globals), ...get(scratch)];

  const reader = new WasmReader(body);
  for (let localFields = reader.number() * 2; localFields > 0; localFields--) reader.number();
  const parts: ArrayLike<number>[] = [];
  let copied = 0;
  const insert = (offset: number, code: number[]): void => {
    parts.push(body.subarray(copied, offset), code);
    copied = offset;
  };
  while (!reader.done) {
    const start = reader.offset;
    const opcode = readInstruction(reader);
    if (opcode === OP.loop) insert(reader.offset, perIteration);
    else if (opcode === OP.memoryCopy || opcode === OP.memoryFill) insert(start, perCopy);
  }
  return concat([...parts, body.subarray(copied)]);
}

export const METER_EXPORTS = ["getOps", "setOps", "setPollAddress"] as const;

/** Instruments every function, and exports the meter's accessors. Returns the index of the counter's global. */
export function addMeter(module: WasmModule): number {
  const variable = [TYPE.i32, 1, ...constant(0), OP.end];
  const ops = module.imported("global").length + module.append(SECTION.global, variable, variable, variable);
  const globals = { ops, pollAddress: ops + 1, scratch: ops + 2 };

  const code = module.open(SECTION.code);
  const bodies = Array.from({ length: code.number() }, () => sized(meterFunction(code.take(code.number()), globals)));
  module.sections.set(SECTION.code, concat([leb(bodies.length), ...bodies]));

  const accessors = {
    getOps: module.addFunction([], [TYPE.i32], get(ops)),
    setOps: module.addFunction([TYPE.i32], [], [OP.localGet, 0, ...set(ops)]),
    setPollAddress: module.addFunction([TYPE.i32], [], [OP.localGet, 0, ...set(globals.pollAddress)]),
  };
  for (const name of METER_EXPORTS)
    module.append(SECTION.export, [...sized(new TextEncoder().encode(name)), 0, ...leb(accessors[name])]);
  return ops;
}
