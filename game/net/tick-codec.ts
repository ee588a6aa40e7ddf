/**
 * The binary messages that flow all the time. Each row is written as its change from the one before, so
 * both ends of a connection keep a codec for as long as it lasts.
 */
import { EVERY_BUTTON } from "../sim/setup.ts";
import { FARTHEST_AIM, FULL_TILT, NO_ROW, type Row } from "./input-frame.ts";
import { MAX_SEATS, ProtocolError, TICKS_PER_MESSAGE } from "./protocol.ts";

/** The first byte of what a host sends. Letters and mods go in pieces, of which the last says which it was. */
export const KIND = { ticks: 0, piece: 1, letter: 2, mod: 3, forgetMods: 4 } as const;

export interface Tick {
  /** The inputs that changed, in seat order. */
  readonly moves: readonly (readonly [seat: number, row: Row])[];
  /** Of the match after this tick. */
  readonly checksum: number | undefined;
  /** How many of this guest's rows the host has used so far. */
  readonly heard: number;
}

/** With the buttons, these make up a row's first byte. */
const CHANGED = { move: 8, aim: 16, mod: 32 } as const;
const FIRST_UNUSED_BIT = 64;
const LONGEST_NUMBER_BYTES = 5;

class Writer {
  readonly bytes: number[] = [];

  /** Seven bits a byte, lowest first. */
  unsigned(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.bytes.push((rest % 128) + 128);
    this.bytes.push(rest);
  }

  signed(value: number): void {
    this.unsigned(value < 0 ? -2 * value - 1 : 2 * value);
  }

  row(row: Row, last: Row): void {
    const move = row.moveX !== last.moveX || row.moveY !== last.moveY ? CHANGED.move : 0;
    const aim = row.aimX !== last.aimX || row.aimY !== last.aimY ? CHANGED.aim : 0;
    const mod = row.mod !== last.mod ? CHANGED.mod : 0;
    this.bytes.push(row.buttons | move | aim | mod);
    if (move) this.bytes.push(row.moveX + FULL_TILT, row.moveY + FULL_TILT);
    if (aim) for (const change of [row.aimX - last.aimX, row.aimY - last.aimY]) this.signed(change);
    if (mod) this.unsigned(row.mod);
  }
}

class Reader {
  private readonly bytes: Uint8Array;
  private at = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new ProtocolError("input that is cut short");
    return byte;
  }

  unsigned(): number {
    for (let value = 0, place = 0; place < LONGEST_NUMBER_BYTES; place++) {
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

  row(last: Row): Row {
    const head = this.byte();
    const moveX = head & CHANGED.move ? this.byte() - FULL_TILT : last.moveX;
    const moveY = head & CHANGED.move ? this.byte() - FULL_TILT : last.moveY;
    const aimX = last.aimX + (head & CHANGED.aim ? this.signed() : 0);
    const aimY = last.aimY + (head & CHANGED.aim ? this.signed() : 0);
    const mod = head & CHANGED.mod ? this.unsigned() : last.mod;
    const isInRange = Math.max(moveX, moveY) <= FULL_TILT && Math.max(Math.abs(aimX), Math.abs(aimY)) <= FARTHEST_AIM;
    if (head >= FIRST_UNUSED_BIT || !isInRange) throw new ProtocolError("input that is out of range");
    return { moveX, moveY, aimX, aimY, buttons: head & EVERY_BUTTON, mod };
  }
}

/** From a guest: a row for each of its last few ticks. It has no place to name a seat. With no rows, it says "still here". */
export class InputCodec {
  private last = NO_ROW;

  encode(rows: readonly Row[]): Uint8Array<ArrayBuffer> {
    const writer = new Writer();
    for (const row of rows) {
      writer.row(row, this.last);
      this.last = row;
    }
    return Uint8Array.from(writer.bytes);
  }

  decode(bytes: Uint8Array): Row[] {
    const reader = new Reader(bytes);
    const rows: Row[] = [];
    while (!reader.isDone) {
      if (rows.length === TICKS_PER_MESSAGE) throw new ProtocolError("too much input in one message");
      this.last = reader.row(this.last);
      rows.push(this.last);
    }
    return rows;
  }
}

/** From the host. With no ticks, it too says "still here". */
export class TickCodec {
  private readonly last: Row[] = [];
  private heard = 0;

  encode(ticks: readonly Tick[]): Uint8Array {
    const writer = new Writer();
    writer.bytes.push(KIND.ticks);
    for (const { moves, checksum, heard } of ticks) {
      writer.unsigned(2 * (heard - this.heard) + (checksum === undefined ? 0 : 1));
      this.heard = heard;
      if (checksum !== undefined) writer.unsigned(checksum);
      writer.bytes.push(moves.reduce((seats, [seat]) => seats | (1 << seat), 0));
      for (const [seat, row] of moves) {
        writer.row(row, this.last[seat] ?? NO_ROW);
        this.last[seat] = row;
      }
    }
    return Uint8Array.from(writer.bytes);
  }

  decode(message: Uint8Array): Tick[] {
    const reader = new Reader(message.subarray(1));
    const ticks: Tick[] = [];
    while (!reader.isDone) {
      const head = reader.unsigned();
      this.heard += Math.floor(head / 2);
      const checksum = head % 2 ? reader.unsigned() : undefined;
      const seats = reader.byte();
      const moves: [number, Row][] = [];
      for (let seat = 0; seat < MAX_SEATS; seat++) {
        if (!(seats & (1 << seat))) continue;
        const row = reader.row(this.last[seat] ?? NO_ROW);
        this.last[seat] = row;
        moves.push([seat, row]);
      }
      ticks.push({ moves, checksum, heard: this.heard });
    }
    return ticks;
  }
}
