/** What the server does with packs, for a static site that has no server. Only such a site downloads this. */

import { describeError } from "../../../runtime/common/errors.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { brokenLinks, linkAll } from "../../../runtime/loader/link.ts";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import { digestsOf, type PackedMod, sourceOfPacked } from "../../../runtime/packs/format.ts";
import { readPack } from "../../../runtime/packs/read.ts";
import { writePack } from "../../../runtime/packs/write.ts";
import { loadEngine } from "../../../runtime/quickjs/instance-pool.ts";
import type { PackOffer } from "../../server/api.ts";
import type { StoredPack } from "../../store/browser-format.ts";
import { gatherPack, vetPack } from "../../store/export.ts";

/** A mod in a later layer replaces one of the same id in an earlier. */
export type PackJob = { readonly layers: readonly StoredPack[] } & (
  | { readonly type: "load" }
  | { readonly type: "preview"; readonly file: string; readonly bytes: Uint8Array }
  | { readonly type: "export"; readonly ids: readonly string[] }
);

export interface PackJobResults {
  load: { mods: CompiledMod[]; problems: string[] };
  preview: PackOffer;
  export: Uint8Array<ArrayBuffer>;
}

async function work(job: PackJob): Promise<PackJobResults[PackJob["type"]]> {
  const files = new Map<string, PackedMod>();
  const problems: string[] = [];
  for (const { file, bytes } of job.layers) {
    const pack = await readPack(bytes, file).catch((error: Error) => void problems.push(`${file}: ${error.message}`));
    for (const mod of pack?.mods ?? []) files.set(mod.id, mod);
  }
  const present = new Map([...files].map(([id, mod]) => [id, compileMod(sourceOfPacked(mod))]));
  const linked = linkAll(present);
  if (job.type === "load") return { mods: [...linked.values()], problems };
  if (job.type === "export") {
    return writePack(
      gatherPack(await loadEngine(), job.ids, {
        find: (id) => linked.get(id) as CompiledMod,
        filesOf: (id) => files.get(id) as PackedMod,
      }),
    );
  }

  const pack = await readPack(job.bytes, job.file);
  const compiled = vetPack(await loadEngine(), pack, present, compileMod);
  const mods = pack.mods.map((mod): PackOffer["mods"][number] => {
    const { version = "", description = "" } = compiled.get(mod.id)?.manifest ?? {};
    const old = files.get(mod.id);
    const about = { id: mod.id, version, description };
    if (!old) return { ...about, action: "new", detail: "new" };
    const isSame = JSON.stringify(digestsOf(old)) === JSON.stringify(digestsOf(mod));
    return isSame
      ? { ...about, action: "unchanged", detail: "already there" }
      : { ...about, action: "replace", detail: "replaces what is there" };
  });
  const objections = brokenLinks(present, new Map([...present, ...compiled])).map(
    (reason) => `It would break a mod: ${reason}`,
  );
  return { ...pack, mods, objections };
}

export function runPackJob(job: PackJob): Promise<{ result: unknown } | { error: string }> {
  return work(job).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: describeError(error) }),
  );
}
