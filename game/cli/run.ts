import { InputError } from "../../runtime/loader/problem.ts";
import { FieldError } from "../../runtime/loader/schema.ts";
import { loadEngine } from "../../runtime/sandbox/engine.ts";
import { type Run, runScenario } from "../lab/run.ts";
import { runJson } from "../lab/run-json.ts";
import { findScenario, parseParams } from "./choices.ts";
import { EXIT, type ExitStatus } from "./exit.ts";
import { ModsFolder, type ModsOption } from "./mods-folder.ts";
import { printRun } from "./run-summary.ts";
import { printJson, printNote } from "./terminal.ts";

interface Options extends ModsOption {
  readonly mod?: string;
  readonly preset?: string;
  readonly param?: string[];
  readonly json?: boolean;
}

export default async function run(name: string, options: Options): Promise<ExitStatus> {
  const folder = new ModsFolder(options);
  const scenario = findScenario(name);
  const mod = options.mod === undefined ? undefined : folder.listing(options.mod).id;
  if (mod !== undefined && scenario.shots.every((shot) => shot.mod !== undefined && shot.mod !== mod)) {
    printNote(`${mod} is not flown: every shot in ${name} names a mod of its own.`);
  }
  const entrant = { mod, preset: options.preset, params: parseParams(options.param) };
  let result: Run;
  try {
    result = runScenario(await loadEngine(), scenario, folder.find, { entrant, tracks: options.json === true });
  } catch (error) {
    throw error instanceof FieldError ? new InputError(error.message, { file: name, line: null }) : error;
  }
  if (options.json) await printJson(runJson(result));
  else printRun(result, folder);
  return result.mods.some(({ faults }) => faults.length > 0) ? EXIT.failed : EXIT.fine;
}
