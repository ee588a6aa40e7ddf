/** Lines about the game as a whole: what has gone wrong, what has just happened, and what state the page is in. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { toSeconds } from "../../sim/rules.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import { Button, keepFocus } from "../ui/controls.tsx";
import { KeptInView } from "../ui/dialog.tsx";
import { formatClock } from "../ui/format.ts";
import { useSessionEvent } from "../ui/hooks.ts";

function useSessionNotices(): void {
  useSessionEvent("problem", ({ message }) => notice.fail("open", message));
  useSessionEvent("connection", ({ problem }) => {
    if (!problem || !("tick" in problem)) return;
    const what = problem.type === "slow" ? "fell behind" : "disagreed with the host";
    const time = formatClock(Math.floor(toSeconds(problem.tick)));
    notice.show("bad", `This page ${what} at ${time}, and asked for the match afresh.`);
  });
  useSessionEvent("logs", ({ lines }) => {
    // The console has these too, but is out of sight while the editor is open. A guest has saved nothing.
    const [first, ...others] = lines.filter(({ isAboutReload }) => isAboutReload);
    const more = others.length > 0 ? ` The workbench's console has ${others.length} more.` : "";
    if (first && session.can.configureMods) notice.show("note", `${first.mod}: ${first.text}${more}`);
  });
  useSessionEvent("reseated", ({ mod, pilot }) => {
    const other = `${mod} has no pilot now, so ${pilot === undefined ? "a bot" : `${pilot}'s`} drives it.`;
    notice.show("note", pilot === mod ? `${mod}'s own pilot drives it now.` : other);
  });
  useSessionEvent("reloaded", ({ ids }) =>
    notice.show("good", `Reloaded ${ids.length === 1 ? ids[0] : `${ids.length} mods`}`),
  );
}

/** @param children The lines that say what state the page is in. */
export function Notices({ children }: { children?: ComponentChildren }): VNode {
  const crash = useSignal("");
  const outage = useSignal("");
  useSessionNotices();
  useSessionEvent("crash", ({ message }) => {
    crash.value = `The game stopped: ${message} Reload the page.`;
  });
  useSessionEvent("feed", ({ isConnected }) => {
    outage.value = isConnected ? "" : "Waiting for the server. Saves will arrive when it is back.";
  });
  useSessionEvent("connection", ({ problem }) => {
    outage.value = problem?.type === "disconnected" ? "Lost touch with the host. Trying again…" : "";
  });
  return (
    <KeptInView>
      <div id="notices" role="status">
        {[crash.value, outage.value].map((text) => text && <p class="bad">{text}</p>)}
        {notice.shown.map((shown) => (
          <p key={shown.text} class={shown.tone} onMouseDown={keepFocus}>
            {shown.text}
            {shown.tone === "kept" && <Button onPress={() => notice.dismiss(shown)}>OK</Button>}
          </p>
        ))}
        <div class="row wrap">{children}</div>
      </div>
    </KeptInView>
  );
}
