/** Shares some mods, as a link or as a pack. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pathInMods } from "#runtime";
import type { TunedParams } from "../../store/new-defaults.ts";
import { hasPackLink, MAX_CHAT_LINK_LENGTH, MAX_SHARED_LINK_LENGTH } from "../../store/pack-link.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { Publication } from "../../store/publication.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";
import { type Close, Footer, openDialog } from "../ui/dialog.tsx";
import { download } from "../ui/files.ts";
import { formatCount } from "../ui/format.ts";
import { ask } from "../ui/prompt.tsx";
import { beginCopy, copyText } from "./clipboard.ts";

/** What sharing needs from the page's mode. */
export interface Sharer {
  readonly exportPack: PackService["export"];
  /** The address of this game if it is an exported site, which a friend can open too. */
  readonly siteAddress?: string | undefined;
}

const MAX_PATHS_LISTED = 20;

function listPaths(paths: readonly string[]): string {
  const more = paths.length > MAX_PATHS_LISTED ? `, and ${paths.length - MAX_PATHS_LISTED} more` : "";
  return paths.slice(0, MAX_PATHS_LISTED).join(", ") + more;
}

/** The zip libraries are loaded on first use. */
const publish = async (whole: Uint8Array): Promise<Publication> =>
  (await import("../../store/publication.ts")).publicationOf(whole);

/** People leave out the scheme, and paste addresses that have a query or a link's own fragment. */
function parseAddress(typed: string): string {
  const written = /^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  if (!/^https?:/i.test(written) || /\s/.test(typed) || !URL.canParse(written))
    throw new Error(`"${typed}" is not a web address.`);
  const { origin, pathname } = new URL(written);
  // A link whose "#" was escaped has its code in the path, which every new link would then send to the server.
  const path = pathname.replace(/%(25)*23.*/, "");
  if (hasPackLink(path)) throw new Error("That is a damaged link to a mod. Enter only the site's address.");
  return origin + path;
}

function askSiteAddress(): Promise<boolean> {
  return ask({
    title: "Where should links lead?",
    advice:
      "A friend cannot open a link to this computer. If you have published the game with rocketthink export, or know of a site that has, enter its address. Otherwise leave this empty.",
    field: {
      label: "A site's address",
      value: settings.current.shareAddress ?? "",
      placeholder: "Leave empty for none",
    },
    confirm: "Make the link",
    run: (typed) => {
      const shareAddress = typed && parseAddress(typed);
      settings.update(() => ({ shareAddress }));
      beginCopy();
    },
  });
}

/** Returns undefined if the player declines to share the mods without their tuned params. */
async function packOf(
  sharer: Sharer,
  ids: readonly string[],
  tuned: TunedParams,
): Promise<Uint8Array<ArrayBuffer> | undefined> {
  try {
    return await sharer.exportPack(ids, tuned);
  } catch (error) {
    if (Object.keys(tuned).length === 0) throw error;
    const plain = await sharer.exportPack(ids, {});
    const advice = (error as Error).message.replace(/^Nothing was exported\. /, "");
    const question = { title: "The tuned params cannot go in the link", advice, confirm: "Share without them" };
    return (await ask({ ...question, run: beginCopy })) ? plain : undefined;
  }
}

