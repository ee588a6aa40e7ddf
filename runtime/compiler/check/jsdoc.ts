/** Reads the types that JavaScript gives in JSDoc comments, as the TypeScript that they stand for. */

import { parse } from "@babel/parser";
import type { Node } from "@babel/types";
import type { SourceFile } from "./syntax.ts";

const MAX_COMMENT_LENGTH = 4000;
const MAX_DECLARATIONS = 200;
/** A tag, its type and its name. */
const TAG = /@(\w+?)s?[ \t]*\{([^@\n]{1,500})\}[ \t]*\[?([\w$]*)/g;

/** Returns nothing for text that does not parse, which the type checker reports. */
function statementsIn(text: string): Node[] {
  try {
    return parse(text, { sourceType: "module", plugins: ["typescript"] }).program.body;
  } catch {
    return [];
  }
}

interface Commented {
  readonly statement: Node;
  readonly comment: string;
}

export function commentBefore({ text }: SourceFile, statement: Node): string {
  const start = statement.start ?? 0;
  const before = text.slice(Math.max(0, start - MAX_COMMENT_LENGTH), start).trimEnd();
  return before.endsWith("*/") ? before.slice(before.lastIndexOf("/*")) : "";
}

/**
 * Returns the type that a tag gives in the comment before a statement.
 * @param name That of a parameter, for the tag "param".
 */
export function typeInComment({ comment, statement }: Commented, tag: string, name = ""): Node | undefined {
  const written = [...comment.matchAll(TAG)].find(
    (found) => found[1] === tag && (tag !== "param" || found[3] === name),
  );
  // No type is a statement, so the caller refuses that as it does any type that it cannot hold.
  return written && (statementsIn(`type T = ${written[2]}`)[0] ?? statement);
}

const isAboutTypes = ({ type }: Node): boolean => type === "ImportDeclaration" || type === "TSTypeAliasDeclaration";

/** A statement for each `@import` and `@typedef` in a file, with the TypeScript that it was parsed from. */
export function declarationsInComments({ text }: SourceFile): Map<Node, string> {
  if (!/@(import|typedef)/.test(text)) return new Map();
  const imports = [...text.matchAll(/@(import [^@\n]{1,500}?from ["'][^"'\n]{1,500}["'])/g)].map(
    ([, line]) => `${line}`,
  );
  const aliases: { name: string; type: string; fields: string[] }[] = [];
  for (const [, tag, type = "", name = ""] of text.matchAll(TAG))
    if (tag === "typedef") aliases.push({ name, type, fields: [] });
    else if (tag === "property" || tag === "prop") aliases.at(-1)?.fields.push(`${name}: ${type}`);
  const types = aliases.map(({ name, type, fields }) => `type ${name} = ${fields.length > 0 ? `{ ${fields} }` : type}`);
  const written = [...imports, ...types].slice(0, MAX_DECLARATIONS);
  return new Map(
    written.flatMap((line) =>
      statementsIn(line)
        .filter(isAboutTypes)
        .map((statement) => [statement, line] as const),
    ),
  );
}
