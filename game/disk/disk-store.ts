/** The mod store on disk: the package's shipped mods, and the user's mods folder. */

import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import {
  type CompiledMod,
  InputError,
  inFile,
  isCodeFile,
  listMods,
  type ModListing,
  type ModSource,
  type PackedMod,
  parseFields,
  parseJsonFile,
  pathInMods,
  readMod,
  signatureOf,
} from "#runtime";
import type { ModEdit, ModReplacement, StoreChange } from "../store/changes.ts";
import { type Receipt, receiptSchema } from "../store/receipts.ts";
import { keptAs, recordMod } from "../store/recording.ts";
import { SHIPPED_IDS } from "../store/shipped.ts";
import { ModStore, StaleStoreError, type Written } from "../store/store.ts";
import type { StoredMod } from "../store/stored-mod.ts";
import { isSpecial } from "./atomic-write.ts";
import { ChangePlan, receiptFile, receiptPath, wholeMod } from "./change-plan.ts";
import { compileUnlessBuilt, isBroken } from "./compile.ts";
import { DiskVersions, namesIn } from "./disk-versions.ts";
import { displayPath, linkOnPath, readListed, readText, withFile } from "./files.ts";
import { BACKUPS_FOLDER, importBackups } from "./import-backups.ts";
import { SHIPPED_FOLDERS, SHIPPED_MODS } from "./package.ts";
import { commitChanges, DISPLACED_FOLDER, oneFile, recover, waitForOthers } from "./transaction.ts";

export interface ModsOption {
  readonly mods?: string | undefined;
}

export interface DiskMod extends StoredMod, ModListing {
  /** Set for a mod that is read from a pack or a version, without being stored. It lists no `files`, since none is on disk. */
  readonly packed?: PackedMod;
}

/** How long after a write a mod that is empty or broken is taken to be half saved. */
const HALF_SAVED_MS = 1000;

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
      read: () => ({ id, isLone, files: readListed(files) }),
      compile: () => readMod(listing, compileUnlessBuilt),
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

/** In a checkout, a pack can displace a shipped mod. The first that was displaced under its name is the shipped mod. */
function displacedMods(folder: string, own: ReadonlyMap<string, DiskMod>): Map<string, DiskMod> {
  const displaced = SHIPPED_IDS.filter((id) => own.get(id)?.receipt());
  const newestFirst = (displaced.length > 0 ? [DISPLACED_FOLDER, BACKUPS_FOLDER] : []).flatMap((place) =>
    namesIn(join(folder, place))
      .sort((a, b) => Number(b) - Number(a))
      .map((copy) => join(folder, place, copy)),
  );
  return new Map(newestFirst.flatMap((copy) => [...diskMods(copy)].filter(([id]) => displaced.includes(id))));
}

function checkWritable(location: string): void {
  const file = displayPath(location);
  if (isSpecial(file)) throw new InputError("It is not an ordinary file.", inFile(file));
  // Replacing a file would get round its being read-only.
  if (existsSync(file)) withFile(file, () => accessSync(file, constants.W_OK));
}

