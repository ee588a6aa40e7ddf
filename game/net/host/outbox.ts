/** All that goes to one guest, in order. Nothing here waits for the guest. */
import type { WebSocket } from "ws";
import { MAX_KEPT_MODS } from "../protocol.ts";
import { KIND, type Tick, TickCodec } from "../wire.ts";
import type { Parcel } from "./post.ts";

/** Under a second on a modem, so that a long download is never taken for silence. */
const PIECE_BYTES = 4096;

function piecesOf(bytes: Uint8Array, kind: number): Uint8Array[] {
  const count = Math.ceil(bytes.length / PIECE_BYTES);
  return Array.from({ length: count }, (_, index) =>
    Buffer.concat([
      Buffer.of(index === count - 1 ? kind : KIND.piece),
      bytes.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
    ]),
  );
}

export class Outbox {
  private readonly socket: WebSocket;
  private readonly codec = new TickCodec();
  /** The digests of the mods that the guest has. */
  private readonly known: Set<string>;
  private tail: Promise<void> = Promise.resolve();

  constructor(socket: WebSocket, known: readonly string[]) {
    this.socket = socket;
    this.known = new Set(known);
  }

  /** Whether the guest has taken what it was sent, so that another snapshot would not just pile up. */
  get isEmpty(): boolean {
    return this.socket.bufferedAmount < PIECE_BYTES;
  }

  private enqueue(messages: Uint8Array[] | Promise<Uint8Array[]>): void {
    this.tail = this.tail.then(async () => {
      for (const message of await messages) if (this.socket.readyState === this.socket.OPEN) this.socket.send(message);
    });
  }

  sendTicks(ticks: readonly Tick[]): void {
    this.enqueue([this.codec.encode(ticks)]);
  }

  sendParcel({ mods, zipped }: Parcel): void {
    const lacking = mods.filter(({ digest }) => !this.known.has(digest)).length;
    if (lacking > 0 && this.known.size + lacking > MAX_KEPT_MODS) {
      this.known.clear();
      this.enqueue([Uint8Array.of(KIND.forgetMods)]);
    }
    for (const mod of mods) {
      if (!this.known.has(mod.digest)) this.enqueue(mod.zipped.then((bytes) => piecesOf(bytes, KIND.mod)));
      this.known.add(mod.digest);
    }
    this.enqueue(zipped.then((bytes) => piecesOf(bytes, KIND.letter)));
  }
}
