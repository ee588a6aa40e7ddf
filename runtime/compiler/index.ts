/**
 * Compiles a mod's `"use fast"` functions to WebAssembly, in two steps. `check/` turns their syntax into the IR of
 * `ir.ts`, or says what is outside the subset. `emit/` turns the IR into a module, with the prices of `operators.ts`.
 * Both work on one function at a time, and the numbers of `tables.ts` link the functions.
 */

import { toBase64 } from "@exodus/bytes/base64.js";
import type { Problem } from "../common/errors.ts";
import { MAX_COMPILED, MAX_IN_COMPILED } from "../common/limits.ts";
import type { Program } from "../common/program.ts";
import type { Declaration } from "./check/context.ts";
import { checkFunctions, findMisuses, type Script, TOO_LARGE, withCommas } from "./check/index.ts";
import { type FunctionMeaning, ModNames } from "./check/names.ts";
import { lineOf, problemAt } from "./check/syntax.ts";
import type { Reusable } from "./check/unit.ts";
import { isFastFunction } from "./directive.ts";
import { emitModule } from "./emit/module.ts";
import { planFunctions } from "./emit/plan.ts";
import type { IrFunction } from "./ir.ts";
import { Tables, usesOf } from "./tables.ts";

export type { Declaration, Script };

export interface Sources {
  readonly key: string;
  readonly scripts: readonly Script[];
  readonly findFile: ConstructorParameters<typeof ModNames>[0];
}

export interface Compilation {
  readonly problems: readonly Problem[];
  readonly program?: Program;
  /** The declarations that must put their values in the program's slots. */
  readonly fills: ReadonlyMap<Declaration, number>;
}

const MAX_REMEMBERED_MODS = 4;
/** The checks from each mod's last version that compiled, with the least recently compiled mod first. */
const remembered = new Map<string, Reusable>();

function remember(key: string, reusable: Reusable): void {
  remembered.delete(key);
  remembered.set(key, reusable);
  if (remembered.size > MAX_REMEMBERED_MODS) remembered.delete(remembered.keys().next().value as string);
}

export function compileFunctions({ key, scripts, findFile }: Sources, isCounting = false): Compilation {
  const names = new ModNames(findFile);
  const fast = scripts.flatMap((script) =>
    names.functionsIn(script).filter(({ file, node }) => file === script && isFastFunction(node)),
  );
  const { unit, problems } = checkFunctions(names, fast, remembered.get(key));
  problems.push(...scripts.flatMap((script) => findMisuses(script, fast)));
  if (problems.length > 0 || fast.length === 0) return { problems, fills: new Map() };

  const checked = fast.map(({ id }) => unit.checked.get(id) as IrFunction);
  const plans = planFunctions(checked);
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
  const tables = new Tables(checked, (id) => names.declarationOf(id) as Declaration);
  const { functions, constants, slots, records, places, stops, declared } = tables;
  const wasm = emitModule({ functions, constants, plans, linker: tables, isCounting });
  // The counters of a trace are not the author's code.
  if (wasm.length > MAX_COMPILED.bytes && !isCounting) return refuse(fast[0] as FunctionMeaning, TOO_LARGE);
  remember(key, unit.reusable);
  const wasmBase64 = toBase64(wasm as Uint8Array<ArrayBuffer>);
  const lists = { records: records.items, places: places.items, stops: stops.items };
  const fills = new Map([...declared.values()].map(({ declaration, slot }) => [declaration, slot]));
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
  const names = new ModNames(findFile);
  const all = scripts.flatMap((script) => names.functionsIn(script).filter(({ file }) => file === script));
  const { checked } = checkFunctions(names, all).unit;
  const plain = all.filter(({ node }) => !isFastFunction(node));
  return plain.flatMap(({ id, name, file, node }) => {
    const candidate = checked.get(id);
    if (!candidate) return [];
    const callees = [...usesOf(candidate, checked)].flatMap(
      (used) => plain.find((other) => other.id === used && used !== id)?.name ?? [],
    );
    return { name, file: file.path, line: lineOf(node), lastLine: node.loc?.end.line ?? 0, callees };
  });
}
