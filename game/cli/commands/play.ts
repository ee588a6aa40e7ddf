import { findScenario } from "../../server/scenarios.ts";
import { type ServeOptions, serveGame } from "../serve.ts";

export default function play(options: ServeOptions): Promise<void> {
  if (options.scenario === undefined) return serveGame(options);
  // Parses the scenario now, so that a mistake is reported in the terminal and not in the page.
  findScenario(options.scenario);
  return serveGame(options, `?range=${encodeURIComponent(options.scenario)}`);
}
