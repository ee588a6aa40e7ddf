/** Builds the page with Phaser's core in place of all of Phaser, most of which is physics, tilemaps and sound. */

import { join } from "node:path";
import { normalizePath, type Plugin } from "vite";

const ENTRY = "\0phaser-core";
/** Phaser's source tests `typeof NAME` for each optional part, and its own build replaces that with true or false. */
const UNUSED_PARTS = /typeof (FEATURE_SOUND|WEBGL_DEBUG|PLUGIN_\w+)/g;

export function phaserPlugin(root: string): Plugin {
  const source = normalizePath(join(root, "node_modules/phaser/src"));
  const quoted = (file: string): string => JSON.stringify(`${source}/${file}`);
  return {
    name: "rocketthink:phaser",
    apply: "build",
    enforce: "pre",
    resolveId: (id) => (id === "phaser" ? ENTRY : undefined),
    load: (id) =>
      id === ENTRY
        ? `export { default } from ${quoted("phaser-core.js")}; import ${quoted("gameobjects/extern/ExternFactory.js")};`
        : undefined,
    transform: (code, id) =>
      normalizePath(id).startsWith(source)
        ? code.replace(UNUSED_PARTS, "false").replace("global.Phaser = Phaser;", "")
        : undefined,
  };
}
