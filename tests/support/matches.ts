import { setupFor } from "../../game/sim/game-modes.ts";
import { MAPS } from "../../game/sim/map.ts";

/** One player against three bots with the reference mods, and no limits. */
export function skirmish(seed) {
  return setupFor({ mode: "practice", skill: "normal", bots: 3 }, MAPS.courtyard, ["quake3", "ut2004"], seed);
}
