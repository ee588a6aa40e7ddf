import { button, element, fill } from "../dom.ts";
import { ACTIONS, keyLabel } from "../input/bindings.ts";
import { type Desk, SPEEDS } from "../state/playback.ts";

const SWITCHES = ["drawing", "followShots", "ceasefire"] as const;

export function showTimeControls(desk: Desk, section: HTMLElement): void {
  const pause = button("Pause", () => desk.setPaused(!desk.isPaused), { title: "P" });
  const speeds = SPEEDS.map((speed) => ({
    speed,
    control: button(`×${speed}`, () => desk.setSpeed(speed), { title: "[ and ]" }),
  }));
  const switches = SWITCHES.map((name) => {
    const box = element("input", { type: "checkbox", onchange: () => desk.toggle(name) });
    const key = element("kbd");
    return { name, box, key, row: element("label", {}, box, ACTIONS[name].label, key) };
  });
  const step = button("Step", () => desk.step(), { title: "." });
  fill(
    section,
    !desk.sim.isHosted && element("div", { className: "row" }, pause, step, ...speeds.map(({ control }) => control)),
    ...switches.map(({ row }) => row),
  );
  desk.onChange(() => {
    pause.ariaPressed = String(desk.isPaused);
    for (const { speed, control } of speeds) control.ariaPressed = String(speed === desk.speed);
    for (const { name, box, key, row } of switches) {
      row.hidden = name === "ceasefire" && desk.isGuest;
      box.checked = desk.settings[name];
      key.textContent = keyLabel(desk.settings.keys, name);
    }
  });
}
