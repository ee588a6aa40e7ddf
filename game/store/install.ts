/** Packs and a mods folder: what the commands and the server's routes both do. */
import { dirname, join, relative, resolve } from "node:path";
import { describeProblem, InputError } from "../../runtime/common/errors.ts";
import { brokenLinks } from "../../runtime/loader/link.ts";
import { compileInTime } from "../../runtime/node/read-mods.ts";
import type { Pack, PackedMod, PackInfo } from "../../runtime/packs/format.ts";
import { inMiB, MAX_UNPACKED_BYTES } from "../../runtime/packs/limits.ts";
import { readPack } from "../../runtime/packs/read.ts";
import { loadEngine } from "../../runtime/quickjs/instance-pool.ts";
import { parseScenarioFile } from "../lab/scenario.ts";
import type { PackOffer } from "../server/api.ts";
import { displayPath, type ModsFolder } from "../server/disk-store.ts";
import { readText, withFile } from "../server/files.ts";
import { type Eviction, type InstallStep, install, planInstall } from "../server/install.ts";
import { readMapFile, scenarioFilesOf } from "../server/scenarios.ts";
import { gatherPack, vetPack } from "./export.ts";
import { packedFrom } from "./receipts.ts";

const MAX_CHANGES_LISTED = 6;

function filesOf(folder: ModsFolder, id: string): PackedMod {
  const listing = folder.listing(id);
  if (listing.files.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_UNPACKED_BYTES) {
    throw new InputError(`${id} is over a pack's limit of ${inMiB(MAX_UNPACKED_BYTES)}.`);
  }
  // A scenario is only of use to a friend if it reads, and its map goes with it.
  for (const { file } of scenarioFilesOf(listing)) {
    parseScenarioFile(file, readText(file), (map) => {
      const location = resolve(dirname(file), map.replaceAll("\\", "/"));
      if (listing.files.some((packed) => relative(packed.location, location) === ""))
        return readMapFile(displayPath(location));
      throw new InputError(`Its map "${map}" is not in the mod, so it would be left behind. Put it in ${id}/maps/.`, {
        file,
        line: null,
      });
    });
  }
  return packedFrom(listing);
}

export async function packMods(
  folder: ModsFolder,
  names: readonly string[],
  info: Partial<PackInfo> = {},
): Promise<Pack> {
  const ids = [...new Set(names.map((name) => folder.listing(name).id))];
  return gatherPack(await loadEngine(), ids, { find: folder.find, filesOf: (id) => filesOf(folder, id) }, info);
}

function describeStep(
  { action, changes, from }: InstallStep,
  pack: Pack,
  before: string | undefined,
  after: string,
  isShipped: boolean,
): string {
  if (action === "unchanged") return "already there";
  if (action === "new") return isShipped ? "new, in place of the shipped one" : "new";
  const versions = before !== after && `${before || "no version"} → ${after || "no version"}`;
  const listed =
    changes.slice(0, MAX_CHANGES_LISTED).join(", ") +
    (changes.length > MAX_CHANGES_LISTED ? `, and ${changes.length - MAX_CHANGES_LISTED} more` : "");
  return (
    [versions, from !== undefined && from !== pack.name && `was from the pack ${from}`, listed]
      .filter(Boolean)
      .join("; ") || "replaces what is there"
  );
}

export function keptCopies(folder: ModsFolder, evictions: readonly Eviction[]): string[] {
  return evictions.flatMap(({ name, keepAt }) =>
    keepAt ? `The old ${name} is kept in ${displayPath(join(folder.path, keepAt))}` : [],
  );
}

export interface Installation {
  readonly offer: PackOffer;
  /** Returns a line for each copy that it kept. */
  proceed(force: boolean): string[];
}

/** Reads and checks a pack, and works out what it would do. Nothing is written until `proceed`. */
export async function prepareInstall(folder: ModsFolder, bytes: Uint8Array, zipName: string): Promise<Installation> {
  const pack = await readPack(bytes, zipName).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(describeProblem(error), { file: zipName, line: null }) : error;
  });
  const present = folder.unlinked();
  const compiled = vetPack(await loadEngine(), pack, present, compileInTime);
  const steps = planInstall(folder.path, pack);
  const evictions = steps.flatMap((step) => step.evictions);
  const objections = [
    ...evictions.flatMap(({ objection }) => (objection ? `It would replace a mod, and ${objection}.` : [])),
    ...brokenLinks(present, new Map([...present, ...compiled])).map((reason) => `It would break a mod: ${reason}`),
  ];
  const mods = steps.map((step) => {
    const { id } = step.mod;
    const { version = "", description = "" } = compiled.get(id)?.manifest ?? {};
    return {
      id,
      version,
      description,
      action: step.action,
      detail: describeStep(step, pack, present.get(id)?.manifest.version ?? "", version, present.has(id)),
    };
  });
  const { name, version, author, description } = pack;
  return {
    offer: { name, version, author, description, mods, objections },
    proceed(force: boolean): string[] {
      if (objections.length > 0 && !force)
        throw new InputError(
          `Nothing was installed. ${objections.join(" ")} --force installs it anyway, and keeps a copy of your work.`,
        );
      withFile(displayPath(folder.path), () => install(folder.path, pack, steps));
      return keptCopies(folder, evictions);
    },
  };
}
