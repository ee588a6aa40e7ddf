import { renderIfChanged } from "../dom.ts";
import { controlsHelp } from "../menus/controls-help.ts";
import { onChange } from "../state/changes.ts";
import { layout } from "../state/layout.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";

const FLASH_MS = 450;
const REMINDERS = ["dash", "gun", "trigger", "flare"];

/** Shows the few controls that a newcomer tends to forget. The menu lists all of them. */
export function showHelp(line: HTMLElement, helpTip: () => string): void {
  onChange(() => {
    const { keys } = settings.current;
    renderIfChanged(line, [keys, session.hasFlares, helpTip()], () => [
      ...Object.entries(controlsHelp(keys, session.hasFlares))
        .filter(([name]) => REMINDERS.includes(name))
        .flatMap(([, [names, meaning]]) => [...names, ` ${meaning} · `]),
      helpTip(),
    ]);
  });
}

/** Reddens the edges of the screen when the player is hurt. */
export function showDamageFlash(vignette: HTMLElement): void {
  session.on("frame", ({ frame: { effects } }) => {
    const damage = effects.reduce(
      (sum, effect) => sum + (effect.type === "hurt" && effect.seat === session.arena?.you ? effect.damage : 0),
      0,
    );
    if (damage > 0 && !layout.isMotionReduced)
      vignette.animate({ opacity: [Math.min(0.7, 0.2 + damage / 200), 0] }, FLASH_MS);
  });
}
