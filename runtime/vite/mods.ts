/** `rocketthink/vite/mods`: the page's side of the Vite plugin. Everything exported here is kept in every later release. */

import { hot, mods } from "virtual:rocketthink-mods";
import type { ModChange } from "../loader/mod.ts";
import type { Runtime } from "../scheduler/runtime.ts";

const latest = new Map(mods.map((mod) => [mod.source.id, mod]));
const listeners = new Set<(changes: readonly ModChange[]) => void>();

hot?.on("rocketthink:changes", (changes) => {
  for (const change of changes) {
    if (change.type === "changed") latest.set(change.mod.source.id, change.mod);
    else if (change.type === "removed") latest.delete(change.id);
  }
  for (const listener of listeners) listener(changes);
});
hot?.send(
  "rocketthink:opened",
  mods.map(({ source, hash }) => [source.id, hash]),
);

function apply(runtime: Runtime, change: ModChange): void {
  if (change.type === "changed") runtime.load(change.mod);
  else if (change.type === "removed") runtime.unload(change.id);
  else {
    const isQuarantined = runtime.mods().some(({ id, status }) => id === change.id && status === "quarantined");
    const mod = latest.get(change.id);
    if (isQuarantined && mod) runtime.load(mod);
  }
}

/**
 * Loads every mod in the plugin's folder. In development, each save is then loaded too, until you call the function
 * that this returns. Do that when you close the runtime.
 * @param onChange Called after the mods have been saved, added or removed.
 */
export function loadMods(runtime: Runtime, onChange?: () => void): () => void {
  const listener = (changes: readonly ModChange[]): void => {
    for (const change of changes) apply(runtime, change);
    onChange?.();
  };
  for (const mod of latest.values()) runtime.load(mod);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
