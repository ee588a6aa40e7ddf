/** Saves and opens replays. */

import { REPLAY_ROUTE } from "../../server/api.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { download } from "../ui/files.ts";
import { bytesOf, request } from "./server.ts";

export function downloadReplay(bytes: Uint8Array<ArrayBuffer>): void {
  download(`match-${new Date().toISOString().slice(0, 19).replace(/\D/g, "")}.replay`, bytes);
}

export async function saveReplay(): Promise<void> {
  const saved = await session.runner.saveReplay();
  if (!saved) return;
  downloadReplay(saved.bytes);
  if (!saved.isComplete) notice.show("bad", "The match was too long to record whole. The replay has its beginning.");
}

export function openReplay(name: string, bytes: Uint8Array): Promise<void> {
  return playback.open((runner) => runner.openReplay(name, bytes));
}

export async function openServedReplay(): Promise<void> {
  const bytes = await request(REPLAY_ROUTE, {}).then(bytesOf, () => undefined);
  if (bytes) await openReplay("replay", bytes);
  else notice.fail("open", "The server has no replay to show.");
}
