/** One line about the game as a whole: paused, cut off from the server, or just reloaded. */
import type { Desk } from "../desk.ts";
import { element, render } from "../dom.ts";

const RELOAD_NOTICE_MS = 1800;

export function showNotices(desk: Desk, line: HTMLElement): void {
  let crash: string | undefined;
  let isCutOff = false;
  let reloaded: string | undefined;
  let timer: number | undefined;
  const update = (): void => {
    const notices = [
      crash && ["bad", `The game stopped: ${crash} Reload the page.`],
      isCutOff && ["bad", "Waiting for the server. Saves will arrive when it is back."],
      reloaded && ["good", reloaded],
      desk.isPaused
        ? ["", "Paused. Click a rocket to follow it."]
        : desk.speed < 1 && ["", `Slow motion ×${desk.speed}`],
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
    isCutOff = !connected;
    update();
  });
  desk.sim.on("reloaded", ({ ids }) => {
    reloaded = `Reloaded ${ids.length === 1 ? ids[0] : `${ids.length} mods`}`;
    update();
    clearTimeout(timer);
    timer = setTimeout(() => {
      reloaded = undefined;
      update();
    }, RELOAD_NOTICE_MS);
  });
}
