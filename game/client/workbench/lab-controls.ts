import { button, element, fill, render } from "../dom.ts";
import { pickFile } from "../files.ts";
import type { Lab } from "../lab.ts";
import type { Desk } from "../state/playback.ts";

export function showLabControls(desk: Desk, lab: Lab, section: HTMLElement, openFile: (file: File) => void): void {
  const ranges = element("select", { ariaLabel: "Practice range" });
  const save = button("Save replay", () => desk.sim.send({ type: "saveReplay" }));
  const open = button("Open…", () => pickFile(openFile), {
    title: "A replay, a scenario or a pack. You can also drop one on the window",
  });
  const update = (): void => {
    const mode = desk.sim.arena?.mode;
    const chosen = mode?.type === "range" ? mode.name : "";
    const names = lab.scenarios.map(({ name }) => name);
    render(ranges, [names, chosen], () => [
      new Option("Range…", ""),
      ...names.map((name) => new Option(name, name, false, name === chosen)),
    ]);
    save.disabled = mode?.type === "replay";
  };
  ranges.onchange = (): void => {
    ranges.blur();
    if (ranges.value === "") desk.open({ type: "goHome" });
    else lab.openRange(ranges.value);
  };
  ranges.onpointerenter = (): unknown => lab.fetchScenarios();
  fill(section, element("div", { className: "row" }, ranges, open, save));
  desk.onChange(update);
}
