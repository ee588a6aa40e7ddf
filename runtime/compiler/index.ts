/**
 * Compiles a mod's `"use fast"` functions to WebAssembly, in two steps. `check/` turns their syntax into the IR of
 * `ir.ts`, or says what is outside the subset. `emit/` turns the IR into a module, with the prices of `operators.ts`.
 */

import type { Node } from "@babel/types";
import { toBase64 } from "@exodus/bytes/base64.js";
import type { Problem } from "../common/errors.ts";
import { MAX_COMPILED, MAX_IN_COMPILED } from "../common/limits.ts";
import type { CompiledFunction, Constant, Program } from "../common/program.ts";
import type { CheckedFunction, Declaration } from "./check/context.ts";
import { type FunctionMeaning, Names } from "./check/names.ts";
import { lineOf, problemAt, quote, type SourceFile } from "./check/syntax.ts";
import { ModUnit } from "./check/unit.ts";
import { DIRECTIVE, isFastFunction } from "./directive.ts";
import { emitModule, planFunctions } from "./emit/module.ts";

export type { Declaration };

export interface Script extends SourceFile {
  /** Every node that is not inside a type. */
  readonly nodes: readonly { readonly node: Node }[];
}

export interface Sources {
  readonly key: string;
  readonly scripts: readonly Script[];
  readonly findFile: ConstructorParameters<typeof Names>[0];
}

export interface Compilation {
  readonly problems: readonly Problem[];
  readonly program?: Program;
  /** The declarations that must put their values in the program's slots. */
  readonly fills: ReadonlyMap<Declaration, number>;
}

const TOO_LARGE =
  "the code is too large once its inner functions are inlined. Move them to the top level, or compile less.";

const sizeOf = ({ node: { start, end } }: FunctionMeaning): number => (end ?? 0) - (start ?? 0);
const linesOf = ({ node }: FunctionMeaning): number => (node.loc?.end.line ?? 0) - lineOf(node) + 1;
const withCommas = (count: number): string => count.toLocaleString("en");

/** Finds the directives that would do nothing, and the changes to built-ins that compiled code would not see. */
function misuses(script: Script, functions: readonly FunctionMeaning[]): Problem[] {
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

function check(names: Names, functions: readonly FunctionMeaning[]): { unit: ModUnit; problems: Problem[] } {
  const unit = new ModUnit(names, functions);
  const problems = overLimit(functions);
  if (problems.length > 0) return { unit, problems };
  unit.checkAll();
  const refused = functions.find((_, index) => !unit.checked[index]);
  problems.push(...unit.problems.flatMap((problem) => problem ?? []));
  if (refused && problems.length === 0) problems.push(problemAt(refused.file, refused.node, TOO_LARGE));
  return { unit, problems };
}

/** All that a function uses, itself or through the functions that it calls. */
function usesOf({ uses }: CheckedFunction, byMeaning: ReadonlyMap<Declaration, CheckedFunction>): Declaration[] {
  const all = new Set(uses);
  for (const used of all) for (const further of byMeaning.get(used)?.uses ?? []) all.add(further);
  return [...all];
}

export function compileFunctions({ key, scripts, findFile }: Sources, isCounting: boolean): Compilation {
  const names = new Names(findFile);
  const fast = scripts.flatMap((script) =>
    names.functionsIn(script).filter(({ file, node }) => file === script && isFastFunction(node)),
  );
  const { unit, problems } = check(names, fast);
  problems.push(...scripts.flatMap((script) => misuses(script, fast)));
  const fills = new Map<Declaration, number>();
  if (problems.length > 0 || fast.length === 0) return { problems, fills };

  const { tables, cellsOf } = unit;
  const checked = unit.checked as CheckedFunction[];
  const byMeaning = new Map<Declaration, CheckedFunction>(checked.map((one) => [one.meaning, one]));
  for (const meaning of fast) fills.set(meaning, tables.takeSlots(2));
  for (const { uses } of checked) for (const used of uses) if (!fills.has(used)) fills.set(used, tables.takeSlots(1));
  const slotOf = (declaration: Declaration): number => fills.get(declaration) as number;
  const read = [...cellsOf].filter(([meaning]) => fills.has(meaning));
  const constants = read.map(
    ([meaning, { type, cell }]): Constant => ({
      name: meaning.name,
      type: tables.withSlots(type),
      slot: slotOf(meaning),
      cell,
    }),
  );
  const functions = checked.map((one): CompiledFunction => {
    const { meaning, parameters, result } = one;
    const uses = usesOf(one, byMeaning);
    return {
      name: meaning.name,
      place: `${meaning.file.path}:${lineOf(meaning.node)}`,
      slot: slotOf(meaning),
      parameters: parameters.map((parameter) => ({ ...parameter, type: tables.withSlots(parameter.type) })),
      result: tables.withSlots(result),
      constants: read.flatMap(([constant], index) => (uses.includes(constant) ? index : [])),
      needs: uses.map(slotOf),
    };
  });

  const plans = planFunctions(
    functions,
    checked.map(({ statements }) => statements),
  );
  const refuse = ({ file, node }: FunctionMeaning, message: string): Compilation => ({
    problems: [problemAt(file, node, message)],
    fills: new Map(),
  });
  const crowded = fast[plans.findIndex(({ isCrowded }) => isCrowded)];
  const { locals, arrays } = MAX_IN_COMPILED;
  if (crowded)
    return refuse(
      crowded,
      `this holds over ${withCommas(locals)} numbers or ${arrays} arrays at once. Keep them in one typed array.`,
    );
  const wasm = emitModule({ functions, constants, plans, tables, isCounting });
  // The counters of a trace are not the author's code.
  if (wasm.length > MAX_COMPILED.bytes && !isCounting) return refuse(fast[0] as FunctionMeaning, TOO_LARGE);
  const wasmBase64 = toBase64(wasm as Uint8Array<ArrayBuffer>);
  const { slots, records, places, stops } = tables;
  const lists = { records: records.items, places, stops: stops.items };
  return { problems, fills, program: { key, wasmBase64, slots, functions, constants, ...lists, isCounting } };
}

export interface Candidate {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly lastLine: number;
  /** The other functions that it calls, which would need the directive too. */
  readonly callees: readonly string[];
}

/** The top-level functions that have no directive, and that would compile if they and their callees had one. */
export function findCandidates({ scripts, findFile }: Sources): Candidate[] {
  const names = new Names(findFile);
  const all = scripts.flatMap((script) => names.functionsIn(script).filter(({ file }) => file === script));
  const checked = check(names, all).unit.checked.flatMap((one) => one ?? []);
  const byMeaning = new Map<Declaration, CheckedFunction>(checked.map((one) => [one.meaning, one]));
  const isPlain = (used: Declaration): boolean => used.kind === "function" && !isFastFunction(used.node);
  return checked
    .filter(({ meaning }) => isPlain(meaning))
    .map((one) => {
      const { name, file, node } = one.meaning;
      const callees = usesOf(one, byMeaning).filter((used) => used !== one.meaning && isPlain(used));
      return {
        name,
        file: file.path,
        line: lineOf(node),
        lastLine: node.loc?.end.line ?? 0,
        callees: callees.map((used) => used.name),
      };
    });
}
