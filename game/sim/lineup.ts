/** Sets up the kinds of match that the game offers. */
import type { GameMap } from "./map.ts";
import { DEFAULT_RULES } from "./rules.ts";
import type { MatchSetup, SeatSetup, Skill } from "./setup.ts";

export const MODES = ["deathmatch", "teams", "spectate", "practice"] as const;
export const MAX_BOTS = 7;

export interface Lineup {
  /** `practice` has no limits, and all its bots are on one side. */
  readonly mode: (typeof MODES)[number];
  readonly skill: Skill;
  readonly bots: number;
  /** 0 for none. */
  readonly fragLimit: number;
  readonly minutes: number;
}

const CALL_SIGNS = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel"];

/** @param mods Dealt out to the bots, one each. */
export function setupFor(
  { mode, skill, bots, fragLimit, minutes }: Lineup,
  map: GameMap,
  mods: readonly string[],
  seed: number,
): MatchSetup {
  const teamOf = (seat: number, name: string): string => {
    if (mode === "teams") return seat % 2 ? "Orange" : "Blue";
    return mode === "practice" && seat > 0 ? "Bots" : name;
  };
  const seats = Array.from({ length: bots + 1 }, (_, seat): SeatSetup => {
    if (seat === 0 && mode !== "spectate")
      return { name: "You", team: teamOf(seat, "You"), control: { type: "input" }, position: map.spawns[0] };
    const place = mode === "spectate" ? seat : seat - 1;
    const mod = mods[place % mods.length];
    const name = mode === "spectate" && mod !== undefined && place < mods.length ? mod : (CALL_SIGNS[place] ?? "");
    return { name, team: teamOf(seat, name), control: { type: "bot", skill, mods: mod === undefined ? [] : [mod] } };
  });
  const limits = mode === "practice" ? {} : { fragLimit, timeLimit: minutes * 60 };
  const { walls, bounds, spawns, pickups } = map;
  return { walls, bounds, spawns, pickups, seed, rules: DEFAULT_RULES, seats, ...limits };
}
