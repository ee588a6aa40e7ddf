/** Shows what a pack holds, and installs it only when the player says so. */

import type { CopiedZip } from "#runtime";
import { PACK_ROUTES } from "../../server/api.ts";
import type { InstallPreview } from "../../store/install.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { SharedPack } from "../../store/shared-pack.ts";
import { bytesOf, request } from "../services/server.ts";
import { setModEnabled } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, Row, Table } from "../ui/controls.tsx";
import { Footer, openDialog } from "../ui/dialog.tsx";

const MAX_REMEMBERED_ZIPS = 100;

async function confirmOffer({
  name,
  version,
  author,
  description,
  mods,
  objections,
}: InstallPreview): Promise<boolean> {
  const hasObjections = objections.length > 0;
  const answer = await openDialog<"yes">(
    "offer",
    (close) => (
      <>
        <h2>
          {`Install ${name} ${version}`.trimEnd()}
          {author && <span class="quiet"> by {author}</span>}
        </h2>
        {description && <p>{description}</p>}
        <div class="scroll">
          <Table>
            {mods.map((mod) => (
              <Row
                cells={[
                  <strong>{mod.id}</strong>,
                  mod.version,
                  mod.description,
                  <span class="quiet">{mod.detail}</span>,
                ]}
              />
            ))}
          </Table>
        </div>
        {objections.map((objection) => (
          <p class="bad">{objection}</p>
        ))}
        <p class="quiet">
          {hasObjections
            ? "A copy is kept of anything of yours that it replaces."
            : "Mods run in a sandbox, and cannot reach your files or the network."}
        </p>
        <Footer>
          <Button autofocus={hasObjections} onPress={close}>
            Cancel
          </Button>
          <Button class="primary" autofocus={!hasObjections} onPress={() => close("yes")}>
            {hasObjections ? "Install anyway" : "Install"}
          </Button>
        </Footer>
      </>
    ),
    { isUnasked: true },
  );
  return answer === "yes";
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
      .catch(({ message }: Error) => notice.fail("open", message.startsWith(name) ? message : `${name}: ${message}`));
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
    notice.clear("open");
    const ids = offer.mods.map(({ id }) => id);
    for (const id of ids) setModEnabled(id, true);
    selection.selectWhenLoaded(ids);
    notice.show(notes.length > 0 ? "kept" : "note", [`Installed ${offer.name}.`, ...notes].join(" "));
  }
}
