/** Links a mod to the libraries that it depends on. The result is self-contained, so it loads wherever it is sent. */
import coerce from "semver/functions/coerce.js";
import gt from "semver/functions/gt.js";
import satisfies from "semver/functions/satisfies.js";
import validVersion from "semver/functions/valid.js";
import validRange from "semver/ranges/valid.js";
import { describeProblem, InputError } from "../common/errors.ts";
import { Hash } from "../common/hash.ts";
import { MANIFEST_FILE } from "./manifest.ts";
import { type CompiledMod, locateText, rootOf } from "./mod.ts";

/** Looks up a library by id, and returns it unlinked. */
export type FindLibrary = (id: string) => CompiledMod | undefined;

const MAX_LIBRARIES = 32;

/** Semver has no dashes between its numbers, and no leading zeros. A version that is a date has both. */
const datesAsSemver = (text: string): string =>
  text.replace(/\b(\d{4})-(\d\d)-(\d\d)\b/g, "$1.$2.$3").replace(/(?<![\da-uw-z])0+(?=\d)/gi, "");

export function versionOf({ manifest: { version } }: CompiledMod): string {
  return validVersion(version) ?? coerce(datesAsSemver(version ?? ""))?.version ?? "0.0.0";
}

export const isNewer = (mod: CompiledMod, other: CompiledMod): boolean => gt(versionOf(mod), versionOf(other));

function collect(mod: CompiledMod, find: FindLibrary, chain: readonly string[], found: Map<string, CompiledMod>): void {
  const { id } = mod.source;
  for (const [wanted, range] of Object.entries(mod.manifest.dependencies ?? {})) {
    const refuse = (reason: string): never => {
      throw new InputError(
        `${id} needs ${wanted} ${range}, ${reason}`,
        locateText(mod, rootOf(mod.source) + MANIFEST_FILE, '"dependencies"', `"${wanted}"`),
      );
    };
    const spelling = validRange(range) === null ? datesAsSemver(range) : range;
    if (validRange(spelling) === null) refuse('which is not a version range such as "^1.0.0".');
    if (chain.includes(wanted))
      refuse(`which makes a circle: ${[...chain.slice(chain.indexOf(wanted)), wanted].join(" → ")}.`);
    const library = find(wanted) ?? refuse("which is not installed as a mod.");
    if (library.problem) refuse(`which does not load: ${describeProblem(library.problem)}`);
    if (!satisfies(versionOf(library), spelling, { includePrerelease: true })) {
      refuse(
        `but ${wanted} ${library.manifest.version === undefined ? "has no version" : `is version ${library.manifest.version}`}.`,
      );
    }
    if (found.has(wanted)) continue;
    if (found.size >= MAX_LIBRARIES) refuse(`which is over the limit of ${MAX_LIBRARIES} libraries for one mod.`);
    found.set(wanted, library);
    collect(library, find, [...chain, wanted], found);
  }
}

/** Never throws on bad input, but sets the result's `problem`. The result's hash covers the libraries too. */
export function linkMod(mod: CompiledMod, find: FindLibrary): CompiledMod {
  if (mod.problem || Object.keys(mod.manifest.dependencies ?? {}).length === 0) return mod;
  const found = new Map<string, CompiledMod>();
  try {
    collect(mod, find, [mod.source.id], found);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      ...mod,
      libraries: [...found.values()],
      problem: error.toProblem(),
      hash: new Hash().text(mod.hash).text(error.message).toString(),
    };
  }
  const libraries = [...found.values()];
  return {
    ...mod,
    libraries,
    hash: [mod, ...libraries].reduce((hash, part) => hash.text(part.hash), new Hash()).toString(),
  };
}

export function linkAll(mods: ReadonlyMap<string, CompiledMod>): Map<string, CompiledMod> {
  return new Map([...mods].map(([id, mod]) => [id, linkMod(mod, (wanted) => mods.get(wanted))]));
}

/** Returns an error message for each mod that links in `before` but not in `after`. */
export function brokenLinks(
  before: ReadonlyMap<string, CompiledMod>,
  after: ReadonlyMap<string, CompiledMod>,
): string[] {
  const linkedBefore = linkAll(before);
  return [...linkAll(after)].flatMap(([id, { problem }]) =>
    problem && linkedBefore.has(id) && !linkedBefore.get(id)?.problem ? problem.message : [],
  );
}
