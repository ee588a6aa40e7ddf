/**
 * The part of the runtime that lives inside each sandbox, bundled with the SDK. A mod shares a realm with
 * it and can bend it by changing prototypes, so the host trusts nothing that comes from here.
 */
import { setVecAllocator, Vec } from "../../../sdk/vec.ts";
import { SCAN_OPTIONS, TEMPLATES, VEC_SHORTCUTS, WORDS } from "../../bindings/constants.ts";
import { MAX_MESSAGE_LENGTH } from "../../common/limits.ts";
import { CommandError } from "./arguments.ts";
import { format } from "./format.ts";
import { installGlobals } from "./globals.ts";
import { host, shortcut } from "./host.ts";

export * from "../../../sdk/index.ts";
export { adopt, createMemory, parseParams, readTuning } from "./definition.ts";
export { draw } from "./draw.ts";
export { fallbacks } from "./host.ts";
export { beginRestore, finishRestore, registerClasses, restoreRoot } from "./migration-reader.ts";
export { fingerprint, registerRoot, saveRoot } from "./migration-writer.ts";
export { rocket } from "./rocket.ts";
export { stamps, world } from "./world.ts";

const NativeError = Error;
const MAX_STACK_LENGTH = 4000;
const MAX_INSPECTED_FIELDS = 40;

installGlobals();
setVecAllocator(host.vec);
for (const name of VEC_SHORTCUTS) Object.assign(Vec.prototype, { [name]: shortcut(name, Vec.prototype[name]) });

/** In place of the SDK's, which would only pass the call on. */
export const { vec } = host;

/** A key's string is the very one that every literal with its text is. */
export const words = Object.fromEntries(
  Object.keys(Object.fromEntries(WORDS.map((word) => [word, 0]))).map((word) => [word, word]),
);

/** `Object.freeze` would give the template a private shape, which its copies could not share. */
function template(prototype: object, fields: readonly string[]): object {
  const object: object = Object.create(prototype);
  for (const field of fields) Object.defineProperty(object, field, { value: 0, enumerable: true });
  return Object.preventExtensions(object);
}

export const templates = {
  ...Object.fromEntries(
    Object.entries(TEMPLATES).map(([name, fields]) => [
      name,
      template(name === "vec" ? Vec.prototype : Object.prototype, fields),
    ]),
  ),
  array: [],
};

/**
 * QuickJS frees a shape with the last object that has it, so a literal that is soon dropped builds its shapes
 * afresh each time. These keep alive the shapes of the literals that the SDK takes, with their keys in any order.
 */
export const shapeKeepers = [SCAN_OPTIONS, ["blockedBy", "radius"], TEMPLATES.vec].flatMap((keys) => literalsOf(keys));

function literalsOf(keys: readonly string[]): object[] {
  const literals: object[] = [];
  const orders: string[][] = [[]];
  for (const order of orders) {
    literals.push(Object.fromEntries(order.map((key) => [key, 0])));
    for (const key of keys) if (!order.includes(key)) orders.push([...order, key]);
  }
  return literals;
}

/** Returns kind, stack and message, with a form feed between each. */
export function readError(error: unknown): string {
  if (!(error instanceof NativeError)) return `exception\f\fThrew ${format(error).slice(0, MAX_MESSAGE_LENGTH)}`;
  const stack = `${error.stack ?? ""}`.slice(0, MAX_STACK_LENGTH);
  const message = `${error.message}`.slice(0, MAX_MESSAGE_LENGTH);
  return error instanceof CommandError
    ? `command\f${stack}\f${message}`
    : `exception\f${stack}\f${error.name}: ${message}`;
}

export function readStack(): string | undefined {
  return new NativeError().stack;
}

/** Returns a line for each field: its name, a tab, and its value. */
export function inspect(memory: Record<string, unknown>): string {
  const rounded = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  const fields = Object.keys(memory).slice(0, MAX_INSPECTED_FIELDS);
  return fields.map((field) => `${field}\t${format(memory[field], 0, rounded)}`.replaceAll("\n", " ")).join("\n");
}
