/** Sets up the kinds of match that the game offers. */
import type { GameMap } from "./map.ts";
import { RULESETS, type RulesetName } from "./rules.ts";
import type { Control, MatchSetup, SeatSetup, Skill } from "./setup.ts";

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

/** The shipped mod whose pilot drives a fighter that has none, where built-in bots do not fight. */
export const DEFAULT_PILOT = "sparring";

/** A built-in bot sees the truth, and under `standoff` nothing that fights may. */
export const needsPilots = (ruleset: RulesetName | undefined): boolean => ruleset === "standoff";

/** `standoff` has two sides, so a match in which everyone is for themselves has two players. */
export const isOneOnOne = ({ mode, ruleset }: Pick<MatchOptions, "mode" | "ruleset">): boolean =>
  needsPilots(ruleset) && (mode === "deathmatch" || mode === "spectate");

/** What decides the driver of a fighter that has no pilot. */
export type Fallback = Pick<MatchOptions, "ruleset" | "skill">;

/** What drives a player who fires this mod's rockets. */
export function fighterControl(mod: string, hasPilot: boolean, { ruleset, skill }: Fallback): Control {
  if (hasPilot || (needsPilots(ruleset) && mod === DEFAULT_PILOT)) return { type: "pilot", mod };
  return needsPilots(ruleset)
    ? { type: "pilot", mod: DEFAULT_PILOT, weapon: mod }
    : { type: "bot", skill, mods: [mod] };
}

/**
 * @param mods Assigned in order, one each, to the seats that are not the person's.
 * @param pilots Those of them that are driven by their own pilots.
 */
export function setupFor(
  options: MatchOptions,
  map: GameMap,
  mods: readonly string[],
  seed: number,
  pilots: readonly string[] = [],
): MatchSetup {
  const { mode, ruleset = "classic", skill, fragLimit, minutes } = options;
  const bots = isOneOnOne(options) ? 1 : options.bots;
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
    const mod = mods[bot % mods.length] ?? (needsPilots(ruleset) ? DEFAULT_PILOT : undefined);
    const hasPilot = mod !== undefined && pilots.includes(mod);
    const name = ((mode === "spectate" || hasPilot) && mods[bot]) || (CALL_SIGNS[bot] ?? "");
    const control: Control =
      mod === undefined ? { type: "bot", skill, mods: [] } : fighterControl(mod, hasPilot, options);
    return { name, team: teamOf(seat, name), control };
  });
  const limits = mode === "practice" ? {} : { fragLimit, timeLimit: minutes * 60 };
  const { walls, pits, bounds, spawns, pickups } = map;
  return { walls, pits, bounds, spawns, pickups, seed, rules: RULESETS[ruleset], seats, ...limits };
}
