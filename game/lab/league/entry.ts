/** Decides whether a pack may enter a league. The command and a visitor's browser hold it to the same checks. */

import {
  type CompiledMod,
  describeProblem,
  type Engine,
  InputError,
  inMiB,
  linkMod,
  MIB,
  type ModSource,
  type Pack,
  publishedPack,
  sourceOfPacked,
  tryLoad,
  whyInvalidId,
} from "#runtime";
import type { RulesetName } from "../../sim/rules.ts";
import { sum } from "../statistics.ts";
import { smokeTest } from "../trials/smoke-test.ts";
import { describeFault } from "../trials/trials.ts";
import { keyOfMod } from "./keys.ts";

export const MAX_ENTRY_BYTES = 2 * MIB;
/** The mod and its libraries. Each may take the loader several seconds. */
export const MAX_ENTRY_MODS = 8;
export const MAX_ID_LENGTH = 64;

export interface Entry {
  readonly id: string;
  /** Changes when the code of the mod or of a library does. */
  readonly key: string;
  readonly mod: CompiledMod;
  readonly hasPilot: boolean;
  /** The published files of the mod, and then of its libraries. The mod is compiled from these alone. */
  readonly pack: Pack;
}

export function checkEntrySize(bytes: number): void {
  if (bytes > MAX_ENTRY_BYTES) throw new InputError(`It is over an entry's limit of ${inMiB(MAX_ENTRY_BYTES)}.`);
}

export function checkEntryId(id: string): void {
  const objection = id.length > MAX_ID_LENGTH ? `is over the limit of ${MAX_ID_LENGTH} characters` : whyInvalidId(id);
  if (objection) throw new InputError(`Its id ${objection}.`);
}

const unloadable = (problem: Parameters<typeof describeProblem>[0]): InputError =>
  new InputError(`It does not load: ${describeProblem(problem)}`);

/** Throws an InputError unless the pack holds one mod that can be fired, and every library that the mod needs. */
export function entryOf(engine: Engine, compile: (source: ModSource) => CompiledMod, whole: Pack): Entry {
  if (whole.mods.length > MAX_ENTRY_MODS)
    throw new InputError(
      `It holds ${whole.mods.length} mods, and an entry is one, with up to ${MAX_ENTRY_MODS - 1} libraries.`,
    );
  checkEntrySize(sum(whole.mods.flatMap(({ files }) => [...files.values()].map(({ length }) => length))));
  for (const { id } of whole.mods) checkEntryId(id);
  const published = publishedPack(whole);
  const compiled = new Map<string, CompiledMod>();
  for (const packed of published.mods) {
    const mod = compile(sourceOfPacked(packed));
    if (mod.problem) throw unloadable(mod.problem);
    compiled.set(packed.id, mod);
  }
  const needed = [...compiled.values()].flatMap(({ manifest }) => Object.keys(manifest.dependencies ?? {}));
  const tops = [...compiled.values()].filter(({ source }) => !needed.includes(source.id));
  // If every mod is needed by another, they need each other in a circle, which linking reports.
  const weapons = (tops.length > 0 ? tops : [...compiled.values()]).flatMap((unlinked) => {
    const mod = linkMod(unlinked, (id) => compiled.get(id));
    const { faults, isLibrary, hasPilot } = tryLoad(engine, mod);
    if (faults[0]) throw unloadable(faults[0]);
    return isLibrary ? [] : { mod, hasPilot };
  });
  const [weapon, another] = weapons;
  if (!weapon) throw new InputError("It is a library, which cannot be fired.");
  const ids = weapons.map(({ mod }) => mod.source.id);
  if (another) throw new InputError(`It holds ${ids.join(", ")}, and an entry is one mod. Pack each by itself.`);
  const { id } = weapon.mod.source;
  const parts = [weapon.mod, ...(weapon.mod.libraries ?? [])];
  const mods = parts.flatMap(({ source }) => published.mods.filter((packed) => packed.id === source.id));
  const { version = "", author = whole.author, description = whole.description } = weapon.mod.manifest;
  return { id, key: keyOfMod(weapon.mod), ...weapon, pack: { name: id, version, author, description, mods } };
}

/** Throws an InputError if the entry faults in a short flight. An entry that faults later only loses that duel. */
export function checkFlight(engine: Engine, { mod }: Entry, ruleset: RulesetName): void {
  const [fault] = smokeTest(engine, mod, ruleset, { isAsInDuel: true }).faults;
  if (fault) throw new InputError(`It faults in a test flight: ${describeFault(fault)}`);
}
