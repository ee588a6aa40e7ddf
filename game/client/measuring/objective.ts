/** What the author is working towards: an open challenge, or what they have chosen, or else what the arena shows. */

import { isChallenge, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { DUEL_FIGURES } from "../../lab/measuring/figures.ts";
import type { ObjectiveRequest } from "../../lab/requests/objective.ts";
import { hasOpenRole, type NamedScenario, standardScenarios, whyUnmeasurable } from "../../lab/scenarios/scenario.ts";
import { FIGURE_NAMES, type FigureName } from "../../lab/scenarios/scenario-schema.ts";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { RulesetName } from "../../sim/rules.ts";
import { currentFight } from "../services/matches.ts";
import type { Ranges } from "../services/ranges.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { type Settings, settings } from "../state/settings.ts";

export type Choice = Settings["objective"];

export type Objective = { readonly ruleset: RulesetName | undefined } & (
  | { readonly scenarios: readonly NamedScenario[]; readonly challenge?: NamedChallenge }
  | { readonly against: string }
);

export function choose(change: Partial<Choice>): void {
  settings.update(({ objective }) => ({ objective: { ...objective, ...change } }));
}

export function describeObjective(objective: Objective): string {
  if ("against" in objective) return `a fight against ${objective.against}`;
  const [only, another] = objective.scenarios;
  return only && !another ? only.name : `${objective.scenarios.length} scenarios`;
}

export function figuresFor(objective: Objective): readonly FigureName[] {
  if ("against" in objective) return DUEL_FIGURES;
  return FIGURE_NAMES.filter((name) => objective.scenarios.every(({ scenario }) => !whyUnmeasurable(scenario, name)));
}

export function requestFor(objective: Objective): ObjectiveRequest {
  const figure = figuresFor(objective).find((name) => name === settings.current.objective.figure);
  if ("against" in objective) return { against: { mod: objective.against }, figure };
  return { scenarios: objective.scenarios, figure: objective.challenge ? undefined : figure };
}

/** The range that is open, or the fight that the selected mod was sent into. */
export async function objectiveInArena(): Promise<Objective | undefined> {
  const { range } = session;
  if (range) {
    const named = await session.runner.rangeScenario();
    if (named && isChallenge(named)) return { scenarios: [named], challenge: named, ruleset: undefined };
    return named && hasOpenRole(named.scenario) ? { scenarios: [named], ruleset: range.ruleset } : undefined;
  }
  const { fighters = [], isSparring } = currentFight() ?? {};
  const against = fighters.find((id) => id !== selection.id) ?? (isSparring ? DEFAULT_PILOT : undefined);
  if (against === undefined || !fighters.some((id) => id === selection.id)) return undefined;
  return { against, ruleset: isSparring ? "standoff" : settings.current.match.ruleset };
}

/** Throws if a chosen scenario is gone, or has a mistake. */
export function chosenObjective(ranges: Ranges, inArena: Objective | undefined): Objective | undefined {
  const { kind, names, against, ruleset: chosenRules } = settings.current.objective;
  const ruleset = chosenRules ?? undefined;
  if (kind === "arena" || (inArena && "challenge" in inArena)) return inArena;
  if (kind === "nothing") return undefined;
  if (kind === "fight") return { against, ruleset };
  const scenarioNamed = (name: string): NamedScenario => {
    const entry = ranges.scenarios.find((listed) => listed.name === name);
    if (entry && "scenario" in entry) return entry;
    throw new Error(entry?.error ?? `The scenario ${name} has been deleted or renamed. Choose another.`);
  };
  return { scenarios: names.length > 0 ? names.map(scenarioNamed) : standardScenarios(), ruleset };
}
