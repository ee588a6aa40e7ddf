/**
 * Reads QuickJS's call stack from its memory. This runs no script, so it works after a trap and with a full heap.
 *
 * When ops run out, the innermost function is often a short helper, and the loop at fault is in one of its callers.
 * So the stack is sampled whenever QuickJS polls for an interrupt, and each frame is stamped with when it was first
 * seen. The trace of an overrun starts at the innermost frame that has been running for half of the allowance.
 */

import {
  BYTECODE,
  CURRENT_FRAME_OFFSET,
  FRAME,
  OBJECT,
  POLL_COUNTER_OFFSET,
  SCRATCH,
  SCRIPT_CLASSES,
  STACK_FLOOR,
} from "./layout.ts";
import { lineOfInstruction } from "./line-table.ts";
import type { ObjectReader } from "./object-reader.ts";
import type { ContextAddresses, WasmInstance } from "./wasm-instance.ts";

/** In branches and calls. The interval doubles, so that a loop with few branches and dear built-ins is sampled too. */
const POLL_INTERVAL = { first: 100, longest: 10_000 } as const;
/** A call is not sampled until it has spent this share of its allowance, which most calls never do. */
const UNSAMPLED_SHARE = 1 / 16;
/** A stamp is the ops spent, in units that let the largest allowance fit above the lowest byte of a frame's mode. */
const STAMP = { shift: 8, ops: 64 } as const;
/** More frames than the stack can hold. A sandbox that has crashed may have any bytes in its memory. */
const MAX_FRAMES = 2000;
const MAX_TRACED_FRAMES = 50;

export class CallStack {
  /** The trace at the first poll after the ops ran out, if there has been one since `begin`. */
  overrunTrace: string | undefined;
  private allowance = 0;
  private interval = 0;

  constructor(
    private readonly wasm: WasmInstance,
    private readonly addresses: ContextAddresses,
    private readonly reader: ObjectReader,
  ) {}

  begin(allowance: number): void {
    this.allowance = allowance;
    this.overrunTrace = undefined;
    this.wasm.setWord(SCRATCH.allowance, allowance);
    this.pollAfter(POLL_INTERVAL.first);
  }

  private pollAfter(interval: number): void {
    this.interval = interval;
    this.wasm.setWord(this.addresses.context + POLL_COUNTER_OFFSET, interval);
  }

  poll(opsLeft: number): void {
    if (opsLeft < 0) {
      this.overrunTrace ??= this.traceOfRunaway();
      return;
    }
    this.pollAfter(Math.min(2 * this.interval, POLL_INTERVAL.longest));
    const spent = this.allowance - opsLeft;
    if (spent < this.allowance * UNSAMPLED_SHARE) return;
    const stamp = Math.ceil(spent / STAMP.ops) << STAMP.shift;
    // QuickJS sets the mode of each new frame, which clears the stamp of an earlier frame at the same address.
    for (const frame of this.frames())
      if (this.firstSeenAt(frame) === 0)
        this.wasm.setWord(frame + FRAME.mode, this.wasm.word(frame + FRAME.mode) | stamp);
  }

  /** Whether the stack guard has trapped. A trap leaves the stack pointer where it was. */
  get hasOverflowed(): boolean {
    return this.wasm.c.getStackPointer() < STACK_FLOOR;
  }

  /** A line for each script frame, innermost first, in the form of an Error's `stack`. */
  trace(frames = this.frames()): string {
    return frames
      .slice(0, MAX_TRACED_FRAMES)
      .map((frame) => `    at ${this.placeOf(frame)}\n`)
      .join("");
  }

  traceOfRunaway(): string {
    const frames = this.frames();
    const isOld = (frame: number): boolean =>
      this.firstSeenAt(frame) > 0 && this.firstSeenAt(frame) <= this.allowance / 2;
    return this.trace(frames.slice(Math.max(0, frames.findIndex(isOld))));
  }

  private firstSeenAt(frame: number): number {
    return (this.wasm.word(frame + FRAME.mode) >>> STAMP.shift) * STAMP.ops;
  }

  /** The frames of functions that have bytecode, innermost first. */
  private frames(): number[] {
    const { wasm } = this;
    const frames: number[] = [];
    let frame = wasm.word(this.addresses.runtime + CURRENT_FRAME_OFFSET);
    for (let count = 0; frame && count < MAX_FRAMES; count++, frame = wasm.word(frame + FRAME.caller))
      if (SCRIPT_CLASSES.includes(wasm.bytes[wasm.word(frame + FRAME.function) + OBJECT.class] ?? 0))
        frames.push(frame);
    return frames;
  }

  private placeOf(frame: number): string {
    const { wasm } = this;
    const bytecode = wasm.word(wasm.word(frame + FRAME.function) + BYTECODE.inFunction);
    const table = wasm.word(bytecode + BYTECODE.lineTable);
    const line = lineOfInstruction(
      wasm.bytes.subarray(table, table + wasm.word(bytecode + BYTECODE.lineTableBytes)),
      wasm.word(frame + FRAME.counter) - wasm.word(bytecode + BYTECODE.code) - 1,
    );
    return `${this.reader.textOfAtom(wasm.word(bytecode + BYTECODE.file))}:${line}`;
  }
}
