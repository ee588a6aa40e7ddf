import { render } from "../dom.ts";
import { controlsHelp } from "../menus/controls-help.ts";
import { onChange } from "../state/changes.ts";
import { layout } from "../state/layout.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";

const FLASH_MS = 450;

/** The first screen has them all. These are the ones that a newcomer forgets. */
export function showHelp(line: HTMLElement, advice: () => string): void {
  onChange(() => {
    const { keys } = settings.current;
    render(line, [keys, advice()], () => [
      ...controlsHelp(keys)
        .slice(2, 5)
        .flatMap(([names, meaning]) => [...names, ` ${meaning} · `]),
      advice(),
    ]);
  });
}

/** Reddens the edges of the screen when the player is hurt. */
export function showHurt(veil: HTMLElement): void {
  session.on("frame", ({ frame: { cues } }) => {
    const damage = cues.reduce(
      (sum, cue) => sum + (cue.type === "hurt" && cue.seat === session.arena?.you ? cue.damage : 0),
      0,
    );
    if (damage > 0 && !layout.isMotionReduced)
      veil.animate({ opacity: [Math.min(0.7, 0.2 + damage / 200), 0] }, FLASH_MS);
  });
}
