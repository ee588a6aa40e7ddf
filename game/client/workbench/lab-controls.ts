import { button, div, element, renderIfChanged, setChildren } from "../dom.ts";
import { pickFile } from "../files.ts";
import { type Lab, saveReplay } from "../lab.ts";
import { onChange } from "../state/changes.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";

export function showLabControls(lab: Lab, section: HTMLElement, openFile: (file: File) => void): void {
  const ranges = element("select", { ariaLabel: "Practice range" });
  const save = button("Save replay", saveReplay);
  const open = button("Open…", () => pickFile(openFile), {
    title: "A replay, a scenario, a mod or a pack. You can also drop one on the window",
  });
  const openRange = (): string => (session.arena?.mode.type === "range" ? session.arena.mode.name : "");
  const update = (): void => {
    const chosen = openRange();
    const names = lab.scenarios.map(({ name }) => name);
    renderIfChanged(ranges, [names, chosen], () => [
      new Option("Range…", ""),
      ...names.map((name) => new Option(name, name, false, name === chosen)),
    ]);
    save.disabled = !session.can.saveReplay;
  };
  ranges.onchange = (): void => {
    if (ranges.value === "") playback.resumeMatch();
    else lab.openRange(ranges.value);
    // The list goes on showing what is open until the choice has opened, which it may fail to do.
    ranges.value = openRange();
  };
  ranges.onpointerenter = (): unknown => lab.fetchScenarios();
  setChildren(section, div("row", ranges, open, save));
  onChange(update);
}
