/** Sets the page up to run its own match, with mods from `rocketthink play` or from a static site. */

import { inMiB, isSourceName, isZip, MAX_PACK_BYTES } from "#runtime";
import { MAX_REPLAY_BYTES } from "../../replay/format.ts";
import { FEED_PATH, SITE_META } from "../../server/api.ts";
import { MODES } from "../../sim/game-modes.ts";
import { RULESET_NAMES } from "../../sim/rules.ts";
import { onDialogsChanged, topDialog } from "../dialogs.ts";
import { byId } from "../dom.ts";
import { Lab } from "../lab.ts";
import { MainMenu } from "../menus/main-menu.ts";
import { createModsScreen } from "../packs/mods-screen.ts";
import { PackOffers } from "../packs/offer-dialog.ts";
import { serverPacks } from "../packs/server.ts";
import { SITE_PATH, SitePacks } from "../packs/site.ts";
import { layout } from "../state/layout.ts";
import { sendModSettings } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { showLabControls } from "../workbench/lab-controls.ts";
import type { PageMode } from "./page-mode.ts";

const query = new URLSearchParams(location.search);
const askedRuleset = RULESET_NAMES.find((name) => name === query.get("ruleset"));

/** Opens the main menu, unless the URL has `?mode=`, `?range=` or `?replay`. */
function openFirstMatch(menu: MainMenu): void {
  const mode = MODES.find((name) => name === query.get("mode"));
  const hasRangeOrReplay = query.has("range") || query.has("replay");
  if (mode || hasRangeOrReplay) menu.play({ mode: mode ?? "practice" }, Number(query.get("seed")) || undefined);
  else {
    layout.isBackdrop = true;
    menu.showBackdrop();
    menu.open();
  }
}

function pauseWhileAway(): void {
  // Losing the focus does not pause, because the match has to keep running while the player types in an editor.
  const updateAway = (): void => playback.setAway(document.hidden || (!layout.isBackdrop && topDialog() !== undefined));
  document.addEventListener("visibilitychange", updateAway);
  onDialogsChanged(updateAway);
}

function fetchMods(site: SitePacks | undefined): void {
  if (site) {
    site.load().then(
      ({ featured, problem, superseded }) => {
        if (superseded.length > 0)
          notice.show("note", `This site has updated ${superseded.join(", ")}, so your copy is set aside. See Mods.`);
        selection.featured = featured ?? selection.featured;
        if (problem) notice.show("bad", problem);
      },
      ({ message }: Error) => notice.show("bad", `The mods did not load: ${message}`),
    );
  } else void session.runner.followFeed(`ws://${location.host}${FEED_PATH}`);
}

function openFromQuery(lab: Lab): void {
  // Wait for the mods, which a range needs, and for the server's scenarios, which the URL may name.
  const modsArrived = new Promise((resolve) => session.on("mods", ({ mods }) => mods.length > 0 && resolve(mods)));
  void Promise.all([modsArrived, lab.fetchScenarios()]).then(() => {
    const range = query.get("range");
    if (range !== null) lab.openRange(range, askedRuleset);
    else if (query.has("replay")) void lab.openServedReplay();
  });
}

export function playLocally(): PageMode {
  const lab = new Lab();
  const site = document.querySelector(`meta[name="${SITE_META}"]`) ? new SitePacks() : undefined;
  if (site) settings.useSite(SITE_PATH);
  if (askedRuleset) settings.update(({ match }) => ({ match: { ...match, ruleset: askedRuleset } }));
  const offers = new PackOffers(site ?? serverPacks);
  const openFile = async (file: File): Promise<void> => {
    if (file.size > MAX_REPLAY_BYTES)
      return notice.show("bad", `${file.name} is too big to be a replay, a scenario or a pack.`);
    const buffer = await file.arrayBuffer().catch(() => undefined);
    if (!buffer) return notice.show("bad", `${file.name} cannot be read. If it is a mod's folder, zip it first.`);
    const bytes = new Uint8Array(buffer);
    if (!/\.zip$/i.test(file.name) && !isZip(bytes) && !isSourceName(file.name)) lab.openFile(file.name, bytes);
    else if (bytes.length > MAX_PACK_BYTES)
      notice.show("bad", `${file.name} is over a pack's limit of ${inMiB(MAX_PACK_BYTES)}.`);
    else offers.offerDropped(file.name, bytes);
  };
  const openMods = createModsScreen(site ?? serverPacks, openFile);
  const menu = new MainMenu(openMods);

  openFirstMatch(menu);
  pauseWhileAway();
  // Close the menu when a range or a replay opens, so that a file dropped on the menu does not play behind it.
  let lastOpened: string | undefined;
  session.on("arena", ({ arena: { mode } }) => {
    const opened = mode.type === "match" ? undefined : `${mode.type} ${mode.name}`;
    // A range sends its arena again for each trial and each save.
    if (opened && opened !== lastOpened) document.querySelector<HTMLDialogElement>("#menu-screen")?.close();
    lastOpened = opened;
  });

  showLabControls(lab, byId("lab"), openFile);
  return {
    openMods,
    openFile,
    keep: (id, values) => (site ?? serverPacks).keep(id, values),
    openMenu: () => menu.open(),
    helpTip: () => (site ? "drop a pack here to add mods" : "save a mod to change it in flight"),
    begin(): void {
      // The settings go first, so that a mod that is turned off is never loaded.
      sendModSettings();
      fetchMods(site);
      openFromQuery(lab);
    },
  };
}
