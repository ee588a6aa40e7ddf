/** Begins local matches, with the options that the player has chosen. */

import { drawSeed } from "../../net/seed.ts";
import { BOT_MODS, DEFAULT_PILOT, MAX_BOTS, type MatchOptions, needsPilots, setupFor } from "../../sim/game-modes.ts";
import { MAPS, mapNamesFor } from "../../sim/map.ts";
import type { RulesetName } from "../../sim/rules.ts";
import { isDivided } from "../../sim/sides.ts";
import { BUILT_IN_MAPS, type NamedMap } from "../../store/mod-maps.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { isOwn, selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { type Settings, settings } from "../state/settings.ts";
import type { TabState } from "../state/tab-state.ts";

type Overrides = Partial<Settings["match"]>;

const BACKDROP: MatchOptions = { mode: "spectate", skill: "normal", bots: 6, fragLimit: 0, minutes: 0 };
/** Short enough to answer a save within a minute or so. */
const SPARRING: Overrides = { ruleset: "standoff", fragLimit: 5, minutes: 3 };

/** The last match, if a button began it with fighters of its own and not the menu's. */
let lastFight: { readonly fighters: readonly string[]; readonly overrides: Overrides } | undefined;

export function mapsFor(ruleset: RulesetName): NamedMap[] {
  const builtIn = mapNamesFor(ruleset);
  const suits = (named: NamedMap): boolean => !needsPilots(ruleset) || "error" in named || isDivided(named.map);
  const ofMods = session.catalogue.flatMap(({ maps }) => maps.filter(suits));
  return [...BUILT_IN_MAPS.filter(({ name }) => builtIn.includes(name)), ...ofMods];
}

export const maxFighters = (ruleset: RulesetName): number => (needsPilots(ruleset) ? 2 : MAX_BOTS + 1);

const isThere = (id: string): boolean => selection.weapons.some((mod) => mod.id === id);

/** The mods that the player has picked for "Watch mods fight", as far as they are still there. */
export function pickedFighters(ruleset = settings.current.match.ruleset): string[] {
  return settings.current.fighters.filter(isThere).slice(0, maxFighters(ruleset));
}

export const modsWithPilots = (): string[] => selection.weapons.filter(({ hasPilot }) => hasPilot).map(({ id }) => id);

/** The mod whose pilot the player is to fight, or undefined for the built-in bots. */
export function opponentUnder(ruleset: RulesetName): string | undefined {
  const chosen = modsWithPilots().find((id) => id === settings.current.opponent);
  return chosen ?? (needsPilots(ruleset) ? DEFAULT_PILOT : undefined);
}

const enabledBotMods = (): string[] => BOT_MODS.filter((id) => !settings.current.disabled.includes(id));

/** The player watches to see how their own mods do, so those come first. */
function fightersToWatch(picked: readonly string[], ruleset: RulesetName): readonly string[] {
  const selected = selection.id === undefined ? [] : [selection.id];
  if (needsPilots(ruleset)) return [...new Set([...(picked.length > 0 ? picked : selected), DEFAULT_PILOT])];
  const own = selection.weapons.filter(isOwn).map(({ id }) => id);
  return picked.length > 0 ? picked : [...new Set([...selected, ...own, ...enabledBotMods()])];
}

/** Starts a match between bots, to play behind the menu (attract mode). */
export function showBackdrop(): void {
  void session.runner.play(setupFor(BACKDROP, MAPS.courtyard, BOT_MODS, Date.now()));
}

export function beginMatch(overrides: Overrides = {}, seed = drawSeed(), fighters?: readonly string[]): void {
  const options = { ...settings.current.match, ...overrides };
  const { ruleset, skill } = options;
  const isWatched = options.mode === "spectate";
  const maps = mapsFor(ruleset);
  const chosen = maps.find(({ name }) => name === options.map);
  const [map = MAPS.courtyard] = [chosen, ...maps].flatMap((named) => (named && "map" in named ? named.map : []));
  const picked = isWatched ? (fighters?.filter(isThere) ?? pickedFighters(ruleset)) : [];
  const opponent = opponentUnder(ruleset);
  const mods = isWatched ? fightersToWatch(picked, ruleset) : opponent ? [opponent] : enabledBotMods();
  const hasFighters = isWatched || opponent !== undefined;
  const bots = picked.length || options.bots;
  const setup = setupFor({ ...options, bots }, map, mods, seed, hasFighters ? modsWithPilots() : []);
  lastFight = fighters && { fighters, overrides };
  // A ceasefire that is left over from practice would spoil a match that keeps score.
  if (options.mode !== "practice" && settings.current.ceasefire) settings.toggle("ceasefire");
  void playback.open(async (runner) => {
    await runner.play(setup, hasFighters ? { ruleset, skill } : undefined);
    session.result = undefined;
    playback.isMatchBegun = true;
  });
  if (chosen && "error" in chosen) notice.fail("open", chosen.error);
  // A mod's map and the fighters are unknown until the mods have arrived, so such a match is then begun again.
  if (playback.isAwaitingMods && (!chosen || hasFighters || settings.current.opponent !== ""))
    playback.openWithMods(() => beginMatch(overrides, seed, fighters));
}

export function playAgain(): void {
  beginMatch(lastFight?.overrides, undefined, lastFight?.fighters);
}

export function watchFight(fighters: readonly string[], overrides: Overrides = {}): void {
  beginMatch({ ...overrides, mode: "spectate" }, undefined, fighters);
}

/** Shows a mod's pilot against a rival, or else against the one that is made for learning against. */
export const spar = (id: string, rival?: string): void => watchFight(rival ? [id, rival] : [id], SPARRING);

/** Shows a new pilot at work as soon as it has loaded, unless that would end a match that the person has a player in. */
export async function sparUnlessPlaying(id: string): Promise<void> {
  await session.whenLoaded(id);
  const isWatching = session.arena?.mode.type === "match" && session.arena.you === null;
  if (session.can.controlTime && (isWatching || !playback.isMatchBegun)) spar(id);
}

/** What it takes to begin the fight on screen again, after a reload. */
export function currentFight(): TabState["fight"] {
  const fighters = lastFight?.fighters.filter(isWatchingFightOf) ?? [];
  return fighters.length > 0 ? { fighters, isSparring: lastFight?.overrides.ruleset === SPARRING.ruleset } : undefined;
}

export function reopenFight({ fighters, isSparring }: NonNullable<TabState["fight"]>): void {
  watchFight(fighters, isSparring ? SPARRING : {});
}

/** Whether the match on screen is one that `watchFight` began for this mod. */
export const isWatchingFightOf = (id: string): boolean =>
  session.arena?.mode.type === "match" && session.arena.you === null && lastFight?.fighters.includes(id) === true;

/** Carries a mod's places in the menu over to its new id, and begins a fight that it was in again. */
export async function renameFighter(from: string, to: string): Promise<void> {
  const rename = (id: string): string => (id === from ? to : id);
  settings.update(({ fighters, opponent }) => ({ fighters: fighters.map(rename), opponent: rename(opponent) }));
  await session.whenLoaded(to);
  if (lastFight && isWatchingFightOf(from)) watchFight(lastFight.fighters.map(rename), lastFight.overrides);
}
