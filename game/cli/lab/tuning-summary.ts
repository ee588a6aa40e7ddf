/** Prints the result of `tune` for a person. */

import type { ParamValues } from "#runtime";
import { percent, percentRange } from "../../lab/output/league-text.ts";
import { isRate } from "../../lab/scenarios/scenario-schema.ts";
import { formatThrottleRate, THROTTLING_KEY } from "../../lab/trials/throttling.ts";
import { isPiloted, PILOT_HEADINGS, pilotCells, SUMMARY_HEADINGS, summaryCells } from "../../lab/trials/trials.ts";
import type { Objective, Score } from "../../lab/tuning/objectives.ts";
import type { TuningReport } from "../../lab/tuning/tuner.ts";
import { print, printTable } from "../output/terminal.ts";

const FIGURE_NAMES: Record<Objective["figure"], string> = {
  damage: "Damage",
  hitRate: "The hit rate",
  missDistance: "The mean miss",
  timeToHit: "The mean time to hit, with a miss as the whole duration,",
  effort: "Effort",
  opsPerTick: "The cost in ops a tick",
  damageDealt: "The damage dealt",
  damageTaken: "The damage taken",
  survivalRate: "The survival rate",
  timeToKill: "The mean time to kill",
  winRate: "The win rate",
  fragLead: "The frag lead",
};

export function formatFigure(figure: Objective["figure"], value: number): string {
  return isRate(figure) ? percent(value) : value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export const describeValues = (values: ParamValues): string =>
  Object.entries(values)
    .map((entry) => entry.join("="))
    .join(" ");

function cellsOf({ figures }: Score): string[] {
  if ("shots" in figures) return summaryCells(figures);
  const { wins, draws, losses, winRate, interval, throttleRate } = figures;
  return [
    ...[wins, draws, losses].map(String),
    percent(winRate),
    percentRange(interval),
    formatThrottleRate(throttleRate),
  ];
}

function verdictOf({ params, change }: TuningReport, start: ParamValues, { figure, isMoreBetter }: Objective): string {
  if (describeValues(params) === describeValues(start))
    return "The search found nothing better than the starting values.";
  const signed = (value: number): string => `${value > 0 ? "+" : ""}${formatFigure(figure, value)}`;
  const [low, high] = change.interval;
  const size = `${FIGURE_NAMES[figure]} changed by ${signed(change.mean)} (95% interval ${signed(low)} to ${signed(high)})`;
  if (change.isClear) return `${size}, a clear gain.`;
  return (isMoreBetter ? high < 0 : low > 0) ? `${size}, which is worse.` : `${size}, which is within the noise.`;
}

function printBeforeAndAfter(headings: readonly string[], before: readonly string[], after: readonly string[]): void {
  printTable(
    ["", ...headings.map((heading) => `>${heading}`)],
    [
      ["Before", ...before],
      ["After", ...after],
    ],
  );
}

export function printTuning(report: TuningReport, start: ParamValues, objective: Objective): void {
  const { params, before, after } = report;
  printTable(
    ["Param", ">Before", ">After"],
    Object.entries(params).map(([name, value]) => [
      name,
      String(start[name]),
      value === start[name] ? "the same" : String(value),
    ]),
  );
  print();
  const headings =
    "shots" in before.figures ? SUMMARY_HEADINGS : ["Won", "Drawn", "Lost", "Win rate", "95% interval", "Throttled"];
  printBeforeAndAfter(headings, cellsOf(before), cellsOf(after));
  if ("shots" in before.figures && "shots" in after.figures && isPiloted(before.figures)) {
    print();
    printBeforeAndAfter(PILOT_HEADINGS, pilotCells(before.figures), pilotCells(after.figures));
  }
  print(`\n${verdictOf(report, start, objective)}`, "bold");
  print(`Both are measured on ${objective.usualSeeds.report} seeds that the search never saw.`, "dim");
  if (before.figures.throttleRate + after.figures.throttleRate > 0) print(THROTTLING_KEY, "yellow");
}
