/**
 * The part of the runtime that lives inside each sandbox, bundled with the SDK. A mod shares a realm with
 * it and can bend it by changing prototypes, so the host trusts nothing that comes from here.
 */
import { setVecAllocator, Vec } from "../../../sdk/vec.ts";
import { MAX_MESSAGE_LENGTH } from "../../limits.ts";
import { TEMPLATES } from "../protocol.ts";
import { CommandError } from "./arguments.ts";
import { format } from "./format.ts";
import { installGlobals } from "./globals.ts";
import { host } from "./host.ts";

export * from "../../../sdk/index.ts";
export { beginRestore, finishRestore, registerClasses, restoreRoot } from "./carry-in.ts";
export { fingerprint, registerRoot, saveRoot } from "./carry-out.ts";
export { adopt, createMemory, parseParams, readTuning } from "./definition.ts";
export { draw } from "./draw.ts";
export { rocket } from "./rocket.ts";
export { world } from "./world.ts";

const NativeError = Error;
const MAX_STACK_LENGTH = 4000;
const MAX_INSPECTED_FIELDS = 40;

installGlobals();
setVecAllocator(host.vec);

/** `Object.freeze` would give the template a private shape, which its copies could not share. */
function template(prototype: object, fields: readonly string[]): object {
  const object: object = Object.create(prototype);
  for (const field of fields) Object.defineProperty(object, field, { value: 0, enumerable: true });
  return Object.preventExtensions(object);
}

export const templates = Object.fromEntries(
  Object.entries(TEMPLATES).map(([name, fields]) => [
    name,
    template(name === "vec" ? Vec.prototype : Object.prototype, fields),
  ]),
);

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
