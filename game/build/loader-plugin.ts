/** Makes the loader smaller for the page's workers, since it is part of an exported site's first load. */

import { normalizePath, type Plugin } from "vite";

const SYNTAXES = /const mixinPlugins = \{[^}]*\};/;

export const loaderPlugin: Plugin = {
  name: "rocketthink:loader",
  apply: "build",
  transform(code, id): string | undefined {
    const path = normalizePath(id);
    // The compiler inlines the SDK from its source, and has no use for the comments.
    if (/\/sdk\/\w+\.ts\?raw$/.test(path)) return code.replace(/\/\*\*.*?\*\//g, "");
    if (!path.endsWith("@babel/parser/lib/index.js")) return undefined;
    // Babel's parser can also read Flow and JSX, which no mod can have.
    if (!SYNTAXES.test(code)) this.error("Babel's parser no longer lists its syntaxes in `mixinPlugins`.");
    return code.replace(SYNTAXES, "const mixinPlugins = { typescript };");
  },
};
