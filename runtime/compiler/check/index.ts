/** Checks a mod's compiled functions: first their size and the places of the directives, and then each one's code. */

import type { Node } from "@babel/types";
import type { Problem } from "../../common/errors.ts";
import { MAX_COMPILED } from "../../common/limits.ts";
import { DIRECTIVE } from "../../common/program.ts";
import type { FunctionMeaning, ModNames } from "./names.ts";
import { lineOf, problemAt, quote, type SourceFile } from "./syntax.ts";
import { ModUnit, type Reusable } from "./unit.ts";

export interface Script extends SourceFile {
  /** Every node that is not inside a type. */
  readonly nodes: readonly { readonly node: Node }[];
}

export const TOO_LARGE =
  "the code is too large once its inner functions are inlined. Move them to the top level, or compile less.";

const sizeOf = ({ node: { start, end } }: FunctionMeaning): number => (end ?? 0) - (start ?? 0);
const linesOf = ({ node }: FunctionMeaning): number => (node.loc?.end.line ?? 0) - lineOf(node) + 1;
export const withCommas = (count: number): string => count.toLocaleString("en");

/** Finds the directives that would do nothing, and the changes to built-ins that compiled code would not see. */
export function findMisuses(script: Script, functions: readonly FunctionMeaning[]): Problem[] {
  const honoured = new Set<Node>(
    functions.flatMap(({ node: { body } }) => ("directives" in body ? body.directives : [])),
  );
  // A function inside a compiled one is compiled with it.
  const isInside = ({ start }: Node): boolean =>
    functions.some(
      ({ file, node }) => file === script && (start ?? 0) > (node.start ?? 0) && (start ?? 0) < (node.end ?? 0),
    );
  const suspects = script.nodes.filter(
    ({ node: { type } }) => type === "Directive" || type === "ExpressionStatement" || type === "AssignmentExpression",
  );
  return suspects.flatMap(({ node }) => {
    if (node.type === "Directive" && node.value.value === DIRECTIVE && !honoured.has(node) && !isInside(node))
      return problemAt(
        script,
        node,
        "only a named function at the top level of a file is compiled. Move this code to one, and call it from here.",
      );
    if (
      node.type === "ExpressionStatement" &&
      node.expression.type === "StringLiteral" &&
      node.expression.value === DIRECTIVE
    )
      return problemAt(script, node, "this has to be the first thing in its function's body. Move it up.");
    const isPatch =
      node.type === "AssignmentExpression" &&
      /^(Math|Vec)[.[]/.test(script.text.slice(node.start ?? 0, (node.start ?? 0) + 5));
    return isPatch && functions.length > 0
      ? problemAt(
          script,
          node,
          `compiled code would not see this change to ${quote(script, node.left)}. Give your own function another name.`,
        )
      : [];
  });
}

function overLimit(functions: readonly FunctionMeaning[]): Problem[] {
  const totals = { functions: 0, characters: 0, lines: 0 };
  for (const meaning of functions) {
    totals.functions++;
    totals.characters += sizeOf(meaning);
    totals.lines += linesOf(meaning);
    for (const what of ["functions", "characters", "lines"] as const)
      if (totals[what] > MAX_COMPILED[what])
        return [
          problemAt(
            meaning.file,
            meaning.node,
            `a mod may compile ${withCommas(MAX_COMPILED[what])} ${what}, and this passes that. Compile only the loops that cost most.`,
          ),
        ];
  }
  return [];
}

export function checkFunctions(
  names: ModNames,
  functions: readonly FunctionMeaning[],
  earlier?: Reusable,
): { unit: ModUnit; problems: Problem[] } {
  const unit = new ModUnit(names, earlier);
  const problems = overLimit(functions);
  if (problems.length > 0) return { unit, problems };
  unit.checkAll(functions);
  const refused = functions.find(({ id }) => !unit.checked.has(id));
  problems.push(...unit.problems.flatMap((problem) => problem ?? []));
  if (refused && problems.length === 0) problems.push(problemAt(refused.file, refused.node, TOO_LARGE));
  return { unit, problems };
}
