import { basename } from "node:path";
import { InputError, loadEngine, tryLoad } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { openMods } from "../../disk/outside-mods.ts";
import { challengesOfMods, findChallenge } from "../../disk/scenarios.ts";
import { ladder } from "../../lab/challenges/ladder.ts";
import { describeScore, describeTargets, medalFor, type NamedChallenge, seedsOf } from "../../lab/challenges/medals.ts";
import { onlyMod } from "../../lab/requests/entrants.ts";
import { planTrials } from "../../lab/requests/run.ts";
import type { Figures } from "../../lab/results.ts";
import { hasOpenPilot } from "../../lab/scenarios/scenario.ts";
import { MEDALS, type Medal } from "../../lab/scenarios/scenario-schema.ts";
import { runTrials } from "../../lab/trials/trial-plan.ts";
import { summarise, type Trial } from "../../lab/trials/trials.ts";
import { trialToShow } from "../../lab/trials/verdict.ts";
import { ownThread, Workers } from "../../lab/workers.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseWholeNumber } from "../flags.ts";
import { entrantFlags, type ParamOption, parseEntrant, parseParams } from "../lab/entrant-flags.ts";
import { printFault } from "../output/faults.ts";
import { oneLine, print, printJson, printNote, printTable } from "../output/terminal.ts";

interface Options extends ModsOption, ParamOption {
  readonly mod?: string;
  readonly hints?: string;
  readonly json?: boolean;
}

interface Result {
  readonly name: string;
  readonly ruleset: string;
  readonly medal: Medal | null;
  readonly figures: Figures;
}

const MAX_NAMES = 100;

const rulesetOf = ({ scenario }: NamedChallenge): string => scenario.ruleset ?? "classic";

function printBrief({ name, scenario: { challenge } }: NamedChallenge, hints: number): void {
  print(oneLine(challenge.title), "bold");
  print(oneLine(challenge.brief));
  print();
  for (const medal of MEDALS) print(`  ${medal.padEnd(6)}  ${describeTargets(challenge.medals[medal])}`);
  print();
  for (const [index, hint] of challenge.hints.slice(0, hints).entries()) print(oneLine(`Hint ${index + 1}: ${hint}`));
  if (hints < challenge.hints.length) print(`--hints ${hints + 1} gives a hint.`, "dim");
  print(oneLine(`Start with: rocketthink new my-${basename(name, ".json")} --challenge ${name}`), "dim");
}

function printLadder(challenges: readonly NamedChallenge[]): void {
  const rows = challenges.map((entry) => [entry.name, rulesetOf(entry), entry.scenario.description ?? ""]);
  printTable(["Challenge", "Rules", ""], rows);
  print("\nName one for its brief, and add --mod to score a mod.", "dim");
}

/** @param flags Those that name the entrant to `run`. */
function printScore(
  { name, scenario }: NamedChallenge,
  { medal, figures }: Result,
  trials: Trial[],
  flags: string,
): void {
  print(
    oneLine(`${(medal ?? "-").padEnd(6)}  ${name}: ${describeScore(scenario.challenge, figures)}`),
    medal ? "green" : "red",
  );
  const next = MEDALS[medal ? MEDALS.indexOf(medal) + 1 : 0];
  const faulty = trials.find(({ fault }) => fault);
  const failed = trialToShow(scenario, trials);
  if (faulty) print(oneLine(`        A version with a fault earns no medal. ${faulty.fault}`));
  else if (next) print(`        ${next} needs ${describeTargets(scenario.challenge.medals[next])}`, "dim");
  if (!next || !failed) return;
  const [what, output] = failed.pilot ? ["one that fell short", "--replay trial.replay"] : ["a miss", "--svg shot.svg"];
  print(oneLine(`        See ${what}: rocketthink run ${name} ${flags} --seed ${failed.seed} ${output}`), "dim");
}

export default async function challenge(names: string[], options: Options): Promise<ExitStatus> {
  if (names.length > MAX_NAMES) throw new InputError(`That is over the limit of ${MAX_NAMES} challenges.`);
  const hints = options.hints === undefined ? 0 : parseWholeNumber("--hints", options.hints, 0, 100);
  const store = new DiskStore(options);
  const named = names.map((name) => findChallenge(name, store));
  if (options.mod === undefined) {
    if (options.param) throw new InputError("--param is for the mod that is scored, so it needs --mod.");
    const listed =
      named.length > 0 ? named : [...ladder(), ...challengesOfMods(store, (error) => printNote(oneLine(error)))];
    const challenges = listed.map((entry) => ({
      name: entry.name,
      ruleset: rulesetOf(entry),
      ...entry.scenario.challenge,
    }));
    if (options.json) await printJson([JSON.stringify({ format: 1, challenges })]);
    else if (named.length === 0) printLadder(listed);
    else for (const entry of named) printBrief(entry, hints);
    return EXIT.ok;
  }

  const engine = await loadEngine();
  const given = parseEntrant(options.mod);
  const mod = onlyMod(await openMods(store, given.mod), given.mod);
  const entrant = { mod: mod.store.find(mod.id), preset: given.preset, params: parseParams(options) };
  const { faults, hasPilot } = tryLoad(engine, entrant.mod);
  const [fault] = faults;
  if (fault) {
    printFault(fault, mod.store);
    return EXIT.failed;
  }
  const [lab, workers] = [{ engine, finder: diskFinder(mod.store) }, new Workers(ownThread(engine))];
  const results: Result[] = [];
  for (const entry of named.length > 0 ? named : ladder()) {
    // A mod with no pilot can still be scored on the rest of the ladder.
    const isLeftOut = named.length === 0 && !hasPilot && hasOpenPilot(entry.scenario);
    const trials = isLeftOut ? [] : await runTrials(planTrials(lab, entrant, entry), seedsOf(entry.scenario), workers);
    const figures = summarise(trials);
    const medal = medalFor(entry.scenario.challenge, figures);
    const result = { name: entry.name, ruleset: rulesetOf(entry), medal, figures };
    results.push(result);
    if (options.json) continue;
    if (isLeftOut) print(`${"-".padEnd(6)}  ${entry.name}: needs a pilot`, "dim");
    else printScore(entry, result, trials, entrantFlags(mod.name, entrant.preset, entrant.params));
  }
  if (options.json) await printJson([JSON.stringify({ format: 1, results })]);
  return EXIT.ok;
}
