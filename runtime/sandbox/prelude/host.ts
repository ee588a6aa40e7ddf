/** The kernel's end of the bridge. It is taken off the global object before any mod is loaded. */
import type { Limits, RayHit, Rocket, Salvo, Vec, World } from "../../../sdk/index.ts";
import { HOST_FUNCTIONS, type ShortcutName, type VEC_SHORTCUTS } from "../../bindings/constants.ts";

type Shortcuts = Pick<Vec, (typeof VEC_SHORTCUTS)[number]> &
  Pick<Rocket, "steerAlong" | "steerTo" | "accelerate" | "turn" | "lock" | "scan" | "nearest"> &
  Pick<World, "find">;

interface HostLink extends Shortcuts, Pick<Rocket, "coast" | "detonate"> {
  readonly shuttle: ArrayBuffer;
  vec(x: number, y: number): Vec;
  acceleration(): Vec;
  aim(): Vec;
  salvo(): Salvo;
  limits(): Limits;
  /** One of LISTS. */
  list(list: number): unknown[];
  raycast(
    fromX: number,
    fromY: number,
    toX: number,
    toY: number,
    radius: number,
    blockedBy: number,
  ): RayHit | undefined;
  opsLeft(): number;
  random(): number;
  log(level: number, text: string): void;
  /** Its numbers are in the shuttle. */
  shape(shape: number, numbers: number, color: string, text: string): void;
  plot(name: string, value: number): void;
  /** Adds the start of the shuttle to a buffer that the host keeps over a reload. */
  putBytes(length: number): void;
  /** Ends that buffer, and returns a key made from its content. */
  sealBytes(): string;
  getBytes(key: string, offset: number): void;
}

const globals = globalThis as { hostLink?: HostLink };
export const host = globals.hostLink as HostLink;
delete globals.hostLink;

for (const name of HOST_FUNCTIONS) {
  Object.setPrototypeOf(host[name], Function.prototype);
  Object.defineProperty(host[name], "name", { value: name, configurable: true });
}

export const fallbacks: Partial<Shortcuts> = {};

/**
 * Returns the host's function, which calls `fallback` with what it cannot take. A fallback that calls the
 * host's function in its turn must pass only good values in a literal, or the two would never finish.
 */
export function shortcut<Name extends ShortcutName>(name: Name, fallback: Shortcuts[Name]): Shortcuts[Name] {
  fallbacks[name] = fallback;
  return host[name];
}
