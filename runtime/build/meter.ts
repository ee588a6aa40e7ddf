/**
 * Rewrites the QuickJS `.wasm` so that it counts its own work.
 *
 * An op is one turn of any loop in the engine, or 64 bytes of a bulk copy or fill. The interpreter's
 * dispatch is a loop too, so bytecodes and built-ins are counted alike, and because WebAssembly is
 * deterministic the count is the same on every machine.
 *
 * The count runs down in a global, which nothing in linear memory can overwrite. Below zero, every op
 * zeroes QuickJS's poll counter, so the script is interrupted at its next branch or call and the error
 * has a stack. A built-in that never polls runs on for TRAP_MARGIN_OPS and then traps.
 */
import { BYTES_PER_OP, TRAP_MARGIN_OPS } from "../limits.ts";
import { concat, leb, OPCODE as OP, readInstruction, SECTION, sized, WasmReader } from "./wasm-binary.ts";

const I32 = 0x7f;
const NO_RESULT = 0x40;
const HEADER_BYTES = 8;

interface MeterGlobals {
  ops: number;
  pollAddress: number;
  scratch: number;
}

const get = (global: number): number[] => [OP.globalGet, ...leb(global)];
const set = (global: number): number[] => [OP.globalSet, ...leb(global)];
const constant = (value: number): number[] => [OP.const, ...leb(value)];

function spend(amount: number[], { ops, pollAddress }: MeterGlobals): number[] {
  const ifBelow = (floor: number, then: number[]): number[] =>
    [get(ops), constant(floor), OP.lessThan, OP.if, NO_RESULT, then, OP.end].flat();
  const pollNow = [...get(pollAddress), ...constant(0), OP.store, 2, 0];
  const subtract = [...get(ops), ...amount, OP.subtract, ...set(ops)];
  return [...subtract, ...ifBelow(0, [...ifBelow(-TRAP_MARGIN_OPS, [OP.unreachable]), ...pollNow])];
}

function meterFunction(body: Uint8Array, globals: MeterGlobals): Uint8Array {
  const { scratch } = globals;
  const perTurn = spend(constant(1), globals);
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
    if (opcode === OP.loop) insert(reader.offset, perTurn);
    else if (opcode === OP.memoryCopy || opcode === OP.memoryFill) insert(start, perCopy);
  }
  return concat([...parts, body.subarray(copied)]);
}

/** Returns the module with metering added and `getOps`, `setOps` and `setPollAddress` exported. */
export function meter(wasm: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const reader = new WasmReader(wasm);
  const header = reader.take(HEADER_BYTES);
  const sections = new Map<number, Uint8Array>();
  while (!reader.done) sections.set(reader.byte(), reader.take(reader.number()));

  const open = (id: number): WasmReader => new WasmReader(sections.get(id) ?? Uint8Array.of(0));
  /** Appending leaves every existing index as it is. Returns the position of the first new entry. */
  const append = (id: number, entries: ArrayLike<number>[]): number => {
    const section = open(id);
    const count = section.number();
    sections.set(id, concat([leb(count + entries.length), section.rest(), ...entries]));
    return count;
  };
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  const imported = (kind: string): number => imports.filter((entry) => entry.kind === kind).length;

  const variable = [I32, 1, ...constant(0), OP.end];
  const ops = imported("global") + append(SECTION.global, [variable, variable, variable]);
  const globals = { ops, pollAddress: ops + 1, scratch: ops + 2 };

  const code = open(SECTION.code);
  const bodies = Array.from({ length: code.number() }, () => sized(meterFunction(code.take(code.number()), globals)));
  sections.set(SECTION.code, concat([leb(bodies.length), ...bodies]));

  const getter = append(SECTION.type, [
    [0x60, 0, 1, I32],
    [0x60, 1, I32, 0],
  ]);
  const accessors = [
    { name: "getOps", type: getter, code: get(ops) },
    { name: "setOps", type: getter + 1, code: [OP.localGet, 0, ...set(ops)] },
    { name: "setPollAddress", type: getter + 1, code: [OP.localGet, 0, ...set(globals.pollAddress)] },
  ];
  for (const { name, type, code } of accessors) {
    const index = imported("function") + append(SECTION.function, [leb(type)]);
    append(SECTION.code, [sized([0, ...code, OP.end])]);
    append(SECTION.export, [[...sized(new TextEncoder().encode(name)), 0, ...leb(index)]]);
  }
  return concat([header, ...[...sections].flatMap(([id, content]) => [[id], sized(content)])]);
}
