/**
 * Records the saves of an outside editor while a server runs. A save of code is recorded just after the watcher has
 * reported it. A poll finds the rest: the files that the watcher ignores, and code that may have been half written.
 */

import { InputError, listMods, type ModChange, signatureOf } from "#runtime";
import { followRename, recordMods } from "../store/recording.ts";
import { isBroken } from "./compile.ts";
import { DiskStore } from "./disk-store.ts";

/** The poll records a mod once it has found it the same twice running. */
const POLL_MS = 1000;
/** How long to leave a mod alone after a failure, since an attempt can hold up the server. */
const RETRY_MS = 15_000;

export class VersionRecorder {
  private readonly timer = setInterval(() => this.poll(), POLL_MS).unref();
  private seen = new Map<string, string>();
  /** The signature of each mod when the poll last recorded it, and when to try again if that failed. */
  private readonly recorded = new Map<string, { signature: string; retryAt: number }>();
  private readonly reported = new Set<string>();

  /** @param report Is given each problem once. */
  constructor(
    private readonly store: DiskStore,
    private readonly report: (problem: string) => void,
  ) {
    void this.record(store.list(), () => true).then(async () => {
      for (const { problem } of (await store.versions.open()).damaged()) this.reportOnce(problem);
    });
  }

  private reportOnce(problem: string): void {
    if (!this.reported.has(problem)) this.report(problem);
    this.reported.add(problem);
  }

  /**
   * Returns whether all went well.
   * @param removed The mods that went as these changed, and so may have been renamed to them.
   */
  private async record(
    ids: readonly string[],
    isSettled: (store: DiskStore, id: string) => boolean,
    removed: readonly string[] = [],
  ): Promise<boolean> {
    try {
      const store = new DiskStore({ mods: this.store.path }, true);
      for (const old of removed) for (const id of ids) await followRename(store, old, id);
      const problems = await recordMods(store, ids, (id) => isSettled(store, id));
      for (const problem of problems) this.reportOnce(problem);
      return problems.length === 0;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.reportOnce(error.message);
      return false;
    }
  }

  /** Takes the watcher's changes, and lets them reach the game first. */
  noteChanges(changes: readonly ModChange[]): void {
    const ids = changes.flatMap((change) =>
      change.type === "changed" && !isBroken(change.mod) ? change.mod.source.id : [],
    );
    const removed = changes.flatMap((change) => (change.type === "removed" ? change.id : []));
    if (ids.length > 0) setImmediate(() => void this.record(ids, (store, id) => !store.hasNewEmptyFile(id), removed));
  }

  private poll(): void {
    const before = this.seen;
    const now = performance.now();
    this.seen = new Map([...listMods(this.store.path)].map(([id, listing]) => [id, signatureOf(listing, () => true)]));
    const due = [...this.seen].filter(([id, signature]) => {
      const last = this.recorded.get(id);
      return before.get(id) === signature && (last?.signature !== signature || now > last.retryAt);
    });
    if (due.length === 0) return;
    const ids = due.map(([id]) => id);
    void this.record(ids, () => true).then((isDone) => {
      const retryAt = isDone ? Number.POSITIVE_INFINITY : now + RETRY_MS;
      for (const [id, signature] of due) this.recorded.set(id, { signature, retryAt });
    });
  }

  close(): void {
    clearInterval(this.timer);
  }
}
