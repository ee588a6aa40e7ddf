/**
 * Sets the page up as a guest of `rocketthink host`. The page may be served over plain HTTP, so it must use no feature
 * that needs a secure context.
 */

import { bytesToHex } from "@noble/hashes/utils.js";
import type { VNode } from "preact";
import { INTERMISSION_SECONDS, MATCH_PATH } from "../../net/protocol.ts";
import { REPLAY_ROUTE } from "../../server/api.ts";
import { GUEST_CAPABILITIES } from "../../session/session.ts";
import type { TunedParams } from "../../store/new-defaults.ts";
import type { ModText, SourceService } from "../../store/source-service.ts";
import { Status } from "../hud/statuses.tsx";
import { openEndScreen } from "../menus/end-screen.tsx";
import { JoinMenu, movePlaceHere, requestSeat } from "../menus/join-menu.tsx";
import { closeMenu, isMenuOpen, openMenu } from "../menus/menu-screen.tsx";
import { openModsScreen } from "../menus/mods-screen.tsx";
import { downloadReplay } from "../services/replays.ts";
import { authorizedBy, bytesOf, request, serverSources } from "../services/server.ts";
import { code } from "../state/code.ts";
import { HAS_ONLY_TOUCH } from "../state/layout.ts";
import { shareModSettings } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { when } from "../state/reactive.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { closeDialogs, Footer, isDialogOpen, openDialog } from "../ui/dialog.tsx";
import type { PageMode } from "./page-mode.ts";

/** Returns the secret that is kept under a key, which is made on first use. Without storage it is new each time. */
function storedSecret(storage: "sessionStorage" | "localStorage", key: string): string {
  const fresh = bytesToHex(crypto.getRandomValues(new Uint8Array(16)));
  try {
    const secret = window[storage].getItem(key) ?? fresh;
    window[storage].setItem(key, secret);
    return secret;
  } catch {
    return fresh;
  }
}

/** Only the host is offered the replay, which has the whole match and the source of every mod that flew. */
function SaveReplayButton(): VNode | null {
  const save = async (): Promise<void> =>
    downloadReplay(await bytesOf(await request(REPLAY_ROUTE, {}, "", authorizedBy(location.hash.slice(1)))));
  return session.can.configureMods ? (
    <Button onPress={() => notice.attempt("replay", save())}>Save replay</Button>
  ) : null;
}

function openResults(): void {
  const { result } = session;
  if (!result) return;
  void openEndScreen(result, (close) => (
    <>
      <span class="quiet note">
        The next match starts within {INTERMISSION_SECONDS} seconds. This one's hash is {result.hash}.
      </span>
      <SaveReplayButton />
      <Button onPress={close}>Close</Button>
    </>
  ));
}

function showEndScreens(): void {
  session.on("connection", () => closeDialogs("end"));
  session.on("arena", () => {
    session.result = undefined;
    closeDialogs("end");
  });
  session.on("over", () => {
    const isStillChoosing = !session.roster?.name && isMenuOpen();
    // A dialog would take the keys that are meant for the code.
    if (!isStillChoosing && !code.hasFocus) openResults();
  });
}

function HostedStatus(): VNode | null {
  const { roster, result } = session;
  if (result)
    return (
      <Status>
        The match is over, and the next starts shortly <Button onPress={openResults}>Results</Button>
      </Status>
    );
  if (!roster || roster.you !== null) return null;
  const { otherTab, keptSeat, refusal } = roster;
  if (otherTab)
    return (
      <Status>
        You are playing in another tab <Button onPress={movePlaceHere}>Play here</Button>
      </Status>
    );
  return (
    <Status>
      Watching{keptSeat !== null && ", with your place kept"}{" "}
      {!HAS_ONLY_TOUCH && refusal === null && (
        <Button onPress={() => requestSeat("player")}>{keptSeat === null ? "Play" : "Rejoin"}</Button>
      )}
    </Status>
  );
}

