/** Tells the terminal what each save did. It loads mods itself, so that it can say so with no page open. */
import { setTimeout } from "node:timers/promises";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { ModWatcher } from "../../runtime/node/watch-mods.ts";
import { loadEngine } from "../../runtime/quickjs/instance-pool.ts";
import { tryLoad } from "../../runtime/scheduler/try-load.ts";
import type { ModsFolder } from "../server/disk-store.ts";
import type { ModChange } from "../server/feed-protocol.ts";
import { printFault } from "./faults.ts";
import { oneLine, print } from "./terminal.ts";

/** The page is loading the same save, and should have the processor first. */
const YIELD_MS = 20;

class ReloadLog {
  private readonly folder: ModsFolder;
  private readonly broken = new Set<string>();
  private readonly known = new Set<string>();
  private queue: Promise<void> = Promise.resolve();

  constructor(folder: ModsFolder, mods: readonly CompiledMod[]) {
    this.folder = folder;
    for (const mod of mods) this.enqueue(0, () => this.check(mod, false));
  }

  report(changes: readonly ModChange[]): void {
    for (const [index, change] of changes.entries()) {
      this.enqueue(index === 0 ? YIELD_MS : 0, async () => {
        if (change.type === "changed") await this.check(change.mod, true);
        if (change.type !== "removed") return;
        this.known.delete(change.id);
        this.broken.delete(change.id);
        print(oneLine(`Removed ${change.id}`));
      });
    }
  }

  /** One mod at a time, with a pause before each in which the server can answer. */
  private enqueue(delay: number, task: () => Promise<void>): void {
    this.queue = this.queue.then(() => setTimeout(delay)).then(task);
  }

  private async check(mod: CompiledMod, wasSaved: boolean): Promise<void> {
    const { id } = mod.source;
    const [fault] = tryLoad(await loadEngine(), mod).faults;
    if (fault) {
      this.broken.add(id);
      printFault(fault, this.folder);
      return;
    }
    const verb = this.broken.delete(id) ? "Fixed" : this.known.has(id) ? "Reloaded" : "Added";
    this.known.add(id);
    if (wasSaved) print(oneLine(`${verb} ${id}`), "green");
  }
}

/** Passes each save on, and then tells the terminal of it. */
export function watchAndLog(folder: ModsFolder, poll: boolean, passOn: (changes: ModChange[]) => void): ModWatcher {
  const onChange = (changes: ModChange[]): void => {
    passOn(changes);
    log.report(changes);
  };
  const watcher = new ModWatcher(folder.folders, onChange, { poll });
  const log = new ReloadLog(folder, watcher.mods);
  return watcher;
}
