import { LINK_PATH } from "../../runtime/host/link-protocol.ts";
import { Controls } from "./controls.ts";
import { Desk } from "./desk.ts";
import { button, byId, element } from "./dom.ts";
import { showBudgetMeters } from "./hud/budget-meters.ts";
import { showFaultOverlay } from "./hud/fault-overlay.ts";
import { showModBar } from "./hud/mod-bar.ts";
import { showNotices } from "./hud/notices.ts";
import { showReflyCard } from "./hud/refly-card.ts";
import { showVitals } from "./hud/vitals.ts";
import { startScene } from "./scene/arena-scene.ts";
import { Camera } from "./scene/camera.ts";
import { SimClient } from "./sim-client.ts";
import { showConsole } from "./workbench/console.ts";
import { showInspector } from "./workbench/inspector.ts";
import { showParamControls } from "./workbench/param-controls.ts";
import { showTimeControls } from "./workbench/time-controls.ts";

const sim = new SimClient();
const seed = Number(new URLSearchParams(location.search).get("seed")) || Math.floor(Math.random() * 2 ** 31);
sim.send({ type: "start", link: `ws://${location.host}${LINK_PATH}`, seed });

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
  toggle.ariaPressed = String(desk.isWorkbenchOpen);
});
desk.start();

// For the browser's own console and for tests. It is no API, and changes freely.
Object.assign(globalThis, { rocketthinkDebug: { sim, desk, camera } });
