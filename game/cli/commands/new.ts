import { join } from "node:path";
import { InputError } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { displayPath, withFile } from "../../disk/files.ts";
import { storeWith } from "../../disk/outside-mods.ts";
import { findChallenge } from "../../disk/scenarios.ts";
import { SUPPORT_FOLDER } from "../../disk/transaction.ts";
import { answerTo } from "../../lab/challenges/medals.ts";
import { hasOpenPilot } from "../../lab/scenarios/scenario.ts";
import { newMod } from "../../store/new-mod.ts";
import { oneLine, print } from "../output/terminal.ts";
import { setUpEditor } from "../typescript/editor-setup.ts";

export default async function create(
  id: string,
  options: ModsOption & { from?: string; challenge?: string; pilot?: boolean },
): Promise<void> {
  if (options.pilot && options.from !== undefined)
    throw new InputError("--pilot and --from each choose the code to start from. Choose one.");
  const store = new DiskStore(options, true);
  const challenge = options.challenge === undefined ? undefined : findChallenge(options.challenge, store);
  const answers = challenge && answerTo(challenge);
  const pilot = challenge ? hasOpenPilot(challenge.scenario) : options.pilot;
  if (options.pilot && !pilot)
    throw new InputError(`${answers?.challenge} is a challenge for rockets, so it cannot go with --pilot.`);
  const { mod, main } = newMod(storeWith(store, options.from === undefined ? [] : [options.from]), id, {
    from: options.from,
    answers,
    pilot,
    schemas: SUPPORT_FOLDER,
  });
  await store.save(mod);
  const config = withFile(displayPath(store.path), () => setUpEditor(store.path));

  print(oneLine(`Made ${displayPath(join(store.path, id, main))}`), "green");
  if (store.list().includes(id)) print(oneLine(`It replaces the shipped ${id} for as long as it is there.`));
  if (config) print(`Made ${displayPath(config)}, which gives your editor completion and errors.`);
  const next = answers
    ? `score it with \`rocketthink challenge ${answers.challenge} --mod ${id}\``
    : pilot
      ? `watch it with \`rocketthink play --scenario ${id}/sparring\``
      : "fire it with `rocketthink play`";
  print(oneLine(`Open it in your editor, and ${next}.`));
}
