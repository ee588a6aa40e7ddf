import { type Engine, InputError, isLimit, loadEngine } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { openMods } from "../../disk/outside-mods.ts";
import { planTuning, type TuneRequest, type TuningPlan } from "../../lab/requests/tune.ts";
import { FIGURE_NAMES } from "../../lab/scenarios/scenario-schema.ts";
import { axesOf } from "../../lab/tuning/param-search.ts";
import { byFitness, Tuner, type TuningReport } from "../../lab/tuning/tuner.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseChoice, parseCount, parseRuleset, parseSeed, type RulesetOption } from "../flags.ts";
import { type ParamOption, parseEntrant, parseParams } from "../lab/entrant-flags.ts";
import { describeValues, formatFigure, printTuning } from "../lab/tuning-summary.ts";
import { writeTunedValues } from "../lab/tuning-write.ts";
import { parseWorkers, WorkerPool } from "../lab/worker-pool.ts";
import { Progress } from "../output/progress.ts";
import { oneLine, print, printError, printJson, printNote } from "../output/terminal.ts";

interface Options extends ModsOption, ParamOption, RulesetOption {
  readonly scenario?: string[];
  readonly for?: string;
  readonly against?: string;
  readonly pilot?: string;
  readonly map?: string[];
  readonly only?: string[];
  readonly generations?: string;
  readonly trials?: string;
  readonly seed?: string;
  readonly write?: boolean;
  readonly workers?: string;
  readonly json?: boolean;
}

const MAX_GENERATIONS = 1000;
const MAX_SEEDS = 1000;

function parseObjective({ against, pilot, map, scenario, for: figure }: Options): TuneRequest["objective"] {
  if (against === undefined) {
    if (map) throw new InputError("--map is for matches, so it needs --against. A scenario has its own map.");
    if (pilot !== undefined)
      throw new InputError("--pilot is for matches, so it needs --against. A scenario names its own pilots.");
    return {
      figure: figure === undefined ? undefined : parseChoice("--for", figure, FIGURE_NAMES),
      scenarios: scenario,
    };
  }
  if (scenario || figure !== undefined)
    throw new InputError(
      `--against tunes for wins in matches, so it cannot go with ${scenario ? "--scenario" : "--for"}.`,
    );
  return { against: parseEntrant(against), pilot: pilot === undefined ? undefined : parseEntrant(pilot), maps: map };
}

function noteOpenRanges({ specs, start }: TuningPlan): void {
  for (const { name, min, max } of axesOf(specs, start))
    if (!isLimit(specs[name]?.min) || !isLimit(specs[name]?.max))
      printNote(oneLine(`${name} lacks a min or a max, so it is searched from ${min} to ${max}.`));
}

/** Returns false if the user interrupts the search. */
async function search(pool: WorkerPool, tuner: Tuner, { objective: { figure } }: TuningPlan): Promise<boolean> {
  const progress = new Progress("Tuning");
  progress.update(0);
  const show = (fraction: number, best: number): void =>
    progress.update(fraction, `${figure} ${formatFigure(figure, best)}`);
  const work = pool.unlessInterrupted((workers) => tuner.run(workers, show).then(() => true));
  return (await work.finally(() => progress.finish())) ?? false;
}

/** Returns whether every value was written that should have been. */
async function write(
  engine: Engine,
  name: string,
  plan: TuningPlan,
  report: TuningReport,
  options: Options,
): Promise<boolean> {
  const say = options.json ? printNote : print;
  if (byFitness(report.after, report.before) > 0) {
    say("Nothing was written, since the tuned values did worse.");
    return true;
  }
  const { notes, refusals } = await writeTunedValues(engine, name, plan, report.params, options);
  for (const line of notes) say(oneLine(line));
  for (const line of refusals) printError(oneLine(line));
  return refusals.length === 0;
}

async function tuneOn(pool: WorkerPool, text: string, options: Options): Promise<ExitStatus> {
  const engine = await loadEngine();
  const store = new DiskStore(options);
  const { mod: name, preset } = parseEntrant(text);
  if (options.write && (await openMods(store, name)).some(({ id, store }) => store.get(id).packed))
    throw new InputError(`--write cannot change ${name}. Add it to your mods first with: rocketthink install`);
  const lab = { engine, finder: diskFinder(store) };
  const plan = await planTuning(lab, {
    entrant: { mod: name, preset, params: parseParams(options) },
    objective: parseObjective(options),
    only: options.only?.flatMap((list) => list.split(",")).map((param) => param.trim()),
    ruleset: parseRuleset(options),
    generations: parseCount("--generations", options.generations, MAX_GENERATIONS),
    seeds: parseCount("--trials", options.trials, MAX_SEEDS),
    seed: parseSeed(options.seed),
  });
  const { id, start, objective } = plan;
  noteOpenRanges(plan);
  const tuner = new Tuner(plan);
  const withBestSoFar = (error: unknown): never => {
    printNote(oneLine(`The best so far: ${describeValues(tuner.best)}`));
    throw error;
  };
  const isFinished = await search(pool, tuner, plan).catch(withBestSoFar);
  const { best } = tuner;
  if (!isFinished) {
    printNote(oneLine(`Stopped. The best so far: ${describeValues(best)}`));
    printNote("Measuring that on fresh seeds. Ctrl-C again skips this, and writes nothing.");
  }
  const report = await pool.unlessInterrupted((workers) => tuner.report(workers)).catch(withBestSoFar);
  if (!report) {
    if (isFinished) printNote(oneLine(`Stopped before measuring. The best: ${describeValues(best)}`));
    return EXIT.interrupted;
  }

  const { params, before, after, change } = report;
  const result = { format: 1, params, before: before.figures, after: after.figures, change, isFinished };
  if (options.json) await printJson([JSON.stringify(result)]);
  else printTuning(report, start, objective);
  if (after.fault) printError(oneLine(`${id} has faults with these values. The first: ${after.fault}`));
  if (after.pilotFault) printError(oneLine(`The borrowed pilot has faults. The first: ${after.pilotFault}`));
  if (!options.write && !options.json && change.isClear)
    print("--write makes these the defaults in the source.", "dim");
  const isWritten = !options.write || (await write(engine, name, plan, report, options));
  if (!isFinished) return EXIT.interrupted;
  return isWritten && !after.fault && !after.pilotFault ? EXIT.ok : EXIT.failed;
}

export default async function tune(name: string, options: Options): Promise<ExitStatus> {
  const pool = new WorkerPool(parseWorkers(options.workers));
  try {
    return await tuneOn(pool, name, options);
  } finally {
    pool.abandonTasks();
  }
}
