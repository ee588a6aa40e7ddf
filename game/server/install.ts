/** Puts a pack's mods in a folder, and takes mods out, without ever losing what the user made. */
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { caseKey } from "../../runtime/common/file-names.ts";
import { listMods, type ModListing } from "../../runtime/node/read-mods.ts";
import { digestsOf, type Pack, type PackedMod, pathInMods } from "../../runtime/packs/format.ts";
import {
  differences,
  hasExtras,
  isEdited,
  packedFrom,
  RECEIPT_FORMAT,
  type Receipt,
  readReceipt,
  receiptPath,
} from "../store/receipts.ts";
import { type Changes, commit, isThere, SUPPORT_FOLDER } from "./transaction.ts";

/** Something in the folder that has to go. */
export interface Eviction {
  readonly name: string;
  /** Why it may not go without `--force`, if it may not. */
  readonly objection: string | undefined;
  /** Where it will be kept, from the mods folder, if there is anything in it that the pack did not put there. */
  readonly keepAt: string | undefined;
}

export interface InstallStep {
  readonly mod: PackedMod;
  readonly action: "new" | "replace" | "unchanged";
  /** Such as "changed main.ts". */
  readonly changes: readonly string[];
  /** The pack that the mod being replaced came from. */
  readonly from: string | undefined;
  readonly evictions: readonly Eviction[];
}

function backupPath(folder: string, name: string): string {
  for (let copy = 1; ; copy++) {
    const path = join(SUPPORT_FOLDER, "backups", String(copy), name);
    if (!isThere(join(folder, path))) return path;
  }
}

export function planEviction(folder: string, name: string, listing: ModListing | undefined): Eviction {
  const receipt = listing && readReceipt(folder, listing.id);
  const objection =
    !listing || !receipt ? `${name} is your own` : isEdited(listing, receipt) ? `you have edited ${name}` : undefined;
  const isWorthKeeping = objection !== undefined || (listing && hasExtras(listing));
  return { name, objection, keepAt: isWorthKeeping ? backupPath(folder, name) : undefined };
}

export function planInstall(folder: string, pack: Pack): InstallStep[] {
  const listings = listMods(folder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return pack.mods.map((mod) => {
    const listing = listings.get(mod.id);
    const changes = listing ? differences(digestsOf(packedFrom(listing)), digestsOf(mod)) : [];
    const from = listing && readReceipt(folder, mod.id)?.pack;
    if (listing && changes.length === 0) return { mod, action: "unchanged", changes, from, evictions: [] };
    const spellings = [mod.id, `${mod.id}.ts`, `${mod.id}.js`].map(caseKey);
    const evictions = names
      .filter((name) => spellings.includes(caseKey(name)))
      .map((name) => planEviction(folder, name, listing && basename(listing.location) === name ? listing : undefined));
    return { mod, action: evictions.length > 0 ? "replace" : "new", changes, from, evictions };
  });
}

function removals(id: string, evictions: readonly Eviction[]): Changes["remove"] {
  return [...evictions.map(({ name, keepAt }) => ({ path: name, keepAt })), { path: receiptPath(id) }];
}

export function install(folder: string, pack: Pack, steps: readonly InstallStep[]): void {
  const changing = steps.filter(({ action }) => action !== "unchanged");
  const add = changing.flatMap(({ mod }): Changes["add"] => {
    const files = [...mod.files].map(([path, bytes]) => [pathInMods(mod, path), bytes] as const);
    const receipt: Receipt = { format: RECEIPT_FORMAT, pack: pack.name, files: digestsOf(mod) };
    return [
      { path: mod.isLone ? (files[0]?.[0] ?? "") : mod.id, files },
      { path: receiptPath(mod.id), files: [[receiptPath(mod.id), `${JSON.stringify(receipt, null, 2)}\n`]] },
    ];
  });
  if (add.length > 0)
    commit(folder, { add, remove: changing.flatMap(({ mod, evictions }) => removals(mod.id, evictions)) });
}

export function uninstall(folder: string, evictions: ReadonlyMap<string, Eviction>): void {
  commit(folder, { add: [], remove: [...evictions].flatMap(([id, eviction]) => removals(id, [eviction])) });
}
