/** Awards a challenge's medals, and words its targets. */

import { keysOf } from "#runtime";
import type { Figures } from "../results.ts";
import type { Scenario } from "../scenarios/scenario.ts";
import { type Bounds, type FigureName, isRate, MEDALS, type Medal } from "../scenarios/scenario-schema.ts";
import { isWithin } from "../trials/expectations.ts";
import { throttlingClause } from "../trials/throttling.ts";
import { isPiloted } from "../trials/trials.ts";

export type Challenge = NonNullable<Scenario["challenge"]>;

export interface NamedChallenge {
  readonly name: string;
  readonly scenario: Scenario & { readonly challenge: Challenge };
}

const DEFAULT_TRIALS = 40;

const FIGURES: Record<
  FigureName,
  { label: string; summary: string; unit: string; digits: number; isMoreBetter?: true }
> = {
  hitRate: { label: "hits", summary: "", unit: "%", digits: 0, isMoreBetter: true },
  missDistance: { label: "miss", summary: "median", unit: " u", digits: 1 },
  timeToHit: { label: "time to hit", summary: "median", unit: " s", digits: 3 },
  damage: { label: "damage", summary: "average", unit: "", digits: 1, isMoreBetter: true },
  effort: { label: "effort", summary: "average", unit: " u/s", digits: 1 },
  opsPerTick: { label: "ops a tick", summary: "average", unit: "", digits: 1 },
  damageDealt: { label: "damage dealt", summary: "average", unit: "", digits: 1, isMoreBetter: true },
  damageTaken: { label: "damage taken", summary: "average", unit: "", digits: 1 },
  survivalRate: { label: "survival", summary: "", unit: "%", digits: 0, isMoreBetter: true },
  timeToKill: { label: "time to kill", summary: "average", unit: " s", digits: 2 },
  winRate: { label: "win rate", summary: "", unit: "%", digits: 0, isMoreBetter: true },
  fragLead: { label: "frag lead", summary: "average", unit: "", digits: 2, isMoreBetter: true },
};

export const isMoreBetter = (name: FigureName): boolean => FIGURES[name].isMoreBetter === true;

export const FIGURE_NAMES = keysOf(FIGURES);

export const isChallenge = (entry: object): entry is NamedChallenge =>
  (entry as Partial<NamedChallenge>).scenario?.challenge !== undefined;

/** What a new mod needs in order to be an answer to the challenge. */
export function answerTo({ name, scenario }: NamedChallenge): { challenge: string; starter: string | undefined } {
  const { starter } = scenario.challenge;
  return { challenge: name, starter: starter && `${starter.join("\n").trimEnd()}\n` };
}

export function seedsOf({ seed, trials = DEFAULT_TRIALS }: Pick<Scenario, "seed" | "trials">): number[] {
  return Array.from({ length: trials }, (_, trial) => seed + trial);
}

/** A medal needs its own targets and those of the medals below it. A fault in any trial forfeits them all. */
export function medalFor({ medals }: Challenge, figures: Figures): Medal | null {
  const isMet = (medal: Medal): boolean =>
    keysOf(medals[medal]).every((name) => isWithin(figures[name], medals[medal][name]));
  const firstMissed = MEDALS.findIndex((medal) => !isMet(medal));
  if (figures.faults > 0 || (figures.shots === 0 && !isPiloted(figures))) return null;
  return MEDALS[firstMissed < 0 ? MEDALS.length - 1 : firstMissed - 1] ?? null;
}

export const labelOf = (name: FigureName): string => FIGURES[name].label;

export function formatFigure(name: FigureName, value: number | null): string {
  const { unit, digits } = FIGURES[name];
  return value === null ? "-" : Number((isRate(name) ? 100 * value : value).toFixed(digits)) + unit;
}

/** Such as "+12%". */
export const formatChange = (name: FigureName, change: number): string =>
  (change < 0 ? "−" : "+") + formatFigure(name, Math.abs(change));

/** Such as "time to hit 1.52 s". */
export const describeFigure = (name: FigureName, value: number | null): string =>
  `${FIGURES[name].label} ${formatFigure(name, value)}`;

/** Such as "damage ≥ 90, time to hit ≤ 1.6 s". */
export function describeTargets(bounds: Bounds): string {
  const describe = (name: FigureName, sign: string, value: number | undefined): string[] =>
    value === undefined ? [] : [`${FIGURES[name].label} ${sign} ${formatFigure(name, value)}`];
  return keysOf(bounds)
    .flatMap((name) => [...describe(name, "≥", bounds[name]?.min), ...describe(name, "≤", bounds[name]?.max)])
    .join(", ");
}

/** The figures that the challenge is judged on. */
export function describeScore({ medals, best }: Challenge, figures: Figures): string {
  return describeFigures([...MEDALS.flatMap((medal) => keysOf(medals[medal])), best], figures);
}

/** The hits, and each of these figures that could be measured. */
export function describeFigures(names: readonly FigureName[], figures: Figures): string {
  const measured = [...new Set(names)].filter((name) => name !== "hitRate" && figures[name] !== null);
  const parts = measured.map((name) => `${FIGURES[name].summary} ${describeFigure(name, figures[name])}`.trim());
  const hits = figures.shots === 0 && isPiloted(figures) ? [] : [`${figures.hits} of ${figures.shots} hit`];
  return [...hits, ...parts, ...throttlingClause(figures.throttleRate)].join(", ");
}

export interface Achievement {
  readonly medal: Medal | null;
  /** The value of the challenge's `best` figure. */
  readonly value: number | null;
}

/**
 * The medal comes first, so that a figure cannot be bought by giving up what the medals ask for. Without `best`, two
 * values cannot be compared, and the old one stands.
 */
export function beats(
  { best }: { readonly best?: FigureName | undefined },
  next: Achievement,
  old: Achievement,
): boolean {
  const rankOf = ({ medal }: Achievement): number => (medal ? MEDALS.indexOf(medal) : -1);
  if (next.medal === null || next.medal !== old.medal) return rankOf(next) > rankOf(old);
  if (next.value === null || old.value === null) return next.value !== null;
  if (best === undefined) return false;
  return isMoreBetter(best) ? next.value > old.value : next.value < old.value;
}
