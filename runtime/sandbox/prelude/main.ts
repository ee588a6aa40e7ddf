/**
 * The prelude: the part of the runtime that runs inside each sandbox, bundled with the SDK. A mod shares its realm
 * and can tamper with it by changing prototypes, so the host trusts nothing that comes from here.
 */

import { setVecAllocator, Vec } from "../../../sdk/vec.ts";
import { INTERNED, SCAN_OPTIONS } from "../../bindings/constants.ts";
import { format } from "./format.ts";
import { installGlobals } from "./globals.ts";
import { host, services, withFallback } from "./host.ts";

export * from "../../../sdk/index.ts";
export { copyState } from "./copy-state.ts";
export { adopt, createMemory, describeSection, parseParams, readSetting, sectionOf } from "./definition.ts";
export { draw } from "./draw.ts";
export { readError } from "./errors.ts";
export { fallbackOf } from "./host.ts";
export { linalg } from "./linalg.ts";
export { makeEntry, makeObject, makePrimitive, makeProperty } from "./makers.ts";
export { pilot } from "./pilot.ts";
export { rocket } from "./rocket.ts";
export { versions, world, worldLists } from "./world.ts";

const MAX_INSPECTED_FIELDS = 40;

installGlobals();
setVecAllocator(services.vec);
for (const name of Object.keys(host.vec) as (keyof typeof host.vec)[])
  Object.assign(Vec.prototype, { [name]: withFallback(host.vec[name], Vec.prototype[name]) });

/** Replaces the SDK's `vec`, which would only pass the call on. */
export const { vec } = services;

/** Using each string as a property key interns it, so it has the same address as every literal with the same text. */
export const interned = Object.fromEntries(
  Object.keys(Object.fromEntries(INTERNED.map((text) => [text, 0]))).map((text) => [text, text]),
);

/** `Object.freeze` would give the template a shape of its own, which its copies could not share. */
export function createTemplate(fieldsJson: string, prototype = Object.prototype): object {
  const object: object = Object.create(prototype);
  for (const field of JSON.parse(fieldsJson)) Object.defineProperty(object, field, { value: 0, enumerable: true });
  return Object.preventExtensions(object);
}

export const vecTemplate = createTemplate('["x", "y"]', Vec.prototype);
export const arrayTemplate = [];
export const noNoise = Object.freeze({ position: 0, velocity: 0 });

/**
 * QuickJS frees a shape (its hidden class) with the last object that has it, so a short-lived literal rebuilds its
 * shapes every time. These objects keep alive the shapes of the literals that the SDK takes, in every key order.
 */
export const retainedShapes = [SCAN_OPTIONS, ["blockedBy", "radius"], ["x", "y"]].flatMap((keys) => literalsOf(keys));

function literalsOf(keys: readonly string[]): object[] {
  const literals: object[] = [];
  const orders: string[][] = [[]];
  for (const order of orders) {
    literals.push(Object.fromEntries(order.map((key) => [key, 0])));
    for (const key of keys) if (!order.includes(key)) orders.push([...order, key]);
  }
  return literals;
}

/** Returns a line for each field: its name, a tab, and its value. */
export function inspect(memory: Record<string, unknown>): string {
  const rounded = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
  const fields = Object.keys(memory).slice(0, MAX_INSPECTED_FIELDS);
  return fields.map((field) => `${field}\t${format(memory[field], 0, rounded)}`.replaceAll("\n", " ")).join("\n");
}