export class DiskStore extends ModStore<DiskMod> {
  /** The user's mods folder. */
  readonly path: string;
  /** The folders that mods are read from, lowest precedence first. */
  readonly folders: readonly string[];
  readonly versions: DiskVersions;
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
    this.versions = new DiskVersions(this.path);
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
    return compileUnlessBuilt(source);
  }

  /** Whether this mod of the user's, or any if none is named, differs from when the store was opened. */
  override hasChanged(id?: string): boolean {
    const signature = (mods: ReadonlyMap<string, ModListing>): string =>
      [...mods.values()].flatMap((mod) => (mod.id === (id ?? mod.id) ? signatureOf(mod, () => true) : [])).join();
    return signature(listMods(this.ownFolder, SHIPPED_FOLDERS, id)) !== signature(this.own);
  }

  private newFilesOf(id: string): ModListing["files"] {
    return this.get(id).files.filter(({ stats }) => Math.abs(Date.now() - stats.mtimeMs) < HALF_SAVED_MS);
  }

  /** Many editors empty a file before they write it. */
  hasNewEmptyFile(id: string): boolean {
    return this.newFilesOf(id).some(({ stats }) => stats.size === 0);
  }

  override looksHalfSaved(id: string): boolean {
    const hasNewCode = this.newFilesOf(id).some(({ path }) => isCodeFile(path));
    return this.hasNewEmptyFile(id) || (hasNewCode && isBroken(this.compile(id) as CompiledMod));
  }

  importBackups(): Promise<void> {
    return importBackups(this, this.path);
  }

  protected override checkCurrent(): void {
    if (waitForOthers(this.path) || this.hasChanged()) throw new StaleStoreError();
  }

  private planReplacement(plan: ChangePlan, { id, evictions, added }: ModReplacement): void {
    for (const { name, isDisplaced } of evictions) plan.planRemoval(name, isDisplaced);
    const original = this.isCheckout && this.shipped.get(id);
    if (added) plan.add.push(wholeMod(added.mod));
    else if (original) {
      plan.rename.push([relative(SHIPPED_MODS, original.location), original.name]);
      plan.notes.push(`The shipped ${original.name} is back.`);
    }
    plan.planReceipt(id, added?.receipt);
  }

  private planEdit(plan: ChangePlan, edit: ModEdit): void {
    const { id, written, receipt, removed, lost = [], discarded = [] } = edit;
    const own = this.own.get(id);
    const pathOf = (path: string): string =>
      relative(own ? this.ownFolder : this.path, this.locationOf({ id, isLone: written.isLone }, path));
    const hasFolder = (): boolean => lstatSync(join(this.path, id), { throwIfNoEntry: false })?.isDirectory() === true;
    const isRefilled = !own && edit.isRestored && !written.isLone && this.names().includes(id) && hasFolder();
    if (written.id !== own?.id)
      this.checkNewId(written.id, isRefilled || (!own && written.files.size === 0) ? id : own?.name);
    for (const [path, bytes] of [...lost, ...discarded])
      plan.add.push(oneFile(plan.planDisplacing(pathOf(path)), bytes));
    if (!own) {
      if (isRefilled) plan.planRefilling(written);
      else if (written.files.size > 0) plan.add.push(wholeMod(written));
      // A mod of this id that was deleted by hand has left its receipt, which is not the new mod's.
      plan.planReceipt(id, receipt);
      return;
    }
    const isRenamed = written.id !== id;
    // Renaming a lone mod only moves its file.
    const files = isRenamed && own.isLone ? [] : [...written.files];
    for (const path of [...files.map(([path]) => path), ...removed]) checkWritable(join(this.path, pathOf(path)));
    for (const path of removed) plan.planRemoval(pathOf(path));
    for (const [path, bytes] of files) plan.add.push(oneFile(pathOf(path), bytes));
    if (isRenamed || receipt !== undefined) plan.planRemoval(receiptPath(id));
    if (receipt) plan.add.push(receiptFile(written.id, receipt));
    if (!isRenamed) return;
    if (!receipt) plan.planRemoval(receiptPath(written.id));
    // The folder itself is renamed, so that whatever else it holds, such as `.git`, goes with it.
    plan.rename.push([own.name, own.isLone ? written.id + extname(own.name) : written.id]);
  }

  protected async write(changes: readonly StoreChange[]): Promise<Written> {
    const notes = this.apply((plan) => {
      // An install or a removal was checked against all of the mods, and an edit against only its own.
      const checked = new Set(changes.map(({ kind, id }) => (kind === "edit" ? id : undefined)));
      if ([...checked].some((id) => this.hasChanged(id))) throw new StaleStoreError();
      for (const change of changes)
        if (change.kind === "edit") this.planEdit(plan, change);
        else this.planReplacement(plan, change);
    });
    return { notes, reopen: () => new DiskStore({ mods: this.path }) };
  }

  /** Replaces all of these folders inside a mod, or none of them. Returns what `commit` does. */
  async replaceFolders(
    id: string,
    folders: readonly { path: string; files: ReadonlyMap<string, string>; isEdited: boolean }[],
  ): Promise<string[]> {
    await this.importBackups();
    const number = await recordMod(this, id);
    const holder = this.get(id).hasExtras() ? undefined : number;
    const notes = this.apply((plan) => {
      for (const { path, files, isEdited } of folders) {
        const isInVersion = holder !== undefined && !this.hasChanged(id);
        if (isEdited && isInVersion) plan.notes.push(keptAs(`The old ${path}`, id, holder).note);
        plan.planRemoval(path, isEdited && !isInVersion);
        plan.add.push({ path, files: [...files].map(([file, text]) => [`${path}/${file}`, text]) });
      }
    });
    await recordMod(new DiskStore({ mods: this.path }), id);
    return notes;
  }

  /** Returns the plan's notes. `fill` is called once no other process can change the folder. */
  private apply(fill: (plan: ChangePlan) => void): string[] {
    const plan = new ChangePlan(this.path);
    withFile(displayPath(this.path), () =>
      commitChanges(this.path, () => {
        fill(plan);
        return plan;
      }),
    );
    return plan.notes;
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
}
