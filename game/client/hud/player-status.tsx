/** The player's health and cooldowns, the clock and the score. Each part renders again only when its own value changes. */

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { SeatFrame } from "../../session/frame.ts";
import { scoresOf } from "../../session/scores.ts";
import { REFIRE_SECONDS, type Rules, rulesetOf, SPAWN_HEALTH, seekerOf, toSeconds } from "../../sim/rules.ts";
import { layout } from "../state/layout.ts";
import { session } from "../state/session.ts";
import { formatClock } from "../ui/format.ts";
import { useSessionEvent } from "../ui/hooks.ts";
import { NameTag } from "./scoreboard.tsx";

const FLASH_MS = 450;

/** Each has a label, a field of the seat's frame, and its length in seconds under some rules, or 0 if they lack it. */
const COOLDOWNS: [string, keyof SeatFrame, (rules: Rules) => number][] = [
  ["Rocket", "wait", () => REFIRE_SECONDS],
  ["Dash", "dashWait", ({ dashCooldown }) => dashCooldown],
  ["Gun", "gunWait", ({ gunCooldown }) => gunCooldown],
  ["Flare", "flareWait", ({ flareLifetime, flareCooldown }) => flareLifetime && flareCooldown],
];

const ownSeat = (): SeatFrame | undefined => session.frame?.seats[session.arena?.you ?? -1];

function scoreLine(): string {
  const { arena, frame } = session;
  if (!frame || !arena || (arena.mode.type === "range" && !arena.mode.fragLimit)) return "";
  const { mode } = arena;
  const scores = scoresOf(arena, frame);
  const own = scores.find(([team]) => team === arena.seats[arena.you ?? -1]?.team);
  const shown = [own, ...scores.filter((score) => score !== own)]
    .flatMap((score) => score?.join(" ") ?? [])
    .slice(0, 2);
  const clock = mode.timeLimit && formatClock(Math.max(0, Math.ceil(mode.timeLimit - toSeconds(frame.tick))));
  const rules =
    mode.type === "replay"
      ? mode.ruleset && `${mode.ruleset} rules`
      : seekerOf(arena.rules) && (rulesetOf(arena.rules) ?? "advanced");
  return [clock, ...shown, mode.fragLimit && `first to ${mode.fragLimit}`, rules].filter(Boolean).join(" · ");
}

function Health(): VNode {
  const points = useComputed(() => Math.ceil(ownSeat()?.health ?? 0));
  const words = useComputed(() =>
    points.value > 0 || session.result ? points.value : `Back in ${Math.ceil(ownSeat()?.wait ?? 0)}`,
  );
  return (
    <>
      <meter max={SPAWN_HEALTH} low={50} optimum={SPAWN_HEALTH} value={points.value} aria-label="Health" />
      <strong>{words}</strong>
    </>
  );
}

function Pip({ label, field, seconds }: { label: string; field: keyof SeatFrame; seconds: number }): VNode {
  const ready = useComputed(() => Math.floor(100 * Math.max(0, 1 - (ownSeat()?.[field] ?? 0) / seconds))).value;
  return (
    <span class={ready === 100 ? "pip ready" : "pip"} style={{ "--ready": `${ready}%` }}>
      {label}
    </span>
  );
}

export function PlayerStatus(): VNode {
  const { arena } = session;
  const score = useComputed(scoreLine);
  const you = arena?.you ?? null;
  const seat = arena?.seats[you ?? -1];
  return (
    <div id="vitals">
      {arena && seat && (
        <div class="row wrap">
          <Health />
          {COOLDOWNS.map(([label, field, secondsUnder]) => {
            const seconds = secondsUnder(arena.rules);
            return seconds > 0 && <Pip key={`${label} ${seconds}`} label={label} field={field} seconds={seconds} />;
          })}
        </div>
      )}
      <div class="quiet score">
        {arena && you !== null && seat && seat.team !== seat.name && (
          <span class="team">
            You are on <NameTag arena={arena} seat={you} name={seat.team} /> ·{" "}
          </span>
        )}
        <span class="name">{score}</span>
      </div>
    </div>
  );
}

/** Reddens the edges of the screen when the player is hurt. */
export function DamageFlash(): VNode {
  const vignette = useRef<HTMLDivElement>(null);
  useSessionEvent("frame", ({ frame: { effects } }) => {
    const damage = effects.reduce(
      (sum, effect) => sum + (effect.type === "hurt" && effect.seat === session.arena?.you ? effect.damage : 0),
      0,
    );
    if (damage > 0 && !layout.isMotionReduced)
      vignette.current?.animate({ opacity: [Math.min(0.7, 0.2 + damage / 200), 0] }, FLASH_MS);
  });
  return <div id="hurt" ref={vignette} />;
}
