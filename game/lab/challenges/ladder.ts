/** The challenges that ship, by name, from the easiest. */

import { parseScenario } from "../scenarios/scenario.ts";
import armedBot from "./ladder/armed-bot.json" with { type: "json" };
import bankShot from "./ladder/bank-shot.json" with { type: "json" };
import choosing from "./ladder/choosing.json" with { type: "json" };
import cover from "./ladder/cover.json" with { type: "json" };
import datalink from "./ladder/datalink.json" with { type: "json" };
import decoys from "./ladder/decoys.json" with { type: "json" };
import firstFight from "./ladder/first-fight.json" with { type: "json" };
import firstSteps from "./ladder/first-steps.json" with { type: "json" };
import firstTurn from "./ladder/first-turn.json" with { type: "json" };
import interception from "./ladder/interception.json" with { type: "json" };
import lag from "./ladder/lag.json" with { type: "json" };
import leading from "./ladder/leading.json" with { type: "json" };
import lost from "./ladder/lost.json" with { type: "json" };
import noise from "./ladder/noise.json" with { type: "json" };
import opBudget from "./ladder/op-budget.json" with { type: "json" };
import orbit from "./ladder/orbit.json" with { type: "json" };
import proportionalNavigation from "./ladder/proportional-navigation.json" with { type: "json" };
import pursuit from "./ladder/pursuit.json" with { type: "json" };
import sidestep from "./ladder/sidestep.json" with { type: "json" };
import titleFight from "./ladder/title-fight.json" with { type: "json" };
import together from "./ladder/together.json" with { type: "json" };
import weaver from "./ladder/weaver.json" with { type: "json" };
import { isChallenge, type NamedChallenge } from "./medals.ts";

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
  "first-steps": firstSteps,
  sidestep,
  datalink,
  "first-fight": firstFight,
  "title-fight": titleFight,
};

export function ladder(): NamedChallenge[] {
  return Object.entries(LADDER)
    .map(([name, json]) => ({ name, scenario: parseScenario(json) }))
    .filter(isChallenge);
}
