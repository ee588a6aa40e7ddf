/** Begins local matches, with the options that the player has chosen. */

import { BOT_MODS, MAX_BOTS, type MatchOptions, setupFor } from "../../sim/game-modes.ts";
import { MAPS } from "../../sim/map.ts";
import { BUILT_IN_MAPS, type NamedMap } from "../../store/mod-maps.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { isOwn, selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { type Settings, settings } from "../state/settings.ts";

const BACKDROP: MatchOptions = { mode: "spectate", skill: "normal", bots: 6, fragLimit: 0, minutes: 0 };
export const MAX_PICKED_FIGHTERS = MAX_BOTS + 1;

export const allMaps = (): NamedMap[] => [...BUILT_IN_MAPS, ...session.catalogue.flatMap(({ maps }) => maps)];

/** The mods that the player has picked for "Watch mods fight", as far as they are still there. */
export function pickedFighters(): string[] {
  const isThere = (id: string): boolean => selection.weapons.some((mod) => mod.id === id);
  return settings.current.fighters.filter(isThere).slice(0, MAX_PICKED_FIGHTERS);
}

const enabledBotMods = (): string[] => BOT_MODS.filter((id) => !settings.current.disabled.includes(id));

/** The player watches to see how their own mods do, so those come first. */
function usualFighters(): string[] {
  const own = selection.weapons.filter(isOwn).map(({ id }) => id);
  return [...new Set([selection.id ?? [], own, enabledBotMods()].flat())];
}

/** Starts a match between bots, to play behind the menu (attract mode). */
export function showBackdrop(): void {
  void session.runner.play(setupFor(BACKDROP, MAPS.courtyard, BOT_MODS, Date.now()));
}

export function beginMatch(
  overrides: Partial<Settings["match"]> = {},
  seed = Math.floor(Math.random() * 2 ** 31),
  fighters = pickedFighters(),
): void {
  const options = { ...settings.current.match, ...overrides };
  const chosen = allMaps().find(({ name }) => name === options.map);
  const picked = options.mode === "spectate" ? fighters : [];
  const usual = options.mode === "spectate" ? usualFighters() : enabledBotMods();
  const [mods, bots] = picked.length > 0 ? [picked, picked.length] : [usual, options.bots];
  // A ceasefire that is left over from practice would spoil a match that keeps score.
  if (options.mode !== "practice" && settings.current.ceasefire) settings.toggle("ceasefire");
  const setup = setupFor({ ...options, bots }, chosen && "map" in chosen ? chosen.map : MAPS.courtyard, mods, seed);
  void playback.open(async (runner) => {
    await runner.play(setup);
    session.result = undefined;
    playback.isMatchBegun = true;
  });
  if (chosen && "error" in chosen) notice.fail("open", chosen.error);
  // A mod's map and the fighters are unknown until the mods have arrived, so such a match is then begun again.
  if (playback.isAwaitingMods && (!chosen || options.mode === "spectate"))
    playback.openWithMods(() => beginMatch(overrides, seed));
}

export function watchFight(fighters: string[]): void {
  beginMatch({ mode: "spectate" }, undefined, fighters);
}
