/** The shared link that is open. Its mods fly beside the player's own, and are stored only if the player keeps them. */

import type { Inventory } from "../../store/inventory.ts";
import { hasPackLink } from "../../store/pack-link.ts";
import type { PresentMod, SharedMod, SharedPack } from "../../store/shared-pack.ts";
import type { NamedMods, OperationName, RequestOf, ResultOf, SourceService } from "../../store/source-service.ts";
import type { PackWorkerClient } from "../services/pack-worker.ts";
import type { Ranges } from "../services/ranges.ts";
import { setModEnabled, tuneParams } from "../state/mod-settings.ts";
import { makeReactive } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import type { PackOffers } from "./pack-offers.tsx";

export class OpenLink {
  pack: SharedPack | undefined;
  /** Whether the store has every file of the pack. */
  isKept = true;
  /** The pack's mods that fly without being stored. A library whose id the player has in use is not among them. */
  private unkept: readonly SharedMod[] = [];
  /** Each mod of every link so far, by id. The editor may have unsaved text under that id. */
  private readonly earlier = new Map<string, PresentMod>();

  constructor(
    private readonly worker: PackWorkerClient,
    private readonly offers: PackOffers,
    private readonly ranges: Ranges,
    private readonly inventory: Inventory,
  ) {
    makeReactive(this, "pack", "isKept");
  }

  /** The mod that the link was made for, if it has one that can be fired. */
  get weapon(): SharedMod | undefined {
    return this.pack?.mods.find(({ isWeapon }) => isWeapon);
  }

  hasUnkeptScenario(name: string): boolean {
    return !this.isKept && this.ranges.temporary.some((entry) => entry.name === name);
  }

  /** A scenario is named after its mod, which may fly under another id here than in its author's game. */
  scenarioNameHere(name: string): string {
    const owner = this.pack?.mods.find(({ ownId }) => name.startsWith(`${ownId}/`));
    return owner ? owner.id + name.slice(owner.ownId.length) : name;
  }

  private get storedMods(): Map<string, string> {
    const stored = session.catalogue.filter((entry) => !this.unkept.some(({ id }) => id === entry.id));
    return new Map(stored.map(({ id, hash }) => [id, hash]));
  }

  /** Checks a link and returns what it holds. Nothing in the game changes. */
  async read(text: string): Promise<SharedPack> {
    // The reader and its dictionary are loaded on first use.
    return this.readZip((await import("../../store/link-format.ts")).zipInLink(text));
  }

  /** Like `read`, for a pack that did not come in a link. */
  async readZip(zip: Uint8Array): Promise<SharedPack> {
    await session.modsArrived;
    const assets = new Map(await this.inventory.assets());
    const present = new Map(this.earlier);
    for (const [id, hash] of this.storedMods)
      present.set(id, { hash, assets: assets.get(id) ?? {}, isStored: assets.has(id) });
    return this.worker.run((api) => api.openShared(zip, present));
  }

  /** Loads the pack's mods in place of any earlier link's, and selects its weapon. */
  async load(pack: SharedPack): Promise<void> {
    const stored = this.storedMods;
    this.pack = pack;
    this.isKept = pack.mods.every(({ isStored }) => isStored);
    this.unkept = pack.mods.filter(({ id }) => !stored.has(id));
    for (const { id, compiled, assets } of this.unkept)
      this.earlier.set(id, { hash: compiled.hash, assets, isStored: false });
    this.ranges.temporary = this.isKept ? [] : pack.scenarios;
    const { weapon } = this;
    if (weapon) {
      setModEnabled(weapon.id, true);
      // Values that the player tuned for an earlier mod of this id would make it fly unlike its author's.
      if (!stored.has(weapon.id)) tuneParams(weapon.id, {});
    }
    await session.runner.setTemporaryMods(this.unkept.map(({ compiled }) => compiled));
    if (weapon) selection.select(weapon.id);
    await this.ranges.fetchScenarios();
  }

  /** Installs the pack. Returns false if that needed the player's consent, and they did not give it. */
  async keep(): Promise<boolean> {
    if (this.pack && !this.isKept && !(await this.offers.installShared(this.pack))) return false;
    this.isKept = true;
    this.unkept = [];
    this.ranges.temporary = [];
    forgetAddress();
    return true;
  }

  close(): void {
    if (!this.isKept) void session.runner.setTemporaryMods([]);
    this.pack = undefined;
    this.isKept = true;
    this.unkept = [];
    this.ranges.temporary = [];
    forgetAddress();
  }

  /** Lets the editor read the link's mods. Changing one keeps the pack first. */
  over(stored: SourceService): SourceService {
    const find = (id: string | undefined): SharedMod | undefined => this.unkept.find((mod) => mod.id === id);
    return {
      ...stored,
      // Any versions under the id of a link's mod are those of a deleted mod of the player's.
      versions: async (id) => (find(id) ? [] : stored.versions(id)),
      versionList: async (id) => (find(id) ? { versions: [], isDeleted: false, problems: [] } : stored.versionList(id)),
      read: async (id) => {
        const { files } = find(id) ?? {};
        return (await stored.read(id)) ?? (files ? { files, isShipped: false } : null);
      },
      change: async <Name extends OperationName>(name: Name, request: RequestOf<Name>): Promise<ResultOf<Name>> => {
        const { id, from }: NamedMods = request;
        const unkept = find(id) ?? find(from);
        if (unkept && name === "remove") {
          this.close();
          return [] as ResultOf<Name>;
        }
        if (unkept && !(await this.keep())) throw new Error(`${unkept.id} has to be kept before it can be changed.`);
        return stored.change(name, request);
      },
    };
  }
}

/** Takes the link out of the address bar, so that a reload does not offer it again. */
export function forgetAddress(): void {
  if (hasPackLink(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}
