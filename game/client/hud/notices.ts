/** Short lines about the game as a whole: paused, cut off from the server, or just reloaded. */
import { toSeconds } from "../../sim/rules.ts";
import { element, render } from "../dom.ts";
import type { Desk } from "../state/playback.ts";
import { clockTime } from "./session-bar.ts";

export function showNotices(desk: Desk, line: HTMLElement): void {
  let crash: string | undefined;
  let outage: string | undefined;
  const update = (): void => {
    const pace = desk.isPaused ? "Paused" : desk.speed !== 1 && `Speed ×${desk.speed}`;
    const notices = [
      crash && ["bad", `The game stopped: ${crash} Reload the page.`],
      outage && ["bad", outage],
      desk.notice && [desk.notice.tone, desk.notice.text],
      pace && ["", pace],
      desk.sim.roster?.you === null && ["", "Watching. Press Esc to join."],
    ];
    render(line, notices, () =>
      notices.map((notice) => notice && element("span", { className: notice[0] ?? "" }, notice[1])),
    );
  };
  desk.onChange(update);
  desk.sim.on("crash", ({ message }) => {
    crash = message;
    update();
  });
  desk.sim.on("link", ({ connected }) => {
    outage = connected ? undefined : "Waiting for the server. Saves will arrive when it is back.";
    update();
  });
  desk.sim.on("trouble", ({ trouble }) => {
    outage = trouble?.type === "cut" ? "Lost touch with the host. Trying again…" : undefined;
    if (trouble && "tick" in trouble) {
      const what = trouble.type === "slow" ? "fell behind" : "disagreed with the host";
      desk.tell(
        "bad",
        `This page ${what} at ${clockTime(Math.floor(toSeconds(trouble.tick)))}, and asked for the match afresh.`,
      );
    }
    update();
  });
  desk.sim.on("problem", ({ message }) => desk.tell("bad", message));
  desk.sim.on("reloaded", ({ ids }) =>
    desk.tell("good", `Reloaded ${ids.length === 1 ? ids[0] : `${ids.length} mods`}`),
  );
}
