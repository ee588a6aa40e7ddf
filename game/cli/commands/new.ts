import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { InputError } from "../../../runtime/common/errors.ts";
import { caseKey, isLitter, whyUnportable } from "../../../runtime/common/file-names.ts";
import { API_VERSION } from "../../../runtime/common/limits.ts";
import { MANIFEST_FILE } from "../../../runtime/loader/manifest.ts";
import { RESERVED_ID } from "../../../runtime/loader/mod.ts";
import { displayPath, ModsFolder, type ModsOption } from "../../server/disk-store.ts";
import { withFile } from "../../server/files.ts";
import { SUPPORT_FOLDER } from "../../server/transaction.ts";
import { setUpEditor } from "../editor-setup.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import starter from "../starter/main.ts.txt?raw";
import starterScenario from "../starter/scenario.json?raw";
import { oneLine, print } from "../terminal.ts";

interface Draft {
  readonly files: Record<string, string | Uint8Array>;
  readonly manifest: object;
  readonly main: string;
}

function checkId(id: string, folder: ModsFolder): void {
  const objection =
    caseKey(id) === RESERVED_ID
      ? "is reserved"
      : (whyUnportable(id) ?? (isLitter(id) && "would be taken for an editor's litter"));
  if (objection) throw new InputError(`The id "${id}" ${objection}. Choose another, such as "my-rocket".`);
  const names = existsSync(folder.path) ? readdirSync(folder.path) : [];
  const taken = names.find((name) =>
    [id, `${id}.ts`, `${id}.js`].some((spelling) => caseKey(spelling) === caseKey(name)),
  );
  if (taken)
    throw new InputError(
      `${displayPath(join(folder.path, taken))} is already there, and is left as it is. Choose another id.`,
    );
}

function copyOf(name: string, folder: ModsFolder): Draft {
  const listing = folder.listing(name);
  const { problem, main, manifest } = folder.find(listing.id);
  if (problem) throw new InputError(`Cannot copy ${name}: ${problem.message}`);
  const { id: _id, name: _name, ...kept } = manifest;
  const loneMain = `main${extname(main)}`;
  const files = Object.fromEntries(
    listing.files.map(({ path, location }) => [listing.isLone ? loneMain : path, readFileSync(location)]),
  );
  return { files, manifest: kept, main: listing.isLone ? loneMain : main.slice(listing.id.length + 1) };
}

export default function create(id: string, options: ModsOption & { from?: string }): ExitStatus {
  const folder = new ModsFolder(options, true);
  checkId(id, folder);
  const draft =
    options.from === undefined
      ? {
          files: { "main.ts": starter, "scenarios/head-on.json": starterScenario },
          manifest: { description: "" },
          main: "main.ts",
        }
      : copyOf(options.from, folder);
  const manifest = {
    $schema: `../${SUPPORT_FOLDER}/mod.schema.json`,
    api: API_VERSION,
    name: id,
    ...draft.manifest,
    version: "0.1.0",
  };
  const root = join(folder.path, id);
  const config = withFile(displayPath(root), () => {
    for (const [path, content] of Object.entries({
      ...draft.files,
      [MANIFEST_FILE]: `${JSON.stringify(manifest, null, 2)}\n`,
    })) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content, { flag: "wx" });
    }
    return setUpEditor(folder.path);
  });

  print(oneLine(`Made ${displayPath(join(root, draft.main))}`), "green");
  if (folder.listings.has(id)) print(oneLine(`It replaces the shipped ${id} for as long as it is there.`));
  if (config) print(`Made ${displayPath(config)}, which gives your editor completion and errors.`);
  print("Open it in your editor, and fire it with `rocketthink play`.");
  return EXIT.fine;
}
