import { loadEngine } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { reportHtml } from "../../lab/output/report-html.ts";
import { planComparison } from "../../lab/requests/compare.ts";
import type { Figures } from "../../lab/results.ts";
import { MAX_TRIALS } from "../../lab/scenarios/scenario-schema.ts";
import {
  type Comparison,
  comparisonResult,
  runComparison,
  type Standing,
  taskCount,
} from "../../lab/trials/comparison.ts";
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

function printStandings({ trials }: Comparison, standings: readonly Standing[]): void {
  printFigures(standings, SUMMARY_HEADINGS, summaryCells, () => true);
  const hasPilots = standings.some(({ overall }) => isPiloted(overall));
  if (hasPilots) {
    print();
    printFigures(standings, PILOT_HEADINGS, pilotCells, isPiloted);
  }
  print(`\n${trials} trials each. Miss and time are medians; damage and effort are means for one shot.`, "dim");
  if (hasPilots) print(PILOT_KEY, "dim");
  if (standings.some(({ overall }) => overall.throttleRate > 0)) print(THROTTLING_KEY, "yellow");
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
