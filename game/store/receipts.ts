/**
 * A receipt records the files that a pack installed. It distinguishes a mod that is safe to replace from a mod that the
 * user wrote or edited.
 */

import * as v from "valibot";
import { digestsOf, type PackedMod } from "#runtime";

const RECEIPT_FORMAT = 1;

export const receiptSchema = v.object({
  format: v.literal(RECEIPT_FORMAT),
  pack: v.string(),
  /** The SHA-256 of each file, keyed by its path inside the mod. */
  files: v.record(v.string(), v.string()),
});

export type Receipt = v.InferOutput<typeof receiptSchema>;

export function receiptFor(pack: string, mod: PackedMod): Receipt {
  return { format: RECEIPT_FORMAT, pack, files: digestsOf(mod) };
}

/** Returns a phrase such as "changed main.ts" for each file that differs. */
export function differences(before: Record<string, string>, after: Record<string, string>): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].sort().flatMap((path) => {
    if (before[path] === after[path]) return [];
    return `${!Object.hasOwn(before, path) ? "added" : Object.hasOwn(after, path) ? "changed" : "removed"} ${path}`;
  });
}

export function isEdited(mod: PackedMod, receipt: Receipt): boolean {
  return differences(receipt.files, digestsOf(mod)).length > 0;
}
