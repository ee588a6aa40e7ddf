/**
 * The binary messages that carry input frames and ticks. They use delta encoding: each input frame is written as its
 * change from the previous frame, so both ends keep one codec for the life of a connection.
 */

import { BUTTONS } from "../sim/setup.ts";
import { type InputFrame, MAX_AIM, MAX_AXIS, NO_INPUT_FRAME } from "./input-frame.ts";
import { MAX_SEATS, ProtocolError, TICKS_PER_MESSAGE } from "./protocol.ts";

/**
 * The first byte of each message from the host. Control messages and mods are split into chunks, and the last chunk has
 * `message` or `mod` in place of `chunk`.
 */
export const MESSAGE_KIND = { ticks: 0, chunk: 1, message: 2, mod: 3, forgetMods: 4 } as const;

export interface Tick {
  /** The inputs that changed, in seat order. */
  readonly moves: readonly (readonly [seat: number, frame: InputFrame])[];
  /** The checksum of the match after this tick. Most ticks have none. */
  readonly checksum: number | undefined;
  /** How many of this guest's input frames the host has consumed so far. */
  readonly acked: number;
}

/** A frame starts with a varint that has these flags in its low bits, and one bit for each button above them. */
const CHANGED = { move: 1, aim: 2, mod: 4 } as const;
const FIRST_BUTTON_BIT = 1 << Object.keys(CHANGED).length;
const MAX_VARINT_BYTES = 5;

class Writer {
  readonly bytes: number[] = [];

  /** Writes a varint (LEB128): seven bits in each byte, lowest first. */
  unsigned(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.bytes.push((rest % 128) + 128);
    this.bytes.push(rest);
  }

  /** Zigzag encoding keeps small negative numbers short. */
  signed(value: number): void {
    this.unsigned(value < 0 ? -2 * value - 1 : 2 * value);
  }

  frame(frame: InputFrame, last: InputFrame): void {
    const move = frame.moveX !== last.moveX || frame.moveY !== last.moveY ? CHANGED.move : 0;
    const aim = frame.aimX !== last.aimX || frame.aimY !== last.aimY ? CHANGED.aim : 0;
    const mod = frame.mod !== last.mod ? CHANGED.mod : 0;
    this.unsigned(frame.buttons * FIRST_BUTTON_BIT + (move | aim | mod));
    if (move) this.bytes.push(frame.moveX + MAX_AXIS, frame.moveY + MAX_AXIS);
    if (aim) for (const change of [frame.aimX - last.aimX, frame.aimY - last.aimY]) this.signed(change);
    if (mod) this.unsigned(frame.mod);
  }
}

class Reader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new ProtocolError("input that is cut short");
    return byte;
  }

  unsigned(): number {
    for (let value = 0, place = 0; place < MAX_VARINT_BYTES; place++) {
      const byte = this.byte();
      value += (byte % 128) * (1 << (7 * place));
      if (byte < 128) return value;
    }
    throw new ProtocolError("a number that is too long");
  }

  signed(): number {
    const value = this.unsigned();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  frame(last: InputFrame): InputFrame {
    const head = this.unsigned();
    const buttons = Math.floor(head / FIRST_BUTTON_BIT);
    const moveX = head & CHANGED.move ? this.byte() - MAX_AXIS : last.moveX;
    const moveY = head & CHANGED.move ? this.byte() - MAX_AXIS : last.moveY;
    const aimX = last.aimX + (head & CHANGED.aim ? this.signed() : 0);
    const aimY = last.aimY + (head & CHANGED.aim ? this.signed() : 0);
    const mod = head & CHANGED.mod ? this.unsigned() : last.mod;
    const isInRange = Math.max(moveX, moveY) <= MAX_AXIS && Math.max(Math.abs(aimX), Math.abs(aimY)) <= MAX_AIM;
    if (buttons >= 1 << BUTTONS.length || !isInRange) throw new ProtocolError("input that is out of range");
    return { moveX, moveY, aimX, aimY, buttons, mod };
  }
}

/**
 * Carries a guest's input frames to the host, one for each of the guest's last few ticks. The format has no field for a
 * seat, so a guest can control only its own. A message with no frames is a keep-alive.
 */
export class InputCodec {
  private last = NO_INPUT_FRAME;

  encode(frames: readonly InputFrame[]): Uint8Array<ArrayBuffer> {
    const writer = new Writer();
    for (const frame of frames) {
      writer.frame(frame, this.last);
      this.last = frame;
    }
    return Uint8Array.from(writer.bytes);
  }

  decode(bytes: Uint8Array): InputFrame[] {
    const reader = new Reader(bytes);
    const frames: InputFrame[] = [];
    while (!reader.isDone) {
      if (frames.length === TICKS_PER_MESSAGE) throw new ProtocolError("too much input in one message");
      this.last = reader.frame(this.last);
      frames.push(this.last);
    }
    return frames;
  }
}

/** Carries ticks from the host to a guest. A message with no ticks is a keep-alive. */
export class TickCodec {
  private readonly last: InputFrame[] = [];
  private acked = 0;

  encode(ticks: readonly Tick[]): Uint8Array {
    const writer = new Writer();
    writer.bytes.push(MESSAGE_KIND.ticks);
    for (const { moves, checksum, acked } of ticks) {
      writer.unsigned(2 * (acked - this.acked) + (checksum === undefined ? 0 : 1));
      this.acked = acked;
      if (checksum !== undefined) writer.unsigned(checksum);
      writer.bytes.push(moves.reduce((seats, [seat]) => seats | (1 << seat), 0));
      for (const [seat, frame] of moves) {
        writer.frame(frame, this.last[seat] ?? NO_INPUT_FRAME);
        this.last[seat] = frame;
      }
    }
    return Uint8Array.from(writer.bytes);
  }

  decode(message: Uint8Array): Tick[] {
    const reader = new Reader(message.subarray(1));
    const ticks: Tick[] = [];
    while (!reader.isDone) {
      const head = reader.unsigned();
      this.acked += Math.floor(head / 2);
      const checksum = head % 2 ? reader.unsigned() : undefined;
      const seats = reader.byte();
      const moves: [number, InputFrame][] = [];
      for (let seat = 0; seat < MAX_SEATS; seat++) {
        if (!(seats & (1 << seat))) continue;
        const frame = reader.frame(this.last[seat] ?? NO_INPUT_FRAME);
        this.last[seat] = frame;
        moves.push([seat, frame]);
      }
      ticks.push({ moves, checksum, acked: this.acked });
    }
    return ticks;
  }
}
