import type { ModListing } from "#runtime";
import { digest, isConflictCopy, loadEngine, writePack } from "#runtime";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { identityOf } from "../../server/files.ts";
import { noteLinks } from "../faults.ts";
import { checkOutputs, writeOutput } from "../output-files.ts";
import { oneLine, plural, print, printNote } from "../terminal.ts";

interface Options extends ModsOption {
  readonly output: string;
  readonly name?: string;
  readonly packVersion?: string;
  readonly author?: string;
  readonly description?: string;
}

export default async function pack(names: string[], options: Options): Promise<void> {
  const { name, packVersion: version, author, description } = options;
  const given = Object.entries({ name, version, author, description }).filter(([, value]) => value !== undefined);
  const store = new DiskStore(options);
  const gathered = store.pack(await loadEngine(), names, Object.fromEntries(given));
  // An earlier pack in the mod's own folder is replaced, and must not end up inside the new one.
  const earlier = /\.zip$/i.test(options.output) ? identityOf(options.output) : undefined;
  const inputsOf = (id: string): ModListing["files"] =>
    store
      .get(id)
      .files.filter(({ path, location }) => !(earlier && /\.zip$/i.test(path) && identityOf(location) === earlier));
  const mods = gathered.mods.map((mod) => ({
    ...mod,
    files: new Map(inputsOf(mod.id).map(({ path }) => [path, mod.files.get(path) as Uint8Array])),
  }));
  checkOutputs(
    [options.output],
    store,
    mods.flatMap(({ id }) => inputsOf(id).map(({ location }) => location)),
  );
  const contents = { ...gathered, mods };
  const bytes = writePack(contents);
  writeOutput(options.output, [bytes]);
  noteLinks(store, contents);
  for (const { id, files } of contents.mods) {
    for (const path of files.keys())
      if (isConflictCopy(path, files))
        printNote(oneLine(`Warning: ${id}/${path} looks like a conflict copy from a cloud drive, and is in the pack.`));
    print(oneLine(`${id}: ${plural(files.size, "file")}`));
  }
  print(`${Math.ceil(bytes.length / 1024)} KiB, SHA-256 ${digest(bytes)}`);
}
