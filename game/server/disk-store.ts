/** The mod store on disk: the package's shipped mods, and the user's mods folder. */

import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import {
  type CompiledMod,
  compileWithTimeout,
  InputError,
  inFile,
  listMods,
  MANIFEST_FILE,
  type ModChange,
  type ModListing,
  type ModSource,
  ModWatcher,
  type PackedMod,
  parseFields,
  parseJsonFile,
  pathInMods,
  readMod,
  signatureOf,
  type WatchOptions,
} from "#runtime";
import { type Receipt, receiptSchema } from "../store/receipts.ts";
import { SHIPPED_IDS } from "../store/shipped.ts";
import { ModStore, StaleStoreError, type StoreChange, type StoredMod } from "../store/store.ts";
import { isSpecial, writeAtomically } from "./atomic-write.ts";
import { displayPath, linkOnPath, readText, rename, withFile } from "./files.ts";
import { SHIPPED_FOLDERS, SHIPPED_MODS } from "./package.ts";
import {
  commitChanges,
  type FolderChanges,
  pathExists,
  recover,
  SUPPORT_FOLDER,
  waitForOthers,
} from "./transaction.ts";

export interface ModsOption {
  readonly mods?: string | undefined;
}

export type DiskMod = StoredMod & ModListing;

const receiptPath = (id: string): string => join(SUPPORT_FOLDER, "installed", `${id}.json`);

/** A mod whose receipt cannot be read counts as the user's own, which errs on the side of keeping it. */
function readReceipt(folder: string, id: string): Receipt | undefined {
  try {
    const file = join(folder, receiptPath(id));
    return parseJsonFile(file, readText(file), (json) => parseFields(receiptSchema, json));
  } catch {
    return undefined;
  }
}

function diskMods(folder: string): Map<string, DiskMod> {
  const stored = (listing: ModListing): DiskMod => {
    const { id, location, isLone, files } = listing;
    const countFiles = (): number =>
      readdirSync(location, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory()).length;
    return {
      ...listing,
      name: basename(location),
      size: files.reduce((sum, { stats }) => sum + stats.size, 0),
      read: () => ({ id, isLone, files: new Map(files.map((file) => [file.path, readFileSync(file.location)])) }),
      compile: () => readMod(listing),
      receipt: () => readReceipt(folder, id),
      hasExtras: () => !isLone && countFiles() > files.length,
    };
  };
  return new Map([...listMods(folder, SHIPPED_FOLDERS)].map(([id, listing]) => [id, stored(listing)]));
}

let listedShipped: Map<string, DiskMod> | undefined;

/** The package's own mods are listed once, since a store is opened for each save from the page. */
function shippedMods(): Map<string, DiskMod> {
  listedShipped ??= diskMods(SHIPPED_MODS);
  return listedShipped;
}

/** In a checkout, a pack can displace a shipped mod. The first backup of that name is then the shipped mod. */
function displacedMods(folder: string, own: ReadonlyMap<string, DiskMod>): Map<string, DiskMod> {
  const backups = join(folder, SUPPORT_FOLDER, "backups");
  const displaced = SHIPPED_IDS.filter((id) => own.get(id)?.receipt());
  const copies = displaced.length > 0 && existsSync(backups) ? readdirSync(backups) : [];
  const newestFirst = copies.sort((a, b) => Number(b) - Number(a));
  return new Map(
    newestFirst.flatMap((copy) => [...diskMods(join(backups, copy))].filter(([id]) => displaced.includes(id))),
  );
}

/** A text that changes whenever one of these mods does. */
function signatureOfAll(mods: ReadonlyMap<string, ModListing>): string {
  return [...mods.values()].map((listing) => signatureOf(listing, () => true)).join();
}

export class DiskStore extends ModStore<DiskMod> {
  /** The user's mods folder. */
  readonly path: string;
  /** The folders that mods are read from, lowest precedence first. */
  readonly folders: readonly string[];
  protected readonly shipped: ReadonlyMap<string, DiskMod>;
  protected readonly own: ReadonlyMap<string, DiskMod>;
  /** The user may want a copy of a shipped mod in their own folder, to read or to edit. */
  protected readonly copiesShipped = true;
  /** In a checkout, the user's mods are in the same folder as the shipped mods. */
  private readonly isCheckout: boolean;

