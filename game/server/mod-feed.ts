/** Carries mods, and every change to them, to the pages of a local server. */
import type { EventEmitter } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { type CopiedZip, LINK_PATH, type LinkMessage, type ModChange } from "./feed-protocol.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];
/** Pages have nothing to say. */
const MAX_INCOMING_BYTES = 128;

/**
 * Any web page can send a request to loopback. The Host check stops one that has pointed its own name
 * here, and the Origin check one that has not.
 */
export function isOwnRequest({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? "" : `:${socket.localPort}`;
  const isOwnHost = LOOPBACK_NAMES.some((name) => host?.toLowerCase() === name + port);
  return isOwnHost && (origin === undefined || origin.toLowerCase() === `http://${host?.toLowerCase()}`);
}

export function refuseSocket(socket: Duplex, status: string): void {
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
}

export class ModLink {
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_INCOMING_BYTES });
  private zips: readonly CopiedZip[] = [];

  /** Sockets for other paths are left to the server's other listeners. */
  constructor(server: EventEmitter, currentMods: () => readonly CompiledMod[]) {
    server.on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      if (request.url !== LINK_PATH) return;
      if (!isOwnRequest(request)) return refuseSocket(socket, "403 Forbidden");
      this.sockets.handleUpgrade(request, socket, head, (page) => {
        page.on("error", () => page.terminate());
        page.send(JSON.stringify({ type: "all", mods: currentMods() } satisfies LinkMessage));
        if (this.zips.length > 0) page.send(JSON.stringify({ type: "zips", zips: this.zips } satisfies LinkMessage));
      });
    });
  }

  private broadcast(message: LinkMessage): void {
    const text = JSON.stringify(message);
    for (const page of this.sockets.clients) page.send(text);
  }

  send(changes: readonly ModChange[]): void {
    this.broadcast({ type: "changes", changes });
  }

  offer(zips: readonly CopiedZip[]): void {
    this.zips = zips;
    this.broadcast({ type: "zips", zips });
  }

  close(): void {
    for (const page of this.sockets.clients) page.terminate();
    this.sockets.close();
  }
}
