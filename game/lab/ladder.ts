/** The challenges that ship, by name, from the easiest. */

import armedBot from "./challenges/armed-bot.json" with { type: "json" };
import bankShot from "./challenges/bank-shot.json" with { type: "json" };
import choosing from "./challenges/choosing.json" with { type: "json" };
import cover from "./challenges/cover.json" with { type: "json" };
import decoys from "./challenges/decoys.json" with { type: "json" };
import firstTurn from "./challenges/first-turn.json" with { type: "json" };
import interception from "./challenges/interception.json" with { type: "json" };
import lag from "./challenges/lag.json" with { type: "json" };
import leading from "./challenges/leading.json" with { type: "json" };
import lost from "./challenges/lost.json" with { type: "json" };
import noise from "./challenges/noise.json" with { type: "json" };
import opBudget from "./challenges/op-budget.json" with { type: "json" };
import orbit from "./challenges/orbit.json" with { type: "json" };
import proportionalNavigation from "./challenges/proportional-navigation.json" with { type: "json" };
import pursuit from "./challenges/pursuit.json" with { type: "json" };
import together from "./challenges/together.json" with { type: "json" };
import weaver from "./challenges/weaver.json" with { type: "json" };
import { isChallenge, type NamedChallenge } from "./medals.ts";
import { parseScenario } from "./scenario.ts";

export const LADDER: Readonly<Record<string, object>> = {
  "first-turn": firstTurn,
  pursuit,
  leading,
  "proportional-navigation": proportionalNavigation,
  orbit,
  choosing,
  cover,
  "bank-shot": bankShot,
  together,
  interception,
  "op-budget": opBudget,
  lag,
  noise,
  lost,
  decoys,
  weaver,
  "armed-bot": armedBot,
};

export function ladder(): NamedChallenge[] {
  return Object.entries(LADDER)
    .map(([name, json]) => ({ name, scenario: parseScenario(json) }))
    .filter(isChallenge);
}
