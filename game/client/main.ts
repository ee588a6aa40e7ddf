import { LINK_PATH } from "../../runtime/host/link-protocol.ts";
import { MAX_REPLAY_BYTES } from "../lab/replay/format.ts";
import { skirmish } from "../sim/skirmish.ts";
import { Controls } from "./controls.ts";
import { Desk } from "./desk.ts";
import { button, byId, element } from "./dom.ts";
import { acceptDrops } from "./files.ts";
import { showBudgetMeters } from "./hud/budget-meters.ts";
import { showFaultOverlay } from "./hud/fault-overlay.ts";
import { showModBar } from "./hud/mod-bar.ts";
import { showNotices } from "./hud/notices.ts";
import { showReflyCard } from "./hud/refly-card.ts";
import { showShowBar } from "./hud/show-bar.ts";
import { showVitals } from "./hud/vitals.ts";
import { Lab } from "./lab.ts";
import { startScene } from "./scene/arena-scene.ts";
import { Camera } from "./scene/camera.ts";
import { SimClient } from "./sim-client.ts";
import { showConsole } from "./workbench/console.ts";
import { showInspector } from "./workbench/inspector.ts";
import { showLabControls } from "./workbench/lab-controls.ts";
import { showParamControls } from "./workbench/param-controls.ts";
import { showTimeControls } from "./workbench/time-controls.ts";

const query = new URLSearchParams(location.search);
const sim = new SimClient();
sim.send({ type: "play", setup: skirmish(Number(query.get("seed")) || Math.floor(Math.random() * 2 ** 31)) });
sim.send({ type: "link", url: `ws://${location.host}${LINK_PATH}` });

const desk = new Desk(sim);
const camera = new Camera();
const surface = byId("surface");
const controls = new Controls(desk, camera, surface);
startScene({
  desk,
  camera,
  surface,
  labelCanvas: byId("labels") as HTMLCanvasElement,
  onDrawn: () => controls.update(),
});

const lab = new Lab(desk);
const openFile = async (file: File): Promise<void> => {
  if (file.size > MAX_REPLAY_BYTES) desk.tell("bad", `${file.name} is too big to be a replay, a scenario or a pack.`);
  else lab.openFile(file.name, new Uint8Array(await file.arrayBuffer()));
};
acceptDrops(openFile);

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

const toggle = button(element("span", {}, "Workbench ", element("kbd", {}, "B")), () =>
  desk.setWorkbenchOpen(!desk.isWorkbenchOpen),
);
byId("menu").append(toggle);
desk.onChange(() => {
  byId("workbench").hidden = !desk.isWorkbenchOpen;
  document.body.dataset.mode = sim.arena?.mode.type;
  toggle.ariaPressed = String(desk.isWorkbenchOpen);
});
desk.start();

// A range needs the mods, and its scenario may be one of the server's.
const modsArrived = new Promise((resolve) => sim.on("mods", ({ mods }) => mods.length > 0 && resolve(mods)));
void Promise.all([modsArrived, lab.fetchScenarios()]).then(() => {
  const range = query.get("range");
  if (range !== null) lab.openRange(range);
  else if (query.has("replay")) void lab.openServedReplay();
});

// For the browser's own console and for tests. It is no API, and changes freely.
Object.assign(globalThis, { rocketthinkDebug: { sim, desk, camera } });
