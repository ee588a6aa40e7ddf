/**
 * Writes `dist/types/lib`: TypeScript's declarations of the standard library, cut down to what the sandbox has. No
 * choice of TypeScript's own `lib` setting can leave out `Date` or `Intl`. `globals.test.ts` compares the result with
 * the sandbox.
 */

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parse } from "@babel/parser";
import type { Node } from "@babel/types";
import type { Plugin } from "vite";

const WANTED =
  /^lib\.(es5|decorators|es20(1[5-9]|2[0-5])\.(?!full).+|es2026\.(collection|error|iterator|math))\.d\.ts$/;
/** Their types stay, because other declarations and npm packages mention them. */
const MISSING_VALUES = ["Date", "WeakRef", "FinalizationRegistry", "Atomics"];
/** The deprecated statics, such as `RegExp.$1`, are all that this interface has under a quoted name or these names. */
const LEGACY_REGEXP = /^("|\$|(input|lastMatch|lastParen|leftContext|rightContext)\b)/;

const ADDED = `
/** Returns a deep copy. A \`Vec\` cannot change, so it is kept as it is. Other objects lose their class. */
declare function structuredClone<T>(value: T): T;
/** What a stack overflow throws. */
declare var InternalError: ErrorConstructor;
`;

const isValue = ({ type }: Node): boolean => type === "VariableDeclaration" || type === "TSDeclareFunction";

function missingIn(statement: Node, source: string): Node[] {
  const textOf = ({ start, end }: Node): string => source.slice(start ?? 0, end ?? 0);
  if (statement.type === "VariableDeclaration")
    return statement.declarations.some(({ id }) => id.type === "Identifier" && MISSING_VALUES.includes(id.name))
      ? [statement]
      : [];
  if (statement.type === "TSInterfaceDeclaration" && statement.id.name === "RegExpConstructor")
    return statement.body.body.filter((member) => LEGACY_REGEXP.test(textOf(member)));
  const isIntl = statement.type === "TSModuleDeclaration" && textOf(statement.id) === "Intl";
  return isIntl && statement.body?.type === "TSModuleBlock" ? statement.body.body.filter(isValue) : [];
}

function cutDown(source: string): string {
  const { body } = parse(source, { sourceType: "module", plugins: [["typescript", { dts: true }]] }).program;
  return body
    .flatMap((statement) => missingIn(statement, source))
    .reduceRight(
      (text, { start, end, leadingComments }) =>
        text.slice(0, leadingComments?.findLast(({ value }) => value.startsWith("*"))?.start ?? start ?? 0) +
        text.slice(end ?? 0),
      source,
    )
    .replace(/^\/\/\/ <reference.*\r?\n/gm, "");
}

export function standardLibraryPlugin(root: string): Plugin {
  return {
    name: "rocketthink:standard-library",
    async buildApp(): Promise<void> {
      const fromTypeScript = createRequire(
        createRequire(join(root, "package.json")).resolve("typescript/package.json"),
      );
      const native = fromTypeScript.resolve(`@typescript/typescript-${process.platform}-${process.arch}/package.json`);
      const folder = join(dirname(native), "lib");
      const names = readdirSync(folder)
        .filter((name) => WANTED.test(name))
        .sort();
      const texts = names.map((name) => cutDown(readFileSync(join(folder, name), "utf8")));
      const isModule = (text: string): boolean => /^export \{\}/m.test(text);
      const heading = "// TypeScript's declarations, changed by Rocketthink to match its sandbox.\n";
      const output = join(root, "dist/types/lib");
      mkdirSync(output, { recursive: true });
      writeFileSync(
        join(output, "globals.d.ts"),
        [heading, ...texts.filter((text) => !isModule(text)), ADDED].join("\n"),
      );
      writeFileSync(join(output, "iterator.d.ts"), [heading, ...texts.filter(isModule)].join("\n"));
    },
  };
}
