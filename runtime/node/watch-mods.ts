/**
 * Keeps a set of compiled mods in step with some folders.
 *
 * Editors save in several steps, and chokidar both drops events and reports junk files. So an event only triggers a
 * scan, which lists the folders and compares them with the previous listing. Changes are debounced, so that one save is
 * reported as one change, with the final text.
 */

import { existsSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { isJunk } from "../common/file-names.ts";
import { linkAll } from "../loader/link.ts";
import { type CompiledMod, isCodeFile, type ModChange, type ModSource } from "../loader/mod.ts";
import type { CopiedZip } from "../packs/format.ts";
import { MAX_PATH_DEPTH } from "../packs/limits.ts";
import { listModsIn, listZips, type ModListing, readMod, signatureOf } from "./read-mods.ts";

export interface WatchOptions {
  /** Takes the place of `compileWithTimeout`. */
  readonly compile?: (source: ModSource) => CompiledMod;
  /** Scans on a timer only, for drives that send no file events. */
  readonly poll?: boolean;
  /** Selects the files whose changes count as a save. Default: the mod's code. */
  readonly isWatched?: (path: string) => boolean;
  /** As for `listMods`. */
  readonly replaceable?: readonly string[];
  /** Called with all the zips in the last folder, whenever they have changed and then stopped changing. */
  readonly onZips?: ((zips: CopiedZip[]) => void) | undefined;
}

/** The debounce delay of every reload. It is just over the 20 ms between the two writes of a format-on-save. */
const DEBOUNCE_MS = 25;
/** An empty or missing file usually means that a save is still in progress, so it has a longer debounce delay. */
const HALF_SAVED_MS = 200;
/** A copy can pause for longer than a save does, and a zip that is half copied would be reported as damaged. */
const ZIP_DEBOUNCE_MS = 400;
const POLL_MS = 100;
/** A slow poll finds the changes that send no event, such as a watched folder that was removed and created again. */
const FALLBACK_POLL_MS = 500;

interface Known {
  readonly listing: ModListing;
  readonly mod: CompiledMod;
}

function looksHalfSaved(listing: ModListing | undefined, before: ModListing | undefined): boolean {
  if (!listing || listing.problem) return true;
  if (before && before.location !== listing.location) return true;
  const size = (of: ModListing | undefined, path: string): number | undefined =>
    of?.files.find((file) => file.path === path)?.stats.size;
  const paths = [...listing.files, ...(before?.files ?? [])].map(({ path }) => path).filter(isCodeFile);
  return paths.some((path) => !size(listing, path) && size(listing, path) !== size(before, path));
}

export class ModWatcher {
  /** Resolves once the watcher is receiving file events. */
  ready: Promise<void> = Promise.resolve();
  private readonly stamp: (listing: ModListing | undefined) => string | undefined;
  private linked: ReadonlyMap<string, CompiledMod>;
  private readonly known = new Map<string, Known>();
  /** The changes that have been seen but not yet reported, each with the time since which it has been stable. */
  private pending = new Map<string, { next: Known | undefined; since: number }>();
  private readonly compile: WatchOptions["compile"];
  private readonly onZips: WatchOptions["onZips"];
  private readonly replaceable: WatchOptions["replaceable"];
  private zips = { seen: "[]", since: 0, reported: "[]" };
  private watcher: FSWatcher | undefined;
  private debounceTimer: NodeJS.Timeout | undefined;
  private readonly pollTimer: NodeJS.Timeout;

  /** @param folders A mod in a later folder overrides a mod with the same id in an earlier folder. */
  constructor(
    private readonly folders: readonly string[],
    private readonly onChange: (changes: ModChange[]) => void,
    { poll = false, isWatched = isCodeFile, onZips, replaceable, compile }: WatchOptions = {},
  ) {
    this.onZips = onZips;
    this.compile = compile;
    this.replaceable = replaceable;
    this.stamp = (listing) => listing && signatureOf(listing, isWatched);
    for (const [id, listing] of listModsIn(folders, replaceable))
      this.known.set(id, { listing, mod: readMod(listing, this.compile) });
    this.linked = this.link();
    if (!poll) this.listen();
    this.pollTimer = setInterval(
      () => {
        if (this.debounceTimer) return;
        this.scan();
        // The poll found a change that sent no event, so the watches are stale and must be set up again.
        if (this.pending.size > 0 && !poll) this.listen();
      },
      poll ? POLL_MS : FALLBACK_POLL_MS,
    );
  }

  get mods(): CompiledMod[] {
    return [...this.linked.values()];
  }

  private link(): Map<string, CompiledMod> {
    return linkAll(new Map([...this.known].map(([id, { mod }]) => [id, mod])));
  }

  async close(): Promise<void> {
    clearInterval(this.pollTimer);
    clearTimeout(this.debounceTimer);
    await this.watcher?.close();
  }

  /** Reports a change to one mod at once, for a caller who has made it and so knows that it is complete. */
  flush(id: string): void {
    const listing = listModsIn(this.folders, this.replaceable, id).get(id);
    if (this.stamp(listing) === this.stamp(this.known.get(id)?.listing)) return;
    // Any other pending change is found again by the scan that is already due.
    this.pending = new Map([[id, { next: listing && { listing, mod: readMod(listing, this.compile) }, since: 0 }]]);
    this.onChange(this.applyPending());
  }

  private listen(): void {
    void this.watcher?.close();
    const folders = this.folders.filter((folder) => existsSync(folder));
    const isTooDeep = (path: string): boolean =>
      folders.every((folder) => relative(folder, path).split(sep).length > MAX_PATH_DEPTH);
    const ignored = (path: string): boolean => !folders.includes(path) && (isJunk(basename(path)) || isTooDeep(path));
    // There must be no `depth`. With one, chokidar on Windows holds each subfolder open, and a mod cannot be renamed.
    const watcher = watch(folders, { ignoreInitial: true, atomic: false, ignored });
    const onEvent = (): void => this.scheduleScan(0);
    // Errors are not fatal, because polling still finds changes when the system has run out of file watches.
    watcher.on("all", onEvent).on("raw", onEvent).on("error", onEvent);
    this.ready = folders.length === 0 ? Promise.resolve() : new Promise((resolve) => watcher.once("ready", resolve));
    this.watcher = watcher;
  }

  private scheduleScan(milliseconds: number): void {
    clearTimeout(this.debounceTimer);
    this.debounceTimer = setTimeout(() => this.scan(), Math.max(0, milliseconds));
  }

  /** Reports the changes only once all of them are stable, so that a `git checkout` is applied as one batch. */
  private scan(): void {
    this.debounceTimer = undefined;
    const now = performance.now();
    if (this.onZips) this.checkZips(now, this.onZips);
    const listings = listModsIn(this.folders, this.replaceable);
    const earlier = this.pending;
    this.pending = new Map();
    let wait = 0;
    for (const id of new Set([...listings.keys(), ...this.known.keys()])) {
      const listing = listings.get(id);
      const before = this.known.get(id)?.listing;
      if (this.stamp(listing) === this.stamp(before)) continue;
      const seen = earlier.get(id);
      const isStable = seen && this.stamp(seen.next?.listing) === this.stamp(listing);
      // Compiling during the debounce delay hides the time that it takes.
      const { next, since } = isStable
        ? seen
        : { next: listing && { listing, mod: readMod(listing, this.compile) }, since: now };
      this.pending.set(id, { next, since });
      wait = Math.max(wait, since + (looksHalfSaved(listing, before) ? HALF_SAVED_MS : DEBOUNCE_MS) - now);
    }
    if (wait > 0) {
      this.scheduleScan(Math.ceil(now + wait - performance.now()));
      return;
    }
    if (this.pending.size > 0) this.onChange(this.applyPending());
  }

  private checkZips(now: number, report: (zips: CopiedZip[]) => void): void {
    const zips = listZips(this.folders.at(-1) ?? "");
    const seen = JSON.stringify(zips);
    if (seen !== this.zips.seen) this.zips = { ...this.zips, seen, since: now };
    if (seen === this.zips.reported || now - this.zips.since < ZIP_DEBOUNCE_MS) return;
    this.zips.reported = seen;
    report(zips);
  }

  /** Applies the pending changes and returns them. A mod also counts as changed when one of its libraries has. */
  private applyPending(): ModChange[] {
    const { pending, linked: before } = this;
    for (const [id, { next }] of pending) {
      if (next) this.known.set(id, next);
      else this.known.delete(id);
    }
    this.pending = new Map();
    this.linked = this.link();
    return [...new Set([...pending.keys(), ...this.linked.keys()])].flatMap((id): ModChange | [] => {
      const mod = this.linked.get(id);
      if (!mod) return { type: "removed", id };
      if (mod.hash !== before.get(id)?.hash) return { type: "changed", mod };
      return pending.has(id) ? { type: "touched", id } : [];
    });
  }
}
