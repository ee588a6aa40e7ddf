/** Lets a command take the path of a mod or a pack that is not in the user's mods folder, or a version of a mod. */

import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  InputError,
  inFile,
  isCodeFile,
  loadEngine,
  MANIFEST_FILE,
  type PackedMod,
  pathInMods,
  sourceOfPacked,
  suggest,
  tryLoad,
} from "#runtime";
import { deletedMods, openVersion } from "../store/version-service.ts";
import { compileUnlessBuilt } from "./compile.ts";
import { type DiskMod, DiskStore } from "./disk-store.ts";
import { displayPath, filesRead } from "./files.ts";

/** A store that writes to one mods folder, and reads the given mods, wherever they are. */
class MixedStore extends DiskStore {
  /** @param aliases The id of the mod that each of the user's arguments names. */
  constructor(
    folder: string,
    private readonly mods: ReadonlyMap<string, DiskMod>,
    private readonly aliases: ReadonlyMap<string, string>,
  ) {
    super({ mods: folder }, true);
  }

  override list(): string[] {
    return [...this.mods.keys()].sort();
  }

  protected override lookUp(id: string): DiskMod | undefined {
    return this.mods.get(id);
  }

  override get(name: string): DiskMod {
    return super.get(this.aliases.get(name) ?? name);
  }

  override pathOf(file: string): string {
    const [top] = file.split("/");
    const mod = [...this.mods.values()].find(({ name }) => name.normalize("NFC") === top);
    return mod ? displayPath(join(dirname(mod.location), file)) : super.pathOf(file);
  }
}

/** Whether this is the path of a mod's folder, or of the manifest or a script at the top of that folder. */
function isFolderPath(name: string): boolean {
  if (!existsSync(name)) return false;
  return statSync(name).isDirectory() || (isCodeFile(basename(name)) && existsSync(join(dirname(name), MANIFEST_FILE)));
}

/** Returns the folder or lone file of the mod that this path names, unless the store knows the name already. */
function locationOf(store: DiskStore, name: string): string | undefined {
  if (store.has(name) || !existsSync(name)) return undefined;
  if (isFolderPath(name)) return resolve(statSync(name).isDirectory() ? name : dirname(name));
  return /\.m?[jt]s$/.test(name) ? resolve(name) : undefined;
}

/** Returns the mod at this location, and then each library of its that is in the same folder. */
function readOutside(name: string, location: string): DiskMod[] {
  const beside = new DiskStore({ mods: dirname(location) });
  if (!beside.has(location)) throw new InputError(`This is not a mod: it has no ${MANIFEST_FILE}.`, inFile(name));
  const ids = new Set([beside.get(location).id]);
  for (const id of ids)
    for (const library of Object.keys(beside.compile(id)?.manifest.dependencies ?? {}))
      if (beside.list().includes(library) && !beside.isShipped(library)) ids.add(library);
  const mods = [...ids].map((id) => beside.get(id));
  for (const file of mods.flatMap(({ files }) => files)) if (isCodeFile(file.path)) filesRead.add(file.location);
  return mods;
}

function mixedStore(store: DiskStore, names: readonly string[], folder: string): DiskStore {
  const aliases = new Map<string, string>();
  const named = names.flatMap((name) => {
    const location = locationOf(store, name);
    if (location === undefined) return [store.get(name)];
    const mods = readOutside(name, location);
    aliases.set(name, (mods[0] as DiskMod).id);
    return mods;
  });
  if (aliases.size === 0) return store;
  const mods = new Map([...store.list().map((id) => store.get(id)), ...named].map((mod) => [mod.id, mod]));
  const hidden = named.find(({ id, location }) => mods.get(id)?.location !== location);
  if (hidden) {
    const paths = [hidden, mods.get(hidden.id) as DiskMod].map(({ location }) => displayPath(location));
    throw new InputError(`${paths.join(" and ")} both have the id "${hidden.id}", so they cannot go together.`);
  }
  return new MixedStore(folder, mods, aliases);
}

/**
 * Returns a store that can find each of these ids or paths. A mod from outside takes the place of the user's mod with
 * its id. It takes its libraries from its own folder's neighbours, and failing that from the user's mods.
 */
export function storeWith(store: DiskStore, names: readonly string[]): DiskStore {
  return mixedStore(store, names, store.path);
}

/** Like `storeWith`, for a command that changes the mod where it is. */
export function storeToEdit(store: DiskStore, name: string): DiskStore {
  const location = locationOf(store, name);
  return location === undefined ? store : mixedStore(store, [name], dirname(location));
}

export interface NamedMod {
  /** What to call the mod in a message or a command line: its id, or its path if it is outside the mods folder. */
  readonly name: string;
  readonly id: string;
  readonly store: DiskStore;
  /** The path that the user gave, if the mod is outside the mods folder, or the version that they named. */
  readonly origin?: string;
}

