/** Serves the built page: with its routes to the local player alone, or with none to the guests of a hosted match. */

import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { describeError, InputError } from "../../runtime/common/errors.ts";
import { HOSTED_META, MATCH_PATH } from "../net/protocol.ts";
import { LINK_PATH } from "./feed-protocol.ts";
import { isOwnRequest, refuseSocket } from "./mod-feed.ts";

export const LOOPBACK = "127.0.0.1";
/** A browser opens up to six for the page, and one for the match. */
const MAX_GUEST_CONNECTIONS = 256;
/** Browser settings belong to an origin, so the same few ports are tried before any free one. */
const NEARBY_PORTS = 10;

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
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

type Files = Map<string, { plain: Buffer; gzipped?: Promise<Buffer> }>;

/** Every file is read at the start, so no request is ever turned into a path. */
function readFiles(folder: string): Files {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(
    paths.map((path) => [`/${relative(folder, path).replaceAll(sep, "/")}`, { plain: readFileSync(path) }]),
  );
}

/** By method and name, such as "GET replay". An InputError becomes a 400 with its message. */
export type Routes = Readonly<
  Record<
    string,
    (request: IncomingMessage, query: URLSearchParams) => Promise<string | Uint8Array> | string | Uint8Array
  >
>;

function serve(files: Files, routes: Routes, socketPath: string, isWelcome: typeof isOwnRequest): Server {
  const server = createServer(async (request, response) => {
    const reply = (status: number, body: string | Uint8Array, type = "text/plain; charset=utf-8"): void => {
      response
        .writeHead(status, { ...HEADERS, "Content-Type": type, "Content-Length": Buffer.byteLength(body) })
        .end(body);
    };
    const [address = "", query] = (request.url ?? "").split("?");
    const path = address === "/" ? "/index.html" : address;
    const file = files.get(path);
    const route = routes[`${request.method} ${path.slice(1)}`];
    const isRead = request.method === "GET" || request.method === "HEAD";
    // A browser always says who is sending a POST, so one with no Origin is from no page of ours.
    if (!isWelcome(request) || (route && !isRead && !request.headers.origin))
      reply(403, "This server answers only its own page, at localhost.");
    else if (route) {
      try {
        reply(
          200,
          await route(request, new URLSearchParams(query)),
          CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
        );
      } catch (error) {
        reply(error instanceof InputError ? 400 : 500, describeError(error));
      }
    } else if (!isRead) reply(405, "Method not allowed.");
    else if (!file) reply(404, "Not found.");
    else if (!/\bgzip\b/.test(request.headers["accept-encoding"] ?? ""))
      reply(200, file.plain, CONTENT_TYPES[extname(path)]);
    else {
      file.gzipped ??= promisify(gzip)(file.plain);
      response.setHeader("Content-Encoding", "gzip");
      reply(200, await file.gzipped, CONTENT_TYPES[extname(path)]);
    }
  });
  server.on("upgrade", (request, socket) => {
    if (request.url !== socketPath) refuseSocket(socket, isWelcome(request) ? "404 Not Found" : "403 Forbidden");
  });
  return server;
}

export function createPageServer(folder: string, routes: Routes = {}): Server {
  return serve(readFiles(folder), routes, LINK_PATH, isOwnRequest);
}

/** Anyone may have the game's own files, under any host name. All that is the host's is behind the socket's token. */
export function createGuestServer(folder: string): Server {
  const files = readFiles(folder);
  const page = String(files.get("/index.html")?.plain).replace("<title>", `<meta name="${HOSTED_META}" /><title>`);
  files.set("/index.html", { plain: Buffer.from(page) });
  const server = serve(files, {}, MATCH_PATH, () => true);
  server.maxConnections = MAX_GUEST_CONNECTIONS;
  return server;
}

function tryPort(server: Server, port: number, address: string): Promise<NodeJS.ErrnoException | undefined> {
  return new Promise((resolve) => {
    const settle = (error?: NodeJS.ErrnoException): void => {
      server.off("error", settle).off("listening", settle);
      resolve(error);
    };
    server.on("error", settle).on("listening", settle).listen(port, address);
  });
}

/** Returns the port that it got. */
export async function listen(server: Server, port: number, mayMove: boolean, address = LOOPBACK): Promise<number> {
  const ports = mayMove ? [...Array.from({ length: NEARBY_PORTS }, (_, offset) => port + offset), 0] : [port];
  let failure: NodeJS.ErrnoException | undefined;
  for (const candidate of ports) {
    failure = await tryPort(server, candidate, address);
    if (!failure) return (server.address() as AddressInfo).port;
  }
  if (failure?.code === "EADDRNOTAVAIL") throw new InputError(`${address} is not an address of this computer.`);
  const reason = failure?.code === "EADDRINUSE" ? "is taken" : `cannot be used (${failure?.code})`;
  throw new InputError(`Port ${port} ${reason}. Choose another, or leave out --port.`);
}
