import { digest, loadEngine, writePack } from "#runtime";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { writeOutput } from "../output-files.ts";
import { oneLine, plural, print } from "../terminal.ts";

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
  const contents = new DiskStore(options).pack(await loadEngine(), names, Object.fromEntries(given));
  const bytes = writePack(contents);
  writeOutput(options.output, [bytes]);
  for (const { id, files } of contents.mods) print(oneLine(`${id}: ${plural(files.size, "file")}`));
  print(`${Math.ceil(bytes.length / 1024)} KiB, SHA-256 ${digest(bytes)}`);
}
