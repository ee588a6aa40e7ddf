import { LINK_PATH } from "../../runtime/host/link-protocol.ts";
import { inMiB, MAX_PACK_BYTES } from "../../runtime/loader/pack/limits.ts";
import { MAX_REPLAY_BYTES } from "../lab/replay/format.ts";
import { SITE_META } from "../lab/routes.ts";
import { MODES } from "../sim/lineup.ts";
import { Desk } from "./desk.ts";
import { button, byId } from "./dom.ts";
import { acceptDrops } from "./files.ts";
import { showBudgetMeters } from "./hud/budget-meters.ts";
import { showFaultOverlay } from "./hud/fault-overlay.ts";
import { showModBar } from "./hud/mod-bar.ts";
import { showNotices } from "./hud/notices.ts";
import { showHelp, showHurt } from "./hud/prompts.ts";
import { showReflyCard } from "./hud/refly-card.ts";
import { showKillFeed, showScoreboard } from "./hud/scoreboard.ts";
import { showShowBar } from "./hud/show-bar.ts";
import { showVitals } from "./hud/vitals.ts";
import { Controls } from "./input/controls.ts";
import { Lab } from "./lab.ts";
import { MainMenu } from "./menus/main-menu.ts";
import { createModsScreen } from "./packs/mods-screen.ts";
import { PackOffers } from "./packs/offer-dialog.ts";
import { serverPacks } from "./packs/service.ts";
import { SitePacks } from "./packs/site.ts";
import { startScene } from "./scene/arena-scene.ts";
import { Camera } from "./scene/camera.ts";
import { SimClient } from "./sim-client.ts";
import { Sound } from "./sound.ts";
import { showConsole } from "./workbench/console.ts";
import { showInspector } from "./workbench/inspector.ts";
import { showLabControls } from "./workbench/lab-controls.ts";
import { showParamControls } from "./workbench/param-controls.ts";
import { showTimeControls } from "./workbench/time-controls.ts";

const query = new URLSearchParams(location.search);
const sim = new SimClient();
const desk = new Desk(sim);
const camera = new Camera();
const surface = byId("surface");
const lab = new Lab(desk);
const site = document.querySelector(`meta[name="${SITE_META}"]`) ? new SitePacks(sim) : undefined;
const offers = new PackOffers(desk, site ?? serverPacks);
const openFile = async (file: File): Promise<void> => {
  if (file.size > MAX_REPLAY_BYTES)
    return desk.tell("bad", `${file.name} is too big to be a replay, a scenario or a pack.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isZip = /\.zip$/i.test(file.name) || String.fromCharCode(...bytes.subarray(0, 2)) === "PK";
  if (!isZip) lab.openFile(file.name, bytes);
  else if (bytes.length > MAX_PACK_BYTES)
    desk.tell("bad", `${file.name} is over a pack's limit of ${inMiB(MAX_PACK_BYTES)}.`);
  else offers.offerDropped(file.name, bytes);
};
acceptDrops(openFile);

const openMods = createModsScreen(desk, site ?? serverPacks, openFile);
const menu = new MainMenu(desk, openMods);
// The sim must have a match before it is told anything else. `?mode=` skips the first screen.
const mode = MODES.find((name) => name === query.get("mode"));
const hasDestination = query.has("range") || query.has("replay");
if (mode || hasDestination) menu.play({ mode: mode ?? "practice" }, Number(query.get("seed")) || undefined);
else {
  desk.isBackdrop = true;
  menu.showBackdrop();
  menu.open();
}

const controls = new Controls(desk, camera, surface, () => menu.open());
const drawScoreboard = showScoreboard(desk, byId("scores"), () => controls.isHeld("scores"));
const onDrawn = (): void => {
  controls.update();
  drawScoreboard();
};
startScene({ desk, camera, surface, labelCanvas: byId("labels") as HTMLCanvasElement, onDrawn });
new Sound(desk, camera);

// Losing the focus is not being away: the match has to run on while the player types in their editor.
const noteAway = (): void =>
  desk.setAway(document.hidden || (!desk.isBackdrop && document.querySelector("dialog") !== null));
document.addEventListener("visibilitychange", noteAway);
new MutationObserver(noteAway).observe(document.body, { childList: true });
// A range or a replay that was dropped on the first screen should not open behind it.
sim.on(
  "arena",
  ({ arena }) => arena.mode.type !== "match" && document.querySelector<HTMLDialogElement>("#menu-screen")?.close(),
);

showKillFeed(desk, byId("feed"));
showHurt(desk, byId("hurt"));
showHelp(desk, byId("help"), site ? "drop a pack here to add mods" : "save a mod to change it in flight");
showLabControls(desk, lab, byId("lab"), openFile);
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
byId("menu").append(
  button("Menu", () => menu.open()),
  button("Mods", openMods),
  toggle,
);
desk.onChange(() => {
  byId("workbench").hidden = !desk.isWorkbenchOpen;
  document.body.dataset.mode = sim.arena?.mode.type;
  toggle.ariaPressed = String(desk.isWorkbenchOpen);
});
desk.start();

if (site) {
  site.load().then(
    ({ featured, problems }) => {
      desk.featured = featured ?? desk.featured;
      if (problems.length > 0) desk.tell("bad", problems.join(" "));
    },
    ({ message }: Error) => desk.tell("bad", `The mods did not load: ${message}`),
  );
} else sim.send({ type: "link", url: `ws://${location.host}${LINK_PATH}` });

// A range needs the mods, and its scenario may be one of the server's.
const modsArrived = new Promise((resolve) => sim.on("mods", ({ mods }) => mods.length > 0 && resolve(mods)));
void Promise.all([modsArrived, lab.fetchScenarios()]).then(() => {
  const range = query.get("range");
  if (range !== null) lab.openRange(range);
  else if (query.has("replay")) void lab.openServedReplay();
});

// For the browser's own console and for tests. It is no API, and changes freely.
Object.assign(globalThis, { rocketthinkDebug: { sim, desk, camera } });
