import { HOSTED_META } from "../server/api.ts";
import { showCodePanel } from "./code-panel.ts";
import { button, byId } from "./dom.ts";
import { acceptDrops, acceptPastedLinks } from "./files.ts";
import { showBudgetMeters } from "./hud/budget-meters.ts";
import { showFaultOverlay } from "./hud/fault-overlay.ts";
import { showModBar } from "./hud/mod-bar.ts";
import { showNotices } from "./hud/notices.ts";
import { showPlayerStatus } from "./hud/player-status.ts";
import { showDamageFlash, showHelp } from "./hud/prompts.ts";
import { showReflyCard } from "./hud/refly-card.ts";
import { showKillFeed, showScoreboard } from "./hud/scoreboard.ts";
import { showSessionBar } from "./hud/session-bar.ts";
import { showTimelineBar } from "./hud/timeline-bar.ts";
import { Controls } from "./input/controls.ts";
import { returnKeysToGame } from "./input/focus.ts";
import { joinHostedMatch } from "./modes/hosted.ts";
import { playLocally } from "./modes/local.ts";
import { startScene } from "./scene/arena-scene.ts";
import { Camera } from "./scene/camera.ts";
import { Sound } from "./sound.ts";
import { onChange } from "./state/changes.ts";
import { code, SWITCH_KEY } from "./state/code.ts";
import { following } from "./state/following.ts";
import { layout } from "./state/layout.ts";
import { tunedParams, tuneParams } from "./state/mod-settings.ts";
import { playback } from "./state/playback.ts";
import { rewind } from "./state/rewind.ts";
import { selection } from "./state/selection.ts";
import { session } from "./state/session.ts";
import { settings } from "./state/settings.ts";
import { showAirframeSummary } from "./workbench/airframe-summary.ts";
import { showConsole } from "./workbench/console.ts";
import { showInspector } from "./workbench/inspector.ts";
import { showParamControls } from "./workbench/param-controls.ts";
import { showTimeControls } from "./workbench/time-controls.ts";

const camera = new Camera();
const surface = byId("surface");
const mode = document.querySelector(`meta[name="${HOSTED_META}"]`) ? joinHostedMatch() : playLocally();
acceptDrops(mode.openFile);
acceptPastedLinks(mode.openLink);

const controls = new Controls(camera, surface, mode.openMenu);
const drawScoreboard = showScoreboard(byId("scores"), () => controls.isHeld("scores"));
const fadeReflyCard = showReflyCard(byId("refly"), camera);
const onDrawn = (): void => {
  controls.update();
  drawScoreboard();
  fadeReflyCard();
};
startScene({ camera, surface, labelCanvas: byId("labels") as HTMLCanvasElement, onDrawn });
new Sound(camera);

showKillFeed(byId("feed"));
showDamageFlash(byId("hurt"));
showHelp(byId("help"), mode.helpTip);
showSessionBar(byId("session-bar"));
showTimelineBar(byId("timeline"));
showPlayerStatus(byId("vitals"));
showModBar(byId("mod-bar"));
showBudgetMeters(byId("budgets"));
showFaultOverlay(byId("fault"));
showNotices(byId("notices"));
showTimeControls(byId("time"));
showParamControls(byId("params"), mode.keep);
showAirframeSummary(byId("airframe"));
showInspector(byId("inspector"));
showConsole(byId("console"));
returnKeysToGame(byId("workbench"));
const editor = showCodePanel(byId("editor"), byId("splitter"), mode);

const codeToggle = button("Code", () => (code.isOpen ? code.close() : code.open()), { title: SWITCH_KEY });
const toggle = button("Workbench", () => layout.setWorkbenchOpen(!layout.isWorkbenchOpen));
byId("menu").append(button("Menu", mode.openMenu), button("Mods", mode.openMods), codeToggle, toggle);
onChange(() => {
  byId("workbench").hidden = !layout.isWorkbenchOpen;
  document.body.dataset.mode = session.arena?.mode.type;
  byId("help").hidden = session.arena?.you === null && session.can.toggleMods;
  codeToggle.ariaPressed = String(code.isOpen);
  toggle.ariaPressed = String(layout.isWorkbenchOpen);
});
playback.sendSpeed();
mode.begin();

// A debugging handle for the browser's console and for tests. It is not a public API, and may change freely.
const rocketthinkDebug = {
  session,
  settings,
  selection,
  playback,
  following,
  rewind,
  camera,
  editor,
  tunedParams,
  tuneParams,
};
Object.assign(globalThis, { rocketthinkDebug });
