import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { oneLine, print } from "../terminal.ts";

export default async function remove(names: string[], options: ModsOption & { force?: boolean }): Promise<void> {
  const store = new DiskStore(options);
  const ids = store.resolveIds(names);
  for (const line of await store.remove(ids, options.force === true)) print(oneLine(line));
  print(oneLine(`Removed ${ids.join(", ")}`), "green");
}
