/** Makes a link that holds some mods, and copies it. */

import type { TunedParams } from "../../store/new-defaults.ts";
import { linkTo, MAX_SHARED_LINK_LENGTH } from "../../store/pack-link.ts";
import { openDialog } from "../dialogs.ts";
import { button, element, footer, h2, hint, paragraph } from "../dom.ts";
import { download } from "../files.ts";
import type { PageMode } from "../modes/page-mode.ts";
import { ask } from "../prompt.ts";
import { settings } from "../state/settings.ts";

type Sharer = Pick<PageMode, "exportPack" | "siteAddress">;

/** People leave out the scheme, and paste addresses that have a query or a link's own fragment. */
function parseAddress(typed: string): string {
  const written = /^[a-z][\w+.-]*:\/\//i.test(typed) ? typed : `https://${typed}`;
  if (!/^https?:/i.test(written) || /\s/.test(typed) || !URL.canParse(written))
    throw new Error(`"${typed}" is not a web address.`);
  const { origin, pathname } = new URL(written);
  return origin + pathname;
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
    return (await ask({ ...question, run: () => {} })) ? plain : undefined;
  }
}

function showLink(sharer: Sharer, name: string, zip: Uint8Array<ArrayBuffer>): Promise<unknown> {
  const address = sharer.siteAddress ?? settings.current.shareAddress;
  const link = linkTo(address || location.origin + location.pathname, zip);
  const fits = link.length <= MAX_SHARED_LINK_LENGTH;
  const field = element("input", { value: link, readOnly: true, ariaLabel: "Link", autofocus: true });
  // Selecting backwards keeps the address in view, and not the end of the pack.
  field.onfocus = (): void => field.setSelectionRange(0, link.length, "backward");
  const status = element("p", { role: "status" });
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = `The link is copied. It has ${link.length.toLocaleString("en")} characters.`;
    } catch {
      // A page has no clipboard over plain HTTP, and a browser may refuse it.
      status.textContent = "Copy the link from here.";
      field.focus();
    }
  };
  const tooLong = `It is too large for a link, which would have ${link.length.toLocaleString("en")} characters against a limit of ${MAX_SHARED_LINK_LENGTH.toLocaleString("en")}. Send it as a zip, which a friend can drop on their game.`;
  const how = address
    ? "Whoever opens it can fly, read and keep the mod."
    : "A friend opens it with Mods, Open a link in their own game, or gives it to rocketthink install.";
  const dialog = openDialog(
    "share",
    h2(`Share ${name}`),
    ...(fits
      ? [field, status, hint(`${how} The code is in the link itself, and no server sees it.`)]
      : [paragraph(tooLong)]),
    footer(
      fits && !sharer.siteAddress && button("Change the address…", () => dialog.close("address")),
      button("Download a zip", () => download(`${name}.zip`, zip), { className: fits ? "" : "primary" }),
      fits && button("Copy", copy),
      button("Close", () => dialog.close()),
    ),
  );
  if (fits) void copy();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue)));
}

/** Resolves when the dialog has closed. */
export async function shareMods(sharer: Sharer, ids: readonly string[], tuned: TunedParams): Promise<void> {
  const zip = await packOf(sharer, ids, tuned);
  const hasAddress = sharer.siteAddress !== undefined || settings.current.shareAddress !== null;
  if (!zip || !(hasAddress || (await askSiteAddress()))) return;
  while ((await showLink(sharer, ids[0] ?? "", zip)) === "address") await askSiteAddress();
}
