import { render } from "../dom.ts";
import { controlsHelp } from "../menus/controls-help.ts";
import type { Desk } from "../state/playback.ts";

const FLASH_MS = 450;

/** The first screen has them all. These are the ones that a newcomer forgets. */
export function showHelp(desk: Desk, line: HTMLElement, advice: () => string): void {
  desk.onChange(() => {
    const { keys } = desk.settings;
    render(line, [keys, advice()], () => [
      ...controlsHelp(keys)
        .slice(2, 5)
        .flatMap(([names, meaning]) => [...names, ` ${meaning} · `]),
      advice(),
    ]);
  });
}

/** Reddens the edges of the screen when the player is hurt. */
export function showHurt(desk: Desk, veil: HTMLElement): void {
  desk.sim.on("frame", ({ frame: { cues } }) => {
    const damage = cues.reduce(
      (sum, cue) => sum + (cue.type === "hurt" && cue.seat === desk.sim.arena?.you ? cue.damage : 0),
      0,
    );
    if (damage > 0 && !desk.isMotionReduced)
      veil.animate({ opacity: [Math.min(0.7, 0.2 + damage / 200), 0] }, FLASH_MS);
  });
}
