/** Lays out everything that lies over the arena. */

import type { ComponentChildren, VNode } from "preact";
import type { Camera } from "../scene/camera.ts";
import { code, SWITCH_KEY } from "../state/code.ts";
import { following } from "../state/following.ts";
import { HAS_ONLY_TOUCH, layout } from "../state/layout.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { topDialog } from "../ui/dialog.tsx";
import { BudgetMeters } from "./budget-meters.tsx";
import { HelpLine } from "./controls-help.tsx";
import { FaultOverlay } from "./fault-overlay.tsx";
import { ModBar } from "./mod-bar.tsx";
import { Notices } from "./notices.tsx";
import { PilotStatuses } from "./pilot-statuses.tsx";
import { PlayerStatus } from "./player-status.tsx";
import { ReflyCard } from "./refly-card.tsx";
import { ReplayResultCard } from "./result.tsx";
import { KillFeed, Scoreboard } from "./scoreboard.tsx";
import { Statuses } from "./statuses.tsx";
import { TimelineBar } from "./timeline-bar.tsx";

/** What the HUD needs from the page's mode. */
export interface HudParts {
  openMenu(): void;
  openMods(): void;
  /** The tip that ends the help line. */
  helpTip(): string;
  /** Says what state the mode is in, and how to go on. */
  readonly status: ComponentChildren;
  /** The mode's own cards, which go above the mod bar. */
  readonly cards?: ComponentChildren;
}

function MenuButtons({ parts }: { parts: HudParts }): VNode {
  const toggleScores = (): void => {
    layout.areScoresPinned = !layout.areScoresPinned;
  };
  return (
    <nav id="menu">
      <Button onPress={parts.openMenu}>Menu</Button>
      {HAS_ONLY_TOUCH && (
        <Button aria-pressed={layout.areScoresPinned} onPress={toggleScores}>
          Scores
        </Button>
      )}
      <Button onPress={parts.openMods}>Mods</Button>
      <Button title={SWITCH_KEY} aria-pressed={code.isOpen} onPress={() => (code.isOpen ? code.close() : code.open())}>
        Code
      </Button>
      <Button aria-pressed={layout.isWorkbenchOpen} onPress={() => layout.setWorkbenchOpen(!layout.isWorkbenchOpen)}>
        Workbench
      </Button>
    </nav>
  );
}

export function Hud({ parts, camera }: { parts: HudParts; camera: Camera }): VNode {
  const { arena, range, roster } = session;
  const isReplay = arena?.mode.type === "replay";
  // A host who only watches keeps the mod bar, to select the mod whose params to tune.
  const hasModBar = !isReplay && !range?.isChallenge && !(roster?.you === null && !roster.isHost);
  const isPlaying = arena !== undefined && arena.you !== null && !isReplay;
  if (layout.isDemonstration)
    return (
      <div id="hud">
        <Notices />
      </div>
    );
  return (
    <div id="hud">
      <div class="top">
        <PlayerStatus />
        <div class="corner">
          <MenuButtons parts={parts} />
          <KillFeed />
          {!isReplay && <BudgetMeters />}
        </div>
      </div>
      {(layout.isScoresKeyHeld || layout.areScoresPinned) && <Scoreboard />}
      <Notices>
        {/* A dialog says for itself how to go on. */}
        {!topDialog() && [parts.status, <PilotStatuses />, <Statuses />]}
      </Notices>
      <div class="bottom">
        <FaultOverlay />
        {following.ghosts && <ReflyCard result={following.ghosts} camera={camera} />}
        {arena?.mode.type === "replay" && <ReplayResultCard mode={arena.mode} />}
        <TimelineBar />
        {parts.cards}
        {hasModBar && <ModBar />}
        {isPlaying && !HAS_ONLY_TOUCH && <HelpLine tip={parts.helpTip()} />}
      </div>
    </div>
  );
}
