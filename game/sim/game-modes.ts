/** Sets up the kinds of match that the game offers. */
import type { GameMap } from "./map.ts";
import { RULESETS, type RulesetName } from "./rules.ts";
import type { MatchSetup, SeatSetup, Skill } from "./setup.ts";

export const MODES = ["deathmatch", "teams", "spectate", "practice"] as const;
export const MAX_BOTS = 7;

export interface MatchOptions {
  /** `practice` has no limits, and all its bots are on one side. */
  readonly mode: (typeof MODES)[number];
  /** Default: `classic`. */
  readonly ruleset?: RulesetName;
  readonly skill: Skill;
  readonly bots: number;
  /** For both limits, 0 means no limit. */
  readonly fragLimit: number;
  readonly minutes: number;
}

/** Bots are given mods in this order, so that even a small match shows guidance laws that look different. */
export const BOT_MODS = [
  "quake3",
  "pronav",
  "swarm",
  "cluster",
  "mine",
  "tracker",
  "bouncer",
  "ut2004",
  "wire",
  "pathfinder",
  "lead",
  "ut2004-seeker",
  "dumbfire",
];
/** Seats alternate between the teams. */
export const TEAMS = ["Blue", "Orange"] as const;
export const CALL_SIGNS = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel"];

export const teamOfSeat = (seat: number): (typeof TEAMS)[number] => TEAMS[seat % 2 ? 1 : 0];

/** @param mods Assigned to the bots in order, one each. */
export function setupFor(
  { mode, ruleset = "classic", skill, bots, fragLimit, minutes }: MatchOptions,
  map: GameMap,
  mods: readonly string[],
  seed: number,
): MatchSetup {
  const teamOf = (seat: number, name: string): string => {
    if (mode === "teams") return teamOfSeat(seat);
    return mode === "practice" && seat > 0 ? "Bots" : name;
  };
  // A lone bot would have nobody to fight.
  const count = mode === "spectate" ? Math.max(2, bots) : bots + 1;
  const seats = Array.from({ length: count }, (_, seat): SeatSetup => {
    if (seat === 0 && mode !== "spectate")
      return { name: "You", team: teamOf(seat, "You"), control: { type: "input" }, position: map.spawns[0] };
    const bot = mode === "spectate" ? seat : seat - 1;
    const mod = mods[bot % mods.length];
    const name = mode === "spectate" && mod !== undefined && bot < mods.length ? mod : (CALL_SIGNS[bot] ?? "");
    return { name, team: teamOf(seat, name), control: { type: "bot", skill, mods: mod === undefined ? [] : [mod] } };
  });
  const limits = mode === "practice" ? {} : { fragLimit, timeLimit: minutes * 60 };
  const { walls, pits, bounds, spawns, pickups } = map;
  return { walls, pits, bounds, spawns, pickups, seed, rules: RULESETS[ruleset], seats, ...limits };
}
