import { button, element, render, swatch } from "../dom.ts";
import type { Desk } from "../state/playback.ts";

export function showModBar(desk: Desk, bar: HTMLElement): void {
  desk.onChange(() => {
    const chosen = desk.selected?.id;
    const mods = desk.page.map(({ id, name, color, status }) => ({ id, name, color, status }));
    const more = desk.weapons.length - mods.length;
    render(bar, [mods, chosen, more], () => [
      ...mods.map(({ id, name, color, status }, index) => {
        const label = element(
          "span",
          {},
          element("kbd", {}, String(index + 1)),
          swatch(color),
          element("span", { className: "name" }, id),
        );
        const title = status === "running" ? name : `${name} (${status})`;
        return button(label, () => desk.select(id), {
          className: `mod ${status}`,
          title,
          ariaPressed: String(id === chosen),
        });
      }),
      more > 0 && element("span", { className: "more" }, `${more} more on the wheel`),
    ]);
  });
}
