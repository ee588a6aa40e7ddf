import { HOSTED_META } from "../net/protocol.ts";
import { button, byId } from "./dom.ts";
import { acceptDrops } from "./files.ts";
import { showBudgetMeters } from "./hud/budget-meters.ts";
import { showFaultOverlay } from "./hud/fault-overlay.ts";
import { showModBar } from "./hud/mod-bar.ts";
import { showNotices } from "./hud/notices.ts";
import { showVitals } from "./hud/player-status.ts";
import { showHelp, showHurt } from "./hud/prompts.ts";
import { showReflyCard } from "./hud/refly-card.ts";
import { showKillFeed, showScoreboard } from "./hud/scoreboard.ts";
import { showShowBar } from "./hud/session-bar.ts";
import { Controls } from "./input/controls.ts";
import { joinHostedMatch } from "./modes/hosted.ts";
import { playAlone } from "./modes/local.ts";
import { startScene } from "./scene/arena-scene.ts";
import { Camera } from "./scene/camera.ts";
import { Sound } from "./sound.ts";
import { Desk } from "./state/playback.ts";
import { SimClient } from "./state/session.ts";
import { showConsole } from "./workbench/console.ts";
import { showInspector } from "./workbench/inspector.ts";
import { showParamControls } from "./workbench/param-controls.ts";
import { showTimeControls } from "./workbench/time-controls.ts";

const sim = new SimClient(document.querySelector(`meta[name="${HOSTED_META}"]`) !== null);
const desk = new Desk(sim);
const camera = new Camera();
const surface = byId("surface");
const venue = sim.isHosted ? joinHostedMatch(desk) : playAlone(desk);
acceptDrops(venue.openFile);

const controls = new Controls(desk, camera, surface, venue.openMenu);
const drawScoreboard = showScoreboard(desk, byId("scores"), () => controls.isHeld("scores"));
const onDrawn = (): void => {
  controls.update();
  drawScoreboard();
};
startScene({ desk, camera, surface, labelCanvas: byId("labels") as HTMLCanvasElement, onDrawn });
new Sound(desk, camera);

showKillFeed(desk, byId("feed"));
showHurt(desk, byId("hurt"));
showHelp(desk, byId("help"), venue.advice);
showShowBar(desk, byId("show"));
showVitals(desk, byId("vitals"));
showModBar(desk, byId("mod-bar"));
showBudgetMeters(desk, byId("budgets"));
showFaultOverlay(desk, byId("fault"));
showReflyCard(desk, byId("refly"));
showNotices(desk, byId("notices"));
showTimeControls(desk, byId("time"));
showParamControls(desk, byId("params"));
showInspector(desk, byId("inspector"));
showConsole(desk, byId("console"));

const toggle = button("Workbench", () => desk.setWorkbenchOpen(!desk.isWorkbenchOpen));
byId("menu").append(button("Menu", venue.openMenu), button("Mods", venue.openMods), toggle);
desk.onChange(() => {
  byId("workbench").hidden = !desk.isWorkbenchOpen;
  document.body.dataset.mode = sim.arena?.mode.type;
  toggle.ariaPressed = String(desk.isWorkbenchOpen);
});
desk.start();
venue.begin?.();

// For the browser's own console and for tests. It is no API, and changes freely.
Object.assign(globalThis, { rocketthinkDebug: { sim, desk, camera } });
