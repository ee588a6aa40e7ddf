/** Warns of the first NaN that each version of a mod leaves in its `state` or `shared`. It changes nothing in a match. */

import { HOOKS, type HookId } from "../sandbox/description.ts";
import type { GuidedRocket, ModInstance } from "../sandbox/mod-instance.ts";

export class NaNWatch {
  private reported: ModInstance | undefined;

  constructor(
    private readonly clock: { readonly time: number },
    private readonly warn: (text: string) => void,
  ) {}

  /** Call after each hook. */
  check(instance: ModInstance, guided: GuidedRocket, hookId: HookId, dt: number): void {
    const place = this.reported === instance ? undefined : instance.findNaN(guided);
    if (place === undefined) return;
    this.reported = instance;
    const tick = Math.round(this.clock.time / dt);
    this.warn(`${place} is NaN after ${HOOKS[hookId]}, for rocket ${guided.rocket.id} at tick ${tick}.`);
  }
}
