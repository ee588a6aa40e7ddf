/** Warns of the first NaN that each version of a mod leaves in its `state` or `shared`. It changes nothing in a match. */

import type { HookTask, ModInstance } from "../sandbox/mod-instance.ts";
import type { Hook } from "../sandbox/subjects.ts";

export class NaNWatch {
  private reported: ModInstance | undefined;

  constructor(
    private readonly clock: { readonly time: number },
    private readonly warn: (text: string) => void,
  ) {}

  /** Call after each hook. */
  check(instance: ModInstance, task: HookTask, hook: Hook, dt: number): void {
    const place = this.reported === instance ? undefined : instance.findNaN(task);
    if (place === undefined) return;
    this.reported = instance;
    const tick = Math.round(this.clock.time / dt);
    this.warn(`${place} is NaN after ${hook.name}, for ${task.kind.name} ${task.subject.id} at tick ${tick}.`);
  }
}
