/** What surrounds a match that the page runs itself: its end, its pauses, and what the page says between matches. */

import { effect } from "@preact/signals";
import type { VNode } from "preact";
import { Status } from "../hud/statuses.tsx";
import { openEndScreen } from "../menus/end-screen.tsx";
import { isMatchOver } from "../menus/main-menu.tsx";
import { closeMenu } from "../menus/menu-screen.tsx";
import { beginMatch } from "../services/matches.ts";
import { saveReplay } from "../services/replays.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { topDialog } from "../ui/dialog.tsx";

export async function openResults(openMenu: () => void): Promise<void> {
  const { result } = session;
  if (!result) return;
  const choice = await openEndScreen(result, (close) => (
    <>
      {result.wasRewound && <span class="quiet note">This match was rewound.</span>}
      <Button onPress={saveReplay}>Save replay</Button>
      <Button onPress={() => close("menu")}>Menu</Button>
      <Button class="primary" autofocus onPress={() => close("again")}>
        Play again
      </Button>
    </>
  ));
  if (choice === "again") beginMatch();
  else if (choice === "menu") openMenu();
}

export function LocalStatus({ openMenu }: { openMenu(): void }): VNode | null {
  if (playback.isBackdrop)
    return (
      <Status>
        You are watching bots, and have not begun a match{" "}
        <Button class="primary" onPress={beginMatch}>
          Play
        </Button>
      </Status>
    );
  if (isMatchOver())
    return (
      <Status>
        The match is over <Button onPress={() => openResults(openMenu)}>Results</Button>
        <Button class="primary" onPress={beginMatch}>
          Play again
        </Button>
      </Status>
    );
  const isWatching = session.arena?.mode.type === "match" && session.arena.you === null;
  return isWatching ? (
    <Status>
      You are watching mods fight <Button onPress={openMenu}>Change the match</Button>
    </Status>
  ) : null;
}

/** Losing the focus does not pause, because the match has to keep running while the player types in an editor. */
export function pauseWhileAway(): void {
  const update = (): void => playback.setAway((topDialog() !== undefined && !playback.isBackdrop) || document.hidden);
  document.addEventListener("visibilitychange", update);
  effect(update);
}

/** Closes the menu when a range or a replay opens, so that a file dropped on the menu does not play behind it. */
export function closeMenuOnOpening(): void {
  let lastOpened: string | undefined;
  session.on("arena", ({ arena: { mode } }) => {
    const opened = mode.type === "match" ? undefined : `${mode.type} ${mode.name}`;
    // A range sends its arena again for each trial and each save.
    if (opened && opened !== lastOpened) closeMenu();
    lastOpened = opened;
  });
}
