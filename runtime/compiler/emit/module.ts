/** Emits a mod's checked functions as one WebAssembly module, which imports the sandbox's own memory and meter. */

import { MEMORY_BYTES } from "../../common/limits.ts";
import type { CompiledFunction, Constant } from "../../common/program.ts";
import { OP, TYPE, type ValueType } from "../opcodes.ts";
import { LIBRARY, type LibraryName } from "../operators.ts";
import { GLOBAL, IMPORTS, type Linker, MISSING_TYPE } from "./body.ts";
import { Code } from "./code.ts";
import { emitEntry } from "./entry.ts";
import { emitFunction } from "./function.ts";
import type { Plan } from "./plan.ts";

const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { type: 1, import: 2, function: 3, global: 6, export: 7, code: 10 } as const;
const KIND = { function: 0, memory: 2, global: 3 } as const;
const PAGE_BYTES = 65_536;
const encoder = new TextEncoder();

type Signature = readonly [parameters: readonly ValueType[], results: readonly ValueType[]];

function signatureOfImport(name: string): Signature {
  if (name === "request") return [["i32", "i64", "i32", "i32", "i32"], ["i64"]];
  if (name === "hypot") return [["i32", "i64", "i32", "i32"], ["i64"]];
  return [Array(LIBRARY[name as LibraryName].operands).fill("f64"), ["f64"]];
}

export interface ModuleParts {
  readonly functions: readonly CompiledFunction[];
  readonly constants: readonly Constant[];
  readonly plans: readonly Plan[];
  readonly linker: Linker;
  readonly isCounting: boolean;
}

export function emitModule({ functions, constants, plans, linker, isCounting }: ModuleParts): Uint8Array {
  const bodies = [
    ...plans.map((plan) => emitFunction(plan, isCounting)),
    emitEntry(functions, constants, plans, isCounting),
  ];
  const signatures: Signature[] = [
    ...IMPORTS.map(signatureOfImport),
    [[], ["f64", "i32", "i32"]],
    ...bodies.map(({ parameters, results }): Signature => [parameters, results]),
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
  section(SECTION.function, [...bodies.keys()], (code, index) => code.leb(MISSING_TYPE + 1 + index));
  section(SECTION.global, ["stop"], (code) => code.byte(TYPE.i32).byte(1).i32(0).byte(OP.end));
  section(SECTION.export, ["entry"], (code, name) =>
    code
      .sized(encoder.encode(name))
      .byte(KIND.function)
      .leb(IMPORTS.length + plans.length),
  );
  section(SECTION.code, bodies, (code, body) => code.sized(body.link(linker)));
  return module.bytes;
}
