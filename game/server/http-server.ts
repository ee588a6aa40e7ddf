/** An HTTP server that puts a router in front of the built page. */

import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { extname, join } from "node:path";
import type { Duplex } from "node:stream";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { readTree } from "../disk/files.ts";
import { CLIENT_FILES } from "../disk/package.ts";
import { CONTENT_TYPES, isRead, type Router, refuseSocket, reply } from "./router.ts";

type Files = Map<string, { plain: Buffer; gzipped?: Promise<Buffer> }>;

/** A browser opens up to six connections for the page. */
export const MAX_CONNECTIONS = 256;

/** Returns the built page, with these tags added to its head. */
export function pageWith(tags: string): string {
  return readFileSync(join(CLIENT_FILES, "index.html"), "utf8").replace("<title>", () => `${tags}<title>`);
}

/** Every file is read at the start, so no request is ever turned into a path on disk. */
function readFiles(): Files {
  return new Map([...readTree(CLIENT_FILES)].map(([path, plain]) => [`/${path}`, { plain }]));
}

/**
 * At the limit, a new connection displaces the oldest one from whichever address has the most, so idle connections
 * cannot keep anyone out. A WebSocket leaves this count, because its handler has limits of its own.
 */
function limitConnections(server: Server): void {
  const open = new Map<Duplex, string | undefined>();
  server.on("upgrade", (_request, socket) => open.delete(socket));
  server.on("connection", (socket) => {
    open.set(socket, socket.remoteAddress);
    socket.on("close", () => open.delete(socket));
    if (open.size <= MAX_CONNECTIONS) return;
    const counts = new Map<string | undefined, number>();
    for (const address of open.values()) counts.set(address, (counts.get(address) ?? 0) + 1);
    const most = Math.max(...counts.values());
    const [oldest = socket] = [...open].find(([, address]) => counts.get(address) === most) ?? [];
    open.delete(oldest);
    oldest.destroy();
  });
}

async function serveFile(
  files: Files,
  compress: boolean,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const path = (request.url ?? "").replace(/\?.*/s, "").replace(/^\/$/, "/index.html");
  const file = files.get(path);
  if (!isRead(request)) return reply(response, 405, "Method not allowed.");
  if (!file) return reply(response, 404, "Not found.");
  const type = CONTENT_TYPES[extname(path)];
  if (!compress || !/\bgzip\b/.test(request.headers["accept-encoding"] ?? ""))
    return reply(response, 200, file.plain, type);
  file.gzipped ??= promisify(gzip)(file.plain);
  response.setHeader("Content-Encoding", "gzip");
  reply(response, 200, await file.gzipped, type);
}

/** `compress` is for a page that crosses a network. On one computer, compressing takes longer than it saves. */
export function createGameServer(router: Router, { headTags = "", compress = false } = {}): Server {
  const files = readFiles().set("/index.html", { plain: Buffer.from(pageWith(headTags)) });
  const server = createServer((request, response) =>
    router.handleRequest(request, response, () => serveFile(files, compress, request, response)),
  ).on("upgrade", (request, socket, head) =>
    router.handleUpgrade(request, socket, head, () => refuseSocket(socket, "404 Not Found")),
  );
  limitConnections(server);
  return server;
}
