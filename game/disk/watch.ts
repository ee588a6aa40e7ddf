/** Watches a store's folders. This is apart from the store, so that only a command that watches loads chokidar. */

import { type ModChange, ModWatcher, type WatchOptions } from "#runtime";
import { compileUnlessBuilt } from "./compile.ts";
import type { DiskStore } from "./disk-store.ts";
import { SHIPPED_FOLDERS } from "./package.ts";

export function watchStore(
  store: DiskStore,
  onChange: (changes: ModChange[]) => void,
  options: WatchOptions,
): ModWatcher {
  return new ModWatcher(store.folders, onChange, {
    ...options,
    replaceable: SHIPPED_FOLDERS,
    compile: compileUnlessBuilt,
  });
}
