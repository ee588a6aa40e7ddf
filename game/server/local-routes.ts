/** Lets the local player's page install and export packs, and offers it the zips that turn up in the mods folder. */
import { readdirSync, statSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import * as v from "valibot";
import { InputError } from "../../runtime/common/errors.ts";
import { isLitter } from "../../runtime/common/file-names.ts";
import { inMiB, MAX_PACK_BYTES } from "../../runtime/packs/limits.ts";
import type { Installation } from "../store/install.ts";
import { PACK_ROUTES } from "./api.ts";
import { ModsFolder, type ModsOption } from "./disk-store.ts";
import type { CopiedZip } from "./feed-protocol.ts";
import { readBytes } from "./files.ts";
import type { Routes } from "./router.ts";

const LOOK_EVERY_MS = 400;

async function bodyOf(request: IncomingMessage): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of request) {
    size += piece.length;
    if (size > MAX_PACK_BYTES) throw new InputError(`The file is over the limit of ${inMiB(MAX_PACK_BYTES)}.`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

function zipsIn(folder: string): CopiedZip[] {
  try {
    const zips = readdirSync(folder, { withFileTypes: true }).filter(
      (entry) => entry.isFile() && /\.zip$/i.test(entry.name) && !isLitter(entry.name),
    );
    return zips.map(({ name }) => {
      const { size, mtimeMs } = statSync(join(folder, name));
      return { name, stamp: `${name} ${size} ${mtimeMs}` };
    });
  } catch {
    return [];
  }
}

/** A zip is announced once it has looked the same twice, so that a copy in progress is not taken for a damaged one. */
export function watchZips(folder: string, announce: (zips: CopiedZip[]) => void): void {
  let [seen, announced] = ["[]", "[]"];
  setInterval(() => {
    const zips = zipsIn(folder);
    const now = JSON.stringify(zips);
    if (now === seen && now !== announced) {
      announced = now;
      announce(zips);
    }
    seen = now;
  }, LOOK_EVERY_MS);
}

/** The zip libraries are loaded on first use, which keeps them out of the time that starting takes. */
export function packRoutes(options: ModsOption): Routes {
  const prepare = async (request: IncomingMessage, query: URLSearchParams): Promise<Installation> => {
    const [bytes, { prepareInstall }] = await Promise.all([bodyOf(request), import("../store/install.ts")]);
    return prepareInstall(new ModsFolder(options, true), bytes, query.get("name") ?? "pack.zip");
  };
  return {
    [`POST ${PACK_ROUTES.preview}`]: async (request, query) => JSON.stringify((await prepare(request, query)).offer),
    [`POST ${PACK_ROUTES.install}`]: async (request, query) =>
      JSON.stringify((await prepare(request, query)).proceed(query.has("force"))),
    [`POST ${PACK_ROUTES.export}`]: async (request) => {
      const ids = v.safeParse(v.pipe(v.string(), v.parseJson(), v.array(v.string())), String(await bodyOf(request)));
      if (!ids.success) throw new InputError("The body should be a JSON list of ids.");
      const [{ packMods }, { writePack }] = await Promise.all([
        import("../store/install.ts"),
        import("../../runtime/packs/write.ts"),
      ]);
      return writePack(await packMods(new ModsFolder(options, true), ids.output));
    },
    [`GET ${PACK_ROUTES.copied}`]: (_request, query) => {
      const { path } = new ModsFolder(options, true);
      const zip = zipsIn(path).find(({ name }) => name === query.get("name"));
      if (!zip) throw new InputError("There is no such zip in the mods folder.");
      return readBytes(join(path, zip.name), MAX_PACK_BYTES);
    },
  };
}
