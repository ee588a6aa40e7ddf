/** Shows what a pack holds, and installs it only when the player says so. */

import type { CopiedZip } from "#runtime";
import { PACK_ROUTES } from "../../server/api.ts";
import type { InstallPreview } from "../../store/install.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { SharedPack } from "../../store/shared-pack.ts";
import { openUnaskedDialog } from "../dialogs.ts";
import { button, dimText, div, element, footer, h2, hint, paragraph, strong, tableRow } from "../dom.ts";
import { setModEnabled } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { bytesOf, request } from "./server.ts";

const MAX_REMEMBERED_ZIPS = 100;

function confirmOffer({ name, version, author, description, mods, objections }: InstallPreview): Promise<boolean> {
  const rows = mods.map((mod) => tableRow("td", [strong(mod.id), mod.version, mod.description, dimText(mod.detail)]));
  const hasObjections = objections.length > 0;
  const dialog = openUnaskedDialog(
    "offer",
    h2(`Install ${name} ${version}`.trimEnd(), author && dimText(` by ${author}`)),
    paragraph(description),
    div("scroll", element("table", {}, ...rows)),
    ...objections.map((objection) => element("p", { className: "bad" }, objection)),
    hint(
      hasObjections
        ? "A copy is kept of anything of yours that it replaces."
        : "Mods run in a sandbox, and cannot reach your files or the network.",
    ),
    footer(
      button("Cancel", () => dialog.close(), { autofocus: hasObjections }),
      button(hasObjections ? "Install anyway" : "Install", () => dialog.close("yes"), {
        className: "primary",
        autofocus: !hasObjections,
      }),
    ),
  );
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

export class PackOffers {
  /** Offers are chained on this promise, so that only one dialog is open at a time. */
  private queue = Promise.resolve();

  constructor(private readonly service: PackService) {
    session.on("zips", ({ zips }) => {
      for (const zip of zips) this.enqueue(zip.name, () => this.offerCopied(zip));
    });
  }

  private enqueue(name: string, task: () => Promise<void>): void {
    this.queue = this.queue
      .then(task)
      .catch(({ message }: Error) => notice.show("bad", message.startsWith(name) ? message : `${name}: ${message}`));
  }

  offerDropped(name: string, bytes: Uint8Array<ArrayBuffer>): void {
    this.enqueue(name, async () => {
      if (!(await this.offer(name, bytes))) notice.show("note", `All of ${name} is installed already.`);
    });
  }

  /**
   * Offers a zip that was copied into the mods folder. The zip stays there, so its stamp is stored to offer it once.
   */
  private async offerCopied({ name, stamp }: CopiedZip): Promise<void> {
    if (settings.current.offeredZips.includes(stamp)) return;
    try {
      await this.offer(name, await request(PACK_ROUTES.copied, { name }).then(bytesOf));
    } finally {
      settings.update(({ offeredZips }) => ({ offeredZips: [...offeredZips, stamp].slice(-MAX_REMEMBERED_ZIPS) }));
    }
  }

  /** Returns whether there was anything to offer. */
  private async offer(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
    const offer = await this.service.preview(name, bytes);
    if (offer.mods.every(({ action }) => action === "unchanged")) return false;
    if (await confirmOffer(offer)) await this.install(name, bytes, offer);
    return true;
  }

  /** The player has asked to keep this pack, so they are asked again only if it would change a mod of theirs. */
  async installShared({ name, zip }: SharedPack): Promise<boolean> {
    const file = `${name}.zip`;
    const offer = await this.service.preview(file, zip);
    const isHarmless = offer.objections.length === 0 && offer.mods.every(({ action }) => action !== "replace");
    if (!isHarmless && !(await confirmOffer(offer))) return false;
    await this.install(file, zip, offer);
    return true;
  }

  private async install(name: string, bytes: Uint8Array<ArrayBuffer>, offer: InstallPreview): Promise<void> {
    const notes = await this.service.install(name, bytes, offer.objections.length > 0);
    const ids = offer.mods.map(({ id }) => id);
    for (const id of ids) setModEnabled(id, true);
    selection.selectWhenLoaded(ids);
    notice.show(notes.length > 0 ? "kept" : "note", [`Installed ${offer.name}.`, ...notes].join(" "));
  }
}
