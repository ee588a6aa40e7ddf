/** The prelude's end of the bindings. The link is taken off the global object before any mod is loaded. */
import type { HostFunctions } from "../../bindings/table.ts";
import type { VIEWS } from "../../bindings/views.ts";

interface HostLink extends HostFunctions {
  readonly sharedBuffer: ArrayBuffer;
  /** JSON: the names of each live view's data fields, in the order in which the host writes them. */
  readonly viewFields: string;
}

const globals = globalThis as { hostLink?: HostLink };
const link = globals.hostLink as HostLink;
delete globals.hostLink;

export const sharedBuffer = link.sharedBuffer;
export const host: HostFunctions = link;
export const services = link.services;

const groups = Object.values(link).filter((value) => typeof value === "object");
for (const [name, hostFunction] of groups.flatMap((group) => Object.entries(group))) {
  Object.setPrototypeOf(hostFunction, Function.prototype);
  Object.defineProperty(hostFunction, "name", { value: name, configurable: true });
}

/** The fields that the host writes by position. They must be spread before anything else in the view. */
export function hostWrittenFields<View, Name extends keyof typeof VIEWS>(
  name: Name,
): Pick<View, keyof (typeof VIEWS)[Name] & keyof View> {
  const fields: string[] = JSON.parse(link.viewFields)[name];
  return Object.fromEntries(fields.map((field) => [field, 0])) as View;
}

const fallbacks = new Map<unknown, unknown>();

/**
 * Registers `fallback` and returns the host's fast path, which forwards to `fallback` any call whose arguments it
 * cannot read. A fallback may call the fast path in turn, but only with valid values in an object literal. With any
 * other argument, the two would call each other for ever.
 */
export function withFallback<Method>(fast: Method, fallback: NoInfer<Method>): Method {
  fallbacks.set(fast, fallback);
  return fast;
}

export const fallbackOf = (fast: unknown): unknown => fallbacks.get(fast);