  /** @param mayBeNew Whether the `--mods` folder may be missing, because the command will create it or wait for it. */
  constructor({ mods }: ModsOption, mayBeNew = false) {
    super();
    this.path = resolve(mods ?? "mods");
    const exists = existsSync(this.path);
    if (exists && !statSync(this.path).isDirectory())
      throw new InputError(`The mods folder ${displayPath(this.path)} is a file.`);
    if (!exists && mods !== undefined && !mayBeNew) throw new InputError(`The mods folder ${mods} does not exist.`);
    if (exists) recover(this.path);
    this.isCheckout = exists && realpathSync(this.path) === realpathSync(SHIPPED_MODS);
    this.folders = this.isCheckout ? [SHIPPED_MODS] : [SHIPPED_MODS, this.path];
    this.own = diskMods(this.ownFolder);
    this.shipped = this.isCheckout ? displacedMods(SHIPPED_MODS, this.own) : shippedMods();
  }

  watch(onChange: (changes: ModChange[]) => void, options: WatchOptions): ModWatcher {
    return new ModWatcher(this.folders, onChange, { ...options, replaceable: SHIPPED_FOLDERS });
  }

  private get ownFolder(): string {
    return this.folders.at(-1) as string;
  }

  /** A shell completes paths and not ids, so a mod can also be named by its path. */
  private idOf(name: string): string | undefined {
    const isAtPath = (id: string): boolean => this.lookUp(id)?.location === resolve(name);
    return this.lookUp(name.normalize("NFC")) ? name : this.list().find(isAtPath);
  }

  has(name: string): boolean {
    return this.idOf(name) !== undefined;
  }

  override get(name: string): DiskMod {
    const id = this.idOf(name);
    if (id === undefined && /\.(zip|m?[jt]s)$/i.test(name) && existsSync(name))
      throw new InputError(`${name} is not among your mods. Add it first with: rocketthink install ${name}`);
    return super.get(id ?? name);
  }

  override isShipped(id: string): boolean {
    return SHIPPED_FOLDERS.includes(this.get(id).location) && !this.get(id).receipt();
  }

  /**
   * Returns the ids of the named mods. With no names, returns the user's own mods, or failing that the shipped mods.
   */
  resolveIds(names: readonly string[]): string[] {
    if (names.length > 0) return [...new Set(names.map((name) => this.get(name).id))];
    const own = this.list().filter((id) => !this.isShipped(id));
    return own.length > 0 ? own : this.list();
  }

  override pathOf(file: string): string {
    const candidates = this.folders.map((folder) => join(folder, file));
    return displayPath(candidates.findLast((path) => existsSync(path)) ?? join(this.path, file));
  }

  protected names(): string[] {
    return existsSync(this.path) ? readdirSync(this.path) : [];
  }

  protected compileSource(source: ModSource): CompiledMod {
    return compileWithTimeout(source);
  }

  private backupPath(name: string): string {
    for (let copy = 1; ; copy++) {
      const path = join(SUPPORT_FOLDER, "backups", String(copy), name);
      if (!pathExists(join(this.path, path))) return path;
    }
  }

  private get hasChanged(): boolean {
    return signatureOfAll(listMods(this.ownFolder)) !== signatureOfAll(this.own);
  }

  protected override checkCurrent(): void {
    if (waitForOthers(this.path) || this.hasChanged) throw new StaleStoreError();
  }

  private plan(changes: readonly StoreChange[]): FolderChanges {
    if (this.hasChanged) throw new StaleStoreError();
    const restore = changes.flatMap(({ id, added }): FolderChanges["restore"] => {
      const original = this.isCheckout && !added && this.shipped.get(id);
      return original ? [[relative(SHIPPED_MODS, original.location), original.name]] : [];
    });
    const remove = changes.flatMap(({ id, evictions }): FolderChanges["remove"] => [
      ...evictions.map(({ name, needsBackup }) => ({
        path: name,
        keepAt: needsBackup ? this.backupPath(name) : undefined,
      })),
      { path: receiptPath(id) },
    ]);
    const add = changes.flatMap(({ id, added }): FolderChanges["add"] => {
      if (!added) return [];
      const files = [...added.mod.files].map(([path, bytes]) => [pathInMods(added.mod, path), bytes] as const);
      return [
        { path: added.mod.isLone ? (files[0]?.[0] ?? "") : id, files },
        { path: receiptPath(id), files: [[receiptPath(id), `${JSON.stringify(added.receipt, null, 2)}\n`]] },
      ];
    });
    return { remove, restore, add };
  }

