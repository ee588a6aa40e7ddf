/** The table of host calls. A call's id is its position here, and the prelude's view of the host is derived from it. */

import type { Handle, HostCall } from "../quickjs/index.ts";
import type { Binding } from "./binding.ts";
import { LINALG_CALLS } from "./calls/linalg.ts";
import { PILOT_CALLS } from "./calls/pilot.ts";
import { ROCKET_CALLS } from "./calls/rocket.ts";
import { SERVICE_CALLS } from "./calls/services.ts";
import { VEC_METHODS } from "./calls/vectors.ts";
import { WORLD_CALLS } from "./calls/world.ts";
import type { Host } from "./host.ts";

const HOST_CALLS = {
  vec: VEC_METHODS,
  rocket: ROCKET_CALLS,
  pilot: PILOT_CALLS,
  world: WORLD_CALLS,
  linalg: LINALG_CALLS,
  services: SERVICE_CALLS,
};

type Table = typeof HOST_CALLS;

/** The table as the prelude sees it. */
export type HostFunctions = {
  readonly [Group in keyof Table]: {
    readonly [Name in keyof Table[Group]]: Table[Group][Name] extends Binding<infer Signature> ? Signature : never;
  };
};

export const BINDINGS = Object.entries(HOST_CALLS).flatMap(([group, calls]) =>
  Object.entries<Binding>(calls).map(([name, { run, isFastPath }]) => ({ group, name, run, isFastPath })),
);

const HOST_CALL_OPS = 6;
const FALLBACK_OPS = 12;

export function dispatch(id: number, call: HostCall, host: Host): void {
  host.meter.spend(HOST_CALL_OPS);
  if (BINDINGS[id]?.run(call, host) !== false) return;
  host.meter.spend(FALLBACK_OPS);
  call.forward(host.boot.fallbacks[id] as Handle);
}
