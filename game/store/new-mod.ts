/** The files of a new mod: the starter, or a copy of another mod. */

import { API_VERSION, InputError, MANIFEST_FILE, type PackedMod } from "#runtime";
import { originOf } from "./origins.ts";
import pilotStarter from "./pilot-starter.ts.txt?raw";
import { manifestOfCopy } from "./renaming.ts";
import starter from "./starter.ts.txt?raw";
import type { ModStore } from "./store.ts";

export interface Answered {
  readonly challenge: string;
  readonly starter?: string | undefined;
}

export interface ModOrigin {
  /** The id of the mod to copy. */
  readonly from?: string | undefined;
  /** The id to credit, if the mod that is copied is known to its author by another. */
  readonly copiedFrom?: string | undefined;
  /** The challenge that the mod is to answer. Without `from`, the mod begins as the challenge's starter. */
  readonly answers?: Answered | undefined;
  /** Whether to begin as the starter that has a pilot, if neither `from` nor the challenge supplies the code. */
  readonly pilot?: boolean | undefined;
}

interface NewModOptions extends ModOrigin {
  /** The folder that has the JSON Schemas, relative to the mods folder, if there is one. */
  readonly schemas?: string;
}

interface Template {
  readonly files: Iterable<readonly [path: string, content: Uint8Array]>;
  readonly manifest: object;
  readonly main: string;
}

const jsonFile = (value: object): Uint8Array => new TextEncoder().encode(`${JSON.stringify(value, null, 2)}\n`);

/** The scenario that each starter comes with, and its name. */
const HEAD_ON = ["head-on", { extends: "head-on", expect: { hitRate: { min: 0.9 } } }] as const;
const SPARRING = [
  "sparring",
  {
    description: "A match against sparring. Raise the win rate that it expects as your pilot gets better.",
    ruleset: "standoff",
    map: "canyon",
    duration: 60,
    fragLimit: 3,
    players: [
      { name: "you", behaviour: { type: "pilot" } },
      { name: "sparring", behaviour: { type: "pilot", mod: "sparring" } },
    ],
    trials: 10,
    expect: { winRate: { min: 0 } },
  },
] as const;

function starterTemplate({ schemas, answers, pilot }: NewModOptions): Template {
  const main = ["main.ts", new TextEncoder().encode(answers?.starter ?? (pilot ? pilotStarter : starter))] as const;
  if (answers) return { files: [main], manifest: { description: "" }, main: "main.ts" };
  const $schema = schemas && `../../${schemas}/scenario.schema.json`;
  const [name, scenario] = pilot ? SPARRING : HEAD_ON;
  return {
    files: [main, [`scenarios/${name}.json`, jsonFile({ $schema, format: 1, ...scenario })]],
    manifest: { description: "" },
    main: "main.ts",
  };
}

function templateFrom(store: ModStore, name: string): Template {
  const { id } = store.get(name);
  const { problem, main, manifest } = store.find(id);
  if (problem) throw new InputError(`Cannot copy ${name}: ${problem.message}`);
  const { id: _id, name: _name, ...kept } = manifest;
  const { isLone, files } = store.readWhole(id);
  const loneMain = `main${main.slice(id.length)}`;
  return {
    files: [...files].map(([path, bytes]) => [isLone ? loneMain : path, bytes]),
    // A copy of a copy goes on naming the first original.
    manifest: { ...(originOf(store, id) !== null && { copiedFrom: id }), ...kept },
    main: isLone ? loneMain : main.slice(id.length + 1),
  };
}

/** Returns the mod, which is always a folder and is not yet saved, and the path of its main file. */
export function newMod(store: ModStore, id: string, options: NewModOptions): { mod: PackedMod; main: string } {
  store.checkNewId(id);
  const { from, copiedFrom, schemas, answers } = options;
  const { files, manifest, main } = from === undefined ? starterTemplate(options) : templateFrom(store, from);
  const $schema = schemas && `../${schemas}/mod.schema.json`;
  const fields = {
    $schema,
    api: API_VERSION,
    name: id,
    ...manifest,
    ...(copiedFrom !== undefined && { copiedFrom }),
    ...(answers && { challenge: answers.challenge }),
    version: "0.1.0",
  };
  const copied = new Map(files).get(MANIFEST_FILE);
  const ownManifest = copied ? manifestOfCopy(copied, id, fields) : jsonFile(fields);
  return { mod: { id, isLone: false, files: new Map(files).set(MANIFEST_FILE, ownManifest) }, main };
}
