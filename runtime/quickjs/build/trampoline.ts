/**
 * Adds the gate: one C function, in QuickJS's own calling convention, through which scripts call the host.
 *
 * The library's way to the host allocates a block for every result, and wraps each function in a closure.
 * The gate passes `this` and the result in fixed places, and takes the host's charge off the meter itself.
 */
import { GATE, IMPORT, TAG } from "../layout.ts";
import { constant, get, leb, OPCODE as OP, SECTION, set, TYPE, type WasmModule } from "./wasm-binary.ts";

/** `JSValue (JSContext *context, JSValue this, int count, JSValue *arguments, int magic)`. */
const PARAMETERS = [TYPE.i32, TYPE.i64, TYPE.i32, TYPE.i32, TYPE.i32];
const [SPARE, THIS, COUNT, ARGUMENTS, MAGIC] = [0, 1, 2, 3, 4];

const local = (index: number): number[] => [OP.localGet, index];

export function addGate(module: WasmModule, ops: number): void {
  const host = module.imported("function").indexOf(IMPORT.callFunction);
  const code = [
    [constant(GATE.self), local(THIS), OP.store64, 3, 0],
    [constant(GATE.result), constant(0), OP.store, 2, 0],
    [constant(GATE.result + 4), constant(TAG.undefined), OP.store, 2, 0],
    [local(MAGIC), local(COUNT), local(ARGUMENTS), constant(0), constant(0), OP.call, leb(host), OP.localSet, SPARE],
    // As `Machine.spend` promises, the charge can take the meter to -1 and no further.
    [get(ops), constant(0), OP.atLeast, OP.if, TYPE.none],
    [get(ops), local(SPARE), OP.subtract, constant(-1), get(ops), local(SPARE), OP.atLeast, OP.select, set(ops)],
    [OP.end, constant(GATE.result), OP.load64, 3, 0],
  ].flat(2);
  const gate = module.addFunction(PARAMETERS, [TYPE.i64], code);

  const table = module.open(SECTION.table);
  const heading = [...table.take(3)];
  if (table.number() !== GATE.pointer || !table.done) throw new Error("QuickJS's table of functions has changed");
  module.sections.set(SECTION.table, Uint8Array.from([...heading, ...leb(GATE.pointer + 1)]));
  module.append(SECTION.element, [0, ...constant(GATE.pointer), OP.end, 1, ...leb(gate)]);
}
