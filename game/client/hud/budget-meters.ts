/** Shows how much of its op budget each mod in use spends, and whether the mod is throttled or quarantined. */

import type { ModReport } from "#runtime";
import {
  button,
  dimText,
  div,
  element,
  paragraph,
  renderIfChanged,
  setChildren,
  span,
  strong,
  swatch,
} from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";

const MAX_METERS = 6;

function percent(ops: number, budget: number): string {
  const share = (100 * ops) / (budget || 1);
  return `${share > 0 && share < 10 ? share.toFixed(1) : Math.round(share)}%`;
}

function meterRow({ id, color, usage, memoryBytes }: ModReport, budget: number): HTMLElement {
  const figures = `${percent(usage.opsPerTick, budget)} · peak ${percent(usage.peakOpsPerTick, budget)} · ${(memoryBytes / 2 ** 20).toFixed(1)} MiB`;
  return div(
    "budget",
    span("name", swatch(color), id),
    element("meter", {
      max: budget,
      high: budget * 0.8,
      optimum: 0,
      value: usage.opsPerTick,
      ariaLabel: `Share of ${id}'s budget`,
    }),
    dimText(figures),
    usage.throttled && span("tag", "throttled"),
  );
}

function quarantineRow({ id, quarantine }: ModReport): HTMLElement {
  const { can, runner } = session;
  const advice = `${quarantine} Its rockets fly straight until ${can.configureMods ? "you save" : "the host saves"} it.`;
  const lift = can.configureMods && button("Lift quarantine", () => runner.configure({ type: "liftQuarantine", id }));
  const text = paragraph(strong(`${id} is quarantined. `), advice);
  return element("div", { className: "quarantine", role: "alert" }, text, lift);
}

export function showBudgetMeters(panel: HTMLElement): void {
  const meters = element("div");
  const quarantines = element("div");
  setChildren(panel, meters, quarantines);
  onChange(() => {
    const { mods, arena } = session;
    const chosen = selection.selected?.id;
    const inUse = mods.filter(({ id, status, rockets }) => status === "running" && (rockets > 0 || id === chosen));
    // The chosen mod comes first, so that its line does not jump about.
    inUse.sort((a, b) => Number(b.id === chosen) - Number(a.id === chosen));
    setChildren(meters, ...inUse.slice(0, MAX_METERS).map((mod) => meterRow(mod, arena?.rules.opsPerTick ?? 0)));

    const quarantined = mods.filter(({ status }) => status === "quarantined").slice(0, MAX_METERS);
    const key = [quarantined.map(({ id, quarantine }) => [id, quarantine]), session.can.configureMods];
    renderIfChanged(quarantines, key, () => quarantined.map(quarantineRow));
  });
}
