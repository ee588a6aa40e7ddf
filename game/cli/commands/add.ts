import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import {
  type CompiledMod,
  checkPaths,
  compileWithTimeout,
  decodeText,
  InputError,
  isCodeFile,
  loadEngine,
  MANIFEST_FILE,
  MODS_FOLDER,
  packageFolder,
  RESERVED_ID,
} from "#runtime";
import { type DiskMod, DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { displayPath, readTree, withFile, writeTree } from "../../disk/files.ts";
import { storeToEdit } from "../../disk/outside-mods.ts";
import { NpmProject } from "../npm/install.ts";
import { splitSpec } from "../npm/subpaths.ts";
import { isAsAdded, type VendoredPackage, vendorPackage } from "../npm/vendor.ts";
import { oneLine, print, printNote } from "../output/terminal.ts";
import { CONFIG_FILE, PACKAGES_CONFIG, setUpEditor } from "../typescript/editor-setup.ts";

function checkCanHoldPackages(store: DiskStore, { id, isLone, location }: DiskMod, { problem }: CompiledMod): void {
  if (store.isShipped(id))
    throw new InputError(`${id} is shipped with the game. Copy it first: rocketthink new my-${id} --from ${id}`);
  if (isLone) {
    const main = displayPath(join(store.path, id, `main${extname(location)}`));
    throw new InputError(
      `${id} is a lone file, and packages need a folder. Move it to ${main}, beside a ${MANIFEST_FILE} that holds { "api": 1 }.`,
    );
  }
  if (problem) throw new InputError(problem.message, { ...problem, file: problem.file && store.pathOf(problem.file) });
}

async function vendorAll({ manifest, source }: CompiledMod, specs: readonly string[]): Promise<VendoredPackage[]> {
  // A line copied from a package's README often names its types too.
  const typeSpecs = specs.filter((spec) => spec.startsWith("@types/"));
  const wanted = specs.filter((spec) => !typeSpecs.includes(spec)).map(splitSpec);
  if (wanted.length === 0) throw new InputError("Add the package itself: its types come with it.");
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "rocketthink-add-")));
  try {
    const project = await NpmProject.create(folder);
    const packages: VendoredPackage[] = [];
    for (const name of await project.install([...new Set(wanted.map(({ fetch }) => fetch))])) {
      try {
        if (name === RESERVED_ID) throw new InputError("that name is the SDK's.");
        if (Object.hasOwn(manifest.dependencies ?? {}, name))
          throw new InputError(
            `${MANIFEST_FILE} has it in "dependencies", which is for library mods. Delete it there first.`,
          );
        const named = wanted.filter((spec) => spec.name === name).map(({ subpath }) => subpath);
        const request = { name, subpaths: named.length > 0 ? named : [""], typeSpecs };
        packages.push(await vendorPackage(await loadEngine(), project, source, request));
      } catch (error) {
        throw error instanceof InputError
          ? new InputError(`Cannot add ${name}: ${error.message} Nothing was written.`)
          : error;
      }
    }
    return packages;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Throws unless the mod would still be within its limits, and could still be packed. */
function checkFits({ source }: CompiledMod, packages: readonly VendoredPackage[]): void {
  const isReplaced = (path: string): boolean => packages.some(({ name }) => path.startsWith(packageFolder(name)));
  const added = packages.flatMap(({ name, files }) =>
    [...files].map(([path, text]) => [packageFolder(name) + path, text] as const),
  );
  checkPaths(added.map(([path]) => `${MODS_FOLDER}${source.id}/${path}`));
  const files = [
    ...Object.entries(source.files).filter(([path]) => !isReplaced(path)),
    ...added.filter(([path]) => isCodeFile(path)),
  ];
  const { problem } = compileWithTimeout({ id: source.id, files: Object.fromEntries(files) });
  if (problem) throw new InputError(`That would make ${source.id} too large. ${problem.message} Nothing was written.`);
}

function openMod(name: string, options: ModsOption): { store: DiskStore; stored: DiskMod; mod: CompiledMod } {
  const store = storeToEdit(new DiskStore(options), name);
  const stored = store.get(name);
  const mod = stored.compile();
  checkCanHoldPackages(store, stored, mod);
  return { store, stored, mod };
}

export default async function add(name: string, specs: string[], options: ModsOption): Promise<void> {
  const packages = await vendorAll(openMod(name, options).mod, specs);
  // The mod is read again, because its author may have saved, renamed or removed it while npm ran.
  const { store, stored, mod } = openMod(name, options);
  checkFits(mod, packages);

  const folders = packages.map(({ name, files }) => {
    const path = `${stored.id}/${packageFolder(name)}`.slice(0, -1);
    const old = existsSync(join(store.path, path))
      ? withFile(displayPath(join(store.path, path)), () => readTree(join(store.path, path)))
      : undefined;
    const isEdited =
      old !== undefined && !isAsAdded(new Map([...old].map(([file, bytes]) => [file, decodeText(bytes)])));
    return { path, files, isEdited };
  });
  const kept = await store.replaceFolders(stored.id, folders);
  withFile(displayPath(store.path), () => setUpEditor(store.path));
  const hasOwnConfig = existsSync(join(stored.location, CONFIG_FILE));
  if (!hasOwnConfig) writeTree(stored.location, [[CONFIG_FILE, PACKAGES_CONFIG]]);

  for (const { name, summary, notes } of packages) {
    print(oneLine(`Added ${summary} in ${displayPath(join(stored.location, packageFolder(name)))}`), "green");
    for (const note of notes) print(oneLine(note));
  }
  for (const line of kept) print(oneLine(line));
  if (hasOwnConfig && !mod.source.files[CONFIG_FILE]?.includes("typeRoots"))
    printNote(`For your editor to find packages, add "typeRoots": ["./vendor"] to the mod's ${CONFIG_FILE}.`);
}
