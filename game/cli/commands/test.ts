import { type Engine, InputError, loadEngine, type ModReport, type ParamValues, tryLoad } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { eachMod, type NamedMod, storeToEdit } from "../../disk/outside-mods.ts";
import { type ModScenario, scenarioFilesOf } from "../../disk/scenarios.ts";
import { watchStore } from "../../disk/watch.ts";
import { describeFigures } from "../../lab/challenges/medals.ts";
import { appliesTo } from "../../lab/requests/entrants.ts";
import { planTrials } from "../../lab/requests/run.ts";
import { withRuleset } from "../../lab/scenarios/scenario.ts";
import { PILOT_FIGURES } from "../../lab/scenarios/scenario-schema.ts";
import { trialsFor, unmetExpectations } from "../../lab/trials/expectations.ts";
import { runTrials } from "../../lab/trials/trial-plan.ts";
import { summarise } from "../../lab/trials/trials.ts";
import { trialToShow } from "../../lab/trials/verdict.ts";
import { ownThread, Workers } from "../../lab/workers.ts";
import type { RulesetName } from "../../sim/rules.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseRuleset, type RulesetOption } from "../flags.ts";
import { entrantFlags, type ParamOption, parseEntrant, parseParams } from "../lab/entrant-flags.ts";
import { printFault, printInputError } from "../output/faults.ts";
import { oneLine, print } from "../output/terminal.ts";

interface Options extends ModsOption, ParamOption, RulesetOption {
  readonly watch?: boolean;
  readonly poll?: boolean;
}

interface Subject extends NamedMod {
  readonly preset?: string | undefined;
}

async function testScenario(
  engine: Engine,
  { name: mod, id, store, preset }: Subject,
  params: ParamValues,
  { name, file, read }: ModScenario,
  ruleset: RulesetName | undefined,
): Promise<ExitStatus> {
  const scenario = withRuleset(read(), ruleset);
  const entrant = { mod: store.find(id), preset, params };
  const plan = planTrials({ engine, finder: diskFinder(store) }, entrant, { name: file, scenario });
  const seeds = Array.from({ length: trialsFor(scenario) }, (_, trial) => scenario.seed + trial);
  const trials = await runTrials(plan, seeds, new Workers(ownThread(engine)));
  const unmet = unmetExpectations(scenario, trials);
  const shown = PILOT_FIGURES.filter((figure) => scenario.expect[figure]);
  const score = describeFigures(
    shown.length > 0 ? shown : ["damageDealt", "damageTaken", "winRate"],
    summarise(trials),
  );
  const label = preset === undefined ? mod : `${mod}:${preset}`;
  print(
    oneLine(`${unmet.length > 0 ? "FAIL" : "pass"}  ${label}${name.slice(id.length)}: ${score}`),
    unmet.length > 0 ? "red" : "green",
  );
  if (unmet.length === 0) return EXIT.ok;
  for (const sentence of unmet) print(oneLine(`      ${sentence}`));
  const example = trialToShow(scenario, trials) ?? trials[0];
  const flags = `${entrantFlags(mod, preset, params)}${ruleset ? ` --ruleset ${ruleset}` : ""} --seed ${example?.seed} --svg shot.svg`;
  print(oneLine(`      See one: rocketthink run ${file} ${flags}`), "dim");
  return EXIT.failed;
}

/** Prints an InputError instead of throwing it, so that one bad file does not hide the results of the others. */
async function reportingBadInput(work: () => Promise<ExitStatus>): Promise<ExitStatus> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    printInputError(error);
    return EXIT.badInput;
  }
}

async function subjectsOf(home: DiskStore, names: readonly string[]): Promise<Subject[]> {
  if (names.length === 0) return eachMod(home, []);
  const subjects = new Map<string, Subject>();
  for (const { mod: name, preset } of names.map(parseEntrant))
    for (const mod of await eachMod(home, [name]))
      subjects.set(JSON.stringify([mod.store.get(mod.id).location, preset]), { ...mod, preset });
  return [...subjects.values()];
}

async function testMods(engine: Engine, names: readonly string[], options: Options): Promise<ExitStatus> {
  const [ruleset, shared] = [parseRuleset(options), Object.entries(parseParams(options))];
  const subjects = await subjectsOf(new DiskStore(options), names);
  const reports = subjects.map(({ id, store }) => tryLoad(engine, store.find(id)));
  const statuses: ExitStatus[] = [];
  for (const [index, subject] of subjects.entries()) {
    const { name, id, store } = subject;
    const report = reports[index] as ModReport;
    for (const fault of report.faults) printFault(fault, store);
    if (report.faults.length > 0) {
      statuses.push(EXIT.failed);
      continue;
    }
    const files = scenarioFilesOf(store.get(id));
    if (files.length === 0 && !report.isLibrary)
      print(oneLine(`none  ${name} has no scenarios/ folder of .json files`), "yellow");
    const params = Object.fromEntries(shared.filter(appliesTo(report, reports)));
    for (const file of files)
      statuses.push(await reportingBadInput(() => testScenario(engine, subject, params, file, ruleset)));
  }
  const passed = statuses.filter((status) => status === EXIT.ok).length;
  print(`\n${passed} passed, ${statuses.length - passed} failed`, "bold");
  return Math.max(EXIT.ok, ...statuses) as ExitStatus;
}

export default async function test(names: string[], options: Options): Promise<ExitStatus> {
  const engine = await loadEngine();
  if (!options.watch) return testMods(engine, names, options);

  // A bad flag ends the command, where a bad file only ends one round of the tests.
  parseRuleset(options);
  parseParams(options);
  let rounds = Promise.resolve();
  const runOnce = (): void => {
    rounds = rounds.then(async () => {
      await reportingBadInput(() => testMods(engine, names, options));
      print("Watching for saves. Ctrl-C stops.\n", "dim");
    });
  };
  const home = new DiskStore(options);
  const stores = new Map(
    [home, ...names.map((name) => storeToEdit(home, parseEntrant(name).mod))].map((store) => [store.path, store]),
  );
  const watching = { isWatched: (path: string) => !path.endsWith(".md"), poll: options.poll === true };
  await Promise.all([...stores.values()].map((store) => watchStore(store, runOnce, watching).ready));
  runOnce();
  return EXIT.ok;
}
