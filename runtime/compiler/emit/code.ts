/** Writes the WebAssembly binary format, and names the blocks that are open so that a branch needs no counting. */

import { F64, I32, I64, OP, TYPE, type ValueType } from "../opcodes.ts";

const double = new Float64Array(1);
const doubleBytes = new Uint8Array(double.buffer);

export class Code {
  private buffer = new Uint8Array(1024);
  protected length = 0;
  private readonly heights = new Map<object, number>();
  private height = 0;

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.buffer);
    this.buffer = larger;
  }

  byte(byte: number): this {
    this.reserve(1);
    this.buffer[this.length++] = byte;
    return this;
  }

  append(bytes: ArrayLike<number>): this {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** The pieces between relocations are so short that making a view of each would take longer than this loop. */
  appendPart(bytes: Uint8Array, start: number, end: number): this {
    this.reserve(end - start);
    const { buffer } = this;
    let { length } = this;
    for (let at = start; at < end; at++) buffer[length++] = bytes[at] as number;
    this.length = length;
    return this;
  }

  /** Writes a signed LEB128. For a value that is not negative, that is also a valid unsigned one. */
  leb(value: number): this {
    for (let rest = value; ; ) {
      const next = Math.floor(rest / 128);
      const low = rest - next * 128;
      if (next === (low & 64 ? -1 : 0)) return this.byte(low);
      this.byte(low | 128);
      rest = next;
    }
  }

  sized(bytes: ArrayLike<number>): this {
    return this.leb(bytes.length).append(bytes);
  }

  list<Item>(items: readonly Item[], write: (item: Item) => unknown): this {
    this.leb(items.length);
    for (const item of items) write(item);
    return this;
  }

  op(opcode: number): this {
    return opcode > 0xff ? this.byte(opcode >> 8).byte(opcode & 0xff) : this.byte(opcode);
  }

  ops(opcodes: readonly number[]): this {
    for (const opcode of opcodes) this.op(opcode);
    return this;
  }

  i32(value: number): this {
    return this.byte(I32.const).leb(value | 0);
  }

  /** The value must be one that a double holds exactly. */
  i64(value: number): this {
    return this.byte(I64.const).leb(value);
  }

  f64(value: number): this {
    // Processors differ in the sign of the NaN that they work out, and a program's bytes must not.
    double[0] = value;
    return this.byte(F64.const).append(Number.isNaN(value) ? [0, 0, 0, 0, 0, 0, 0xf8, 0x7f] : doubleBytes);
  }

  zero(type: ValueType): this {
    return this[type](0);
  }

  get(local: number): this {
    return this.byte(OP.localGet).leb(local);
  }

  set(local: number): this {
    return this.byte(OP.localSet).leb(local);
  }

  tee(local: number): this {
    return this.byte(OP.localTee).leb(local);
  }

  getGlobal(global: number): this {
    return this.byte(OP.globalGet).leb(global);
  }

  setGlobal(global: number): this {
    return this.byte(OP.globalSet).leb(global);
  }

  call(index: number): this {
    return this.byte(OP.call).leb(index);
  }

  /** A load or a store, which promises no alignment. */
  memory(opcode: number, offset = 0): this {
    return this.byte(opcode).byte(0).leb(offset);
  }

  /** @param type The code of a result's type, or the index of a function type. */
  open(opcode: number, name: object = {}, type: ValueType | "none" | number = "none"): this {
    this.heights.set(name, this.height++);
    this.byte(opcode);
    return typeof type === "number" ? this.leb(type) : this.byte(TYPE[type]);
  }

  end(): this {
    this.height--;
    return this.byte(OP.end);
  }

  /** Takes a condition from the stack. With `otherwise`, both branches leave a value of the type. */
  when(then: () => unknown, otherwise?: () => unknown, type: ValueType | "none" = "none"): this {
    this.open(OP.if, this, type);
    then();
    if (otherwise) this.byte(OP.else);
    otherwise?.();
    return this.end();
  }

  depthOf(name: object): number {
    return this.height - 1 - (this.heights.get(name) as number);
  }

  branch(name: object): this {
    return this.byte(OP.br).leb(this.depthOf(name));
  }

  branchIf(name: object): this {
    return this.byte(OP.brIf).leb(this.depthOf(name));
  }
}
