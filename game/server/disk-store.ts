/** The mods that a command can see: the shipped ones, and the user's, which replace any of the same id. */

import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { InputError } from "../../runtime/common/errors.ts";
import { suggest } from "../../runtime/common/suggest.ts";
import { linkMod } from "../../runtime/loader/link.ts";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { listModsIn, type ModListing, readMod } from "../../runtime/node/read-mods.ts";
import { SHIPPED_IDS, SHIPPED_MODS } from "./package.ts";
import { recover } from "./transaction.ts";

export interface ModsOption {
  readonly mods?: string | undefined;
}

/** The shorter way to write a path for someone in the current folder. */
export function displayPath(path: string): string {
  const fromHere = relative(process.cwd(), path);
  return fromHere.startsWith("..") || isAbsolute(fromHere) ? path : fromHere || ".";
}

export class ModsFolder {
  readonly path: string;
  /** Lowest precedence first. */
  readonly folders: readonly string[];
  readonly listings: ReadonlyMap<string, ModListing>;
  private readonly compiled = new Map<string, CompiledMod>();

  /** @param mayBeNew Whether a folder that was named but is not there is for the command to make or wait for. */
  constructor({ mods }: ModsOption, mayBeNew = false) {
    this.path = resolve(mods ?? "mods");
    const exists = existsSync(this.path);
    if (exists && !statSync(this.path).isDirectory())
      throw new InputError(`The mods folder ${displayPath(this.path)} is a file.`);
    if (!exists && mods !== undefined && !mayBeNew) throw new InputError(`The mods folder ${mods} does not exist.`);
    const isShipped = exists && realpathSync(this.path) === realpathSync(SHIPPED_MODS);
    this.folders = isShipped ? [SHIPPED_MODS] : [SHIPPED_MODS, this.path];
    if (exists) recover(this.path);
    this.listings = listModsIn(this.folders);
  }

  get ids(): string[] {
    return [...this.listings.keys()].sort();
  }

  listing(id: string): ModListing {
    // A shell completes paths and not ids, so the path of a mod names it too.
    const listing =
      this.listings.get(id.normalize("NFC")) ??
      [...this.listings.values()].find(({ location }) => location === resolve(id));
    if (!listing) throw new InputError(`There is no mod "${id}". ${suggest(id, this.ids)}`);
    return listing;
  }

  private readonly compile = (id: string): CompiledMod | undefined => {
    const listing = this.listings.get(id);
    if (listing && !this.compiled.has(id)) this.compiled.set(id, readMod(listing));
    return this.compiled.get(id);
  };

  /** Linked to its libraries. */
  readonly find = (name: string): CompiledMod =>
    linkMod(this.compile(this.listing(name).id) as CompiledMod, this.compile);

  unlinked(): Map<string, CompiledMod> {
    return new Map(this.ids.map((id) => [id, this.compile(id) as CompiledMod]));
  }

  get shippedIds(): string[] {
    return SHIPPED_IDS.filter((id) => this.listings.has(id));
  }

  /** The mods that were named; or with none, the user's own; or with none of those, the shipped ones. */
  chosen(names: readonly string[]): string[] {
    if (names.length > 0) return [...new Set(names.map((name) => this.listing(name).id))];
    const own = this.ids.filter((id) => !this.isShipped(id));
    return own.length > 0 ? own : this.ids;
  }

  isShipped(id: string): boolean {
    // In a checkout, the user's own mods are in the same folder as the shipped ones.
    return SHIPPED_IDS.includes(id) && dirname(this.listing(id).location) === SHIPPED_MODS;
  }

  /** Where a file that a fault names is on disk, written so that a terminal can link to it. */
  pathOf(file: string): string {
    const candidates = this.folders.map((folder) => join(folder, file));
    return displayPath(candidates.findLast((path) => existsSync(path)) ?? join(this.path, file));
  }
}
