/** Sends everything for one guest in order. No method blocks, so a slow guest cannot hold up the match. */
import type { WebSocket } from "ws";
import { MAX_CACHED_MODS } from "../protocol.ts";
import { MESSAGE_KIND, type Tick, TickCodec } from "../tick-codec.ts";
import { CHUNK_BYTES, type EncodedMessage } from "./message-encoder.ts";

/** How much unsent data may build up, beyond the largest control message, before the connection counts as stalled. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

export class SendQueue {
  private readonly codec = new TickCodec();
  /** The digests of the mods that the guest has cached. */
  private readonly cachedMods: Set<string>;
  private tail: Promise<void> = Promise.resolve();
  /** How many control messages are still being compressed, or are queued behind data that is. */
  private pendingMessages = 0;
  private largestMessageBytes = 0;

  constructor(
    private readonly socket: WebSocket,
    cachedMods: readonly string[],
  ) {
    this.cachedMods = new Set(cachedMods);
  }

  /** Whether the earlier data has left the host, so that another snapshot would not just pile up behind it. */
  get isEmpty(): boolean {
    return this.pendingMessages === 0 && this.socket.bufferedAmount < CHUNK_BYTES;
  }

  get isStalled(): boolean {
    return this.socket.bufferedAmount > this.largestMessageBytes + MAX_UNSENT_BYTES;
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
    // The ticks must wait behind a pending control message, so a keep-alive goes ahead to stop the guest timing out.
    if (this.pendingMessages > 0) this.send(this.codec.encode([]));
    this.enqueue([this.codec.encode(ticks)]);
  }

  sendMessage({ bytes, mods, chunks }: EncodedMessage): void {
    const missing = mods.filter(({ digest }) => !this.cachedMods.has(digest)).length;
    if (missing > 0 && this.cachedMods.size + missing > MAX_CACHED_MODS) {
      this.cachedMods.clear();
      this.enqueue([Uint8Array.of(MESSAGE_KIND.forgetMods)]);
    }
    for (const mod of mods) {
      if (!this.cachedMods.has(mod.digest)) this.enqueue(mod.chunks);
      this.cachedMods.add(mod.digest);
    }
    this.enqueue(chunks);
    this.largestMessageBytes = Math.max(this.largestMessageBytes, bytes);
    this.pendingMessages++;
    this.tail = this.tail.then(() => void this.pendingMessages--);
  }
}
