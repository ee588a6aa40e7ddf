/** What was installed, so that a mod the user wrote or edited can be told from one that is safe to replace. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { ModListing } from "../../runtime/node/read-mods.ts";
import { digestsOf, type PackedMod } from "../../runtime/packs/format.ts";
import { SUPPORT_FOLDER } from "../server/transaction.ts";

export const RECEIPT_FORMAT = 1;

const receiptSchema = v.object({
  format: v.literal(RECEIPT_FORMAT),
  pack: v.string(),
  /** SHA-256 by path inside the mod. */
  files: v.record(v.string(), v.string()),
});

export type Receipt = v.InferOutput<typeof receiptSchema>;

export const receiptPath = (id: string): string => join(SUPPORT_FOLDER, "installed", `${id}.json`);

/** With none that can be read, the mod counts as the user's own, which is the safe mistake. */
export function readReceipt(folder: string, id: string): Receipt | undefined {
  try {
    return v.parse(receiptSchema, JSON.parse(readFileSync(join(folder, receiptPath(id)), "utf8")));
  } catch {
    return undefined;
  }
}

export function packedFrom({ id, isLone, files }: ModListing): PackedMod {
  return { id, isLone, files: new Map(files.map(({ path, location }) => [path, readFileSync(location)])) };
}

/** Such as "changed main.ts", one for each file that differs. */
export function differences(before: Record<string, string>, after: Record<string, string>): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].sort().flatMap((path) => {
    if (before[path] === after[path]) return [];
    return `${!Object.hasOwn(before, path) ? "added" : Object.hasOwn(after, path) ? "changed" : "removed"} ${path}`;
  });
}

export function isEdited(listing: ModListing, receipt: Receipt): boolean {
  return differences(receipt.files, digestsOf(packedFrom(listing))).length > 0;
}

/** Whether its folder holds things that are no part of the mod, such as a `.git` or a link, and may be wanted. */
export function hasExtras({ location, isLone, files }: ModListing): boolean {
  return (
    !isLone &&
    readdirSync(location, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory()).length >
      files.length
  );
}
