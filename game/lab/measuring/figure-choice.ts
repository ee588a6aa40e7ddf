/** Chooses the figure that a change is judged by, from how the two versions did on the fixed seeds. */

import { keysOf } from "#runtime";
import type { Challenge } from "../challenges/medals.ts";
import { DUEL } from "../fights/duel.ts";
import type { Figures } from "../results.ts";
import { type FigureName, MEDALS } from "../scenarios/scenario-schema.ts";
import { isWithin } from "../trials/expectations.ts";
import { type Contender, figuresOf, type Outcome, type TestSet } from "./test-set.ts";

export interface Contest {
  readonly set: TestSet;
  readonly entrant: Contender;
  readonly baseline: Contender | undefined;
  readonly figure: FigureName;
  /** Whether `figure` is only the default. */
  readonly isDefault: boolean;
  readonly challenge: Challenge | undefined;
}

export interface ChosenFigure {
  readonly figure: FigureName;
  /** Whether it is the hit rate in place of a cost, because the version has fewer hits than its baseline. */
  readonly isCostSetAside?: boolean | undefined;
}

/** The first target that either version misses is the one that the author is working on. */
function nextTargetOf({ medals, best }: Challenge, all: readonly Figures[]): FigureName {
  const missed = MEDALS.flatMap((medal) =>
    keysOf(medals[medal]).filter((name) => all.some((figures) => !isWithin(figures[name], medals[medal][name]))),
  );
  return missed[0] ?? best;
}

/** The frag lead cannot tell two versions apart if each duel is lost, or won, by the most that it can be. */
function duelFigureFor(outcomes: readonly Outcome[]): FigureName {
  const isAlways = (lead: number): boolean => outcomes.every(({ values }) => values.fragLead === lead);
  return isAlways(-DUEL.fragLimit) ? "damageDealt" : isAlways(DUEL.fragLimit) ? "damageTaken" : "fragLead";
}

export function chooseFigure({ set, entrant, baseline, figure: asked, isDefault, challenge }: Contest): ChosenFigure {
  const flown = [entrant, baseline].flatMap((one) => (one?.fixed.length === set.fixedSeeds ? [one.fixed.flat()] : []));
  const all = flown.flatMap((outcomes) => figuresOf(outcomes) ?? []);
  const [after, before] = all;
  if (entrant.fixed.length < set.fixedSeeds) return { figure: asked };
  if (!after) return { figure: isDefault ? duelFigureFor(flown.flat()) : asked };
  const figure = challenge && isDefault ? nextTargetOf(challenge, all) : asked;
  // A rocket that does nothing has the least effort and ops, so those two are never bought with hits.
  if ((figure === "effort" || figure === "opsPerTick") && before && after.hits < before.hits)
    return { figure: "hitRate", isCostSetAside: true };
  if (!isDefault || (figure !== "damage" && figure !== "hitRate")) return { figure };
  // Damage cannot tell two versions apart if neither ever does any, or if both always do the most.
  if (all.every(({ shots, hits }) => shots > 0 && hits === 0)) return { figure: "missDistance" };
  const isFull = flown.flat().every(({ grade }) => grade === "passed") && after.damage === (before ?? after).damage;
  return isFull && !challenge ? { figure: "timeToHit" } : { figure };
}
