import { join } from "node:path";
import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { displayPath, withFile } from "../../server/files.ts";
import { SUPPORT_FOLDER } from "../../server/transaction.ts";
import { newMod } from "../../store/new-mod.ts";
import { setUpEditor } from "../editor-setup.ts";
import { oneLine, print } from "../terminal.ts";

export default async function create(id: string, options: ModsOption & { from?: string }): Promise<void> {
  const store = new DiskStore(options, true);
  const { mod, main } = newMod(store, id, { from: options.from, schemas: SUPPORT_FOLDER });
  await store.save(mod);
  const config = withFile(displayPath(store.path), () => setUpEditor(store.path));

  print(oneLine(`Made ${displayPath(join(store.path, id, main))}`), "green");
  if (store.list().includes(id)) print(oneLine(`It replaces the shipped ${id} for as long as it is there.`));
  if (config) print(`Made ${displayPath(config)}, which gives your editor completion and errors.`);
  print("Open it in your editor, and fire it with `rocketthink play`.");
}
