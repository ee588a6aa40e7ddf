/** Says what is on show when it is not the player's match, and for a replay has the controls to move through it. */
import { toSeconds } from "../../sim/rules.ts";
import { button, element, fill } from "../dom.ts";
import type { Desk } from "../state/playback.ts";

export function clockTime(seconds: number, digits = 0): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export function showShowBar(desk: Desk, bar: HTMLElement): void {
  const { sim } = desk;
  const title = element("span", { className: "name" });
  const time = element("span", { className: "quiet" });
  const slider = element("input", { type: "range", min: "0", ariaLabel: "Seek" });
  slider.oninput = (): void => sim.send({ type: "seek", tick: slider.valueAsNumber });
  slider.onpointerup = (): void => slider.blur();
  const pause = button("Pause", () => desk.setPaused(!desk.isPaused), { title: "P" });
  const transport = element(
    "div",
    { className: "row" },
    pause,
    button("Back", () => desk.stepBack(), { title: "," }),
    button("Step", () => desk.step(), { title: "." }),
    button("Slower", () => desk.shiftSpeed(-1), { title: "[" }),
    button("Faster", () => desk.shiftSpeed(1), { title: "]" }),
    slider,
    time,
  );
  fill(
    bar,
    element(
      "header",
      {},
      title,
      button("Back to the match", () => desk.open({ type: "goHome" })),
    ),
    transport,
  );

  desk.onChange(() => {
    const mode = sim.arena?.mode;
    bar.hidden = !mode || mode.type === "match";
    transport.hidden = mode?.type !== "replay";
    pause.ariaPressed = String(desk.isPaused);
    if (mode?.type === "replay") {
      title.textContent = `Watching ${mode.name}`;
      slider.max = String(mode.ticks);
    } else if (mode?.type === "range") {
      title.textContent = `Range: ${mode.name} · seed ${mode.seed} · ${mode.hits} of ${mode.shots} hit since the last change`;
    }
  });
  sim.on("frame", ({ frame: { tick } }) => {
    if (transport.hidden) return;
    slider.valueAsNumber = tick;
    time.textContent = `${clockTime(toSeconds(tick), 2)} / ${clockTime(Math.floor(toSeconds(Number(slider.max))))}`;
  });
}
