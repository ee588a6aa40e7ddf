/** Prepares a sandbox for a mod's compiled functions, before any of the mod's code has run. */

import { ARRAY_KINDS, FILL_SLOT, type Program } from "../common/program.ts";
import { THROW_MARK } from "../common/throw-mark.ts";
import { SDK_MODULE } from "../loader/imports.ts";
import type { Handle } from "../quickjs/index.ts";
import type { QuickJs } from "./engine.ts";
import { HOST_MODULES } from "./module-loader.ts";

/**
 * This is no part of the prelude, so that a mod with no compiled function pays nothing for it. The first slots are in
 * the order of SLOT, and a symbol marks an empty one. A mod can call the global itself, but can only fill an empty
 * slot, and the host checks what it finds there. The slots have no prototype, whose getters would be handed the array.
 */
const SETUP = `
import { Vec } from "${SDK_MODULE}";
const { create, defineProperty, fromEntries, setPrototypeOf } = Object;
const [empty, mark, programs] = [Symbol(), ${THROW_MARK}, create(null)];
const arrays = [${ARRAY_KINDS}], errors = { Error, RangeError, TypeError, InternalError, overrun: Error };
const newArray = (kind, length) => new arrays[kind](length);
function raise(place, type, message) { throw mark(place, true, new errors[type](message)); }
export function addProgram(json) {
  const [key, count, records] = JSON.parse(json);
  const slots = [newArray, raise, Vec.zero, ...arrays.map(({ prototype }) => prototype)];
  while (slots.length < count) slots.push(empty);
  for (const [slot, names] of records) slots[slot] = fromEntries(names.map((name) => [name, 0]));
  programs[key] = { slots: setPrototypeOf(slots, null), compiled: create(null) };
  return slots;
}
export function addFunction(key, slot, name, length, compiled) {
  defineProperty(setPrototypeOf(compiled, Function.prototype), "length", { value: length, configurable: true });
  programs[key].compiled[slot] = defineProperty(compiled, "name", { value: name, configurable: true });
  programs[key].slots[slot + 1] = 0;
}
defineProperty(globalThis, "${FILL_SLOT}", { value(key, slot, value) {
  const { slots, compiled } = programs[key];
  if (typeof slot !== "number" || slots[slot] !== empty) return value;
  slots[slot] = value;
  return compiled[slot] ?? value;
} });
`;

export function installPrograms({ api, programs: runner }: QuickJs, programs: readonly Program[]): void {
  if (programs.length === 0) return;
  const setup = api.evalModule(`${HOST_MODULES}programs`, SETUP) as Handle;
  const [addProgram, addFunction] = [api.get(setup, "addProgram"), api.get(setup, "addFunction")];
  for (const [index, { key, slots, records, functions }] of programs.entries()) {
    runner.adoptSlots(index, api.call(addProgram, JSON.stringify([key, slots, records])));
    for (const [position, { slot, name, parameters }] of functions.entries()) {
      const firstDefault = parameters.findIndex(({ otherwise }) => otherwise !== undefined);
      const length = api.newNumber(firstDefault < 0 ? parameters.length : firstDefault);
      api.call(addFunction, key, api.newNumber(slot), name, length, runner.newFunction(index, position));
    }
  }
}
