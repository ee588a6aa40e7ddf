/** The kernel's end of the bridge. It is taken off the global object before any mod is loaded. */
import type { Contact, RayHit, Vec } from "../../../sdk/index.ts";
import { type ListCode, Slot, type Slots } from "../protocol.ts";

/** A function that answers with a number leaves it in `Slot.Answer`, which saves making a value. */
interface HostLink {
  readonly slots: ArrayBuffer;
  readonly shuttle: ArrayBuffer;
  vec(x: number, y: number): Vec;
  team(): string;
  /** These two return the first item and answer with the count. `next` returns each of the rest. */
  scan(list: ListCode, range: number, halfAngle: number, blockedBy: number, limit: number): unknown;
  list(list: ListCode): unknown;
  next(): unknown;
  find(id: number): Contact | undefined;
  raycast(
    fromX: number,
    fromY: number,
    toX: number,
    toY: number,
    radius: number,
    blockedBy: number,
  ): RayHit | undefined;
  opsLeft(): void;
  random(): void;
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

export const slots = new Float64Array(host.slots) as Float64Array & Slots;

export function collect<Item>(first: unknown): Item[] {
  if (first === undefined) return [];
  const items: unknown[] = [first];
  for (let index = 1, count = slots[Slot.Answer]; index < count; index++) items[index] = host.next();
  return items as Item[];
}
