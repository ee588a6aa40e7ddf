import { openDialog } from "../dialogs.ts";
import { button, div, element, footer, h2, hint, setChildren } from "../dom.ts";
import { ACTION_NAMES, ACTIONS, type Action, canBind, keyLabel, rebind, sideEffectOf } from "../input/bindings.ts";
import { layout } from "../state/layout.ts";
import { settings } from "../state/settings.ts";

export function openSettings(): HTMLDialogElement {
  let listening: Action | undefined;
  const keys = div("keys");
  const warning = element("p", { className: "warning", role: "alert" });
  const update = (): void => {
    const rows = ACTION_NAMES.map((action) => {
      const listen = (): void => {
        listening = action;
        update();
      };
      const { label } = ACTIONS[action];
      const text = listening === action ? "Press a key" : keyLabel(settings.current.keys, action);
      return element(
        "div",
        {},
        label,
        button(text, listen, { ariaLabel: `${label} key`, ariaPressed: String(listening === action) }),
      );
    });
    setChildren(keys, ...rows);
  };
  const takeKey = (event: KeyboardEvent): void => {
    const action = listening;
    if (!action) return;
    event.preventDefault();
    const { code } = event;
    if (code === "Escape" || canBind(code)) listening = undefined;
    warning.textContent = code === "Escape" ? "" : sideEffectOf(settings.current.keys, action, code);
    if (code !== "Escape" && canBind(code))
      settings.update((settings) => ({ keys: rebind(settings.keys, action, code) }));
    update();
  };
  const choice = (label: string, checked: boolean, onchange: () => void): HTMLElement =>
    element("label", {}, element("input", { type: "checkbox", checked, onchange }), ` ${label}`);
  const resetKeys = (): void => {
    settings.update(() => ({ keys: {} }));
    warning.textContent = "";
    update();
  };
  const toggleMotion = (): void => {
    const reducedMotion = !layout.isMotionReduced;
    settings.update(() => ({ reducedMotion }));
  };

  const dialog = openDialog(
    "settings",
    h2("Settings"),
    choice("Sound", !settings.current.muted, () => settings.toggle("muted")),
    choice("Reduced motion: no shaking, flashing or blinking", layout.isMotionReduced, toggleMotion),
    div("scroll", keys),
    warning,
    hint(
      "Gamepad: the sticks move and aim, the triggers fire the rocket and the gun, A dashes, and the bumpers choose a mod.",
    ),
    footer(
      button("Reset keys", resetKeys),
      button("Done", () => dialog.close(), { className: "primary", autofocus: true }),
    ),
  );
  window.addEventListener("keydown", takeKey);
  dialog.addEventListener("close", () => window.removeEventListener("keydown", takeKey));
  update();
  return dialog;
}
