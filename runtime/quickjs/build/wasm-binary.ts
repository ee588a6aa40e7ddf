/** Just enough of the WebAssembly binary format to walk a module and write it back. */
import { concat } from "../../common/bytes.ts";

export class WasmReader {
  offset = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.offset >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.offset++];
    if (byte === undefined) throw new Error("The WebAssembly module ends too early");
    return byte;
  }

  /** Reads an unsigned LEB128. A signed LEB128 is skipped correctly too, though its value is wrong. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  take(length: number): Uint8Array {
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }

  rest(): Uint8Array {
    return this.take(this.bytes.length - this.offset);
  }
}

/** Encodes a signed LEB128. For a value that is not negative, the result is also a valid unsigned LEB128. */
export function leb(value: number): number[] {
  const low = value & 0x7f;
  const high = value >> 7;
  const isLast = high === (low & 0x40 ? -1 : 0);
  return isLast ? [low] : [low | 0x80, ...leb(high)];
}

/** Encodes an unsigned LEB128, which is a byte shorter than the signed one from 64 to 127. */
const unsigned = (value: number): number[] =>
  value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >> 7)];

export function sized(content: ArrayLike<number>): Uint8Array {
  return concat([unsigned(content.length), content]);
}

export const SECTION = {
  type: 1,
  function: 3,
  table: 4,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
} as const;
export const TYPE = { i32: 0x7f, i64: 0x7e, function: 0x60, none: 0x40 } as const;
const HEADER_BYTES = 8;
const EXPORT_KIND = { function: 0, table: 1, global: 3 } as const;

export interface Instruction {
  readonly opcode: number;
  readonly bytes: Uint8Array;
}

export interface WasmFunction {
  readonly index: number;
  readonly type: number;
  /** The declarations of its locals, as they are encoded, and how many locals they declare. */
  readonly declarations: Uint8Array;
  readonly locals: number;
  readonly instructions: readonly Instruction[];
}

type Edit = (instruction: Instruction, within: WasmFunction, position: number) => number[] | undefined;

/** The first operand of an instruction whose opcode is one byte: a callee, a type or a local. */
export const operandOf = ({ bytes }: Instruction): number => new WasmReader(bytes.subarray(1)).number();

function readBody(body: Uint8Array): Omit<WasmFunction, "index" | "type"> {
  const reader = new WasmReader(body);
  let locals = 0;
  for (let groups = reader.number(); groups > 0; groups--, reader.byte()) locals += reader.number();
  const declarations = body.subarray(0, reader.offset);
  const instructions: Instruction[] = [];
  while (!reader.done) {
    const start = reader.offset;
    instructions.push({ opcode: readInstruction(reader), bytes: body.subarray(start, reader.offset) });
  }
  return { declarations, locals, instructions };
}

/** A module that is being added to. Only `reorderFunctions` changes an existing index. */
export class WasmModule {
  readonly sections = new Map<number, Uint8Array>();
  private readonly header: Uint8Array;
  private readonly imports: WebAssembly.ModuleImportDescriptor[];

