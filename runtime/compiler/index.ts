/**
 * Compiles a mod's `"use fast"` functions to WebAssembly, in two steps. `check/` turns their syntax into the IR of
 * `ir.ts`, or says what is outside the subset. `emit/` turns the IR into a module, with the prices of `operators.ts`.
 */

import { toBase64 } from "@exodus/bytes/base64.js";
import type { Problem } from "../common/errors.ts";
import { MAX_COMPILED, MAX_IN_COMPILED } from "../common/limits.ts";
import type { CompiledFunction, Constant, Program } from "../common/program.ts";
import type { CheckedFunction, Declaration } from "./check/context.ts";
import { checkFunctions, findMisuses, type Script, TOO_LARGE, withCommas } from "./check/index.ts";
import { type FunctionMeaning, Names } from "./check/names.ts";
import { lineOf, problemAt } from "./check/syntax.ts";
import { isFastFunction } from "./directive.ts";
import { emitModule, planFunctions } from "./emit/module.ts";

export type { Declaration, Script };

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
  const { unit, problems } = checkFunctions(names, fast);
  problems.push(...scripts.flatMap((script) => findMisuses(script, fast)));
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
  const checked = checkFunctions(names, all).unit.checked.flatMap((one) => one ?? []);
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
