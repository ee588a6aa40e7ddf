/**
 * Adds `callDirectly`, through which the host calls a hook. The library's `QTS_Call` copies the arguments and allocates
 * a block for the result, and the host would then have to enter the module twice more, to free it and to look for jobs.
 */

import { TRAMPOLINE } from "../layout.ts";
import { constant, leb, local, OPCODE as OP, operandOf, TYPE, type WasmModule } from "./wasm-binary.ts";

export const DIRECT_CALL_EXPORT = "callDirectly";

/** Each is an address. It leaves the call's result at `TRAMPOLINE.result`, and returns whether a job is pending. */
const [RUNTIME, CONTEXT, FUNCTION, THIS, ARGUMENT] = [0, 1, 2, 3, 4];

export function addDirectCall(module: WasmModule, exportNames: Readonly<Record<string, string>>): void {
  const exported = (name: string): number =>
    module.exports().find((entry) => entry.name === exportNames[name])?.index ?? -1;
  const wrapper = module.functions().find(({ index }) => index === exported("QTS_Call"));
  const jsCall = wrapper?.instructions.find(({ opcode }) => opcode === OP.call);
  if (!jsCall) throw new Error("QTS_Call no longer calls JS_Call");
  const valueAt = (parameter: number): number[] => [...local(parameter), OP.load64, 3, 0];
  const code = [
    [constant(TRAMPOLINE.result)],
    [local(CONTEXT), valueAt(FUNCTION), valueAt(THIS), constant(1), local(ARGUMENT), OP.call, leb(operandOf(jsCall))],
    [OP.store64, 3, 0],
    [local(RUNTIME), OP.call, leb(exported("QTS_IsJobPending"))],
  ].flat(2);
  module.addExport(DIRECT_CALL_EXPORT, module.addFunction(Array(ARGUMENT + 1).fill(TYPE.i32), [TYPE.i32], code));
}
