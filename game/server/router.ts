/** The router shared by `play`, `host` and `npm run dev`. A request with no route goes to the caller's `next`. */

import type { IncomingMessage, ServerResponse } from "node:http";
import { extname } from "node:path";
import type { Duplex } from "node:stream";
import { describeError, InputError } from "#runtime";

/** An InputError becomes a 400 with the error's message. */
type Route = (request: IncomingMessage, query: URLSearchParams) => Promise<string | Uint8Array> | string | Uint8Array;
export type UpgradeHandler = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

/** Becomes a 403 with the error's message. */
export class ForbiddenError extends InputError {}

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

export const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".ttf": "font/ttf",
  ".json": "application/json",
};

/** Phaser makes its default textures from data URLs, and Tweakpane adds a style sheet of its own. */
export const CONTENT_POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'";

const HEADERS = {
  "Cache-Control": "no-cache",
  Vary: "Accept-Encoding",
  "X-Content-Type-Options": "nosniff",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Content-Security-Policy": `${CONTENT_POLICY}; frame-ancestors 'none'`,
};

/**
 * Any web page can send a request to loopback. The Host check stops DNS rebinding, and the Origin check stops
 * cross-site requests.
 */
export function isLocalRequest({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const port = socket.localPort === 80 ? "" : `:${socket.localPort}`;
  const isOwnHost = LOOPBACK_NAMES.some((name) => host?.toLowerCase() === name + port);
  return isOwnHost && (origin === undefined || origin.toLowerCase() === `http://${host?.toLowerCase()}`);
}

export const isRead = ({ method }: IncomingMessage): boolean => method === "GET" || method === "HEAD";

export function reply(
  to: ServerResponse,
  status: number,
  body: string | Uint8Array,
  type = "text/plain; charset=utf-8",
): void {
  to.writeHead(status, { ...HEADERS, "Content-Type": type, "Content-Length": Buffer.byteLength(body) }).end(body);
}

export function refuseSocket(socket: Duplex, status: string): void {
  socket.on("error", () => socket.destroy());
  socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

export class Router {
  /** Keyed by method and name, such as "GET replay". */
  readonly routes = new Map<string, Route>();
  /** The WebSocket upgrade handlers, keyed by path. */
  readonly sockets = new Map<string, UpgradeHandler>();

  constructor(private readonly isAllowed: (request: IncomingMessage) => boolean) {}

  async handleRequest(request: IncomingMessage, response: ServerResponse, next: () => unknown): Promise<unknown> {
    const [path = "", query] = (request.url ?? "").split("?");
    const route = this.routes.get(`${request.method} ${path.slice(1)}`);
    // A browser sends an Origin with every POST, so a POST without one does not come from the game's page.
    if (!this.isAllowed(request) || (route && !isRead(request) && !request.headers.origin))
      return reply(response, 403, "This server answers only its own page, at localhost.");
    if (!route) return next();
    try {
      const body = await route(request, new URLSearchParams(query));
      return reply(response, 200, body, CONTENT_TYPES[extname(path)] ?? "application/octet-stream");
    } catch (error) {
      const status = error instanceof ForbiddenError ? 403 : error instanceof InputError ? 400 : 500;
      return reply(response, status, describeError(error));
    }
  }

  handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer, next?: () => void): void {
    const handler = this.sockets.get(request.url ?? "");
    if (!this.isAllowed(request)) refuseSocket(socket, "403 Forbidden");
    else if (handler) handler(request, socket, head);
    else next?.();
  }
}
