import { type Desk, SPEEDS, type Switch } from "../desk.ts";
import { button, element, fill } from "../dom.ts";

const SWITCHES: [name: Switch, label: string, key: string][] = [
  ["drawing", "Debug drawing", "G"],
  ["followShots", "Follow my shots", "F"],
  ["ceasefire", "Bots hold fire", "H"],
];

export function showTimeControls(desk: Desk, section: HTMLElement): void {
  const pause = button("Pause", () => desk.setPaused(!desk.isPaused), { title: "P" });
  const speeds = SPEEDS.map((speed) => ({
    speed,
    control: button(`×${speed}`, () => desk.setSpeed(speed), { title: "[ and ]" }),
  }));
  const switches = SWITCHES.map(([name, label, key]) => {
    const box = element("input", { type: "checkbox", onchange: () => desk.toggle(name) });
    return { name, box, row: element("label", {}, box, label, element("kbd", {}, key)) };
  });
  const step = button("Step", () => desk.step(), { title: "." });
  fill(
    section,
    element("div", { className: "row" }, pause, step, ...speeds.map(({ control }) => control)),
    ...switches.map(({ row }) => row),
  );
  desk.onChange(() => {
    pause.ariaPressed = String(desk.isPaused);
    for (const { speed, control } of speeds) control.ariaPressed = String(speed === desk.speed);
    for (const { name, box } of switches) box.checked = desk.settings[name];
  });
}
