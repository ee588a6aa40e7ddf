/** Turns a request to measure a change into a plan, and finds its mistakes before any worker starts. */

import { InputError, type ParamValues, resolveParams, tryLoad } from "#runtime";
import type { RulesetName } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import type { Challenge } from "../challenges/medals.ts";
import { DUEL_FIGURES } from "../measuring/figures.ts";
import type { MeasuringPlan } from "../measuring/measurement.ts";
import { type Contender, duelSet, type Outcome, scenarioSet, type TestSet } from "../measuring/test-set.ts";
import { standardScenarios } from "../scenarios/scenario.ts";
import { modsNamedBy } from "../scenarios/scenario-runner.ts";
import type { FigureName } from "../scenarios/scenario-schema.ts";
import { comparisonOf } from "./compare.ts";
import type { LabContext } from "./context.ts";
import { type EntrantRequest, findEntrant } from "./entrants.ts";
import { figureFor, findOpposition, type ObjectiveRequest } from "./objective.ts";
import { scenarioFor } from "./run.ts";

const MAX_REMEMBERED = 64;

export interface MeasureRequest {
  readonly entrant: EntrantRequest;
  /** With none, the entrant only flies the fixed seeds. */
  readonly baseline?: EntrantRequest | undefined;
  readonly objective: ObjectiveRequest;
  readonly ruleset?: RulesetName | undefined;
  readonly firstFreshSeed: number;
}

/** The outcomes on the fixed seeds of the versions that were measured last, so that none flies them twice. */
export class OutcomeCache {
  private readonly outcomes = new Map<string, Outcome[][]>();

  get(key: string): Outcome[][] {
    const found = this.outcomes.get(key) ?? [];
    this.outcomes.delete(key);
    this.outcomes.set(key, found);
    const [oldest] = this.outcomes.keys();
    if (oldest !== undefined && this.outcomes.size > MAX_REMEMBERED) this.outcomes.delete(oldest);
    return found;
  }
}

interface FoundSet {
  readonly set: TestSet;
  /** Everything but the entrant that an outcome depends on. */
  readonly conditions: unknown;
  readonly figure: FigureName;
  readonly challenge?: Challenge | undefined;
}

async function findTestSet(lab: LabContext, { objective, ruleset }: MeasureRequest): Promise<FoundSet> {
  if ("against" in objective) {
    const { venue, opponents, pairFor } = await findOpposition(lab, objective, ruleset);
    const figure = objective.figure ?? DUEL_FIGURES[0];
    if (!DUEL_FIGURES.some((name) => name === figure))
      throw new InputError(`A fight cannot be measured by ${figure}, only by ${DUEL_FIGURES.join(", ")}.`);
    const conditions = [venue, opponents.map(({ mod, preset, params }) => [mod.hash, preset, params])];
    return { set: duelSet(venue, pairFor), conditions, figure };
  }
  const named = (objective.scenarios ?? standardScenarios()).map((one) => scenarioFor(lab.finder, one, ruleset));
  const scenarios = named.map(({ scenario }) => scenario);
  const set = scenarioSet(scenarios, (entrant) =>
    comparisonOf(lab, [entrant], { scenarios: named }).scenarios.map((plan) => ({ ...plan, entrant })),
  );
  const challenge = scenarios.length === 1 ? scenarios[0]?.challenge : undefined;
  const conditions = [named, scenarios.flatMap(modsNamedBy).map((id) => lab.finder.mod(id).hash)];
  return { set, conditions, figure: figureFor(named, objective.figure), challenge };
}

/** An older version may lack a param, or not allow its value, and then flies its own default. */
function withAllowedParams({ engine }: LabContext, entrant: Entrant): Entrant {
  const allowed = resolveParams(tryLoad(engine, entrant.mod).params, entrant.params ?? {});
  const params: ParamValues = Object.fromEntries(
    Object.entries(entrant.params ?? {}).filter(([name, value]) => allowed[name] === value),
  );
  return { mod: entrant.mod, preset: entrant.preset, params };
}

export async function planMeasuring(
  lab: LabContext,
  request: MeasureRequest,
  cache = new OutcomeCache(),
): Promise<MeasuringPlan> {
  const { set, conditions, figure, challenge } = await findTestSet(lab, request);
  const contenderOf = async (asked: EntrantRequest): Promise<Contender> => {
    const entrant = withAllowedParams(lab, await findEntrant(lab.finder, asked));
    const { mod, preset, params } = entrant;
    const jobsFor = set.enter(entrant);
    return { jobsFor, fixed: cache.get(JSON.stringify([conditions, mod.source.id, mod.hash, preset, params])) };
  };
  const entrant = await contenderOf(request.entrant);
  const baseline =
    request.baseline &&
    (await contenderOf(request.baseline).catch((error: unknown) => {
      // A version from before the mod had a pilot cannot drive, and that must not keep the present one from its score.
      if (error instanceof InputError) return undefined;
      throw error;
    }));
  const { objective, firstFreshSeed } = request;
  return { set, entrant, baseline, figure, isDefault: objective.figure === undefined, challenge, firstFreshSeed };
}
