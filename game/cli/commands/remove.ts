import { InputError } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { displayPath } from "../../disk/files.ts";
import { storeToEdit } from "../../disk/outside-mods.ts";
import { retryIfStale } from "../../store/store.ts";
import { printKept } from "../output/kept.ts";
import { oneLine, print } from "../output/terminal.ts";

export default async function remove(names: string[], options: ModsOption & { force?: boolean }): Promise<void> {
  const store = new DiskStore(options);
  for (const name of names) {
    const { path } = storeToEdit(store, name);
    if (path !== store.path)
      throw new InputError(`${name} is not among your mods. To remove it, add --mods ${displayPath(path)}`);
  }
  const ids = store.resolveIds(names);
  await retryIfStale(async () => {
    const current = new DiskStore(options);
    printKept(await current.remove(ids, options.force === true), current.kept, options);
  });
  print(oneLine(`Removed ${ids.join(", ")}`), "green");
}
