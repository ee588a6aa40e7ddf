/** A short flight that runs every hook of a mod, with each preset, with drawing on and across a reload. */

import type { CompiledMod, Engine, Fault } from "#runtime";
import { Match } from "../sim/match.ts";
import { toTicks } from "../sim/rules.ts";
import { parseScenario } from "./scenario.ts";
import { setupOf } from "./scenario-runner.ts";

const MAX_PRESETS = 6;
const MAX_WARNINGS = 20;
const RELOAD_AT_SECONDS = 0.4;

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

export function smokeTest(engine: Engine, mod: CompiledMod): { faults: Fault[]; warnings: string[] } {
  const { id } = mod.source;
  const warnings = new Set<string>();
  const match = new Match(engine, setupOf(SCENARIO), ({ level, text }) => level !== "log" && warnings.add(text));
  const faults = new Map<string, Fault>();
  const flyUntil = (seconds: number): void => {
    while (match.tick < toTicks(seconds)) match.step();
    const report = match.mods.mod(id);
    for (const fault of report?.faults ?? []) {
      const place = `${fault.kind} ${fault.file} ${fault.line}`;
      if (!faults.has(place)) faults.set(place, fault);
    }
    // An overrun throttles the mod as well, and has its own report.
    if (report?.usage.throttledTicks && !report.faults.some(({ kind }) => kind === "budget"))
      warnings.add("It was throttled with only a few rockets in flight: it spends more ops than it earns.");
  };

  match.apply({ type: "drawing", enabled: true });
  match.apply({ type: "load", mod });
  const presets = Object.values(match.mods.mod(id)?.presets ?? {}).slice(0, MAX_PRESETS);
  for (const params of [{}, ...presets]) match.apply({ type: "shot", seat: 0, mod: id, heading: 0, params });
  // Fires a shot with no target ahead of it, and an enemy rocket for the mod to see.
  match.apply({ type: "shot", seat: 0, mod: id, heading: Math.PI });
  match.apply({ type: "shot", seat: 3, mod: "", heading: Math.PI });
  flyUntil(RELOAD_AT_SECONDS);
  if (match.mods.mod(id)?.status === "running") {
    match.apply({ type: "load", mod });
    flyUntil(SCENARIO.duration);
  }
  match.close();
  return { faults: [...faults.values()], warnings: [...warnings].slice(0, MAX_WARNINGS) };
}