  protected async commit(changes: readonly StoreChange[]): Promise<string[]> {
    return this.apply(() => this.plan(changes));
  }

  /** Replaces all of these folders inside mods, or none of them. Returns a note for each backup. */
  replaceFolders(
    folders: readonly { path: string; files: ReadonlyMap<string, string>; needsBackup: boolean }[],
  ): string[] {
    return this.apply(() => ({
      remove: folders.map(({ path, needsBackup }) => ({
        path,
        keepAt: needsBackup ? this.backupPath(path) : undefined,
      })),
      restore: [],
      add: folders.map(({ path, files }) => ({
        path,
        files: [...files].map(([file, text]) => [`${path}/${file}`, text]),
      })),
    }));
  }

  private apply(plan: () => FolderChanges): string[] {
    const { remove, restore } = withFile(displayPath(this.path), () => commitChanges(this.path, plan));
    const backups = remove.flatMap(({ path, keepAt }) =>
      keepAt ? `The old ${path} is kept in ${displayPath(join(this.path, keepAt))}` : [],
    );
    return [...backups, ...restore.map(([, name]) => `The shipped ${name} is back.`)];
  }

  /** Where a file of the user's mod is, or would be. Its name on disk may differ from its path in case or accents. */
  private locationOf(mod: Pick<PackedMod, "id" | "isLone">, path: string): string {
    const own = this.own.get(mod.id);
    const listed = own?.files.find((file) => file.path === path)?.location;
    return listed ?? (own && !own.isLone ? join(own.location, path) : join(this.path, pathInMods(mod, path)));
  }

  /** A page never writes through a link, wherever the link leads, so that it cannot reach outside the mods folder. */
  override whyPageCannotWrite(id: string, paths: readonly string[] = []): string | undefined {
    const mod = this.get(id);
    for (const file of [mod.location, ...paths.map((path) => this.locationOf(mod, path))]) {
      const link = linkOnPath(dirname(mod.location), file);
      if (link)
        return `${displayPath(link)} is a link, and the page does not write through links. Use your own editor.`;
    }
    return undefined;
  }

  protected async writeFiles(mod: PackedMod, removed: readonly string[]): Promise<void> {
    const written = [...mod.files].map(([path, bytes]) => [displayPath(this.locationOf(mod, path)), bytes] as const);
    for (const [file] of written) {
      if (isSpecial(file)) throw new InputError("It is not an ordinary file.", inFile(file));
      withFile(file, () => {
        mkdirSync(dirname(file), { recursive: true });
        // Replacing a file would get round its being read-only.
        if (existsSync(file)) accessSync(file, constants.W_OK);
      });
    }
    for (const [file, bytes] of written) writeAtomically(file, [bytes]);
    for (const file of removed.map((path) => displayPath(this.locationOf(mod, path))))
      withFile(file, () => rmSync(file, { force: true }));
  }

  /** The folder itself is renamed, so that whatever else it holds, such as `.git`, goes with it. */
  protected async move(from: DiskMod, { id, files }: PackedMod): Promise<void> {
    const objection = this.whyPageCannotWrite(from.id, from.isLone ? [] : [MANIFEST_FILE]);
    if (objection) throw new InputError(objection);
    const target = join(this.path, from.isLone ? id + extname(from.name) : id);
    const listed = from.files.find(({ path }) => path === MANIFEST_FILE);
    const manifest = files.get(MANIFEST_FILE);
    withFile(displayPath(from.location), () => rename(from.location, target));
    rmSync(join(this.path, receiptPath(from.id)), { force: true });
    if (listed && manifest) writeAtomically(join(target, basename(listed.location)), [manifest]);
  }
}
