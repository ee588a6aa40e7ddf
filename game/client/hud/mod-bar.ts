import { button, element, kbd, renderIfChanged, span, swatch } from "../dom.ts";
import { actionOf } from "../input/bindings.ts";
import { onChange } from "../state/changes.ts";
import { selection } from "../state/selection.ts";
import { settings } from "../state/settings.ts";

export function showModBar(bar: HTMLElement): void {
  onChange(() => {
    const chosen = selection.selected?.id;
    const mods = selection.page.map(({ id, name, color, status }) => ({ id, name, color, status }));
    const more = selection.weapons.length - mods.length;
    const { keys } = settings.current;
    renderIfChanged(bar, [mods, chosen, more, keys], () => [
      ...mods.map(({ id, name, color, status }, index) => {
        const digit = !actionOf(keys, `Digit${index + 1}`) && kbd(String(index + 1));
        const label = element("span", {}, digit, swatch(color), span("name", id));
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
