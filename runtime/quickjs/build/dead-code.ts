/** Empties the functions that the runtime can never reach, such as QuickJS's bytecode serialiser. No index changes. */

import { concat } from "../../common/bytes.ts";
import { leb, OPCODE as OP, operandOf, SECTION, sized, type WasmModule } from "./wasm-binary.ts";

const FUNCTION_KIND = 0;
const EMPTY_BODY = [0, OP.unreachable, OP.end];

/** Drops every other export, and returns the indices of the functions among those that are kept. */
function keepExports(module: WasmModule, names: readonly string[]): number[] {
  const reader = module.open(SECTION.export);
  const kept = Array.from({ length: reader.number() }, () => ({
    name: reader.take(reader.number()),
    kind: reader.byte(),
    index: reader.number(),
  })).filter(({ name }) => names.includes(new TextDecoder().decode(name)));
  const entries = kept.flatMap(({ name, kind, index }) => [sized(name), [kind, ...leb(index)]]);
  module.sections.set(SECTION.export, concat([leb(kept.length), ...entries]));
  return kept.flatMap(({ kind, index }) => (kind === FUNCTION_KIND ? index : []));
}

export function removeDeadCode(module: WasmModule, usedExports: readonly string[]): void {
  const functions = new Map(module.functions().map((entry) => [entry.index, entry]));
  const start = module.open(SECTION.start).number();
  const live = new Set([start, ...keepExports(module, usedExports), ...module.tableEntries()]);
  for (const index of live)
    for (const instruction of functions.get(index)?.instructions ?? [])
      if (instruction.opcode === OP.call) live.add(operandOf(instruction));
  const bodies = [...functions.values()].map(({ index, declarations, instructions }) =>
    sized(live.has(index) ? concat([declarations, ...instructions.map(({ bytes }) => bytes)]) : EMPTY_BODY),
  );
  module.sections.set(SECTION.code, concat([leb(bodies.length), ...bodies]));
}
