/** The scenarios that ship, by name. */
import crossing from "./scenarios/crossing.json" with { type: "json" };
import headOn from "./scenarios/head-on.json" with { type: "json" };

export const BUILT_IN_SCENARIOS: Readonly<Record<string, unknown>> = { "head-on": headOn, crossing };
