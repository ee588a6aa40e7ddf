/** Finds the entrants that a request names, and varies their presets and params. */

import {
  type Engine,
  InputError,
  linkMod,
  type ModReport,
  type ModSource,
  type ParamValue,
  type ParamValues,
  tryLoad,
  whyInvalidId,
} from "#runtime";
import type { SourcedEntrant } from "../labels.ts";
import { entrantValues } from "../scenarios/scenario-runner.ts";
import type { Finder, FoundMod } from "./context.ts";

export const MAX_ENTRANTS = 100;

export interface EntrantRequest {
  /** A name for the finder, or the mod's files. */
  readonly mod: string | ModSource;
  readonly preset?: string | undefined;
  readonly params?: ParamValues | undefined;
}

export type FoundEntrant = SourcedEntrant & FoundMod;

export type Sweep = readonly [param: string, values: readonly ParamValue[]];

/** What applies to all of a request's entrants. */
export interface Variations {
  readonly params?: ParamValues | undefined;
  /** Each combination of these values is an entrant. */
  readonly sweeps?: readonly Sweep[] | undefined;
  /** Whether each preset is an entrant too, for a mod that is not given one. */
  readonly presets?: boolean | undefined;
}

/** Splits `mod:preset`. The colon after a Windows drive letter does not start a preset's name. */
export function splitPreset(text: string): { mod: string; preset?: string } {
  const colon = text.indexOf(":", /^[a-z]:[\\/]/i.test(text) ? 2 : 0);
  return colon < 0 ? { mod: text } : { mod: text.slice(0, colon), preset: text.slice(colon + 1) };
}

export function onlyMod<Mod>([only, another]: readonly Mod[], name: unknown): Mod {
  if (!only || another) throw new InputError(`${name} holds several mods, and this takes one. Name it as ${name}/MOD.`);
  return only;
}

/** Returns one entrant for each request, or for a pack, one for each of its mods. */
export async function findEntrants(finder: Finder, requests: readonly EntrantRequest[]): Promise<FoundEntrant[]> {
  const entrants: FoundEntrant[] = [];
  for (const { mod, preset, params } of requests) {
    const objection = typeof mod !== "string" && whyInvalidId(mod.id);
    if (objection) throw new InputError(`The id "${mod.id}" ${objection}.`);
    const mods =
      typeof mod === "string" ? await finder.mods(mod) : [{ mod: linkMod(finder.compile(mod), finder.library) }];
    entrants.push(...mods.map((found) => ({ ...found, preset, params })));
  }
  if (entrants.length === 0) throw new InputError("The list of entrants is empty.");
  return entrants;
}

export async function findEntrant(finder: Finder, request: EntrantRequest): Promise<FoundEntrant> {
  return onlyMod(await findEntrants(finder, [request]), request.mod);
}

export function checkEntrantCount(count: number): void {
  if (count > MAX_ENTRANTS)
    throw new InputError(`That is ${count} things to compare, and the limit is ${MAX_ENTRANTS}.`);
}

/** Every combination of the swept values, with the last sweep varying fastest. */
function gridOf(sweeps: readonly Sweep[]): ParamValues[] {
  checkEntrantCount(sweeps.reduce((count, [, values]) => count * values.length, 1));
  return sweeps.reduce<ParamValues[]>(
    (grid, [name, values]) => grid.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );
}

/** A param applies to the mods that have it. If no mod has it, it applies to all, so that validation reports it. */
export function appliesTo(mod: ModReport, all: readonly ModReport[]): (entry: readonly [string, unknown]) => boolean {
  return ([param]) => Object.hasOwn(mod.params, param) || !all.some(({ params }) => Object.hasOwn(params, param));
}

/** Throws an InputError unless every entrant that results can be flown. */
export function varyEntrants(
  engine: Engine,
  given: readonly SourcedEntrant[],
  { params: shared = {}, sweeps = [], presets: withPresets }: Variations,
): SourcedEntrant[] {
  const reports = given.map(({ mod }) => tryLoad(engine, mod));
  return given.flatMap((entrant, index) => {
    const report = reports[index] as ModReport;
    const applies = appliesTo(report, reports);
    const fixed = { ...Object.fromEntries(Object.entries(shared).filter(applies)), ...entrant.params };
    const others = withPresets && entrant.preset === undefined ? Object.keys(report.presets) : [];
    const grid = gridOf(sweeps.filter(applies));
    const varied = [entrant.preset, ...others].flatMap((preset) =>
      grid.map((point) => ({ ...entrant, preset, params: { ...fixed, ...point } })),
    );
    for (const each of varied) entrantValues(report, each);
    return varied;
  });
}
