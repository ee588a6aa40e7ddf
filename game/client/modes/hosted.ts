/** Sets the page up as a guest of `rocketthink host`. It may be served over plain HTTP, so it uses no secure-context feature. */
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Credentials } from "../../net/client/connection.ts";
import { INTERVAL_SECONDS, MATCH_PATH } from "../../net/protocol.ts";
import { button, byId, element, openDialog } from "../dom.ts";
import { openEndScreen } from "../menus/end-screen.ts";
import { JoinMenu } from "../menus/join-menu.ts";
import { createModsScreen } from "../packs/mods-screen.ts";
import type { Desk } from "../state/playback.ts";
import type { SimClient } from "../state/session.ts";
import type { Venue } from "./page-mode.ts";

const TICKET_KEY = "rocketthink ticket";

/** A ticket lasts as long as its tab, so reloading keeps the place and a second tab is a second guest. */
function ticketsOfTab(): Omit<Credentials, "token"> {
  const fresh = bytesToHex(crypto.getRandomValues(new Uint8Array(16)));
  try {
    const ticket = sessionStorage.getItem(TICKET_KEY) ?? fresh;
    const formerTicket = localStorage.getItem(TICKET_KEY) ?? undefined;
    for (const storage of [sessionStorage, localStorage]) storage.setItem(TICKET_KEY, ticket);
    return { ticket, formerTicket };
  } catch {
    return { ticket: fresh };
  }
}

function createPackExport(sim: SimClient): (ids: readonly string[]) => Promise<Uint8Array<ArrayBuffer>> {
  const waiting: { resolve(zip: Uint8Array<ArrayBuffer>): void; reject(error: Error): void }[] = [];
  sim.on("pack", ({ result }) => {
    const asker = waiting.shift();
    if ("error" in result) asker?.reject(new Error(result.error));
    else asker?.resolve(result);
  });
  return (ids) =>
    new Promise((resolve, reject) => {
      waiting.push({ resolve, reject });
      sim.send({ type: "exportPack", ids });
    });
}

function showEndings(sim: SimClient): void {
  let dialog: HTMLDialogElement | undefined;
  for (const type of ["arena", "trouble"] as const) sim.on(type, () => dialog?.close());
  sim.on("over", ({ mods, hash }) => {
    // Someone who has only just arrived has the first screen to answer.
    if (!sim.roster?.name && document.querySelector("#menu-screen")) return;
    const note = `The next match starts within ${INTERVAL_SECONDS} seconds. This one's hash is ${hash}.`;
    const close = button("Close", () => dialog?.close());
    dialog = openEndScreen(sim, mods, element("span", { className: "quiet note" }, note), close);
  });
}

function showRefusal(reason: string): void {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  openDialog(
    "refused",
    element("h2", {}, "You are not in the match"),
    element("p", { role: "alert" }, reason),
    element(
      "footer",
      {},
      button("Try again", () => location.reload(), { className: "primary" }),
    ),
  );
}

export function joinHostedMatch(desk: Desk): Venue {
  const { sim } = desk;
  const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${MATCH_PATH}`;
  sim.send({ type: "join", url, credentials: { token: location.hash.slice(1), ...ticketsOfTab() } });
  // A link that differs only in its token does not load the page again by itself.
  window.addEventListener("hashchange", () => location.reload());
  sim.on("trouble", ({ trouble }) => trouble?.type === "refused" && showRefusal(trouble.reason));
  showEndings(sim);
  byId("lab").hidden = true;
  // A host who only watches still chooses mods, to tune them.
  sim.on("roster", ({ roster }) => document.body.classList.toggle("watching", roster.you === null && !roster.isHost));
  if (desk.settings.ceasefire) desk.toggle("ceasefire");

  const openMods = createModsScreen(desk, { export: createPackExport(sim), kept: [], forget: async () => {} });
  const menu = new JoinMenu(desk, openMods);
  menu.open();
  return {
    openMods,
    openMenu: () => menu.open(),
    openFile: () =>
      desk.tell("bad", "Files cannot be opened in a hosted match. Its mods are those in the host's folder."),
    advice: () => (desk.isGuest ? "keep the host's mods from Mods" : "save a mod to change it for everyone"),
  };
}
