/** The layout that the main menu and the join menu share. */

import type { ComponentChildren, VNode } from "preact";
import { ControlsList } from "../hud/controls-help.tsx";
import { HAS_ONLY_TOUCH } from "../state/layout.ts";
import { Button } from "../ui/controls.tsx";
import { closeDialogs, Footer, isDialogOpen, openDialog } from "../ui/dialog.tsx";
import { openSettings } from "./settings-screen.tsx";

const ID = "menu-screen";

export const isMenuOpen = (): boolean => isDialogOpen(ID);
export const closeMenu = (): void => closeDialogs(ID);

export function openMenu(view: VNode): void {
  if (!isMenuOpen()) void openDialog(ID, () => view);
}

interface MenuScreenProps {
  readonly tagline: string;
  /** The row of big buttons. */
  readonly start: ComponentChildren;
  /** The options. */
  readonly children: ComponentChildren;
  readonly hasFlares: boolean;
  openMods(): void;
  openCode(): void;
}

export function MenuScreen({ tagline, start, children, hasFlares, openMods, openCode }: MenuScreenProps): VNode {
  const showCode = (): void => {
    closeMenu();
    openCode();
  };
  return (
    <>
      <h1>
        Rocket<span>think</span>
      </h1>
      <p class="quiet">{tagline}</p>
      <div class="row wrap start">{start}</div>
      <div class="scroll columns">
        <div class="options">{children}</div>
        {HAS_ONLY_TOUCH ? (
          <p class="quiet">Playing needs a keyboard and a mouse, or a gamepad.</p>
        ) : (
          <ControlsList hasFlares={hasFlares} />
        )}
      </div>
      <Footer>
        <Button onPress={showCode}>Code</Button>
        <Button onPress={openMods}>Mods</Button>
        <Button onPress={openSettings}>Settings</Button>
      </Footer>
    </>
  );
}
