/** Sets the player's last shot beside the same shot under the new code or params. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { Ghost } from "../../lab/refly/ghost.ts";
import type { ReflyResult } from "../../lab/refly/refly.ts";
import type { Camera } from "../scene/camera.ts";
import { following } from "../state/following.ts";
import { session } from "../state/session.ts";
import { Button, Row, Table } from "../ui/controls.tsx";
import { formatParam } from "../ui/format.ts";
import { useInterval } from "../ui/hooks.ts";

const CAVEATS: Record<ReflyResult["fidelity"], string> = {
  same: "",
  changedInAir: "The shot was changed in the air, so “before” is how it would have gone on.",
  differs:
    "Even unchanged, this shot flies differently again: re-fly has no guns or other blasts, starts shared afresh, and has Math.random to itself.",
};
const MISSES: Partial<Record<Ghost["end"], string>> = { hit: "Hit a teammate", "shot-down": "Shot down" };
/** The card fades when the player comes this near to it. */
const CLEARANCE_PX = 60;
const CHECK_EVERY_MS = 100;

function cellsOf(result: ReflyResult, when: "before" | "after"): string[] {
  const { end, victim, approach, time } = result[when];
  const code = result.hasNewCode ? [when === "before" ? "old code" : "new code"] : [];
  const values = result.changes.map((change) => `${change.name} ${formatParam(change[when])}`);
  return [
    when,
    [...code, ...values].join(", ") || "no change",
    victim ? `${end === "hit" ? "Hit" : "Splashed"} ${victim}` : (MISSES[end] ?? `Missed (${end})`),
    approach ? `${approach.distance.toFixed(1)} u` : "-",
    `${time.toFixed(2)} s`,
  ];
}

export function ReflyCard({ result, camera }: { result: ReflyResult; camera: Camera }): VNode {
  const card = useRef<HTMLElement>(null);
  const isOverPlayer = useSignal(false);
  useInterval(CHECK_EVERY_MS, () => {
    const me = session.frame?.seats[session.arena?.you ?? -1];
    if (!me || !card.current) return;
    const { x, y } = camera.toScreen(me);
    const { left, right, top, bottom } = card.current.getBoundingClientRect();
    isOverPlayer.value = Math.max(left - x, x - right, top - y, y - bottom) < CLEARANCE_PX;
  });
  const hide = (): void => {
    following.ghosts = undefined;
  };
  return (
    <section id="refly" ref={card} class={isOverPlayer.value ? "card faded" : "card"}>
      <header>
        <strong>Your last {result.mod} shot, flown again</strong>
        <Button onPress={hide}>Hide</Button>
      </header>
      <Table headings={["", "With", "Result", "Miss", "Time"]}>
        <Row class="before" cells={cellsOf(result, "before")} />
        <Row cells={cellsOf(result, "after")} />
      </Table>
      {result.after.fault && <p class="bad">After: {result.after.fault}</p>}
      <p class="quiet">{CAVEATS[result.fidelity]}</p>
    </section>
  );
}
