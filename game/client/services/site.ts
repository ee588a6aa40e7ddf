/** The mods of an exported site: the site's own pack, and the visitor's mods in the browser. */

import { SITE_PACK } from "../../server/api.ts";
import type { Inventory } from "../../store/inventory.ts";
import type { ServedScenario } from "../../store/mod-scenarios.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { OperationName, RequestOf, ResultOf, SourceService } from "../../store/source-service.ts";
import { notice } from "../state/notice.ts";
import { makeReactive } from "../state/reactive.ts";
import { session } from "../state/session.ts";
import { SITE_PATH, storage } from "../state/storage.ts";
import { versions } from "../state/versions.ts";
import { ask } from "../ui/prompt.tsx";
import type { SiteMods } from "../worker/pack-worker.ts";
import { fetchSiteFile } from "../worker/site-file.ts";
import { type PackWorkerApi, PackWorkerClient } from "./pack-worker.ts";

const STORAGE_KEY = `rocketthink packs ${SITE_PATH}`;
const NOT_STORED =
  "This browser's storage is full or is denied to the page, so changes to your mods last only until you close it. Share them, or download them as a pack. If the game is in a frame, open it in a tab of its own.";
const DOWNLOADING = "This site's mods are still downloading.";
const SLOW_DOWNLOAD_MS = 2000;

export class Site {
  /** The ids of the mods that the browser is keeping. */
  installed: readonly string[] = [];
  private readonly siteZip = fetchSiteFile(SITE_PACK);
  readonly worker = new PackWorkerClient(async (api) => api.openSite(await this.siteZip, STORAGE_KEY), this.siteZip);
  /** Tells the site's other tabs when the stored mods change. */
  private readonly changes = new BroadcastChannel(STORAGE_KEY);
  private hasUnstored = false;

  readonly packs: PackService = {
    preview: (name, bytes) => this.worker.run((api) => api.preview(name, bytes)),
    install: (name, bytes, force) => this.change((api) => api.install(name, bytes, force)),
    export: (ids, tuned) => this.worker.run((api) => api.export(ids, tuned)),
    keep: async (id, values) => {
      const kept = await this.change((api) => api.keep(id, values));
      if (kept.kept.length === 0 || this.hasUnstored) return kept;
      return { ...kept, notes: [...kept.notes, "It is kept in this browser, and nowhere else until you download it."] };
    },
  };

  readonly inventory: Inventory = {
    origins: () => this.worker.run((api) => api.origins()),
    assets: () => this.worker.run((api) => api.assets()),
  };

  readonly sources: SourceService = {
    read: (id) => this.worker.run((api) => api.read(id)),
    versions: (id) => this.worker.run((api) => api.versions(id)),
    sourceAt: (id, number) => this.worker.run((api) => api.sourceAt(id, number)),
    versionList: (id) => this.worker.run((api) => api.versionList(id)),
    textAt: (id, number) => this.worker.run((api) => api.textAt(id, number)),
    deletedMods: () => this.worker.run((api) => api.deletedMods()),
    change: async <Name extends OperationName>(name: Name, request: RequestOf<Name>) => {
      const { result, loaded } = await this.worker.run((api) => api.changeAndLoad(name, request));
      this.takeIn(loaded);
      this.announceChange();
      return result as ResultOf<Name>;
    },
  };

  constructor() {
    makeReactive(this, "installed");
    const timer = setTimeout(() => notice.show("kept", DOWNLOADING, "download"), SLOW_DOWNLOAD_MS);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      notice.clear("download");
    };
    this.siteZip.then(stopWaiting, stopWaiting);
    this.changes.onmessage = (): void => {
      versions.changes++;
      void notice.attempt("site", this.load());
    };
    window.addEventListener("beforeunload", (event) => this.hasUnstored && event.preventDefault());
  }

  private announceChange(): void {
    this.changes.postMessage(null);
    storage.askToPersist();
  }

  private async change<Result>(job: (api: PackWorkerApi) => Promise<Result>): Promise<Result> {
    const result = await this.worker.run(job);
    this.announceChange();
    await this.load();
    return result;
  }

  /** Gives the session the site's mods and the visitor's. An installed mod overrides a site mod with the same id. */
  async load(): Promise<SiteMods> {
    const loaded = await this.worker.run((api) => api.load());
    this.takeIn(loaded);
    return loaded;
  }

  private takeIn(loaded: SiteMods): void {
    void session.runner.changeMods(loaded.changes);
    this.installed = loaded.installed;
    if (!loaded.hasUnstored) notice.clear("storage");
    else if (!this.hasUnstored) notice.show("kept", NOT_STORED, "storage");
    this.hasUnstored = loaded.hasUnstored;
    storage.update(loaded.authored, loaded.hasUnstored || loaded.isDenied ? NOT_STORED : undefined);
  }

  /** Asks first if the visitor wrote or edited the mod. */
  async uninstall(id: string): Promise<void> {
    if (await this.change((api) => api.uninstall(id))) return;
    const run = async (): Promise<void> => {
      for (const note of await this.sources.change("remove", { id })) notice.show("kept", note);
    };
    await ask({
      title: `Remove ${id}?`,
      advice: "You have written or changed it. It stays in Versions.",
      confirm: "Remove",
      run,
    });
  }

  ownScenarios(): Promise<ServedScenario[]> {
    return this.worker.run((api) => api.ownScenarios());
  }
}
