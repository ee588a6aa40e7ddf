/** Finds which lines a run's ops went to. */

import { type CompiledMod, compilableFunctions, type Engine, Tracer } from "#runtime";
import type { Scenario } from "../scenarios/scenario.ts";
import type { FindMod } from "../scenarios/scenario-runner.ts";
import { sum } from "../statistics.ts";
import { type Run, type RunOptions, runScenario } from "./run.ts";

export interface ProfileLine {
  readonly mod: string;
  readonly file: string;
  readonly line: number;
  readonly ops: number;
}

/** A costly function that would compile as it stands. Its ops include those of its callees. */
export interface Compilable extends ProfileLine {
  readonly name: string;
  /** The functions that it calls, which need the directive too. */
  readonly callees: readonly string[];
}

export interface Profile {
  /** Costliest first. */
  readonly lines: readonly ProfileLine[];
  readonly compilable: readonly Compilable[];
  /** False if the traced flight differed, as that of a mod that plans by `opsLeft` or nearly overruns may. */
  readonly isSameFlight: boolean;
}

const faultsOf = ({ mods }: Run): string =>
  JSON.stringify(mods.map(({ faults }) => faults.map(({ kind, hook, count }) => [kind, hook, count])));

/** The share of a run's ops from which a function is costly. */
const COSTLY_SHARE = 0.1;

/** A function's ops count towards only the costliest of those that call it. */
function findCompilable(id: string, mod: CompiledMod | undefined, lines: readonly ProfileLine[]): Compilable[] {
  const own = lines.filter((line) => line.mod === id);
  const candidates = (mod ? compilableFunctions(mod) : []).map(({ lastLine, ...candidate }) => {
    const inside = own.filter(
      ({ file, line }) => file === candidate.file && line >= candidate.line && line <= lastLine,
    );
    return { mod: id, ...candidate, ops: sum(inside.map(({ ops }) => ops)) };
  });
  const left = new Set<Compilable>(candidates);
  const withCallees = (caller: Compilable): Compilable[] =>
    [...left].filter((other) => other === caller || caller.callees.includes(other.name));
  const opsOf = (caller: Compilable): number => sum(withCallees(caller).map(({ ops }) => ops));
  const least = COSTLY_SHARE * sum(lines.map(({ ops }) => ops));
  const listed: Compilable[] = [];
  for (const caller of candidates.filter(({ ops }) => ops > 0).sort((a, b) => opsOf(b) - opsOf(a))) {
    if (!left.has(caller) || opsOf(caller) < least) continue;
    listed.push({ ...caller, ops: opsOf(caller) });
    for (const counted of withCallees(caller)) left.delete(counted);
  }
  return listed;
}

/**
 * Flies the run a second time with tracing on, so that tracing can change nothing else that is reported of it. The
 * traced flight gives only each line's share of its hook. The ops that are shared out are those of the real flight.
 */
export function profileRun(
  engine: Engine,
  scenario: Scenario,
  findMod: FindMod,
  options: RunOptions,
  run: Run,
): Profile {
  const tracers = run.mods.map((mod) => [mod, new Tracer()] as const);
  const traced = runScenario(engine, scenario, findMod, {
    ...options,
    tracks: false,
    state: false,
    watch(match) {
      for (const [{ id }, tracer] of tracers) match.mods.trace(id, tracer);
      return () => {};
    },
  });
  const lines = tracers.flatMap(([{ id: mod, usage }, tracer]) =>
    tracer.take(usage.hooks).flatMap(({ file, lines }) => lines.map(({ line, ops }) => ({ mod, file, line, ops }))),
  );
  const isSameFlight = traced.hash === run.hash && faultsOf(traced) === faultsOf(run);
  const flown = (id: string): CompiledMod | undefined =>
    options.entrant?.mod?.source.id === id ? options.entrant.mod : findMod(id);
  const compilable = run.mods.flatMap(({ id }) => findCompilable(id, flown(id), lines));
  return { lines: lines.filter(({ ops }) => ops > 0).sort((a, b) => b.ops - a.ops), compilable, isSameFlight };
}
