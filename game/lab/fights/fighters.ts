/** Turns entrants into fighters: gives each an id of its own, and decides what drives its player. */

import {
  type CompiledMod,
  describeProblem,
  type Engine,
  InputError,
  linkMod,
  type ModSource,
  rootOf,
  tryLoad,
  UnloadableError,
} from "#runtime";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { Entrant } from "../../sim/setup.ts";
import { createNumbering } from "../labels.ts";
import { entrantValues } from "../scenarios/scenario-runner.ts";
import type { DuelMod, Fighter } from "./duel.ts";

export interface LabelledEntrant extends Entrant {
  readonly label: string;
}

export interface Piloting {
  /** Drives every fighter, in place of its own pilot. */
  readonly pilot?: LabelledEntrant | undefined;
  /** Drives the fighters that have no pilot, in place of a built-in bot. */
  readonly fallback?: LabelledEntrant | undefined;
}

type Compile = (source: ModSource) => CompiledMod;

function renamed(compile: Compile, mod: CompiledMod, id: string): CompiledMod {
  const { source, libraries = [] } = mod;
  if (id === source.id) return mod;
  const pathOf = (path: string): string => (rootOf(source) === "" ? id + path.slice(source.id.length) : path);
  const files = Object.fromEntries(Object.entries(source.files).map(([path, text]) => [pathOf(path), text]));
  if (mod.problem) return { ...mod, source: { id, files } };
  return linkMod(compile({ id, files }), (wanted) => libraries.find(({ source }) => source.id === wanted));
}

function pilotOf(engine: Engine, { label, mod, ...asked }: LabelledEntrant): DuelMod {
  const report = tryLoad(engine, mod);
  const [fault] = report.faults;
  if (fault) throw new UnloadableError(`The pilot ${label} does not load: ${describeProblem(fault)}`);
  if (!report.hasPilot) throw new InputError(`${label} has no pilot to lend. One mod that has is ${DEFAULT_PILOT}.`);
  return { label, mod, ownId: mod.source.id, values: entrantValues(report, asked) };
}

/** Renames any mod whose id an earlier one has, since a match can hold only one mod of each id. */
export function fightersOf(
  engine: Engine,
  compile: Compile,
  entrants: readonly LabelledEntrant[],
  { pilot, fallback }: Piloting = {},
): Fighter[] {
  const numbered = createNumbering();
  const ids = entrants.map(({ mod }) => numbered(mod.source.id));
  const lender = pilot ?? fallback;
  const lent = lender && pilotOf(engine, lender);
  return entrants.map(({ label, mod, ...asked }, index): Fighter => {
    const id = ids[index] as string;
    const report = tryLoad(engine, mod);
    const values = entrantValues(report, asked);
    const fighter = { label, mod: renamed(compile, mod, id), ownId: mod.source.id, values };
    if (report.hasPilot && !pilot) return { ...fighter, pilot: "own" };
    if (!lent) return fighter;
    return { ...fighter, pilot: { ...lent, mod: renamed(compile, lent.mod, numbered(`${lent.ownId} for ${id}`)) } };
  });
}
