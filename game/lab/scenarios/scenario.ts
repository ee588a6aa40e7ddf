/** Parses a scenario: who stands where, and who fires what. The result is self-contained, with its map inlined. */

import type * as v from "valibot";
import { FieldError, isRecord, parseFields, parseJsonFile, spellingOf, suggest } from "#runtime";
import { type GameMap, MAPS } from "../../sim/map.ts";
import { RULESETS, type Rules, type RulesetName, toTicks } from "../../sim/rules.ts";
import { BUILT_IN_SCENARIOS, EXTRA_SCENARIOS } from "./built-in.ts";
import {
  type Bounds,
  FIGURE_NAMES,
  type FigureName,
  isRate,
  MAX_CHALLENGE_TRIALS,
  MAX_SHOTS,
  MEDALS,
  needsFragLimit,
  PILOT_FIGURES,
  scenarioSchema,
  type Varying,
} from "./scenario-schema.ts";

export interface Scenario extends Omit<v.InferOutput<typeof scenarioSchema>, "map" | "extends" | "rules"> {
  /** Every rule: the ruleset's, overlaid by `ownRules`. */
  readonly rules: Rules;
  /** The rules that the file sets, which hold under any ruleset. */
  readonly ownRules: Partial<Rules>;
  /** The map's, which only a scenario with a frag limit uses. */
  readonly spawns: GameMap["spawns"];
  readonly pickups: GameMap["pickups"];
}

export type PilotBehaviour = Extract<Scenario["players"][number]["behaviour"], { type: "pilot" }>;

/** The players that a pilot drives, in the order of their seats. */
export function pilotsIn({ players }: Scenario): (PilotBehaviour & { readonly seat: number })[] {
  return players.flatMap(({ behaviour }, seat) => (behaviour.type === "pilot" ? { ...behaviour, seat } : []));
}

/** Whether the scenario leaves a player for the mod under test to drive. */
export const hasOpenPilot = (scenario: Scenario): boolean => pilotsIn(scenario).some(({ mod }) => mod === undefined);

/** Whether it leaves a shot or a player to the mod under test. */
export const hasOpenRole = (scenario: Scenario): boolean =>
  scenario.shots.some(({ mod }) => mod === undefined) || hasOpenPilot(scenario);

/** Says why no mod could have this figure in the scenario, if none could. */
export function whyUnmeasurable(scenario: Scenario, name: FigureName): string | undefined {
  if (!PILOT_FIGURES.some((figure) => figure === name)) return undefined;
  if (hasOpenRole(scenario) ? !hasOpenPilot(scenario) : pilotsIn(scenario).length === 0)
    return 'needs a player for the mod under test to drive, with "behaviour": { "type": "pilot" }';
  return needsFragLimit(name) && !scenario.fragLimit ? 'needs a "fragLimit", which makes a match' : undefined;
}

/** Puts a scenario under another ruleset, as `--ruleset` does. */
export function withRuleset(scenario: Scenario, ruleset: RulesetName | undefined): Scenario {
  return ruleset ? { ...scenario, ruleset, rules: { ...RULESETS[ruleset], ...scenario.ownRules } } : scenario;
}

/** Reads a map file, given its path as written in the scenario. */
export type ReadMap = (path: string) => GameMap;

function applyExtends(json: unknown): unknown {
  if (!isRecord(json) || typeof json.extends !== "string") return json;
  const base = spellingOf(json.extends, Object.keys(BUILT_IN_SCENARIOS));
  if (Object.hasOwn(BUILT_IN_SCENARIOS, base)) return { ...BUILT_IN_SCENARIOS[base], ...json };
  throw new FieldError(
    ["extends"],
    `is "${base}", which is not a built-in scenario. ${suggest(base, Object.keys(BUILT_IN_SCENARIOS))}`,
  );
}

function findMap(written: string, readMap: ReadMap | undefined): GameMap {
  const name = spellingOf(written, Object.keys(MAPS));
  const map = Object.hasOwn(MAPS, name) ? MAPS[name] : /[./\\]/.test(name) ? readMap?.(name) : undefined;
  if (!map)
    throw new FieldError(
      ["map"],
      `is "${name}", which is no map that can be found. ${suggest(name, Object.keys(MAPS))}`,
    );
  return map;
}

const upperBound = (value: Varying): number => (typeof value === "number" ? value : value.max);