  constructor(wasm: Uint8Array<ArrayBuffer>) {
    const reader = new WasmReader(wasm);
    this.header = reader.take(HEADER_BYTES);
    while (!reader.done) this.sections.set(reader.byte(), reader.take(reader.number()));
    this.imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm));
  }

  /** The names of the imports of one kind, in index order. */
  imported(kind: "function" | "global"): string[] {
    return this.imports.filter((entry) => entry.kind === kind).map(({ name }) => name);
  }

  open(section: number): WasmReader {
    return new WasmReader(this.sections.get(section) ?? Uint8Array.of(0));
  }

  /** Returns the position of the first new entry. */
  append(section: number, ...entries: ArrayLike<number>[]): number {
    const reader = this.open(section);
    const count = reader.number();
    this.sections.set(section, concat([leb(count + entries.length), reader.rest(), ...entries]));
    return count;
  }

  /** Adds a function with no locals but its parameters, and returns its index. */
  addFunction(parameters: number[], results: number[], code: number[]): number {
    const type = this.append(SECTION.type, [TYPE.function, ...sized(parameters), ...sized(results)]);
    this.append(SECTION.code, sized([0, ...code, OPCODE.end]));
    return this.imported("function").length + this.append(SECTION.function, leb(type));
  }

  /** The exported functions. */
  exports(): { name: string; index: number }[] {
    const reader = this.open(SECTION.export);
    return Array.from({ length: reader.number() }).flatMap(() => {
      const [name, kind, index] = [
        new TextDecoder().decode(reader.take(reader.number())),
        reader.byte(),
        reader.number(),
      ];
      return kind === EXPORT_KIND.function ? { name, index } : [];
    });
  }

  addExport(name: string, index: number, kind: keyof typeof EXPORT_KIND = "function"): void {
    this.append(SECTION.export, [...sized(new TextEncoder().encode(name)), EXPORT_KIND[kind], ...leb(index)]);
  }

  /** Adds functions to the function table, which must have `size` entries. */
  growTable(size: number, functions: readonly number[]): void {
    const table = this.open(SECTION.table);
    const heading = [...table.take(3)];
    if (table.number() !== size || !table.done) throw new Error("QuickJS's table of functions has changed");
    this.sections.set(SECTION.table, Uint8Array.from([...heading, ...leb(size + functions.length)]));
    this.append(SECTION.element, [0, ...constant(size), OPCODE.end, functions.length, ...functions.flatMap(leb)]);
  }

  /** The module's own functions, in index order. */
  functions(): WasmFunction[] {
    const [types, code] = [this.open(SECTION.function), this.open(SECTION.code)];
    const first = this.imported("function").length;
    code.number();
    return Array.from({ length: types.number() }, (_, position) => {
      const type = types.number();
      return { index: first + position, type, ...readBody(code.take(code.number())) };
    });
  }

  /** Replaces each instruction for which `edit` returns code. */
  editInstructions(edit: Edit): void {
    const bodies = this.functions().map((within) => {
      const code = within.instructions.map((instruction, at) => edit(instruction, within, at) ?? instruction.bytes);
      return sized(concat([within.declarations, ...code]));
    });
    this.sections.set(SECTION.code, concat([leb(bodies.length), ...bodies]));
  }

  /** The segments that fill the function table: each one's kind and offset, as they are encoded, and its functions. */
  private tableSegments(): { heading: Uint8Array; entries: number[] }[] {
    const reader = this.open(SECTION.element);
    return Array.from({ length: reader.number() }, () => {
      const start = reader.offset;
      reader.number();
      while (readInstruction(reader) !== OPCODE.end);
      const heading = reader.bytes.subarray(start, reader.offset);
      return { heading, entries: Array.from({ length: reader.number() }, () => reader.number()) };
    });
  }

  /** The indices of the functions that an indirect call can reach. */
  tableEntries(): number[] {
    return this.tableSegments().flatMap(({ entries }) => entries);
  }

  /** Renumbers the module's own functions, and every reference to them. `order` lists each one's present index. */
  reorderFunctions(order: readonly number[]): void {
    const first = this.imported("function").length;
    const moved = new Map(order.map((index, position) => [index, first + position]));
    const renumber = (index: number): number => moved.get(index) ?? index;
    const list = (items: readonly ArrayLike<number>[]): Uint8Array => concat([unsigned(items.length), ...items]);
    const [own, exports, segments] = [this.functions(), this.exports(), this.tableSegments()];
    const functions = order.map((index) => own[index - first] as WasmFunction);
    const bodies = functions.map(({ declarations, instructions }) => {
      const code = instructions.map((instruction) =>
        instruction.opcode === OPCODE.call
          ? [OPCODE.call, ...unsigned(renumber(operandOf(instruction)))]
          : instruction.bytes,
      );
      return sized(concat([declarations, ...code]));
    });
    const table = segments.map(({ heading, entries }) => concat([heading, list(entries.map(renumber).map(unsigned))]));
    this.sections.set(SECTION.function, list(functions.map(({ type }) => unsigned(type))));
    this.sections.set(SECTION.code, list(bodies));
    this.sections.set(SECTION.element, list(table));
    this.sections.set(SECTION.start, Uint8Array.from(unsigned(renumber(this.open(SECTION.start).number()))));
    this.sections.set(SECTION.export, list([]));
    for (const { name, index } of exports) this.addExport(name, renumber(index));
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return concat([this.header, ...[...this.sections].flatMap(([id, content]) => [[id], sized(content)])]);
  }
}

export const get = (global: number): number[] => [OPCODE.globalGet, ...leb(global)];
export const set = (global: number): number[] => [OPCODE.globalSet, ...leb(global)];
export const local = (index: number): number[] => [OPCODE.localGet, ...leb(index)];
export const constant = (value: number): number[] => [OPCODE.const, ...leb(value)];

export const OPCODE = {
  unreachable: 0x00,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  load64: 0x29,
  store: 0x36,
  store64: 0x37,
  const: 0x41,
  lessThan: 0x48,
  atLeast: 0x4e,
  add: 0x6a,
  subtract: 0x6b,
  shiftRight: 0x76,
  wrap: 0xa7,
  memoryCopy: 0xfc0a,
  memoryFill: 0xfc0b,
} as const;

/** Steps over one instruction and returns its opcode. An unknown opcode throws, because it might hide a loop. */
export function readInstruction(reader: WasmReader): number {
  const first = reader.byte();
  const opcode = first === 0xfc ? 0xfc00 + reader.number() : first;
  const within = (low: number, high: number): boolean => opcode >= low && opcode <= high;
  let operands: number;
  if (opcode === 0x0e) operands = reader.number() + 1;
  else if (opcode === 0x43 || opcode === 0x44) {
    reader.take(opcode === 0x43 ? 4 : 8);
    operands = 0;
  } else if (opcode === OPCODE.callIndirect || within(0x28, 0x3e) || opcode === OPCODE.memoryCopy) operands = 2;
  else if (within(0x02, 0x04) || within(0x0c, 0x0d) || within(0x20, 0x24) || within(0x3f, 0x42)) operands = 1;
  else if (opcode === OPCODE.call || opcode === OPCODE.memoryFill) operands = 1;
  else if (within(0x45, 0xc4) || within(0xfc00, 0xfc07)) operands = 0;
  else if ([0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b].includes(opcode)) operands = 0;
  else throw new Error(`Cannot meter the WebAssembly opcode 0x${opcode.toString(16)}`);
  for (; operands > 0; operands--) reader.number();
  return opcode;
}
