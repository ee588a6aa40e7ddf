/** What a page can ask of its server. Each is relative to the page, so that a static site can have them too. */
import type { NamedScenario } from "./scenario.ts";

export const REPLAY_ROUTE = "replay";
export const SCENARIOS_ROUTE = "scenarios.json";

/** A scenario on disk, or why it cannot be read. */
export type ServedScenario = NamedScenario | { readonly name: string; readonly error: string };
