import { DiskStore, type ModsOption } from "../../server/disk-store.ts";
import { retryIfStale } from "../../store/store.ts";
import { oneLine, print } from "../terminal.ts";

export default async function remove(names: string[], options: ModsOption & { force?: boolean }): Promise<void> {
  const ids = new DiskStore(options).resolveIds(names);
  const notes = await retryIfStale(() => new DiskStore(options).remove(ids, options.force === true));
  for (const line of notes) print(oneLine(line));
  print(oneLine(`Removed ${ids.join(", ")}`), "green");
}
