/**
 * What the player has done in each challenge. It is kept with their mods: in the mods folder under `play`, and in the
 * browser's settings on an exported site. Under `play`, whatever the settings have is added to the folder.
 */

import { signal } from "@preact/signals";
import { ladder } from "../../lab/challenges/ladder.ts";
import { isChallenge, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { PROGRESS_ROUTE } from "../../server/api.ts";
import type { ServedScenario } from "../../store/mod-scenarios.ts";
import {
  mergeProgress,
  NOT_BEGUN,
  type Progress,
  type ProgressRecord,
  type ProgressUpdates,
  withUpdates,
} from "../../store/progress.ts";
import { progressKeyOf } from "../../store/progress-key.ts";
import { request } from "../services/server.ts";
import { notice } from "../state/notice.ts";
import { settings } from "../state/settings.ts";
import { IS_SITE } from "../state/storage.ts";

/** What the mods folder is known to have, with the updates that are on their way to it. */
const inFolder = signal<ProgressRecord>({});

export function progressIn(challenge: NamedChallenge): Progress {
  const key = progressKeyOf(challenge);
  const { best } = challenge.scenario.challenge;
  return mergeProgress(settings.current.challenges[key], { ...NOT_BEGUN, ...inFolder.value[key], best });
}

function keepInBrowser(updates: ProgressUpdates): void {
  settings.update(({ challenges }) => ({ challenges: withUpdates(challenges, updates) }));
}

/** Returns all that the folder has, after adding the updates if there are any. */
async function exchange(updates?: ProgressUpdates): Promise<ProgressRecord> {
  const response = await request(PROGRESS_ROUTE, {}, updates && JSON.stringify(updates));
  notice.clear("progress");
  return response.json();
}

function warn({ message }: Error): void {
  notice.fail("progress", `Medals stay in this browser until the mods folder can take them. ${message}`);
}

/** Adds to the progress. A medal or a value that is worse than the player's best changes nothing. */
export function updateProgress(challenge: NamedChallenge, change: Partial<Progress>): void {
  const updates = { [progressKeyOf(challenge)]: { ...NOT_BEGUN, ...change, best: challenge.scenario.challenge.best } };
  if (IS_SITE) {
    keepInBrowser(updates);
    return;
  }
  inFolder.value = withUpdates(inFolder.value, updates);
  exchange(updates).catch((error: Error) => {
    keepInBrowser(updates);
    warn(error);
  });
}

/**
 * Reads the mods folder's progress, and gives the folder whatever only this browser has. The browser keeps its copy,
 * since it cannot tell which of the folders that were served on this port its medals were won in.
 */
export async function syncProgress(scenarios: readonly ServedScenario[]): Promise<void> {
  if (IS_SITE) return;
  const challenges = [...ladder(), ...scenarios.filter(isChallenge)];
  const figures = new Map(challenges.map((entry) => [progressKeyOf(entry), entry.scenario.challenge.best]));
  const withFigures = (record: ProgressRecord): ProgressUpdates =>
    Object.fromEntries(Object.entries(record).map(([key, entry]) => [key, { ...entry, best: figures.get(key) }]));
  try {
    const stored = await exchange();
    inFolder.value = withUpdates(inFolder.value, withFigures(stored));
    const all = withUpdates(settings.current.challenges, withFigures(stored));
    const news = Object.entries(all).filter(([key, entry]) => JSON.stringify(entry) !== JSON.stringify(stored[key]));
    if (news.length > 0) await exchange(withFigures(Object.fromEntries(news)));
  } catch (error) {
    warn(error as Error);
  }
}
