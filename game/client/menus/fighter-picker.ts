/** Chooses the mods for "Watch mods fight". */

import { BOT_MODS, MAX_BOTS } from "../../sim/game-modes.ts";
import { button, dimText, element, renderIfChanged } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { isOwn, selection } from "../state/selection.ts";
import { settings } from "../state/settings.ts";

const MAX_PICKED = MAX_BOTS + 1;

/** The mods that the player has picked, as far as they are still there. */
export function pickedFighters(): string[] {
  return settings.current.fighters.filter((id) => selection.weapons.some((mod) => mod.id === id)).slice(0, MAX_PICKED);
}

export const enabledBotMods = (): string[] => BOT_MODS.filter((id) => !settings.current.disabled.includes(id));

/** The player watches to see how their own mods do, so those come first. */
export function usualFighters(): string[] {
  const own = selection.weapons.filter(isOwn).map(({ id }) => id);
  return [...new Set([selection.selected?.id ?? [], own, enabledBotMods()].flat())];
}

function adviceFor(count: number): string {
  if (count === 0) return `Pick up to ${MAX_PICKED} fighters, or leave it to the game:`;
  return count === 1 ? "It fights itself, unless you pick another:" : `${count} fighters, with one bot each:`;
}

export function createFighterPicker(): HTMLElement {
  const picker = element("div", { className: "row wrap fighters", role: "group", ariaLabel: "Fighters" });
  const advice = dimText("");
  const toggle = (id: string): void => {
    const picked = pickedFighters();
    settings.update(() => ({
      fighters: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id],
    }));
  };
  onChange(() => {
    picker.hidden = settings.current.match.mode !== "spectate";
    const ids = selection.weapons.map(({ id }) => id);
    // The buttons outlive a pick, so that the keyboard's focus stays where it is.
    renderIfChanged(picker, ids, () => [advice, ...ids.map((id) => button(id, () => toggle(id), { value: id }))]);
    const picked = pickedFighters();
    advice.textContent = adviceFor(picked.length);
    for (const control of picker.querySelectorAll("button")) {
      control.ariaPressed = String(picked.includes(control.value));
      control.disabled = picked.length === MAX_PICKED && !picked.includes(control.value);
    }
  });
  return picker;
}
