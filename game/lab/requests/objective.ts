/** What an author is working towards, which `tune` searches for and which each save is measured by. */

import { describeProblem, type Engine, InputError, type ModReport, tryLoad, UnloadableError } from "#runtime";
import type { RulesetName } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import type { Fighter } from "../fights/duel.ts";
import { fightersOf } from "../fights/fighters.ts";
import type { Venue } from "../fights/league.ts";
import { createNumbering } from "../labels.ts";
import { hasOpenPilot, type NamedScenario, whyUnmeasurable } from "../scenarios/scenario.ts";
import type { FigureName } from "../scenarios/scenario-schema.ts";
import type { LabContext } from "./context.ts";
import { type EntrantRequest, findEntrant } from "./entrants.ts";
import { type FightRequest, findVenue, pilotingOf } from "./fight.ts";
import type { ScenarioRequest } from "./run.ts";

type FightObjective = { readonly against: EntrantRequest } & Pick<FightRequest, "maps" | "pilot">;

export type ObjectiveRequest = { readonly figure?: FigureName | undefined } & (
  | { readonly scenarios?: readonly ScenarioRequest[] | undefined }
  | FightObjective
);

export function loadOrThrow(engine: Engine, { mod }: Entrant): ModReport {
  const report = tryLoad(engine, mod);
  if (report.faults[0]) throw new UnloadableError(`${report.id} does not load: ${describeProblem(report.faults[0])}`);
  return report;
}

/** A pilot could raise the damage of a shot by seldom firing, so by default it is judged by the lead or by all its damage. */
export function figureFor(scenarios: readonly NamedScenario[], asked: FigureName | undefined): FigureName {
  const isMeasurable = (figure: FigureName): boolean =>
    scenarios.every(({ scenario }) => !whyUnmeasurable(scenario, figure));
  const [only, another] = scenarios.map(({ scenario }) => scenario);
  const best = only && !another && hasOpenPilot(only) ? only.challenge?.best : undefined;
  const figure = asked ?? best ?? (["fragLead", "damageDealt"] as const).find(isMeasurable) ?? "damage";
  for (const { name, scenario } of scenarios) {
    const objection = whyUnmeasurable(scenario, figure);
    if (objection) throw new InputError(`${name} cannot be tuned for ${figure}, which ${objection}.`);
  }
  return figure;
}

export interface Opposition {
  readonly venue: Venue;
  /** The opponent, and any pilot that is borrowed. */
  readonly opponents: readonly Entrant[];
  /** Gives an entrant and the opponent as fighters. */
  pairFor(entrant: Entrant): [Fighter, Fighter];
}

export async function findOpposition(
  { engine, finder }: LabContext,
  { against, maps, pilot }: FightObjective,
  ruleset: RulesetName | undefined,
): Promise<Opposition> {
  const opponent = await findEntrant(finder, against);
  loadOrThrow(engine, opponent);
  const venue = findVenue(finder, maps, ruleset);
  const piloting = pilotingOf(finder, venue, pilot && (await findEntrant(finder, pilot)));
  const pairFor = (entrant: Entrant): [Fighter, Fighter] => {
    const numbered = createNumbering();
    const pair = [entrant, opponent].map((one) => ({ ...one, label: numbered(one.mod.source.id) }));
    return fightersOf(engine, finder.compile, pair, piloting) as [Fighter, Fighter];
  };
  return { venue, opponents: [opponent, piloting.pilot ?? piloting.fallback ?? []].flat(), pairFor };
}
