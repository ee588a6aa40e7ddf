/** Opens a file that the player has dropped or picked: a mod, a pack, a scenario or a replay. */

import { decodeText, inMiB, isSourceName, isZip, MAX_PACK_BYTES } from "#runtime";
import { isGzip, MAX_REPLAY_BYTES, REPLAY_KIND } from "../../replay/format.ts";
import type { Ranges } from "../services/ranges.ts";
import { openReplay } from "../services/replays.ts";
import type { PackOffers } from "../sharing/pack-offers.tsx";

/** Rejects with a message for the player. A replay and a scenario are told apart by their content. */
export async function openFile(file: File, ranges: Ranges, offers: PackOffers): Promise<void> {
  const { name } = file;
  if (file.size > MAX_REPLAY_BYTES) throw new Error(`${name} is too big to be a replay, a scenario or a pack.`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(`${name} cannot be read. If it is a mod's folder, zip it first.`);
  });
  const bytes = new Uint8Array(buffer);
  if (/\.zip$/i.test(name) || isZip(bytes) || isSourceName(name)) {
    if (bytes.length > MAX_PACK_BYTES) throw new Error(`${name} is over a pack's limit of ${inMiB(MAX_PACK_BYTES)}.`);
    return offers.offerDropped(name, bytes);
  }
  const text = isGzip(bytes) ? undefined : decodeText(bytes);
  if (text === undefined || text.includes(`"${REPLAY_KIND}"`)) return openReplay(name, bytes);
  if (/\.json[c5]?$/i.test(name) || text.trimStart().startsWith("{")) return ranges.openFile(name, text);
  throw new Error(`${name} is not a mod (.ts or .js), a pack (.zip), a scenario (.json) or a replay.`);
}
