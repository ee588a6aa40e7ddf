/** Decides when the keyboard belongs to a control, and when to the game. */

export function isTextField(target: EventTarget | null): target is HTMLInputElement {
  return target instanceof HTMLInputElement && target.type !== "checkbox" && target.type !== "range";
}

/**
 * Takes the focus from a panel's control once the control has been used. Enter keeps what was typed; Esc does not.
 * Returns a function to call when the panel has gone.
 */
export function returnKeysToGame(panel: HTMLElement): () => void {
  let textBefore = "";
  let isPointerInUse = false;
  const blur = (): void => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && panel.contains(focused)) focused.blur();
  };
  panel.addEventListener("focusin", ({ target }) => {
    if (isTextField(target)) textBefore = target.value;
  });
  panel.addEventListener("keydown", ({ target, key }) => {
    if (!isTextField(target)) return;
    if (key === "Escape") target.value = textBefore;
    if (key === "Escape" || key === "Enter") blur();
  });
  panel.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && blur());
  panel.addEventListener("pointerdown", ({ target }) => {
    isPointerInUse = !isTextField(target) && !(target instanceof HTMLSelectElement);
  });
  // A drag may end anywhere, and a checkbox gets the focus only from the click that follows.
  const onPointerUp = (): void => {
    if (isPointerInUse) setTimeout(blur);
    isPointerInUse = false;
  };
  window.addEventListener("pointerup", onPointerUp);
  return () => window.removeEventListener("pointerup", onPointerUp);
}