/** The host says why a request for a seat was refused for as long as the reason holds. */
function showRefusedSeats(): void {
  let shown: string | null = null;
  session.on("roster", ({ roster: { refusal } }) => {
    if (refusal === null) notice.clear("join");
    else if (refusal !== shown) notice.fail("join", refusal);
    shown = refusal;
  });
}

/** The match behind the dialog has stopped for good, so the dialog is opened again whenever it closes. */
async function showRefusal(reason: string): Promise<never> {
  closeDialogs();
  const view = (): VNode => (
    <>
      <h2>You are not in the match</h2>
      <p role="alert">{reason}</p>
      <Footer>
        <Button class="primary" autofocus onPress={() => location.reload()}>
          Try again
        </Button>
      </Footer>
    </>
  );
  for (;;) await openDialog("refused", view, { isUnasked: true });
}

/** The host's page edits the files on disk. Any other page reads the code that came with the match. */
function hostedSources(token: string): SourceService {
  const server = serverSources(token);
  const fromMatch = async (id: string, whyReadOnly: string): Promise<ModText | null> => {
    const source = await session.runner.sourceInMatch(id);
    return source ? { files: source.files, isShipped: false, whyReadOnly } : null;
  };
  return {
    ...server,
    versions: async (id) => (session.can.configureMods ? server.versions(id) : []),
    read: (id) =>
      session.can.configureMods
        ? server.read(id).catch(({ message }: Error) => fromMatch(id, message))
        : fromMatch(id, "Only the host can change the mods. You can read them, and share or download one."),
  };
}

/** Tells the host whenever guests gain a mod, since firing one is enough for that. */
function announceAddedMods(): void {
  let before: string[] = [];
  session.on("roster", () => {
    const gone = before.filter((id) => !session.privateMods.includes(id));
    before = session.privateMods;
    for (const id of gone)
      void session.runner
        .sourceInMatch(id)
        .then((source) => source && notice.show("note", `${id} is now in the match, and guests can fire and read it.`));
  });
}

async function exportPack(ids: readonly string[], tuned: TunedParams): Promise<Uint8Array<ArrayBuffer>> {
  const id = session.privateMods.find((other) => ids.includes(other));
  if (id !== undefined)
    throw new Error(`${id} is not in the match. Add it from the menu, or pack it with: rocketthink pack ${id}`);
  return session.runner.exportFromMatch(ids, tuned);
}

export function joinHostedMatch(): PageMode {
  const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${MATCH_PATH}`;
  session.can = GUEST_CAPABILITIES;
  playback.isMatchBegun = true;
  // Each tab has its own ticket, so a reload keeps the seat and a second tab can be told apart.
  const ticket = storedSecret("sessionStorage", "rocketthink ticket");
  const browser = storedSecret("localStorage", "rocketthink browser");
  void session.runner.joinAt(url, { token: location.hash.slice(1), ticket, browser });
  // The token is in the URL's fragment, and a browser does not reload the page when only the fragment changes.
  window.addEventListener("hashchange", () => location.reload());
  session.on(
    "connection",
    ({ problem }) => problem?.type === "refused" && !isDialogOpen("refused") && showRefusal(problem.reason),
  );
  showEndScreens();
  announceAddedMods();
  showRefusedSeats();

  const refuse = (what: string) => (): void =>
    notice.fail("open", `${what} cannot be opened in a hosted match. Its mods are those that the host adds.`);
  const mode: PageMode = {
    exportPack,
    sources: hostedSources(location.hash.slice(1)),
    openFile: refuse("Files"),
    openLink: refuse("Links"),
    openMods: () => openModsScreen({ sharer: mode }),
    openMenu: () =>
      openMenu(
        <JoinMenu openMods={mode.openMods}>
          <SaveReplayButton />
        </JoinMenu>,
      ),
    status: <HostedStatus />,
    helpTip: () =>
      session.can.configureMods ? "save a mod to change it for everyone" : "keep the host's mods from Mods",
    begin(): void {
      shareModSettings();
      mode.openMenu();
      // A reloaded page gets its seat back with its first roster, so it does not need the menu.
      void when(() => session.roster !== undefined).then(() => session.roster?.you !== null && closeMenu());
    },
  };
  return mode;
}
