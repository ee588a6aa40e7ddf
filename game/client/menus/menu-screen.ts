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
  readonly hasFlares: () => boolean;
  readonly openMods: () => void;
  readonly openCode: () => void;
}

export function openMenuScreen({
  tagline,
  start,
  options,
  hasFlares,
  openMods,
  openCode,
}: MenuParts): HTMLDialogElement {
  const help = element("dl");
  const showHelp = (): void =>
    setChildren(
      help,
      ...Object.values(controlsHelp(settings.current.keys, hasFlares())).flatMap(([keys, meaning]) => [
        element("dt", {}, ...keys),
        element("dd", {}, meaning),
      ]),
    );
  showHelp();
  const dialog = openDialog(
    "menu-screen",
    element("h1", {}, "Rocket", element("span", {}, "think")),
    hint(tagline),
    start,
    div("scroll columns", options, help),
    footer(
      button("Code", () => {
        dialog.close();
        openCode();
      }),
      button("Mods", openMods),
      button("Settings", () => openSettings().addEventListener("close", showHelp)),
    ),
  );
  // Choosing a ruleset changes which controls there are.
  dialog.addEventListener("change", showHelp);
  return dialog;
}
