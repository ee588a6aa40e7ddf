/** Says who drives the person's player, and why any pilot's player is standing still. */

import { useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { pilotIdOf } from "../../sim/controllers/pilots.ts";
import { following } from "../state/following.ts";
import { handover } from "../state/handover.ts";
import { layout } from "../state/layout.ts";
import { rewind } from "../state/rewind.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Status, WayOn } from "./statuses.tsx";

/** Completes a sentence that begins with the mod's id. Returns undefined if its pilot can drive. */
function whyIdle(id: string): string | undefined {
  const report = session.mods.find((mod) => mod.id === id);
  if (!report) {
    const isOff = settings.current.disabled.includes(id) && session.catalogue.some((mod) => mod.id === id);
    return isOff ? "is turned off" : "has been removed or renamed";
  }
  if (report.status === "failed") return "did not load";
  if (report.status === "quarantined") return "is quarantined";
  return report.hasPilot ? undefined : "has no pilot";
}

function Driver({ you }: { you: number }): VNode | null {
  const driving = useComputed(() => session.frame?.pilots.find(({ seat }) => seat === session.arena?.you)?.mod).value;
  const { handedTo, isOn } = handover;
  const { id, hasPilot } = selection.selected ?? {};
  const { isRewound, isPlayingRecorded } = rewind.timeline ?? {};
  const follow = (): void => {
    layout.setWorkbenchOpen(true);
    following.follow(pilotIdOf(you));
  };
  // The past has the driver that it had. The present has the one that the person has chosen, even while it is paused.
  const pilot = isRewound || isPlayingRecorded ? driving : isOn && id;
  if (pilot)
    return (
      <Status>
        {pilot}'s pilot is driving you{" "}
        {isOn && (
          <WayOn action="pilot" onPress={() => handover.takeBack()}>
            Take back
          </WayOn>
        )}
        {following.id !== pilotIdOf(you) && <WayOn onPress={follow}>Follow</WayOn>}
      </Status>
    );
  if (hasPilot)
    return (
      <Status>
        You are driving{" "}
        {!isOn && (
          <WayOn action="pilot" onPress={() => handover.toggle()}>
            Hand over to {id}
          </WayOn>
        )}
      </Status>
    );
  if (handedTo === undefined) return null;
  const why = whyIdle(handedTo);
  return <Status>You are driving, since {why ? `${handedTo} ${why}` : `${id} has no pilot`}</Status>;
}

export function PilotStatuses(): VNode | null {
  // The lines are rendered again when the pilots change, and not on every frame.
  const key = useComputed(() => JSON.stringify([...new Set(session.frame?.pilots.map(({ mod }) => mod))])).value;
  const { arena } = session;
  // A replay flies its own copies of the mods, of which the page has no reports.
  if (!arena || arena.mode.type === "replay" || session.mods.length === 0) return null;
  const idle = (JSON.parse(key) as string[]).filter(whyIdle);
  return (
    <>
      {handover.isSeated && arena.you !== null && <Driver you={arena.you} />}
      {idle.map((id) => (
        <Status key={id}>
          {id} {whyIdle(id)}, so the players that it drives stand still
        </Status>
      ))}
    </>
  );
}
