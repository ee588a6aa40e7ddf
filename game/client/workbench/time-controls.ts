import { button, div, element, setChildren } from "../dom.ts";
import { ACTIONS, keyLabel } from "../input/bindings.ts";
import { onChange } from "../state/changes.ts";
import { playback, SPEEDS } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";

const SWITCHES = ["drawing", "followShots", "ceasefire"] as const;

export function showTimeControls(section: HTMLElement): void {
  const pause = button("Pause", () => playback.setPaused(!playback.isPaused), { title: "P" });
  const speeds = SPEEDS.map((speed) => ({
    speed,
    control: button(`×${speed}`, () => playback.setSpeed(speed), { title: "[ and ]" }),
  }));
  const switches = SWITCHES.map((name) => {
    const box = element("input", { type: "checkbox", onchange: () => settings.toggle(name) });
    const key = element("kbd");
    return { name, box, key, row: element("label", {}, box, ACTIONS[name].label, key) };
  });
  const step = button("Step", () => playback.step(), { title: "." });
  setChildren(
    section,
    session.can.controlTime && div("row", pause, step, ...speeds.map(({ control }) => control)),
    ...switches.map(({ row }) => row),
  );
  onChange(() => {
    pause.ariaPressed = String(playback.isPaused);
    for (const { speed, control } of speeds) control.ariaPressed = String(speed === playback.speed);
    for (const { name, box, key, row } of switches) {
      row.hidden = name === "ceasefire" && !session.can.configureMods;
      box.checked = settings.current[name];
      key.textContent = keyLabel(settings.current.keys, name);
    }
  });
}
