/** The mod store of an exported site. The site's pack holds the shipped mods, and the browser holds the user's. */

import {
  type CompiledMod,
  compileMod,
  digest,
  digestsOf,
  isNewer,
  type ModSource,
  type Pack,
  type PackedMod,
  sourceOfPacked,
} from "#runtime";
import { type BrowserMod, type BrowserRecord, parseRecord } from "./browser-format.ts";
import { isEdited } from "./receipts.ts";
import { looksShipped } from "./shipped.ts";
import { ModStore, StaleStoreError, type StoreChange, type StoredMod } from "./store.ts";

/** One value in the browser's storage. */
export interface StorageSlot {
  read(): Promise<unknown>;
  /** Reads and writes in one transaction, so that two tabs do not overwrite each other. */
  update(change: (stored: unknown) => BrowserRecord): Promise<void>;
}

type Compile = (mod: PackedMod) => CompiledMod;

const compilePacked: Compile = (mod) => compileMod(sourceOfPacked(mod));

function storedMods(mods: readonly BrowserMod[], compile: Compile): Map<string, StoredMod> {
  const stored = (mod: BrowserMod): StoredMod => ({
    id: mod.id,
    name: mod.id,
    size: [...mod.files.values()].reduce((sum, { length }) => sum + length, 0),
    read: () => ({ id: mod.id, isLone: mod.isLone, files: mod.files }),
    compile: () => compile(mod),
    receipt: () => mod.receipt,
    hasExtras: () => false,
  });
  return new Map(mods.map((mod) => [mod.id, stored(mod)]));
}

const digestOf = (mod: PackedMod | undefined): string =>
  mod ? digest(new TextEncoder().encode(JSON.stringify(Object.entries(digestsOf(mod)).sort()))) : "";

/**
 * Whether the site's author has published this mod anew since the visitor installed their unedited copy. A copy from
 * format 1 does not say what it shadowed, so it gives way only to a higher version.
 */
function isSuperseded(copy: BrowserMod, published: PackedMod | undefined): boolean {
  if (!published || !copy.receipt || isEdited(copy, copy.receipt)) return false;
  if (copy.shadows) return copy.shadows !== digestOf(published);
  const latest = compilePacked(published);
  // A newer game may ship a mod with the id of one that the visitor has. That is another mod, and not an update.
  if (looksShipped(copy.id, latest.manifest.name)) return false;
  return copy.shadows !== undefined || isNewer(latest, compilePacked(copy));
}

const signatureOfAll = ({ mods }: BrowserRecord): string => mods.map((mod) => `${mod.id} ${digestOf(mod)}`).join();

export class BrowserStore extends ModStore {
  protected readonly shipped: ReadonlyMap<string, StoredMod>;
  protected readonly own: ReadonlyMap<string, StoredMod>;
  /** A copy of a shipped mod would hide the author's later updates to the site. */
  protected readonly copiesShipped = false;

  /** The ids of the visitor's copies that the site has updated since. They stay stored, but the site's versions fly. */
  readonly superseded: readonly string[];

  /** @param record The result of `migrateRecord` for the slot's value. */
  constructor(
    site: Pack,
    private readonly slot: StorageSlot,
    private readonly record: BrowserRecord,
    compile = compilePacked,
  ) {
    super();
    this.shipped = storedMods(site.mods, compile);
    this.superseded = record.mods
      .filter((mod) => isSuperseded(mod, this.shipped.get(mod.id)?.read()))
      .map(({ id }) => id);
    this.own = storedMods(
      record.mods.filter(({ id }) => !this.superseded.includes(id)),
      compile,
    );
  }

  /** The ids of the copies that the visitor has changed, and that now hide a later version on the site. */
  get outdated(): string[] {
    const hidesUpdate = ({ id, shadows }: BrowserMod): boolean =>
      this.own.has(id) && this.shipped.has(id) && Boolean(shadows) && shadows !== this.siteDigestOf(id);
    return this.record.mods.filter(hidesUpdate).map(({ id }) => id);
  }

  private siteDigestOf(id: string): string {
    return digestOf(this.shipped.get(id)?.read());
  }

  override remove(ids: readonly string[], force: boolean): Promise<string[]> {
    const isDormant = ids.every((id) => this.superseded.includes(id));
    return isDormant ? this.commit(ids.map((id) => ({ id, evictions: [] }))) : super.remove(ids, force);
  }

  protected names(): string[] {
    return [...this.own.keys()];
  }

  protected compileSource(source: ModSource): CompiledMod {
    return compileMod(source);
  }

  protected async commit(changes: readonly StoreChange[]): Promise<string[]> {
    const evictions = changes.flatMap((change) => change.evictions);
    const backedUp = evictions.filter(({ needsBackup }) => needsBackup).map(({ name }) => name);
    const removed = [...evictions.map(({ name }) => name), ...changes.map(({ id }) => id)];
    const added = changes.flatMap(({ id, added }) =>
      added ? { ...added.mod, receipt: added.receipt, shadows: this.siteDigestOf(id) } : [],
    );
    await this.slot.update((stored) => {
      const current = parseRecord(stored, this.record);
      if (signatureOfAll(current) !== signatureOfAll(this.record)) throw new StaleStoreError();
      const { format, mods, backups } = current;
      return {
        format,
        mods: [...mods.filter(({ id }) => !removed.includes(id)), ...added],
        backups: [...backups, ...mods.filter(({ id }) => backedUp.includes(id))],
      };
    });
    return backedUp.map((name) => `The old ${name} is kept in this browser, under Mods.`);
  }

  /** Replaces the mod that is stored under `id`, unless another tab has changed it or taken the new mod's id. */
  private replace(id: string, next: BrowserMod): Promise<void> {
    const signatureOf = ({ mods }: BrowserRecord): string =>
      [id, next.id].map((wanted) => digestOf(mods.find((mod) => mod.id === wanted))).join();
    return this.slot.update((stored) => {
      const record = parseRecord(stored, this.record);
      if (signatureOf(record) !== signatureOf(this.record)) throw new StaleStoreError();
      return { ...record, mods: [...record.mods.filter((mod) => mod.id !== id && mod.id !== next.id), next] };
    });
  }

  protected writeFiles(mod: PackedMod, removed: readonly string[]): Promise<void> {
    const old = this.own.has(mod.id) ? this.record.mods.find(({ id }) => id === mod.id) : undefined;
    const kept = [...(old?.files ?? [])].filter(([path]) => !removed.includes(path));
    const shadows = this.siteDigestOf(mod.id);
    return this.replace(mod.id, { shadows, ...old, ...mod, files: new Map([...kept, ...mod.files]) });
  }

  protected move({ id }: StoredMod, renamed: PackedMod): Promise<void> {
    return this.replace(id, renamed);
  }
}
