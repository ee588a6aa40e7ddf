/** The page's end of the measuring worker, which starts when there is first something to measure. */

import type { BirpcReturn } from "birpc";
import type { CompiledMod } from "#runtime";
import { session } from "../state/session.ts";
import type { MeasuringEvent } from "../worker/measuring-messages.ts";
import type { MeasuringWorker } from "../worker/measuring-worker.ts";
import { connect } from "../worker/rpc.ts";

export class MeasuringClient {
  /** The mods as the worker has them, and each as it was before its last change. */
  readonly flying = new Map<string, CompiledMod>();
  readonly replaced = new Map<string, CompiledMod>();
  private readonly listeners: ((event: MeasuringEvent) => void)[] = [];
  private started: BirpcReturn<MeasuringWorker> | undefined;
  private syncing: Promise<unknown> = Promise.resolve();

  get api(): BirpcReturn<MeasuringWorker> {
    if (this.started) return this.started;
    const worker = session.startWorker("measuring");
    // Replies to calls arrive on the same port, and have no `type`.
    worker.onmessage = ({ data }): void => {
      if (data.type) for (const listener of this.listeners) listener(data);
    };
    this.started = connect<MeasuringWorker>(worker);
    return this.started;
  }

  listen(listener: (event: MeasuringEvent) => void): void {
    this.listeners.push(listener);
  }

  stopMeasuring(): void {
    void this.started?.stopMeasuring();
  }

  /** Gives the worker whichever of the session's mods it lacks. */
  syncMods(): Promise<unknown> {
    this.syncing = this.syncing.then(async () => {
      const changes = await session.runner.flyingSince(new Map([...this.flying].map(([id, { hash }]) => [id, hash])));
      for (const change of changes) {
        if (change.type === "removed") for (const mods of [this.flying, this.replaced]) mods.delete(change.id);
        if (change.type !== "changed") continue;
        const { id } = change.mod.source;
        const before = this.flying.get(id);
        if (before) this.replaced.set(id, before);
        this.flying.set(id, change.mod);
      }
      if (changes.length > 0) void this.api.changeMods(changes);
    });
    return this.syncing;
  }
}
