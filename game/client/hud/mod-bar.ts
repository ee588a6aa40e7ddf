import { button, element, kbd, renderIfChanged, span, swatch } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";

export function showModBar(bar: HTMLElement): void {
  onChange(() => {
    const chosen = selection.selected?.id;
    const mods = selection.page.map(({ id, name, color, status }) => ({ id, name, color, status }));
    const more = selection.weapons.length - mods.length;
    renderIfChanged(bar, [mods, chosen, more], () => [
      ...mods.map(({ id, name, color, status }, index) => {
        const label = element("span", {}, kbd(String(index + 1)), swatch(color), span("name", id));
        const title = status === "running" ? name : `${name} (${status})`;
        return button(label, () => selection.select(id), {
          className: `mod ${status}`,
          title,
          ariaPressed: String(id === chosen),
        });
      }),
      more > 0 && span("more", `${more} more on the wheel`),
    ]);
  });
}
