/** The shared link that is open. Its mods fly beside the player's own, and are stored only if the player keeps them. */

import { hasPackLink, zipInLink } from "../../store/pack-link.ts";
import type { SharedMod, SharedPack } from "../../store/shared-pack.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { Lab } from "../lab.ts";
import type { PackOffers } from "../packs/offer-dialog.ts";
import type { PackWorkerClient } from "../packs/pack-worker.ts";
import { notifyChange } from "../state/changes.ts";
import { setModEnabled, tuneParams } from "../state/mod-settings.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";

export class OpenLink {
  pack: SharedPack | undefined;
  /** The pack's mods that the player does not have. */
  private unkept: readonly SharedMod[] = [];
  /** The hash of each mod of every link so far, by id. The editor may have unsaved text under that id. */
  private readonly earlier = new Map<string, string>();

  constructor(
    private readonly worker: PackWorkerClient,
    private readonly offers: PackOffers,
    private readonly lab: Lab,
  ) {}

  /** The mod that the link was made for, if it has one that can be fired. */
  get weapon(): SharedMod | undefined {
    return this.pack?.mods.find(({ isWeapon }) => isWeapon);
  }

  get isKept(): boolean {
    return this.unkept.length === 0;
  }

  private get storedMods(): Map<string, string> {
    const stored = session.catalogue.filter((entry) => !this.unkept.some(({ id }) => id === entry.id));
    return new Map(stored.map(({ id, hash }) => [id, hash]));
  }

  /** Checks a link and returns what it holds. Nothing in the game changes. */
  async read(text: string): Promise<SharedPack> {
    const zip = zipInLink(text);
    await session.modsArrived;
    return this.worker.run((api) => api.openShared(zip, new Map([...this.earlier, ...this.storedMods])));
  }

  /** Loads the pack's mods in place of any earlier link's, and selects its weapon. */
  async load(pack: SharedPack): Promise<void> {
    const stored = this.storedMods;
    this.pack = pack;
    this.unkept = pack.mods.filter(({ id }) => !stored.has(id));
    for (const { id, compiled } of this.unkept) this.earlier.set(id, compiled.hash);
    this.lab.temporary = pack.scenarios;
    const { weapon } = this;
    if (weapon) {
      setModEnabled(weapon.id, true);
      // Values that the player tuned for an earlier mod of this id would make it fly unlike its author's.
      if (!stored.has(weapon.id)) tuneParams(weapon.id, {});
    }
    await session.runner.setTemporaryMods(this.unkept.map(({ compiled }) => compiled));
    if (weapon) selection.select(weapon.id);
    await this.lab.fetchScenarios();
    notifyChange();
  }

  /** Installs the pack. Returns false if that needed the player's consent, and they did not give it. */
  async keep(): Promise<boolean> {
    if (this.pack && !this.isKept && !(await this.offers.installShared(this.pack))) return false;
    this.unkept = [];
    this.lab.temporary = [];
    forgetAddress();
    notifyChange();
    return true;
  }

  close(): void {
    if (!this.isKept) void session.runner.setTemporaryMods([]);
    this.pack = undefined;
    this.unkept = [];
    this.lab.temporary = [];
    forgetAddress();
    notifyChange();
  }

  /** Lets the editor read the link's mods. Changing one keeps the pack first. */
  over(stored: SourceService): SourceService {
    const find = (id: string | undefined): SharedMod | undefined => this.unkept.find((mod) => mod.id === id);
    const keeping = async <Result>(id: string | undefined, change: () => Promise<Result>): Promise<Result> => {
      if (find(id) && !(await this.keep())) throw new Error(`${id} has to be kept before it can be changed.`);
      return change();
    };
    return {
      read: async (id) => {
        const { files } = find(id) ?? {};
        return (await stored.read(id)) ?? (files ? { files, isShipped: false } : null);
      },
      write: (id, edits) => keeping(id, () => stored.write(id, edits)),
      create: (id, origin, edits) => keeping(find(id) ? id : origin.from, () => stored.create(id, origin, edits)),
      rename: (id, newId) => keeping(find(newId) ? newId : id, () => stored.rename(id, newId)),
      remove: async (id) => {
        if (!find(id)) return stored.remove(id);
        this.close();
        return [];
      },
    };
  }
}

/** Takes the link out of the address bar, so that a reload does not offer it again. */
export function forgetAddress(): void {
  if (hasPackLink(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}
