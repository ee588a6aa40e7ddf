import { loadEngine } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { labelOf } from "../../lab/challenges/medals.ts";
import { DIFFERENCE_KEY, differenceCells, knownDifferences } from "../../lab/output/difference-text.ts";
import { reportHtml } from "../../lab/output/report-html.ts";
import { planComparison } from "../../lab/requests/compare.ts";
import type { Differences, Figures, PairedDifferences } from "../../lab/results.ts";
import { MAX_TRIALS } from "../../lab/scenarios/scenario-schema.ts";
import {
  type Comparison,
  comparisonResult,
  runComparison,
  type Standing,
  taskCount,
} from "../../lab/trials/comparison.ts";
import { pairedDifferences } from "../../lab/trials/differences.ts";
import { THROTTLING_KEY } from "../../lab/trials/throttling.ts";
import {
  isPiloted,
  PILOT_HEADINGS,
  PILOT_KEY,
  pilotCells,
  SUMMARY_HEADINGS,
  summaryCells,
} from "../../lab/trials/trials.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseCount, parseRuleset, parseSeed, type RulesetOption } from "../flags.ts";
import { parseEntrant, parseVariations, type VariationOptions } from "../lab/entrant-flags.ts";
import { parseWorkers, withWorkers } from "../lab/worker-pool.ts";
import { checkOutputs, writeOutput } from "../output/output-files.ts";
import { oneLine, print, printError, printJson, printNote, printTable } from "../output/terminal.ts";

interface Options extends ModsOption, VariationOptions, RulesetOption {
  readonly scenario?: string[];
  readonly trials?: string;
  readonly seed?: string;
  readonly workers?: string;
  readonly json?: boolean;
  readonly html?: string;
}

/** Prints a table, with a block for each scenario and one for them all. A block is left out unless it `isShown`. */
function printFigures(
  standings: readonly Standing[],
  headings: readonly string[],
  cellsOf: (figures: Figures) => string[],
  isShown: (figures: Figures) => boolean,
): void {
  const block = (title: string, summaryOf: (standing: Standing) => Figures): string[][] =>
    standings.map((standing, place) => [place === 0 ? title : "", standing.label, ...cellsOf(summaryOf(standing))]);
  const blocks = (standings[0]?.scenarios ?? []).flatMap(({ name, summary }, index) =>
    isShown(summary) ? [block(name, (standing) => standing.scenarios[index]?.summary ?? standing.overall)] : [],
  );
  const overall = blocks.length > 1 ? [[], ...block("overall", (standing) => standing.overall)] : [];
  printTable(["Scenario", "Mod", ...headings.map((heading) => `>${heading}`)], [...blocks.flat(), ...overall]);
}

function printStandings(plan: Comparison, standings: readonly Standing[]): void {
  printFigures(standings, SUMMARY_HEADINGS, summaryCells, () => true);
  const hasPilots = standings.some(({ overall }) => isPiloted(overall));
  if (hasPilots) {
    print();
    printFigures(standings, PILOT_HEADINGS, pilotCells, isPiloted);
  }
  print(`\n${plan.trials} trials each. Miss and time are medians; damage and effort are means for one shot.`, "dim");
  if (hasPilots) print(PILOT_KEY, "dim");
  if (standings.some(({ overall }) => overall.throttleRate > 0)) print(THROTTLING_KEY, "yellow");
  printDifferences(plan, standings);
}

/** With several scenarios, each has a row for the damage alone, and all the figures are given overall. */
function differenceRows({ overall, scenarios }: PairedDifferences): string[][] {
  const block = (title: string, differences: Differences, only?: string): string[][] =>
    knownDifferences(differences)
      .filter(([name]) => !only || name === only)
      .map(([name, difference], row) => [row === 0 ? title : "", labelOf(name), ...differenceCells(name, difference)]);
  if (scenarios.length === 1) return block(scenarios[0]?.name ?? "", overall);
  const each = scenarios.flatMap((one) => block(one.name, one, one.damageDealt ? "damageDealt" : "damage"));
  return [...each, [], ...block("overall", overall)];
}

function printDifferences(plan: Comparison, standings: readonly Standing[]): void {
  for (const [index, differences] of pairedDifferences(plan, standings).entries()) {
    if (!differences) continue;
    print(`\n${oneLine(`${standings[index]?.label}, compared with ${standings[0]?.label}`)}`, "bold");
    printTable(["Scenario", "Figure", ">Difference", ">95% interval", ""], differenceRows(differences));
  }
  if (standings.length > 1) print(`\n${DIFFERENCE_KEY}`, "dim");
  if (standings.length > 1 && plan.scenarios.length > 1)
    print("--json and --html have every figure for each scenario.", "dim");
}

export default async function compare(names: string[], options: Options): Promise<ExitStatus> {
  const threads = parseWorkers(options.workers);
  const store = new DiskStore(options);
  const lab = { engine: await loadEngine(), finder: diskFinder(store) };
  const plan = await planComparison(lab, {
    entrants: names.map(parseEntrant),
    ...parseVariations(options),
    scenarios: options.scenario,
    ruleset: parseRuleset(options),
    trials: parseCount("--trials", options.trials, MAX_TRIALS),
    seed: parseSeed(options.seed),
    withReport: options.html !== undefined,
  });
  checkOutputs([options.html], store);
  const standings = await withWorkers(Math.min(threads, taskCount(plan)), "Flying", (workers) =>
    runComparison(plan, workers),
  );
  if (!standings) {
    printNote("Stopped. Nothing was written.");
    return EXIT.interrupted;
  }

  if (options.html) writeOutput(options.html, [reportHtml(plan, standings)]);
  if (options.json) await printJson([JSON.stringify(comparisonResult(plan, standings))]);
  else printStandings(plan, standings);
  const faulty = standings.filter(({ overall }) => overall.faults > 0);
  for (const { label, overall, scenarios } of faulty) {
    const [first] = scenarios.flatMap(({ name, trials }) =>
      trials.filter(({ fault }) => fault).map((trial) => ({ name, ...trial })),
    );
    printError(
      oneLine(
        `${label} had faults in ${overall.faults} trials. In ${first?.name} with seed ${first?.seed}: ${first?.fault}`,
      ),
    );
  }
  return faulty.length > 0 ? EXIT.failed : EXIT.ok;
}
