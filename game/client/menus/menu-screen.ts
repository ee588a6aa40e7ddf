/** The layout that the main menu and the join menu share. */

import { openDialog } from "../dialogs.ts";
import { button, type Child, div, element, footer, hint, setChildren } from "../dom.ts";
import { settings } from "../state/settings.ts";
import { controlsHelp } from "./controls-help.ts";
import { openSettings } from "./settings-screen.ts";

export interface MenuParts {
  readonly tagline: string;
  /** The row of big buttons. */
  readonly start: HTMLElement;
  readonly options: Child;
  readonly openMods: () => void;
}

export function openMenuScreen({ tagline, start, options, openMods }: MenuParts): HTMLDialogElement {
  const help = element("dl");
  const showHelp = (): void =>
    setChildren(
      help,
      ...controlsHelp(settings.current.keys).flatMap(([keys, meaning]) => [
        element("dt", {}, ...keys),
        element("dd", {}, meaning),
      ]),
    );
  showHelp();
  return openDialog(
    "menu-screen",
    element("h1", {}, "Rocket", element("span", {}, "think")),
    hint(tagline),
    start,
    div("scroll columns", options, help),
    footer(
      button("Mods", openMods),
      button("Settings", () => openSettings().addEventListener("close", showHelp)),
    ),
  );
}
