/** What `#runtime` resolves to under Node: all of `internal.ts`, and the parts that need a file system. */
export * from "../internal.ts";
export {
  compileWithTimeout,
  listFiles,
  listMod,
  listMods,
  listModsIn,
  listZips,
  type ModListing,
  readMod,
  signatureOf,
} from "./read-mods.ts";
export { ModWatcher, type WatchOptions } from "./watch-mods.ts";
