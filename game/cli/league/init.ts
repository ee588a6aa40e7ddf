/** Starts a league's folder. No file that is there already is changed. */

import { basename, join, resolve } from "node:path";
import { InputError, inFile, pathInMods } from "#runtime";
import type { DiskStore } from "../../disk/disk-store.ts";
import { writeTree } from "../../disk/files.ts";
import { ENTRIES_FOLDER } from "../../disk/league-entries.ts";
import { SETTINGS_FILE } from "../../disk/league-folder.ts";
import { packageVersion } from "../../disk/package.ts";
import { pathExists } from "../../disk/transaction.ts";
import { DEFAULT_ROUNDS, DEFAULT_RULESET, MAX_NAME_LENGTH, SETTINGS_FORMAT } from "../../lab/league/settings.ts";
import { mapNamesFor } from "../../sim/map.ts";
import { SHIPPED_IDS } from "../../store/shipped.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { oneLine, print, printNote } from "../output/terminal.ts";
import readme from "./readme.md.txt?raw";
import workflow from "./workflow.yml.txt?raw";

const INSTRUCTIONS = "Send your file to the organiser, or add it to entries/ in a pull request.";

function shippedEntries(store: DiskStore): [string, Uint8Array][] {
  return SHIPPED_IDS.filter((id) => store.list().includes(id)).flatMap((id) => {
    const mod = store.readWhole(id);
    return [...mod.files].map(([path, bytes]): [string, Uint8Array] => [
      `${ENTRIES_FOLDER}/${pathInMods(mod, path)}`,
      bytes,
    ]);
  });
}

/** @param shipped If given, its shipped mods are entered. */
export function initLeague(folder: string, shipped: DiskStore | undefined): ExitStatus {
  const settingsFile = join(folder, SETTINGS_FILE);
  if (pathExists(settingsFile))
    throw new InputError("There is a league here already, and it is left as it is.", inFile(settingsFile));
  const name = basename(resolve(folder)).slice(0, MAX_NAME_LENGTH);
  const rules = { ruleset: DEFAULT_RULESET, rounds: DEFAULT_ROUNDS, maps: mapNamesFor(DEFAULT_RULESET) };
  const filledIn = (template: string): string => template.replaceAll("VERSION", packageVersion());
  const files: [string, Uint8Array | string][] = [
    [`${ENTRIES_FOLDER}/.gitkeep`, ""],
    ...(shipped ? shippedEntries(shipped) : []),
    ["README.md", filledIn(readme)],
    [".gitignore", "/site/\n"],
    [".github/workflows/league.yml", filledIn(workflow)],
    // This comes last, so that a start that fails can be made again.
    [
      SETTINGS_FILE,
      `${JSON.stringify({ format: SETTINGS_FORMAT, name, ...rules, instructions: INSTRUCTIONS }, null, 2)}\n`,
    ],
  ];
  // An entry that is there already must not gain the files of a shipped mod with its id.
  const ownerOf = (path: string): string => join(folder, /^entries\/[^/]+/.exec(path)?.[0] ?? path);
  const present = new Set(files.map(([path]) => ownerOf(path)).filter(pathExists));
  writeTree(
    folder,
    files.filter(([path]) => !present.has(ownerOf(path))),
  );
  for (const path of present) printNote(oneLine(`${path} is there already, and is left as it is.`));
  print(oneLine(`Started a league in ${resolve(folder)}. Its README says how to run it.`), "green");
  const entries = join(folder, ENTRIES_FOLDER);
  print(
    oneLine(
      `Put mods' folders or zips in ${entries}, and run: rocketthink league ${folder} --site ${join(folder, "site")}`,
    ),
  );
  return EXIT.ok;
}
