/** Shows how much of its op budget each mod in use spends, and whether the mod is throttled or quarantined. */

import type { VNode } from "preact";
import type { ModReport } from "#runtime";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button, Swatch } from "../ui/controls.tsx";

const MAX_METERS = 6;

function percent(ops: number, budget: number): string {
  const share = (100 * ops) / (budget || 1);
  return `${share > 0 && share < 10 ? share.toFixed(1) : Math.round(share)}%`;
}

function Meter({ mod: { id, color, usage, memoryBytes }, budget }: { mod: ModReport; budget: number }): VNode {
  return (
    <div class="budget">
      <span class="name">
        <Swatch color={color} />
        {id}
      </span>
      <meter
        max={budget}
        high={budget * 0.8}
        optimum={0}
        value={usage.opsPerTick}
        aria-label={`Share of ${id}'s budget`}
      />
      <span class="quiet">
        {percent(usage.opsPerTick, budget)} · peak {percent(usage.peakOpsPerTick, budget)} ·{" "}
        {(memoryBytes / 2 ** 20).toFixed(1)} MiB
      </span>
      {usage.throttled && <span class="tag">throttled</span>}
    </div>
  );
}

function Quarantine({ mod: { id, quarantine, hasPilot } }: { mod: ModReport }): VNode {
  const { can, runner } = session;
  return (
    <div class="quarantine" role="alert">
      <p>
        <strong>{id} is quarantined. </strong>
        {quarantine} Its rockets fly straight{hasPilot && " and its pilot stands still"} until{" "}
        {can.configureMods ? "you save" : "the host saves"} it.
      </p>
      {can.configureMods && (
        <Button onPress={() => runner.configure({ type: "liftQuarantine", id })}>Lift quarantine</Button>
      )}
    </div>
  );
}

export function BudgetMeters(): VNode {
  const { mods, arena, range } = session;
  // The selected mod has no part in a match that the player only watches.
  const chosen = range || arena?.you !== null ? selection.id : undefined;
  const inUse = mods.filter(
    ({ id, status, rockets, pilots }) => status === "running" && (rockets + pilots > 0 || id === chosen),
  );
  // The chosen mod comes first, so that its line does not jump about.
  inUse.sort((a, b) => Number(b.id === chosen) - Number(a.id === chosen));
  const quarantined = mods.filter(({ status }) => status === "quarantined");
  return (
    <div id="budgets">
      {inUse.slice(0, MAX_METERS).map((mod) => (
        <Meter key={mod.id} mod={mod} budget={arena?.rules.opsPerTick ?? 0} />
      ))}
      {quarantined.slice(0, MAX_METERS).map((mod) => (
        <Quarantine key={mod.id} mod={mod} />
      ))}
    </div>
  );
}
