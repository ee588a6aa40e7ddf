/** The selected mod's airframe as the rules grant it, with what it pays for and anything that is clamped. */

import type { VNode } from "preact";
import { DEFAULT_AIRFRAME } from "#runtime";
import { type Costs, costsOf, describeClamping, grantAirframe } from "../../sim/rockets/airframe.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { formatCount, formatParam } from "../ui/format.ts";

const WALL_WORDS = { explode: "", bounce: "bounces", stick: "sticks" };

export function AirframeSummary(): VNode | null {
  const asked = selection.selected?.airframe;
  const rules = session.arena?.rules;
  if (!asked || !rules || !session.can.inspect) return null;
  const granted = grantAirframe(asked, rules);
  const { speed, lifetime, salvo, fuse, onWall, warhead, limits } = granted;
  const costs = costsOf(granted, salvo, rules);
  const paidFor = (figure: keyof Costs): string => {
    const paid = Object.entries(costs[figure]).flatMap(([name, cost]) =>
      cost > 1 ? `÷ ${cost.toFixed(2)} for ${name}` : [],
    );
    return paid.length > 0 ? ` (${paid.join(", ")})` : "";
  };
  const figures = [
    `${formatCount(speed)} u/s`,
    `${formatParam(lifetime)} s`,
    salvo > 1 && `salvo ${salvo}`,
    fuse > 0 && `fuse ${formatCount(fuse)} u`,
    WALL_WORDS[onWall],
  ];
  return (
    <section id="airframe" class="quiet">
      <p>Airframe: {figures.filter(Boolean).join(", ")}</p>
      <p>
        Warhead: {formatCount(warhead * salvo)}
        {paidFor("warhead")}
      </p>
      <p>
        Agility: {formatCount(limits.maxAccel)} u/s²{paidFor("agility")}
      </p>
      <p>Tightest turn: a radius of {formatCount((speed * speed) / limits.maxAccel)} u</p>
      {rules.salvoPrice + rules.salvoWarheadPrice > 0 && <p>If it splits, that has the price of a salvo.</p>}
      {/* A mod that leaves a number out has not asked for it. */}
      {describeClamping(asked, rules, DEFAULT_AIRFRAME).map((text) => (
        <p class="warning">{text}</p>
      ))}
    </section>
  );
}