/** The link is copied as soon as it is shown. */
function ShareLink(props: {
  publication: Publication;
  link: string;
  /** Whether the link leads to a site, which anyone can open. */
  hasAddress: boolean;
  /** Whether that site is this page. */
  isSite: boolean;
  close: Close<"address">;
}): VNode {
  const { link, hasAddress, isSite, close } = props;
  const { pack, zip, leftOut } = props.publication;
  const field = useRef<HTMLInputElement>(null);
  const status = useSignal<string | undefined>(undefined);
  const hasLink = link.length <= MAX_SHARED_LINK_LENGTH;
  const fitsChat = link.length <= MAX_CHAT_LINK_LENGTH;
  const copy = async (): Promise<void> => {
    try {
      await copyText(link);
      status.value = `The link is copied. It has ${formatCount(link.length)} characters.`;
    } catch {
      // A page has no clipboard over plain HTTP, and a browser may refuse it.
      status.value = "Copy the link from here.";
      field.current?.focus();
    }
  };
  useLayoutEffect(() => void (hasLink && copy()), []);
  // Selecting backwards keeps the address in view, and not the end of the pack.
  const select = (): void => field.current?.setSelectionRange(0, link.length, "backward");
  const tooLong = hasLink
    ? `That is too long for Discord, which takes ${formatCount(MAX_CHAT_LINK_LENGTH)} characters.`
    : `It is too large for a link, which would have ${formatCount(link.length)} characters against a limit of ${formatCount(MAX_SHARED_LINK_LENGTH)}.`;
  const how = hasAddress
    ? "Whoever opens it can fly, read and keep the mod."
    : "A friend opens it with Mods, Open a link in their own game, or gives it to rocketthink install.";
  const held = pack.mods.flatMap((mod) => [...mod.files.keys()].map((path) => pathInMods(mod, path)));
  return (
    <>
      <h2>Share {pack.name}</h2>
      {hasLink && <input ref={field} aria-label="Link" value={link} readOnly autofocus onFocus={select} />}
      {hasLink && <p role="status">{status.value}</p>}
      {!fitsChat && (
        <p>
          <strong>{tooLong}</strong> Send it as a zip, which a friend can drop on their game.
        </p>
      )}
      {hasLink && <p class="quiet">{how} The code is in the link itself, and no server sees it.</p>}
      <p class="quiet">
        It holds {listPaths(held)}.{leftOut.length > 0 && ` Left out: ${listPaths(leftOut)}.`}
      </p>
      <Footer>
        {hasLink && !isSite && <Button onPress={() => close("address")}>Change the address…</Button>}
        <Button class={fitsChat ? "" : "primary"} onPress={() => download(`${pack.name}.zip`, zip)}>
          Download a zip
        </Button>
        {hasLink && <Button onPress={copy}>Copy</Button>}
        <Button onPress={close}>Close</Button>
      </Footer>
    </>
  );
}

/** The click that leads here must call `beginCopy`. Resolves when the dialog has closed. */
export async function shareMods(sharer: Sharer, ids: readonly string[], tuned: TunedParams): Promise<void> {
  const whole = await packOf(sharer, ids, tuned);
  const hasAddress = sharer.siteAddress !== undefined || settings.current.shareAddress !== null;
  if (!whole || !(hasAddress || (await askSiteAddress()))) return;
  const [publication, { linkTo }] = await Promise.all([publish(whole), import("../../store/link-format.ts")]);
  const view = (close: Close<"address">): VNode => {
    const address = sharer.siteAddress ?? settings.current.shareAddress;
    const link = linkTo(address || location.origin + location.pathname, publication.pack);
    return (
      <ShareLink {...{ publication, link, close }} hasAddress={Boolean(address)} isSite={Boolean(sharer.siteAddress)} />
    );
  };
  while ((await openDialog("share", view)) === "address") await askSiteAddress();
}

/** A pack may be for a friend or be its author's own backup, so the author is asked about any unpublished files. */
export async function downloadPack(sharer: Sharer, ids: readonly string[], tuned: TunedParams): Promise<void> {
  const whole = await sharer.exportPack(ids, tuned);
  const { pack, zip, leftOut } = await publish(whole);
  const name = `${pack.name}.zip`;
  if (leftOut.length === 0) return download(name, zip);
  const chosen = await openDialog<Uint8Array<ArrayBuffer>>("share", (close) => (
    <>
      <h2>Leave out your other files?</h2>
      <p>A pack holds code, maps, scenarios, READMEs and licences. There is also {listPaths(leftOut)}.</p>
      <Footer>
        <Button onPress={close}>Cancel</Button>
        <Button onPress={() => close(whole)}>Include them</Button>
        <Button class="primary" autofocus onPress={() => close(zip)}>
          Leave them out
        </Button>
      </Footer>
    </>
  ));
  if (chosen) download(name, chosen);
}
