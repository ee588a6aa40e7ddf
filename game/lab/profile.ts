/** Finds which lines a run's ops went to. */

import { type Engine, Tracer } from "#runtime";
import { type Run, type RunOptions, runScenario } from "./run.ts";
import type { Scenario } from "./scenario.ts";
import type { FindMod } from "./scenario-runner.ts";

export interface ProfileLine {
  readonly mod: string;
  readonly file: string;
  readonly line: number;
  readonly ops: number;
}

export interface Profile {
  /** Costliest first. */
  readonly lines: readonly ProfileLine[];
  /** False if the traced flight differed, as that of a mod that plans by `opsLeft` may. */
  readonly isSameFlight: boolean;
}

/** Flies the run a second time with tracing on, so that tracing can change nothing else that is reported of it. */
export function profileRun(
  engine: Engine,
  scenario: Scenario,
  findMod: FindMod,
  options: RunOptions,
  run: Run,
): Profile {
  const tracers = run.mods.map(({ id }) => [id, new Tracer()] as const);
  const { hash } = runScenario(engine, scenario, findMod, {
    ...options,
    tracks: false,
    state: false,
    watch(match) {
      for (const [id, tracer] of tracers) match.mods.trace(id, tracer);
      return () => {};
    },
  });
  const lines = tracers.flatMap(([mod, tracer]) =>
    tracer.take().flatMap(({ file, lines }) => lines.map(({ line, ops }) => ({ mod, file, line, ops }))),
  );
  return { lines: lines.filter(({ ops }) => ops > 0).sort((a, b) => b.ops - a.ops), isSameFlight: hash === run.hash };
}
