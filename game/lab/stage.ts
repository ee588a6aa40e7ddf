/** Turns a scenario and a choice of mod into a match and its shots. */
import type { CompiledMod } from "../../runtime/loader/mod.ts";
import { suggest } from "../../runtime/loader/near-miss.ts";
import { checkParamValues, type ParamValues } from "../../runtime/loader/params.ts";
import { InputError } from "../../runtime/loader/problem.ts";
import { FieldError, type FieldPath } from "../../runtime/loader/schema.ts";
import type { ModReport } from "../../runtime/watchdog/report.ts";
import { MAPS } from "../sim/map.ts";
import type { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import type { MatchEvent, MatchSetup } from "../sim/setup.ts";
import type { Scenario } from "./scenario.ts";

/** What flies the shots that name no mod of their own. */
export interface Entrant {
  readonly mod?: string | undefined;
  readonly preset?: string | undefined;
  readonly params?: ParamValues | undefined;
}

export type FindMod = (id: string) => CompiledMod;

export const DEFAULT_MOD = "quake3";

export function setupOf({ seed, rules, players, ...terrain }: Scenario): MatchSetup {
  const map = terrain.map && MAPS[terrain.map];
  return {
    seed,
    rules,
    walls: [...(map?.walls ?? []), ...terrain.walls],
    bounds: terrain.bounds ?? map?.bounds ?? null,
    spawns: [],
    seats: players.map(({ name, team = name, position: [x, y], velocity: [vx, vy], health }) => ({
      name,
      team,
      health,
      position: { x, y },
      velocity: { x: vx, y: vy },
      control: { type: "straight" },
    })),
  };
}

/** A mod that did not load has no params to check against, and its rockets fly straight anyway. */
function valuesFor(mod: ModReport, { preset, params = {} }: Entrant, path: FieldPath): ParamValues {
  if (mod.status === "failed") return {};
  if (preset !== undefined && !Object.hasOwn(mod.presets, preset)) {
    throw new FieldError(
      [...path, "preset"],
      `is "${preset}", which ${mod.id} does not have. ${suggest(preset, Object.keys(mod.presets))}`,
    );
  }
  checkParamValues(mod.params, params, [...path, "params"]);
  return { ...(preset === undefined ? {} : mod.presets[preset]), ...params };
}

/** With no mod chosen, a preset or params are for the mod that the shots name. */
function subjectOf({ shots }: Scenario, entrant: Entrant): string {
  return entrant.mod ?? (shots.every(({ mod }) => mod) ? shots[0]?.mod : undefined) ?? DEFAULT_MOD;
}

/** Loads the mods that the shots need, and returns the shots by tick. A FieldError is about the scenario. */
export function loadShots(
  match: Match,
  scenario: Scenario,
  entrant: Entrant,
  findMod: FindMod,
): Map<number, MatchEvent[]> {
  const subject = subjectOf(scenario, entrant);
  const reports = new Map<string, ModReport>();
  const load = (id: string): ModReport => {
    if (!reports.has(id)) match.apply({ type: "load", mod: findMod(id) });
    const report = reports.get(id) ?? (match.mods.mod(id) as ModReport);
    if (report.isLibrary) throw new InputError(`${id} is a library: it has no default export, so it cannot be fired.`);
    reports.set(id, report);
    return report;
  };
  let chosen: ParamValues | undefined;
  const chosenValues = (): ParamValues => {
    try {
      chosen ??= valuesFor(load(subject), entrant, []);
      return chosen;
    } catch (error) {
      throw error instanceof FieldError ? new InputError(`For ${subject}, ${error.message}`) : error;
    }
  };

  const byTick = new Map<number, MatchEvent[]>();
  for (const [index, shot] of scenario.shots.entries()) {
    const mod = shot.mod ?? subject;
    const params = { ...(mod === subject ? chosenValues() : {}), ...valuesFor(load(mod), shot, ["shots", index]) };
    const seat = scenario.players.findIndex(({ name }) => name === shot.by);
    const due = byTick.get(toTicks(shot.at)) ?? [];
    due.push({ type: "shot", seat, mod, params, heading: (shot.headingDeg / 180) * Math.PI });
    byTick.set(toTicks(shot.at), due);
  }
  return byTick;
}
