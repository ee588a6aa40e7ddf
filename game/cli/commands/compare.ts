import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Tinypool } from "tinypool";
import { type Engine, InputError, inFile, loadEngine, tryLoad } from "#runtime";
import { jobsOf, type Plan, type Standing, standingsOf } from "../../lab/comparison.ts";
import { reportHtml } from "../../lab/output/report-html.ts";
import { standardScenarios, withRuleset } from "../../lab/scenario.ts";
import { modsNamedBy, ScenarioRunner, setupOf } from "../../lab/scenario-runner.ts";
import { MAX_TRIALS } from "../../lab/scenario-schema.ts";
import { SUMMARY_HEADINGS, type Summary, summaryCells, type Trial } from "../../lab/trials.ts";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { PACKAGE_ROOT } from "../../server/package.ts";
import { findScenario, withFileName } from "../../server/scenarios.ts";
import { Match } from "../../sim/match.ts";
import { type EntrantOptions, entrantsOf } from "../entrants.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseRuleset, parseSeed, parseWholeNumber, type RulesetOption } from "../flags.ts";
import { checkOutputs, writeOutput } from "../output-files.ts";
import { Progress } from "../progress.ts";
import { oneLine, print, printError, printJson, printNote, printTable } from "../terminal.ts";

interface Options extends ModsOption, EntrantOptions, RulesetOption {
  readonly scenario?: string[];
  readonly trials?: string;
  readonly seed?: string;
  readonly workers?: string;
  readonly json?: boolean;
  readonly html?: string;
}

const DEFAULT_TRIALS = 40;
const MAX_WORKERS = 256;
const MAX_TOTAL_TRIALS = 2_000_000;

function makePlan(engine: Engine, names: readonly string[], options: Options): Plan {
  const store = new DiskStore(options);
  const entrants = entrantsOf(names, options, (name) => ({
    compiled: store.find(name),
    mod: tryLoad(engine, store.find(name)),
  }));
  const ruleset = parseRuleset(options);
  const named = options.scenario?.map((name) => ({ name, scenario: findScenario(name) })) ?? standardScenarios();
  const scenarios = named.map(({ name, scenario }) => ({ name, scenario: withRuleset(scenario, ruleset) }));
  const trials =
    options.trials === undefined ? DEFAULT_TRIALS : parseWholeNumber("--trials", options.trials, 1, MAX_TRIALS);
  const total = trials * scenarios.length * entrants.length;
  if (total > MAX_TOTAL_TRIALS)
    throw new InputError(`That is ${total} trials in all, and the limit is ${MAX_TOTAL_TRIALS}.`);

  // The scenarios are validated here, so that a mistake is reported as bad input and not as a worker's crash.
  for (const { name, scenario } of options.scenario ? scenarios : []) {
    if (scenario.shots.every(({ mod }) => mod !== undefined))
      throw new InputError(
        'Every shot names a mod, so there is nothing to compare. Leave out a shot\'s "mod".',
        inFile(name),
      );
    for (const entrant of entrants) {
      const match = new Match(engine, setupOf(scenario));
      withFileName(name, () => new ScenarioRunner(match, scenario, entrant, store.find));
      match.close();
    }
  }
  checkOutputs([options.html], store);
  const ids = scenarios.flatMap(({ scenario }) => modsNamedBy(scenario));
  const mods = new Map(ids.map((id) => [id, store.find(id)]));
  const withReport = options.html !== undefined;
  return { entrants, scenarios, ruleset, mods, trials, seed: parseSeed(options.seed), withReport };
}

/** Returns undefined if the user interrupts the run. */
async function runOnPool(plan: Plan, workers: number): Promise<Trial[][] | undefined> {
  const jobs = jobsOf(plan);
  const threads = Math.min(workers, jobs.length);
  const filename = pathToFileURL(join(PACKAGE_ROOT, "dist/node/trial-worker.js")).href;
  const pool = new Tinypool({
    filename,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: 2,
  });
  const progress = new Progress("Flying");
  const stopped = new Promise<undefined>((resolve) => process.once("SIGINT", () => resolve(undefined)));
  let finished = 0;
  const run = async (job: (typeof jobs)[number]): Promise<Trial[]> => {
    const trials: Trial[] = await pool.run({ plan, job });
    progress.update(++finished / jobs.length);
    return trials;
  };
  try {
    return await Promise.race([stopped, Promise.all(jobs.map(run))]);
  } finally {
    await pool.destroy();
    progress.finish();
  }
}

function printStandings({ scenarios, trials }: Plan, standings: readonly Standing[]): void {
  const block = (title: string, summaryOf: (standing: Standing) => Summary): string[][] =>
    standings.map((standing, place) => [
      place === 0 ? title : "",
      standing.label,
      ...summaryCells(summaryOf(standing)),
    ]);
  const rows = scenarios.flatMap(({ name }, index) =>
    block(name, (standing) => standing.scenarios[index]?.summary ?? standing.overall),
  );
  const overall = scenarios.length > 1 ? [[], ...block("overall", (standing) => standing.overall)] : [];
  printTable(["Scenario", "Mod", ...SUMMARY_HEADINGS.map((heading) => `>${heading}`)], [...rows, ...overall]);
  print(`\n${trials} trials each. Miss and time are medians; damage and effort are means for one shot.`, "dim");
}

function toJson({ trials }: Plan, standings: readonly Standing[]): string {
  const results = standings.map(({ label, mod, preset = null, params, overall, scenarios }) => ({
    label,
    mod: mod.source.id,
    preset,
    params,
    overall,
    scenarios: scenarios.map(({ name, summary }) => ({ name, ...summary })),
  }));
  return JSON.stringify({ format: 1, trials, results });
}

export default async function compare(names: string[], options: Options): Promise<ExitStatus> {
  const workers =
    options.workers === undefined
      ? availableParallelism()
      : parseWholeNumber("--workers", options.workers, 1, MAX_WORKERS);
  const plan = makePlan(await loadEngine(), names, options);
  const results = await runOnPool(plan, workers);
  if (!results) {
    printNote("Stopped. Nothing was written.");
    return EXIT.interrupted;
  }

  const standings = standingsOf(plan, results);
  if (options.html) writeOutput(options.html, [reportHtml(plan, standings)]);
  if (options.json) await printJson([toJson(plan, standings)]);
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
