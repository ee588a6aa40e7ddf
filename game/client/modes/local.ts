/** Sets the page up to run its own match, with mods from `rocketthink play` or from a static site. */

import { inMiB, MAX_PACK_BYTES } from "../../../runtime/packs/limits.ts";
import { MAX_REPLAY_BYTES } from "../../replay/format.ts";
import { SITE_META } from "../../server/api.ts";
import { LINK_PATH } from "../../server/feed-protocol.ts";
import { MODES } from "../../sim/game-modes.ts";
import { byId } from "../dom.ts";
import { Lab } from "../lab.ts";
import { MainMenu } from "../menus/main-menu.ts";
import { createModsScreen } from "../packs/mods-screen.ts";
import { PackOffers } from "../packs/offer-dialog.ts";
import { serverPacks } from "../packs/service.ts";
import { SitePacks } from "../packs/site.ts";
import type { Desk } from "../state/playback.ts";
import { showLabControls } from "../workbench/lab-controls.ts";
import type { Venue } from "./page-mode.ts";

const query = new URLSearchParams(location.search);

/** `?mode=` skips the first screen. */
function openFirstMatch(desk: Desk, menu: MainMenu): void {
  const mode = MODES.find((name) => name === query.get("mode"));
  const hasDestination = query.has("range") || query.has("replay");
  if (mode || hasDestination) menu.play({ mode: mode ?? "practice" }, Number(query.get("seed")) || undefined);
  else {
    desk.isBackdrop = true;
    menu.showBackdrop();
    menu.open();
  }
}

function holdWhileAway(desk: Desk): void {
  // Losing the focus is not being away: the match has to run on while the player types in their editor.
  const noteAway = (): void =>
    desk.setAway(document.hidden || (!desk.isBackdrop && document.querySelector("dialog") !== null));
  document.addEventListener("visibilitychange", noteAway);
  new MutationObserver(noteAway).observe(document.body, { childList: true });
}

function fetchMods(desk: Desk, site: SitePacks | undefined): void {
  if (site) {
    site.load().then(
      ({ featured, problems }) => {
        desk.featured = featured ?? desk.featured;
        if (problems.length > 0) desk.tell("bad", problems.join(" "));
      },
      ({ message }: Error) => desk.tell("bad", `The mods did not load: ${message}`),
    );
  } else desk.sim.send({ type: "link", url: `ws://${location.host}${LINK_PATH}` });
}

function openDestination({ sim }: Desk, lab: Lab): void {
  // A range needs the mods, and its scenario may be one of the server's.
  const modsArrived = new Promise((resolve) => sim.on("mods", ({ mods }) => mods.length > 0 && resolve(mods)));
  void Promise.all([modsArrived, lab.fetchScenarios()]).then(() => {
    const range = query.get("range");
    if (range !== null) lab.openRange(range);
    else if (query.has("replay")) void lab.openServedReplay();
  });
}

export function playAlone(desk: Desk): Venue {
  const { sim } = desk;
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
  const openMods = createModsScreen(desk, site ?? serverPacks, openFile);
  const menu = new MainMenu(desk, openMods);
  // The sim must have a match before it is told anything else.
  openFirstMatch(desk, menu);
  holdWhileAway(desk);
  // A range or a replay that was dropped on the first screen should not open behind it.
  sim.on(
    "arena",
    ({ arena }) => arena.mode.type !== "match" && document.querySelector<HTMLDialogElement>("#menu-screen")?.close(),
  );

  showLabControls(desk, lab, byId("lab"), openFile);
  return {
    openMods,
    openFile,
    openMenu: () => menu.open(),
    advice: () => (site ? "drop a pack here to add mods" : "save a mod to change it in flight"),
    begin(): void {
      fetchMods(desk, site);
      openDestination(desk, lab);
    },
  };
}
