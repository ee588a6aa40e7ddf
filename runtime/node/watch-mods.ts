/**
 * Keeps a set of compiled mods in step with some folders.
 *
 * Editors save in several steps, and chokidar both drops events and reports litter. So an event is only a
 * hint to look: once things have been quiet for a moment, the folders are listed and compared with the
 * last look. One save is then one change, of the final text.
 */

import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { isJunk } from "../common/file-names.ts";
import { linkAll } from "../loader/link.ts";
import { type CompiledMod, isCodeFile, type ModChange } from "../loader/mod.ts";
import type { CopiedZip } from "../packs/format.ts";
import { listModsIn, listZips, type ModListing, readMod, stampOf } from "./read-mods.ts";

export interface WatchOptions {
  /** Look on a timer alone, for drives that send no events. */
  readonly poll?: boolean;
  /** Which of a mod's files make a save. Default: its code. */
  readonly counts?: (path: string) => boolean;
  /** Called with all the zips in the last folder, whenever they have changed and then stopped changing. */
  readonly onZips?: ((zips: CopiedZip[]) => void) | undefined;
}

/** Just over the 20 ms between the two writes of a format-on-save. Every reload waits this long. */
const SETTLE_MS = 25;
/** An empty or missing file is far more often half of a save than the end of one, so it gets longer. */
const HALF_SAVED_MS = 200;
/** A copy can pause for longer than a save does, and a zip that is half copied would be reported as damaged. */
const ZIP_SETTLE_MS = 400;
const POLL_MS = 100;
/** Finds what sends no event, such as a watched folder that was removed and made again. */
const SAFETY_NET_MS = 500;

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
  /** Settles once events are being heard. */
  ready: Promise<void> = Promise.resolve();
  private readonly stamp: (listing: ModListing | undefined) => string | undefined;
  private linked: ReadonlyMap<string, CompiledMod>;
  private readonly known = new Map<string, Known>();
  /** Changes that have been seen but not passed on, and when each was first seen as it now is. */
  private pending = new Map<string, { next: Known | undefined; since: number }>();
  private readonly onZips: WatchOptions["onZips"];
  private zips = { seen: "[]", since: 0, reported: "[]" };
  private events: FSWatcher | undefined;
  private settleTimer: NodeJS.Timeout | undefined;
  private readonly lookTimer: NodeJS.Timeout;

  /** @param folders A mod in a later one replaces one of the same id in an earlier. */
  constructor(
    private readonly folders: readonly string[],
    private readonly onChange: (changes: ModChange[]) => void,
    { poll = false, counts = isCodeFile, onZips }: WatchOptions = {},
  ) {
    this.onZips = onZips;
    this.stamp = (listing) => listing && stampOf(listing, counts);
    for (const [id, listing] of listModsIn(folders)) this.known.set(id, { listing, mod: readMod(listing) });
    this.linked = this.link();
    if (!poll) this.listen();
    this.lookTimer = setInterval(
      () => {
        if (this.settleTimer) return;
        this.look();
        // No event announced this, so the watches are stale.
        if (this.pending.size > 0 && !poll) this.listen();
      },
      poll ? POLL_MS : SAFETY_NET_MS,
    );
  }

  get mods(): CompiledMod[] {
    return [...this.linked.values()];
  }

  private link(): Map<string, CompiledMod> {
    return linkAll(new Map([...this.known].map(([id, { mod }]) => [id, mod])));
  }

  async close(): Promise<void> {
    clearInterval(this.lookTimer);
    clearTimeout(this.settleTimer);
    await this.events?.close();
  }

  private listen(): void {
    void this.events?.close();
    const folders = this.folders.filter((folder) => existsSync(folder));
    const ignored = (path: string): boolean => !folders.includes(path) && isJunk(basename(path));
    const events = watch(folders, { ignoreInitial: true, atomic: false, ignored, depth: 8 });
    const hint = (): void => this.lookIn(0);
    // The timer still finds changes when the system has no watches left to give.
    events.on("all", hint).on("raw", hint).on("error", hint);
    this.ready = folders.length === 0 ? Promise.resolve() : new Promise((resolve) => events.once("ready", resolve));
    this.events = events;
  }

  private lookIn(milliseconds: number): void {
    clearTimeout(this.settleTimer);
    this.settleTimer = setTimeout(() => this.look(), Math.max(0, milliseconds));
  }

  /** Passes on the changes once all of them have stood still for long enough, so that a checkout lands whole. */
  private look(): void {
    this.settleTimer = undefined;
    const now = performance.now();
    if (this.onZips) this.checkZips(now, this.onZips);
    const listings = listModsIn(this.folders);
    const earlier = this.pending;
    this.pending = new Map();
    let wait = 0;
    for (const id of new Set([...listings.keys(), ...this.known.keys()])) {
      const listing = listings.get(id);
      const before = this.known.get(id)?.listing;
      if (this.stamp(listing) === this.stamp(before)) continue;
      const seen = earlier.get(id);
      const isStill = seen && this.stamp(seen.next?.listing) === this.stamp(listing);
      // Compiling now uses time that has to be waited anyway.
      const { next, since } = isStill ? seen : { next: listing && { listing, mod: readMod(listing) }, since: now };
      this.pending.set(id, { next, since });
      wait = Math.max(wait, since + (looksHalfSaved(listing, before) ? HALF_SAVED_MS : SETTLE_MS) - now);
    }
    if (wait > 0) {
      this.lookIn(Math.ceil(now + wait - performance.now()));
      return;
    }
    if (this.pending.size > 0) this.onChange(this.accept());
  }

  private checkZips(now: number, report: (zips: CopiedZip[]) => void): void {
    const zips = listZips(this.folders.at(-1) ?? "");
    const seen = JSON.stringify(zips);
    if (seen !== this.zips.seen) this.zips = { ...this.zips, seen, since: now };
    if (seen === this.zips.reported || now - this.zips.since < ZIP_SETTLE_MS) return;
    this.zips.reported = seen;
    report(zips);
  }

  /** A mod has changed when it or any library that it needs has. */
  private accept(): ModChange[] {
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
