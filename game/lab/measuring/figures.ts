import type { FigureName } from "../scenarios/scenario-schema.ts";

/** What a fight can be measured by. The first is the default, since it moves more readily than the win rate. */
export const DUEL_FIGURES = ["fragLead", "winRate", "damageDealt", "damageTaken"] as const satisfies FigureName[];
