/**
 * How a host call is declared. A binding is the sandbox's boundary: its arguments may be anything at all, and are
 * checked there and trusted afterwards. It charges about an op for every 10 ns that it takes, so that a loop
 * around a host call cannot stall the game for longer than a loop of bytecodes could.
 */
import type { HostCall } from "../quickjs/index.ts";
import type { Host } from "./host.ts";

/** Up to MAX_ARGUMENTS parameters, which is as many as `HostCall.forward` passes on. */
type Callable = (...args: [never, never, never, never, never, never, never, never]) => unknown;

type Positions<Key> = Key extends `${infer Index extends number}` ? Index : never;

/** Reading an argument that the signature does not have is a compile error. */
type CallOf<Signature extends Callable> = HostCall<Positions<keyof Parameters<Signature>>>;

export interface Binding<Signature = unknown> {
  /** A fast path returns false to hand the call to its fallback. */
  readonly run: (call: HostCall, host: Host) => unknown;
  readonly isFastPath: boolean;
  /** Never set. It carries the type that the prelude sees. */
  readonly signature?: Signature;
}

/** A call that the host always answers. */
export function hostCall<Signature extends Callable>(
  run: (call: CallOf<Signature>, host: Host) => void,
): Binding<Signature> {
  return { run, isFastPath: false };
}

/**
 * An SDK method that a mod calls with no script in between. When the host cannot read the arguments in place, as
 * with a getter or a mistake, `run` returns false and the prelude's fallback gets the call.
 */
export function fastPath<Signature extends Callable>(
  run: (call: CallOf<Signature>, host: Host) => boolean,
): Binding<Signature> {
  return { run, isFastPath: true };
}