function inPack(file: string, packed: PackedMod): DiskMod {
  const { id, isLone, files } = packed;
  const name = isLone ? pathInMods(packed, [...files.keys()][0] ?? "") : id;
  return {
    id,
    name,
    isLone,
    packed,
    location: resolve(file, name),
    files: [],
    problem: undefined,
    size: [...files.values()].reduce((sum, { length }) => sum + length, 0),
    read: () => packed,
    compile: () => compileUnlessBuilt(sourceOfPacked(packed)),
    receipt: () => undefined,
    hasExtras: () => false,
  };
}

/**
 * Returns the pack's mods that can be fired, or the one with this id. They take their libraries from the pack, and
 * failing that from the user's mods, as they would once installed.
 */
async function openPack(home: DiskStore, file: string, chosen?: string): Promise<NamedMod[]> {
  // The zip library is large, and most commands name no pack.
  const { readPackFile } = await import("./pack-file.ts");
  const pack = await readPackFile(file);
  const mods = [...home.list().map((id) => home.get(id)), ...pack.mods.map((mod) => inPack(file, mod))];
  const store = new MixedStore(home.path, new Map(mods.map((mod) => [mod.id, mod])), new Map());
  const all = pack.mods.map(({ id }) => id);
  if (chosen !== undefined && !all.includes(chosen))
    throw new InputError(`It has no mod "${chosen}". ${suggest(chosen, all)}`, inFile(file));
  const engine = await loadEngine();
  const needed = all.flatMap((id) => Object.keys(store.compile(id)?.manifest.dependencies ?? {}));
  const ids = chosen
    ? [chosen]
    : all.filter((id) => !needed.includes(id) && !tryLoad(engine, store.find(id)).isLibrary);
  if (ids.length === 0) throw new InputError("It holds only libraries, which cannot be fired.", inFile(file));
  return ids.map((id) => ({ name: chosen || ids.length > 1 ? `${file}/${id}` : file, id, store, origin: file }));
}

/** A lone file is read as a pack if a mods folder would not list it, or if a browser has numbered it: `ace (1).ts`. */
function isPackPath(store: DiskStore, name: string): boolean {
  if (store.has(name) || isFolderPath(name)) return false;
  const location = locationOf(store, name);
  if (location === undefined) return /[\\/]|\.(zip|m?[jt]s)$/i.test(name);
  return /\(\d+\)\.\w+$/.test(name) || !new DiskStore({ mods: dirname(location) }).has(location);
}

/** Splits `ID@NUMBER` or `ID@NAME`, unless the whole of it names a mod, which may have been deleted. */
export async function splitVersion(store: DiskStore, name: string): Promise<{ id: string; version?: string }> {
  const idOf = (text: string): string => (store.has(text) ? store.get(text).id : text.normalize("NFC"));
  const [, mod, version] = /^(.+)@([^@\\/]*)$/.exec(name) ?? [];
  if (mod === undefined || version === undefined || store.has(name)) return { id: idOf(name) };
  return (await deletedMods(store)).includes(idOf(name)) ? { id: idOf(name) } : { id: idOf(mod), version };
}

/** A version takes its libraries from the user's mods as they are now. Returns undefined for any other kind of name. */
async function openNamedVersion(home: DiskStore, name: string): Promise<NamedMod | undefined> {
  const { id, version } = await splitVersion(home, name);
  if (version === undefined || existsSync(name)) return undefined;
  if (!home.has(id) && !(await deletedMods(home)).includes(id)) {
    if (isPackPath(home, name)) return undefined;
    home.get(id);
  }
  // The store that is given may have another mod in the place of the user's, and that must not become a version.
  const { mod } = await openVersion(new DiskStore({ mods: home.path }, true), id, version);
  const origin = `${id}@${version}`;
  const mods = [...home.list().map((other) => home.get(other)), inPack(origin, mod)];
  const store = new MixedStore(home.path, new Map(mods.map((one) => [one.id, one])), new Map());
  return { name: origin, id, store, origin };
}

/**
 * Opens what a user names as a mod to fly: an id, a version, a lone file, a folder, a pack, or one mod of a pack as
 * `PACK.zip/MOD`.
 */
export async function openMods(home: DiskStore, name: string): Promise<NamedMod[]> {
  const version = await openNamedVersion(home, name);
  if (version) return [version];
  if (isPackPath(home, name)) {
    const [, file = name, chosen] = /^(.*\.zip)[\\/]([^\\/]+)$/i.exec(existsSync(name) ? "" : name) ?? [];
    return openPack(home, file, chosen);
  }
  const store = storeWith(home, [name]);
  const { id } = store.get(name);
  return [store === home ? { name: id, id, store } : { name, id, store, origin: name }];
}

/** For a command that takes mods one at a time, so two may have one id. With no names, it is as `resolveIds`. */
export async function eachMod(home: DiskStore, names: readonly string[]): Promise<NamedMod[]> {
  const mods: NamedMod[] = [];
  for (const name of names.length > 0 ? names : home.resolveIds([])) mods.push(...(await openMods(home, name)));
  return [...new Map(mods.map((mod) => [mod.store.get(mod.id).location, mod])).values()];
}
