import { MAPS } from "./map.ts";
import { DEFAULT_RULES } from "./rules.ts";
import type { MatchSetup, SeatSetup } from "./setup.ts";

const BOT_MODS = ["quake3", "ut2004"];
const bot = (name: string): SeatSetup => ({ name, team: "bots", control: { type: "bot", mods: BOT_MODS } });

/** The match that `rocketthink play` opens on: one player against a few bots. */
export function skirmish(seed: number): MatchSetup {
  const map = MAPS.courtyard;
  const player: SeatSetup = { name: "You", team: "you", control: { type: "input" }, position: map.spawns[0] };
  return { ...map, seed, rules: DEFAULT_RULES, seats: [player, bot("Alpha"), bot("Bravo"), bot("Charlie")] };
}
