/** Short flights that run every hook of a mod, with each preset, with drawing on and across a reload. */

import { type CompiledMod, type Engine, type Fault, type ParamValues, tryLoad } from "#runtime";
import { Match } from "../../sim/match.ts";
import { describeClamping } from "../../sim/rockets/airframe.ts";
import { RULESETS, type RulesetName, toTicks } from "../../sim/rules.ts";
import type { MatchInput, MatchSetup, SeatSetup, Shot } from "../../sim/setup.ts";
import { parseScenario, withRuleset } from "../scenarios/scenario.ts";
import { setupOf } from "../scenarios/scenario-runner.ts";

const MAX_PRESETS = 6;
const MAX_WARNINGS = 20;
const RELOAD_AT_SECONDS = 0.4;
const TRIGGER_AT_SECONDS = 1;
const ALONE_AT_SECONDS = 2;

const SCENARIO = parseScenario({
  format: 1,
  duration: 3,
  rules: { maxLifetime: 2.5 },
  bounds: { x: -1500, y: -1500, width: 3500, height: 3000 },
  walls: [{ x: 500, y: 200, width: 40, height: 200 }],
  players: [
    { name: "shooter", team: "red", position: [0, 0] },
    { name: "teammate", team: "red", position: [200, -300] },
    { name: "near", team: "blue", position: [700, -60], velocity: [0, 100], health: 50 },
    { name: "far", team: "blue", position: [1200, 500], velocity: [-100, 0] },
  ],
});

/** Says what the ruleset changes in the airframe, first with the default params and then with each preset. */
function clampWarnings({ mods }: Match, id: string, ruleset: RulesetName): string[] {
  const clamped = (params: ParamValues): string[] => describeClamping(mods.airframe(id, params), RULESETS[ruleset]);
  const usual = clamped({});
  const presets = Object.entries(mods.mod(id)?.presets ?? {}).slice(0, MAX_PRESETS);
  const others = presets.flatMap(([name, params]) =>
    clamped(params).flatMap((text) => (usual.includes(text) ? [] : `With the preset ${name}, ${text}`)),
  );
  return [...usual, ...others];
}

/** The inputs to give at each time. Every flight also reloads the mod on its way. */
type Script = readonly (readonly [seconds: number, inputs: readonly MatchInput[]])[];

function rocketScript(mod: string, presets: readonly ParamValues[]): Script {
  const shots: Shot[] = [
    ...[{}, ...presets].map((params) => ({ seat: 0, mod, heading: 0, params })),
    // A shot with no target ahead of it, one at the wall with the trigger to follow, and an enemy rocket to see.
    { seat: 0, mod, heading: Math.PI },
    { seat: 0, mod, heading: Math.PI / 6, triggerAt: TRIGGER_AT_SECONDS },
    { seat: 3, mod: "", heading: Math.PI },
  ];
  return [[0, shots.map((shot) => ({ type: "shot", ...shot }))]];
}

/** The pilot sees enemies, is shot at, and is then left with nobody in sight. */
function pilotScript(mod: string, params: ParamValues, { seats }: MatchSetup): Script {
  const driven: SeatSetup = { ...(seats[0] as SeatSetup), control: { type: "pilot", mod, params } };
  const vacant: SeatSetup = { name: "", team: "", control: { type: "vacant" } };
  return [
    [
      0,
      [
        { type: "seat", seat: 0, setup: driven },
        { type: "shot", seat: 2, mod: "", heading: Math.PI - 0.08 },
      ],
    ],
    [ALONE_AT_SECONDS, [1, 2, 3].map((seat) => ({ type: "seat", seat, setup: vacant }))],
  ];
}

/** @param isAsInDuel Leaves out what a duel does not use: the presets, drawing and the reload. */
export function smokeTest(
  engine: Engine,
  mod: CompiledMod,
  ruleset: RulesetName = "classic",
  { isAsInDuel = false } = {},
): { faults: Fault[]; warnings: string[] } {
  const { id } = mod.source;
  const setup = setupOf(withRuleset(SCENARIO, ruleset));
  const warnings = new Set<string>();
  const faults = new Map<string, Fault>();

  /** @param load What the mod had to pay for, to word a warning of throttling. */
  const fly = (scriptFor: (match: Match) => Script, load: string): void => {
    const match = new Match(engine, setup, ({ level, text }) => level !== "log" && warnings.add(text));
    match.mods.warnOfNaN();
    match.apply({ type: "drawing", enabled: !isAsInDuel });
    match.apply({ type: "load", mod });
    const script = new Map(scriptFor(match).map(([seconds, inputs]) => [toTicks(seconds), inputs]));
    const flyUntil = (seconds: number): void => {
      while (match.tick < toTicks(seconds)) match.step(script.get(match.tick));
      const report = match.mods.mod(id);
      for (const fault of report?.faults ?? []) {
        const place = `${fault.kind} ${fault.file} ${fault.line}`;
        if (!faults.has(place)) faults.set(place, fault);
      }
      // An overrun throttles the mod as well, and has its own report.
      if (report?.usage.throttledTicks && !report.faults.some(({ kind }) => kind === "budget"))
        warnings.add(`It was throttled with only ${load}: it spends more ops than it earns.`);
    };
    flyUntil(RELOAD_AT_SECONDS);
    if (match.mods.mod(id)?.status === "running") {
      if (!isAsInDuel) match.apply({ type: "load", mod });
      flyUntil(SCENARIO.duration);
    }
    match.close();
  };

  const report = tryLoad(engine, mod);
  const presets = Object.values(report.presets).slice(0, isAsInDuel ? 0 : MAX_PRESETS);
  fly((match) => {
    for (const warning of clampWarnings(match, id, ruleset)) warnings.add(warning);
    return rocketScript(id, presets);
  }, "a few rockets in flight");
  // Each preset's pilot flies alone, since several would share a budget that is meant for one.
  for (const params of report.hasPilot ? [{}, ...presets] : [])
    fly(() => pilotScript(id, params, setup), "one pilot and its shots");
  return { faults: [...faults.values()], warnings: [...warnings].slice(0, MAX_WARNINGS) };
}
