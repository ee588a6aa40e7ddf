import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { onTestFinished } from "vitest";
import { cli } from "./cli.ts";
import { tempFolder } from "./folders.ts";

/** Serves a folder as a plain static host would, and returns its URL. */
export async function serveFolder(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const host = createServer((request, response) => {
    const file = join(folder, new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html"));
    if (existsSync(file))
      response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
    else response.writeHead(404).end("<h1>nginx</h1>");
  }).listen(0, "127.0.0.1");
  await once(host, "listening");
  onTestFinished(() => host.close().closeAllConnections());
  return `http://127.0.0.1:${host.address().port}`;
}

/** Exports a site with these files in its author's folder, and serves it under a sub-path. */
export async function serveSite(files = {}) {
  const home = tempFolder(files);
  const { status, stderr } = await cli(home, "export", "www/some/where");
  if (status !== 0) throw new Error(stderr);
  return { home, folder: join(home, "www/some/where"), url: `${await serveFolder(join(home, "www"))}/some/where/` };
}
