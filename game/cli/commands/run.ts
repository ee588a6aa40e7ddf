import { basename } from "node:path";
import { InputError, loadEngine } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { diskFinder } from "../../disk/finder.ts";
import { openMods } from "../../disk/outside-mods.ts";
import { findModScenario } from "../../disk/scenarios.ts";
import { runCsv } from "../../lab/output/run-csv.ts";
import { runJson } from "../../lab/output/run-json.ts";
import { runSvg } from "../../lab/output/run-svg.ts";
import { onlyMod } from "../../lab/requests/entrants.ts";
import { flyRun, planRun } from "../../lab/requests/run.ts";
import { pilotsIn } from "../../lab/scenarios/scenario.ts";
import { profileRun } from "../../lab/trials/profile.ts";
import { encodeReplay } from "../../replay/format.ts";
import { ReplayRecorder } from "../../replay/recorder.ts";
import type { Match } from "../../sim/match.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseRuleset, parseSeed, type RulesetOption } from "../flags.ts";
import { type ParamOption, parseEntrant, parseParams } from "../lab/entrant-flags.ts";
import { printRun } from "../lab/run-summary.ts";
import { checkOutputs, writeOutput } from "../output/output-files.ts";
import { printJson, printNote } from "../output/terminal.ts";

interface Options extends ModsOption, ParamOption, RulesetOption {
  readonly mod?: string;
  readonly preset?: string;
  readonly seed?: string;
  readonly json?: boolean;
  readonly csv?: string;
  readonly state?: boolean;
  readonly profile?: boolean;
  readonly svg?: string;
  readonly replay?: string;
}

export default async function run(name: string, options: Options): Promise<ExitStatus> {
  const { json, csv, svg, replay } = options;
  if (options.state && !csv) throw new InputError("--state adds columns to the CSV, so it needs --csv FILE.");
  const home = new DiskStore(options);
  const given = options.mod === undefined ? undefined : parseEntrant(options.mod);
  if (given?.preset !== undefined && options.preset !== undefined)
    throw new InputError("Both --mod and --preset name a preset. Choose one.");
  // The mod's own store is the one that has its scenarios, and knows the paths of its files.
  const { id, store } = given
    ? onlyMod(await openMods(home, given.mod), given.mod)
    : { id: findModScenario(name, home)?.mod, store: home };
  const lab = { engine: await loadEngine(), finder: diskFinder(store) };
  const plan = await planRun(lab, {
    scenario: name,
    entrant: { mod: id, preset: given?.preset ?? options.preset, params: parseParams(options) },
    ruleset: parseRuleset(options),
    seed: parseSeed(options.seed),
  });
  const { scenario, entrant, seed } = plan;
  const pilots = pilotsIn(scenario);
  const flown = [...scenario.shots, ...pilots].map(({ mod }) => mod ?? id);
  if (id !== undefined && !flown.includes(id) && !pilots.some(({ weapon }) => weapon === id))
    printNote(
      `${id} is not flown: every shot ${pilots.length > 0 ? "and pilot " : ""}in ${name} names a mod of its own.`,
    );
  checkOutputs([csv, svg, replay], store);
  let recorder: ReplayRecorder | undefined;
  const record = (match: Match): (() => void) => {
    recorder = new ReplayRecorder(match);
    return () => recorder?.observe();
  };
  const flight = {
    entrant,
    seed,
    tracks: Boolean(json || csv || svg),
    state: options.state === true,
    drawing: Boolean(csv),
    watch: replay ? record : undefined,
  };
  const result = flyRun(lab, plan, flight);
  const profile = options.profile ? profileRun(lab.engine, scenario, store.find, flight, result) : undefined;
  if (profile && !profile.isSameFlight)
    printNote("Tracing changed the flight, so the lines' shares are approximate. Each hook's total is the real one.");

  if (csv) writeOutput(csv, runCsv(result, printNote));
  if (svg) writeOutput(svg, [runSvg(result, basename(name, ".json"))]);
  if (replay && recorder) writeOutput(replay, [encodeReplay(recorder.replay())]);
  if (recorder?.isFull) printNote("The run was too big to record whole. The replay has its beginning.");
  if (json) await printJson(runJson(result, profile));
  else printRun(result, store, profile);
  return result.mods.some(({ faults }) => faults.length > 0) ? EXIT.failed : EXIT.ok;
}
