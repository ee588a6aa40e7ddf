import { normalizePath } from "vite";

/**
 * Vitest turns each use of an imported name into a call of a getter, which makes the sim take twice as long as it does
 * when built. This plugin reads each name once, into a constant. That is safe because the source has no import cycle,
 * which the linter refuses, and no exported variable that changes, which this plugin refuses.
 */
export function fastImportsPlugin(root) {
  const folders = ["game", "runtime", "sdk"].map((folder) => `${normalizePath(root)}/${folder}/`);
  return {
    name: "rocketthink:fast-imports",
    enforce: "post",
    transform(source, id) {
      if (!id.endsWith(".ts") || !folders.some((folder) => id.startsWith(folder))) return undefined;
      let code = source;
      for (const { type, start, end, specifiers, declaration, source: from } of this.parse(source).body.toReversed()) {
        if (type === "ExportNamedDeclaration" && ["let", "var"].includes(declaration?.kind))
          this.error("An exported variable must be a constant, since the tests read each import once.");
        if (type !== "ImportDeclaration" || specifiers.length === 0) continue;
        if (!specifiers.every((specifier) => specifier.type === "ImportSpecifier")) continue;
        const names = specifiers.map(({ imported, local }) => `${imported.name}: ${local.name}`);
        const module = `imported${start}`;
        // Every line keeps its number, so the source map still holds.
        const lineBreaks = source.slice(start, end).replace(/[^\n]/g, "");
        const statements = `import * as ${module} from ${from.raw}; const { ${names} } = ${module};`;
        code = code.slice(0, start) + statements + lineBreaks + code.slice(end);
      }
      return { code, map: null };
    },
  };
}
