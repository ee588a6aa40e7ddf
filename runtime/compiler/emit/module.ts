/** Emits a mod's checked functions as one WebAssembly module, which imports the sandbox's own memory and meter. */

import { MEMORY_BYTES } from "../../common/limits.ts";
import type { CompiledFunction, Constant } from "../../common/program.ts";
import { partsOf, type Statement } from "../ir.ts";
import { OP, TYPE, type ValueType } from "../opcodes.ts";
import { LIBRARY, type LibraryName } from "../operators.ts";
import type { Tables } from "../tables.ts";
import { Body, GLOBAL, IMPORTS } from "./body.ts";
import { Code } from "./code.ts";
import { emitEntry } from "./entry.ts";
import { FunctionEmitter, type Plan, passedAs } from "./function.ts";
import { allocateLocals } from "./locals.ts";
import { findRanges } from "./ranges.ts";
import { findScattered } from "./scatter.ts";

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, global: 6, export: 7, code: 10 } as const;
const KIND = { function: 0, memory: 2, global: 3 } as const;
const PAGE_BYTES = 65_536;
/** A frame has this much besides its locals: its return address, the emitter's own locals and some operands. */
const FRAME_BYTES = 128;
const encoder = new TextEncoder();

type Signature = readonly [parameters: readonly ValueType[], results: readonly ValueType[]];

function signatureOfImport(name: string): Signature {
  if (name === "request") return [["i32", "i64", "i32", "i32", "i32"], ["i64"]];
  if (name === "hypot") return [["i32", "i64", "i32", "i32"], ["i64"]];
  return [Array(LIBRARY[name as LibraryName].operands).fill("f64"), ["f64"]];
}

const calleesOf = (statements: readonly Statement[]): number[] =>
  statements
    .filter(({ action }) => action.op === "call")
    .flatMap(({ action }) => ("callee" in action ? action.callee : []));

export function planFunctions(
  functions: readonly CompiledFunction[],
  bodies: readonly (readonly Statement[])[],
): Plan[] {
  const callees = bodies.map(calleesOf);
  const called = new Set(callees.flat());
  const plans = functions.map(({ parameters, result }, index): Plan => {
    const statements = bodies[index] ?? [];
    findRanges(statements);
    findScattered(statements, called.has(index));
    const frame = allocateLocals(statements);
    const code = new Body(
      ["i64", "i32", ...parameters.flatMap(({ type }) => partsOf(type)).map(passedAs)],
      ["i64", ...partsOf(result).map(passedAs)],
    );
    const loops = statements.filter(({ action }) => action.op === "loop").length;
    const frameBytes =
      FRAME_BYTES + 8 * (frame.types.length + loops + 2 * (code.parameters.length + code.results.length));
    return {
      ...frame,
      statements,
      code,
      frameBytes,
      allocates: statements.some(({ action }) => action.op === "allocate"),
    };
  });
  const allocating = new Set(plans.flatMap(({ allocates }, index) => (allocates ? index : [])));
  for (const callee of allocating)
    for (const [caller, plan] of plans.entries()) {
      if (!callees[caller]?.includes(callee)) continue;
      plan.allocates = true;
      allocating.add(caller);
    }
  return plans;
}

export interface ModuleParts {
  readonly functions: readonly CompiledFunction[];
  readonly constants: readonly Constant[];
  readonly plans: readonly Plan[];
  readonly tables: Tables;
  readonly isCounting: boolean;
}

export function emitModule({ functions, constants, plans, tables, isCounting }: ModuleParts): Uint8Array {
  // Each function has a type of its own, at its own index, and the type of a block follows them.
  const setting = { plans, tables, isCounting, missingType: IMPORTS.length + plans.length + 1 };
  for (const plan of plans) new FunctionEmitter(plan, setting).emitAll();
  const bodies = [...plans.map(({ code }) => code), emitEntry(functions, constants, setting)];
  const signatures: Signature[] = [
    ...IMPORTS.map(signatureOfImport),
    ...bodies.map(({ parameters, results }): Signature => [parameters, results]),
    [[], ["f64", "i32", "i32"]],
  ];

  const module = new Code().append(HEADER);
  const section = <Item>(id: number, items: readonly Item[], write: (code: Code, item: Item) => unknown): void => {
    const code = new Code();
    module.byte(id).sized(code.list(items, (item) => write(code, item)).bytes);
  };
  section(SECTION.type, signatures, (code, lists) => {
    code.byte(TYPE.function);
    for (const types of lists) code.sized(types.map((type) => TYPE[type]));
  });
  const imports: [from: string, name: string, description: Code][] = [
    [
      "host",
      "memory",
      new Code()
        .byte(KIND.memory)
        .byte(0)
        .leb(MEMORY_BYTES / PAGE_BYTES),
    ],
    ...Object.keys(GLOBAL)
      .slice(0, GLOBAL.stop)
      .map((name): (typeof imports)[number] => [
        "host",
        name,
        new Code().append([KIND.global, TYPE.i32, Number(name === "ops")]),
      ]),
    ...IMPORTS.map((name, index): (typeof imports)[number] => [
      name === "request" ? "host" : "math",
      name,
      new Code().byte(KIND.function).leb(index),
    ]),
  ];
  section(SECTION.import, imports, (code, [from, name, { bytes }]) =>
    code.sized(encoder.encode(from)).sized(encoder.encode(name)).append(bytes),
  );
  section(SECTION.function, [...bodies.keys()], (code, index) => code.leb(IMPORTS.length + index));
  section(SECTION.global, ["stop"], (code) => code.byte(TYPE.i32).byte(1).i32(0).byte(OP.end));
  section(SECTION.export, ["entry"], (code, name) =>
    code
      .sized(encoder.encode(name))
      .byte(KIND.function)
      .leb(IMPORTS.length + plans.length),
  );
  section(SECTION.code, bodies, (code, body) => code.sized(body.finish()));
  return module.bytes;
}
