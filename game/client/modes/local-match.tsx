/** What surrounds a match that the page runs itself: its end, its pauses, and what the page says between matches. */

import { effect, useComputed } from "@preact/signals";
import type { VNode } from "preact";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import { verdictOf } from "../hud/result.tsx";
import { Status } from "../hud/statuses.tsx";
import { openEndScreen } from "../menus/end-screen.tsx";
import { isMatchOver } from "../menus/main-menu.tsx";
import { closeMenu } from "../menus/menu-screen.tsx";
import { beginMatch, isWatchingFightOf, playAgain, spar } from "../services/matches.ts";
import { saveReplay } from "../services/replays.ts";
import { code } from "../state/code.ts";
import { playback } from "../state/playback.ts";
import { selection } from "../state/selection.ts";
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
  if (choice === "again") playAgain();
  else if (choice === "menu") openMenu();
}

/** Offers a fight when the selected mod has a pilot that is not driving. Someone who is only playing is left alone. */
export function SparringOffer(): VNode | null {
  const isDriving = useComputed(() => session.frame?.pilots.some(({ mod }) => mod === selection.id)).value;
  const { arena, range } = session;
  const mod = selection.selected;
  const isWanted = (arena?.you === null || code.isOpen) && arena?.mode.type !== "replay" && !range?.isChallenge;
  if (!mod?.hasPilot || isDriving || !isWanted) return null;
  return (
    <Status>
      {mod.id} has a pilot{" "}
      <Button onPress={() => spar(mod.id)}>Watch it fight {mod.id === DEFAULT_PILOT ? "itself" : DEFAULT_PILOT}</Button>
    </Status>
  );
}

/** An author who is watching their mod fight sees each save in a fight, even if the last one has ended. */
export function fightAgainOnSave(): void {
  session.on("reloaded", ({ ids }) => isMatchOver() && ids.some(isWatchingFightOf) && playAgain());
}

export function LocalStatus({ openMenu }: { openMenu(): void }): VNode | null {
  if (playback.isBackdrop)
    return (
      <Status>
        You are watching bots, and have not begun a match{" "}
        <Button class="primary" onPress={() => beginMatch()}>
          Play
        </Button>
      </Status>
    );
  // The end screen stays away while the player is typing, so a watcher is told here who won.
  const { result } = session;
  const verdict = result?.arena.you === null ? `: ${verdictOf(result)}` : "";
  if (isMatchOver())
    return (
      <Status>
        The match is over{verdict} <Button onPress={() => openResults(openMenu)}>Results</Button>
        <Button class="primary" onPress={playAgain}>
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
