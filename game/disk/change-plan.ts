/** Gathers the steps of a transaction on the mods, with a sentence for each thing that the steps move aside. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, inFile, type PackedMod, pathInMods } from "#runtime";
import type { Receipt } from "../store/receipts.ts";
import { isSameBytes } from "../store/version-plans.ts";
import { isSpecial } from "./atomic-write.ts";
import { displayPath, linkOnPath } from "./files.ts";
import {
  type Addition,
  DISPLACED_FOLDER,
  displacedPath,
  type FolderChanges,
  hiddenFromGit,
  oneFile,
  pathExists,
  SUPPORT_FOLDER,
} from "./transaction.ts";

export const receiptPath = (id: string): string => join(SUPPORT_FOLDER, "installed", `${id}.json`);

export const receiptFile = (id: string, receipt: Receipt): Addition =>
  oneFile(receiptPath(id), `${JSON.stringify(receipt, null, 2)}\n`);

export function wholeMod(mod: PackedMod): Addition {
  const files = [...mod.files].map(([path, bytes]) => [pathInMods(mod, path), bytes] as const);
  return { path: mod.isLone ? (files[0]?.[0] ?? "") : mod.id, files };
}

export class ChangePlan implements FolderChanges {
  readonly remove: FolderChanges["remove"][number][] = [];
  readonly add: Addition[] = [];
  readonly rename: [from: string, to: string][] = [];
  /** Sentences for the user. */
  readonly notes: string[] = [];
  /** The paths at which the steps put what they displace. */
  private readonly displaced: string[] = [];

  /** @param folder The mods folder. */
  constructor(private readonly folder: string) {}

  /** Plans to delete a file or folder, or to move it aside. */
  planRemoval(path: string, isDisplaced = false): void {
    this.remove.push({ path, keepAt: isDisplaced ? this.planDisplacing(path) : undefined });
  }

  /** Returns the place that `path` is to be kept at. */
  planDisplacing(path: string): string {
    const place = displacedPath(this.folder, path, this.displaced);
    if (this.displaced.length === 0) this.add.push(...hiddenFromGit(this.folder, DISPLACED_FOLDER));
    this.displaced.push(place);
    this.notes.push(`The old ${path} is kept in ${displayPath(join(this.folder, place))}`);
    return place;
  }

  /** Plans to replace the mod's receipt, or to delete it. */
  planReceipt(id: string, receipt: Receipt | null | undefined): void {
    this.planRemoval(receiptPath(id));
    if (receipt) this.add.push(receiptFile(id, receipt));
  }

  /** Plans to put a mod back in what is left of its folder, which may hold a `.git` that has to stay there. */
  planRefilling({ id, files }: PackedMod): void {
    for (const [inMod, bytes] of files) {
      const path = join(id, inMod);
      const file = join(this.folder, path);
      const link = linkOnPath(this.folder, file);
      if (link)
        throw new InputError("It is a link, and a version is not restored through one.", inFile(displayPath(link)));
      const isThere = pathExists(file);
      if (isThere && !isSpecial(file) && isSameBytes(readFileSync(file), bytes)) continue;
      if (isThere) this.planRemoval(path, true);
      this.add.push(oneFile(path, bytes));
    }
  }
}
