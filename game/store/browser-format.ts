/** What a static site keeps in the browser: each pack as the zip that it came in, oldest first. */
import * as v from "valibot";

export const STORED_FORMAT = 1;

const storedSchema = v.object({
  format: v.literal(STORED_FORMAT),
  packs: v.array(v.object({ name: v.string(), file: v.string(), bytes: v.instance(Uint8Array) })),
});

export type StoredPack = v.InferOutput<typeof storedSchema>["packs"][number];

/** Throws on what it does not know, so that a later release's packs are never written over. */
export function parseStoredPacks(stored: unknown): StoredPack[] {
  if (stored === undefined) return [];
  const result = v.safeParse(storedSchema, stored);
  if (!result.success) throw new Error("The packs in this browser were stored by a later Rocketthink.");
  return result.output.packs;
}