function checkConsistency({ rules, players, shots, duration, expect, mark, spawns, fragLimit }: Scenario): void {
  if (rules.minSpeed > rules.maxSpeed)
    throw new FieldError(["rules", "minSpeed"], `is ${rules.minSpeed}, which is more than maxSpeed.`);
  const names = new Set<string>();
  for (const [index, { name, team, position }] of players.entries()) {
    // A match takes a seat with no team for a vacant one, and leaves it out of the score.
    if (fragLimit && (team ?? name) === "")
      throw new FieldError(
        ["players", index, team === undefined ? "name" : "team"],
        "is empty, and a match scores each team by name.",
      );
    if (!position && spawns.length === 0)
      throw new FieldError(
        ["players", index, "position"],
        'is missing. Only with a "fragLimit" and a map\'s spawn points may it be left out.',
      );
    if (names.has(name))
      throw new FieldError(["players", index, "name"], `is "${name}", which an earlier player has too.`);
    names.add(name);
  }
  const checkName = (name: string | null | undefined, ...path: (string | number)[]): void => {
    if (typeof name === "string" && !names.has(name))
      throw new FieldError(path, `is "${name}", but no player has that name. ${suggest(name, names)}`);
  };
  checkName(expect.victim, "expect", "victim");
  checkName(mark, "mark");
  let total = 0;
  for (const [index, { by, aimAt, trackAim, triggerAt, at, count, every }] of shots.entries()) {
    checkName(by, "shots", index, "by");
    checkName(aimAt, "shots", index, "aimAt");
    if (trackAim && aimAt === undefined)
      throw new FieldError(["shots", index, "trackAim"], 'needs an "aimAt": the player to keep the crosshair on.');
    if (typeof triggerAt === "number" && triggerAt >= duration)
      throw new FieldError(["shots", index, "triggerAt"], `is ${triggerAt} s, but the scenario ends at ${duration}.`);
    total += count;
    if (total > MAX_SHOTS)
      throw new FieldError(["shots", index, "count"], `takes the scenario over the limit of ${MAX_SHOTS} shots.`);
    const last = upperBound(at) + (count - 1) * every;
    if (toTicks(last) >= toTicks(duration))
      throw new FieldError(["shots", index, "at"], `puts a shot at ${last}, but the scenario ends at ${duration}.`);
  }
}

function checkMeasurable(scenario: Scenario, names: readonly FigureName[], pathOf: (name: string) => string[]): void {
  for (const name of names) {
    const objection = whyUnmeasurable(scenario, name);
    if (objection) throw new FieldError(pathOf(name), `${objection}.`);
  }
}

const figuresIn = (bounds: Bounds): FigureName[] => FIGURE_NAMES.filter((name) => bounds[name]);

function checkChallenge(scenario: Scenario): void {
  const { challenge, trials = 0 } = scenario;
  if (!challenge) return;
  if (trials > MAX_CHALLENGE_TRIALS)
    throw new FieldError(["trials"], `is ${trials}, and a challenge's limit is ${MAX_CHALLENGE_TRIALS}.`);
  if (!hasOpenRole(scenario))
    throw new FieldError(
      ["shots"],
      'needs a shot with no "mod", for the player\'s mod to fly. A pilot with none also serves.',
    );
  checkMeasurable(scenario, [challenge.best], () => ["challenge", "best"]);
  for (const medal of MEDALS) {
    const bounds = challenge.medals[medal];
    if (!Object.values(bounds).some((bound) => (bound?.min ?? bound?.max) !== undefined))
      throw new FieldError(["challenge", "medals", medal], 'needs a target, such as { "damage": { "min": 90 } }.');
    checkMeasurable(scenario, figuresIn(bounds), (name) => ["challenge", "medals", medal, name]);
    const percentage = FIGURE_NAMES.find((name) => isRate(name) && (bounds[name]?.min ?? 0) > 1);
    if (percentage)
      throw new FieldError(["challenge", "medals", medal, percentage], "is a fraction from 0 to 1, not a percentage.");
  }
}

export function parseScenario(json: unknown, readMap?: ReadMap): Scenario {
  if (isRecord(json) && typeof json.rules === "string")
    throw new FieldError(
      ["rules"],
      `is for overrides such as { "lag": 0.2 }. Did you mean "ruleset": ${JSON.stringify(json.rules.slice(0, 20))}?`,
    );
  const { map: mapName, extends: _, ...written } = parseFields(scenarioSchema, applyExtends(json));
  const map = mapName === undefined ? undefined : findMap(mapName, readMap);
  const scenario = {
    ...written,
    rules: { ...RULESETS[written.ruleset ?? "classic"], ...written.rules },
    ownRules: written.rules,
    walls: [...(map?.walls ?? []), ...written.walls],
    pits: [...(map?.pits ?? []), ...written.pits],
    bounds: written.bounds ?? map?.bounds ?? null,
    spawns: written.fragLimit ? (map?.spawns ?? []) : [],
    pickups: written.fragLimit ? (map?.pickups ?? []) : [],
  };
  checkConsistency(scenario);
  checkMeasurable(scenario, figuresIn(scenario.expect), (name) => ["expect", name]);
  checkChallenge(scenario);
  return scenario;
}

export function parseScenarioFile(file: string, content: string, readMap?: ReadMap): Scenario {
  return parseJsonFile(file, content, (json) => parseScenario(json, readMap));
}

export interface NamedScenario {
  readonly name: string;
  readonly scenario: Scenario;
}

export function builtInScenarios(): NamedScenario[] {
  return Object.entries(BUILT_IN_SCENARIOS).map(([name, json]) => ({ name, scenario: parseScenario(json) }));
}

/** Returns the scenarios that `compare` uses unless others are named. */
export function standardScenarios(): NamedScenario[] {
  return builtInScenarios().filter(({ name }) => !EXTRA_SCENARIOS.includes(name));
}
