import { WebSocketServer } from "ws";
import type { CompiledMod } from "#runtime";
import { MIB } from "#runtime";
import type { FeedMessage } from "./api.ts";
import type { UpgradeHandler } from "./router.ts";

/** Pages send nothing on the feed. */
const MAX_INCOMING_BYTES = 128;
/** A page that is further behind than this is dropped. If it is still alive, it reconnects and is sent all the mods. */
export const MAX_UNSENT_FEED_BYTES = 16 * MIB;

/** Sends the mods, and every change to them, to the local player's pages. */
export class ModFeed {
  private readonly sockets = new WebSocketServer({ noServer: true, autoPong: false, maxPayload: MAX_INCOMING_BYTES });
  private lastZips: string | undefined;

  constructor(private readonly currentMods: () => readonly CompiledMod[]) {}

  readonly accept: UpgradeHandler = (request, socket, head) =>
    this.sockets.handleUpgrade(request, socket, head, (page) => {
      page.on("error", () => page.terminate());
      page.send(JSON.stringify({ type: "all", mods: this.currentMods() } satisfies FeedMessage));
      if (this.lastZips) page.send(this.lastZips);
    });

  broadcast(message: FeedMessage): void {
    const text = JSON.stringify(message);
    if (message.type === "zips") this.lastZips = text;
    for (const page of this.sockets.clients) {
      if (page.bufferedAmount > MAX_UNSENT_FEED_BYTES) page.terminate();
      else page.send(text);
    }
  }

  close(): void {
    for (const page of this.sockets.clients) page.terminate();
    this.sockets.close();
  }
}
