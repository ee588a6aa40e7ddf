import { NO_ROW, type Row } from "../input-frame.ts";
import { Pacer } from "../jitter-buffer.ts";

/** Someone who has been silent for this long stops running and firing. */
const PATIENCE_TICKS = 30;

/** One guest's input. The match never waits for it, and takes one row a tick however many are sent. */
export class InputQueue {
  /** How many rows have been used. */
  heard = 0;
  private readonly rows: Row[] = [];
  private readonly pacer = new Pacer();
  private last = NO_ROW;
  private starvedTicks = 0;

  push(rows: readonly Row[]): void {
    this.rows.push(...rows);
  }

  /** Rows that have to be skipped still count for their buttons, so that no click is lost. */
  next(): Row {
    const taken = this.rows.splice(0, this.pacer.due(this.rows.length));
    this.heard += taken.length;
    this.starvedTicks = taken.length > 0 ? 0 : this.starvedTicks + 1;
    this.last = taken.at(-1) ?? this.last;
    if (this.starvedTicks > PATIENCE_TICKS) return { ...this.last, moveX: 0, moveY: 0, buttons: 0 };
    return { ...this.last, buttons: taken.reduce((all, { buttons }) => all | buttons, this.last.buttons) };
  }
}
