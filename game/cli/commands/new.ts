import { extname, join } from "node:path";
import { API_VERSION, InputError, MANIFEST_FILE } from "#runtime";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { displayPath, withFile } from "../../server/files.ts";
import { SUPPORT_FOLDER } from "../../server/transaction.ts";
import { setUpEditor } from "../editor-setup.ts";
import starter from "../starter/main.ts.txt?raw";
import starterScenario from "../starter/scenario.json?raw";
import { oneLine, print } from "../terminal.ts";

interface Draft {
  readonly files: Iterable<readonly [path: string, content: Uint8Array]>;
  readonly manifest: object;
  readonly main: string;
}

const STARTER: Draft = {
  files: [
    ["main.ts", Buffer.from(starter)],
    ["scenarios/head-on.json", Buffer.from(starterScenario)],
  ],
  manifest: { description: "" },
  main: "main.ts",
};

function copyOf(name: string, store: DiskStore): Draft {
  const stored = store.get(name);
  const { problem, main, manifest } = store.find(stored.id);
  if (problem) throw new InputError(`Cannot copy ${name}: ${problem.message}`);
  const { id: _id, name: _name, ...kept } = manifest;
  const loneMain = `main${extname(main)}`;
  const files = [...store.readWhole(stored.id).files].map(
    ([path, bytes]) => [stored.isLone ? loneMain : path, bytes] as const,
  );
  return { files, manifest: kept, main: stored.isLone ? loneMain : main.slice(stored.id.length + 1) };
}

export default async function create(id: string, options: ModsOption & { from?: string }): Promise<void> {
  const store = new DiskStore(options, true);
  store.checkNewId(id);
  const draft = options.from === undefined ? STARTER : copyOf(options.from, store);
  const manifest = {
    $schema: `../${SUPPORT_FOLDER}/mod.schema.json`,
    api: API_VERSION,
    name: id,
    ...draft.manifest,
    version: "0.1.0",
  };
  const files = new Map(draft.files).set(MANIFEST_FILE, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
  await store.save({ id, isLone: false, files });
  const config = withFile(displayPath(store.path), () => setUpEditor(store.path));

  print(oneLine(`Made ${displayPath(join(store.path, id, draft.main))}`), "green");
  if (store.list().includes(id)) print(oneLine(`It replaces the shipped ${id} for as long as it is there.`));
  if (config) print(`Made ${displayPath(config)}, which gives your editor completion and errors.`);
  print("Open it in your editor, and fire it with `rocketthink play`.");
}
