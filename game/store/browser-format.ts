/** The format in which an exported site stores the user's mods in the browser. */

import * as v from "valibot";
import { InputError, type PackedMod, readPack } from "#runtime";
import { type Receipt, receiptFor, receiptSchema } from "./receipts.ts";

const bytes = v.instance(Uint8Array);

const modSchema = v.object({
  id: v.string(),
  isLone: v.boolean(),
  files: v.map(v.string(), bytes),
  receipt: v.optional(receiptSchema),
  /** The digest of the site's mod with this id when this mod was first stored, or "" if the site had none. */
  shadows: v.optional(v.string()),
});

/**
 * `backups` holds the mods that are waiting to become versions, oldest first: those that earlier releases kept there, and
 * those that were displaced while no version could be stored.
 */
const recordSchema = v.object({ format: v.literal(2), mods: v.array(modSchema), backups: v.array(modSchema) });

/** Format 1 kept each pack as the zip that it came in, oldest first. */
const format1Schema = v.object({
  format: v.literal(1),
  packs: v.array(v.object({ name: v.string(), file: v.string(), bytes })),
});

export type BrowserMod = PackedMod & { readonly receipt?: Receipt | undefined; readonly shadows?: string | undefined };

export interface BrowserRecord {
  readonly format: 2;
  readonly mods: readonly BrowserMod[];
  readonly backups: readonly BrowserMod[];
}

export const EMPTY_RECORD: BrowserRecord = { format: 2, mods: [], backups: [] };

/**
 * Throws on an unknown format, so that mods stored by a later release are never overwritten.
 * @param migrated The result of `migrateRecord`, which is used if the stored record is absent or still in format 1.
 */
export function parseRecord(stored: unknown, migrated: BrowserRecord): BrowserRecord {
  if (stored === undefined || v.is(format1Schema, stored)) return migrated;
  if (v.is(recordSchema, stored)) return stored;
  throw new InputError("The packs in this browser were stored by a later Rocketthink.");
}

export async function migrateRecord(stored: unknown): Promise<BrowserRecord> {
  const mods = new Map<string, BrowserMod>();
  for (const pack of v.is(format1Schema, stored) ? stored.packs : [])
    for (const mod of (await readPack(pack.bytes, pack.file)).mods)
      mods.set(mod.id, { ...mod, receipt: receiptFor(pack.name, mod) });
  return parseRecord(stored, { ...EMPTY_RECORD, mods: [...mods.values()] });
}
