/** An HTTP server that puts a router in front of the built page. */

import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { extname, join, relative, sep } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { CLIENT_FILES } from "./package.ts";
import { CONTENT_TYPES, isRead, type Router, refuseSocket, reply } from "./router.ts";

type Files = Map<string, { plain: Buffer; gzipped?: Promise<Buffer> }>;

/** Returns the built page, with these tags added to its head. */
export function pageWith(tags: string): string {
  return readFileSync(join(CLIENT_FILES, "index.html"), "utf8").replace("<title>", `${tags}<title>`);
}

/** Every file is read at the start, so no request is ever turned into a path on disk. */
function readFiles(): Files {
  const files = readdirSync(CLIENT_FILES, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(
    paths.map((path) => [`/${relative(CLIENT_FILES, path).replaceAll(sep, "/")}`, { plain: readFileSync(path) }]),
  );
}

async function serveFile(files: Files, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = (request.url ?? "").replace(/\?.*/s, "").replace(/^\/$/, "/index.html");
  const file = files.get(path);
  if (!isRead(request)) return reply(response, 405, "Method not allowed.");
  if (!file) return reply(response, 404, "Not found.");
  const type = CONTENT_TYPES[extname(path)];
  if (!/\bgzip\b/.test(request.headers["accept-encoding"] ?? "")) return reply(response, 200, file.plain, type);
  file.gzipped ??= promisify(gzip)(file.plain);
  response.setHeader("Content-Encoding", "gzip");
  reply(response, 200, await file.gzipped, type);
}

export function createGameServer(router: Router, headTags = ""): Server {
  const files = readFiles().set("/index.html", { plain: Buffer.from(pageWith(headTags)) });
  return createServer((request, response) =>
    router.handleRequest(request, response, () => serveFile(files, request, response)),
  ).on("upgrade", (request, socket, head) =>
    router.handleUpgrade(request, socket, head, () => refuseSocket(socket, "404 Not Found")),
  );
}
