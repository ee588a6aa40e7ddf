/** All that goes to one guest, in order. Nothing here waits for the guest. */
import type { WebSocket } from "ws";
import { MAX_KEPT_MODS } from "../protocol.ts";
import { KIND, type Tick, TickCodec } from "../tick-codec.ts";
import { CHUNK_BYTES, type EncodedMessage } from "./message-encoder.ts";

/** What a page that has stopped reading may leave unsent, besides its biggest letter. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

export class SendQueue {
  private readonly codec = new TickCodec();
  /** The digests of the mods that the guest has. */
  private readonly known: Set<string>;
  private tail: Promise<void> = Promise.resolve();
  /** Parcels that are still being compressed, or are behind one that is. */
  private encoding = 0;
  private biggestMessage = 0;

  constructor(
    private readonly socket: WebSocket,
    known: readonly string[],
  ) {
    this.known = new Set(known);
  }

  /** Whether the guest has taken what it was sent, so that another snapshot would not just pile up. */
  get isEmpty(): boolean {
    return this.encoding === 0 && this.socket.bufferedAmount < CHUNK_BYTES;
  }

  get isClogged(): boolean {
    return this.socket.bufferedAmount > this.biggestMessage + MAX_UNSENT_BYTES;
  }

  private send(message: Uint8Array): void {
    if (this.socket.readyState === this.socket.OPEN) this.socket.send(message);
  }

  private enqueue(messages: Uint8Array[] | Promise<Uint8Array[]>): void {
    this.tail = this.tail.then(async () => {
      for (const message of await messages) this.send(message);
    });
  }

  sendTicks(ticks: readonly Tick[]): void {
    // The ticks have to wait their turn, and meanwhile the guest must not take the host for gone.
    if (this.encoding > 0) this.send(this.codec.encode([]));
    this.enqueue([this.codec.encode(ticks)]);
  }

  sendMessage({ bytes, mods, chunks }: EncodedMessage): void {
    const lacking = mods.filter(({ digest }) => !this.known.has(digest)).length;
    if (lacking > 0 && this.known.size + lacking > MAX_KEPT_MODS) {
      this.known.clear();
      this.enqueue([Uint8Array.of(KIND.forgetMods)]);
    }
    for (const mod of mods) {
      if (!this.known.has(mod.digest)) this.enqueue(mod.chunks);
      this.known.add(mod.digest);
    }
    this.enqueue(chunks);
    this.biggestMessage = Math.max(this.biggestMessage, bytes);
    this.encoding++;
    this.tail = this.tail.then(() => void this.encoding--);
  }
}
