/**
 * Adds the trampoline: one function with QuickJS's C calling convention, through which scripts call the host.
 *
 * The library's own mechanism allocates a block for every result and wraps each function in a closure. The
 * trampoline passes `this` and the result at fixed addresses, and takes the host's charge off the meter itself.
 */
import { IMPORT, REJECTION_TRACKER, TAG, TRAMPOLINE } from "../layout.ts";
import { constant, get, leb, local, OPCODE as OP, set, TYPE, type WasmModule } from "./wasm-binary.ts";

/** `JSValue (JSContext *context, JSValue this, int count, JSValue *arguments, int magic)`. */
const PARAMETERS = [TYPE.i32, TYPE.i64, TYPE.i32, TYPE.i32, TYPE.i32];
const [SPARE, THIS, COUNT, ARGUMENTS, MAGIC] = [0, 1, 2, 3, 4];

/**
 * `void (JSContext *context, JSValue promise, JSValue reason, int isHandled, void *opaque)`. QuickJS calls it when a
 * promise with no handler is rejected, and again if that promise is given a handler.
 */
function addRejectionTracker(module: WasmModule, host: number): number {
  const [promise, isHandled] = [1, 3];
  const code = [
    [constant(REJECTION_TRACKER.id), local(isHandled), local(promise), OP.wrap, constant(0), constant(0)],
    [OP.call, leb(host), OP.drop],
  ].flat(2);
  return module.addFunction([TYPE.i32, TYPE.i64, TYPE.i64, TYPE.i32, TYPE.i32], [], code);
}

export function addTrampoline(module: WasmModule, ops: number): void {
  const host = module.imported("function").indexOf(IMPORT.callFunction);
  const code = [
    [constant(TRAMPOLINE.self), local(THIS), OP.store64, 3, 0],
    [constant(TRAMPOLINE.result), constant(0), OP.store, 2, 0],
    [constant(TRAMPOLINE.result + 4), constant(TAG.undefined), OP.store, 2, 0],
    [local(MAGIC), local(COUNT), local(ARGUMENTS), constant(0), constant(0), OP.call, leb(host), OP.localSet, SPARE],
    // The host returned its charge, which may take the meter down to −1 and no further.
    [get(ops), constant(0), OP.atLeast, OP.if, TYPE.none],
    [get(ops), local(SPARE), OP.subtract, constant(-1), get(ops), local(SPARE), OP.atLeast, OP.select, set(ops)],
    [OP.end, constant(TRAMPOLINE.result), OP.load64, 3, 0],
  ].flat(2);
  const trampoline = module.addFunction(PARAMETERS, [TYPE.i64], code);
  module.growTable(TRAMPOLINE.pointer, [trampoline, addRejectionTracker(module, host)]);
}
