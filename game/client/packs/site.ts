import type { BirpcReturn } from "birpc";
import { COMPILE_TIMEOUT_MS } from "#runtime";
import { SITE_PACK } from "../../server/api.ts";
import type { InstallPreview } from "../../store/install.ts";
import type { PackService } from "../../store/pack-service.ts";
import { session } from "../state/session.ts";
import GameWorker from "../worker/main.ts?worker";
import { connect, type WorkerName } from "../worker/rpc.ts";
import type { SiteMods, SiteWorker } from "../worker/site-worker.ts";
import { bytesOf, request } from "./server.ts";

/** Allows for downloading the worker, and for a slow computer. */
const JOB_TIMEOUT_MS = 6 * COMPILE_TIMEOUT_MS;
/** Sites that share an origin share its storage, so the key includes the site's path. */
const STORAGE_KEY = `rocketthink packs ${new URL(".", location.href).pathname}`;

/** The pack service of an exported site. */
export class SitePacks implements PackService {
  /** The names of the packs that the browser is keeping. */
  installedPacks: readonly string[] = [];
  private readonly siteZip = request(SITE_PACK, {}).then(bytesOf);

  /** Each job gets a new worker, because untrusted code can hang the compiler and only a worker can be terminated. */
  private async run<Result>(job: (site: BirpcReturn<SiteWorker>) => Promise<Result>): Promise<Result> {
    const worker = new GameWorker({ name: "packs" satisfies WorkerName });
    const site = connect<SiteWorker>(worker);
    const fail = (message: string): void => site.$close(new Error(message));
    const timer = setTimeout(() => fail("Reading the pack took too long."), JOB_TIMEOUT_MS);
    worker.onerror = ({ message }): void => fail(message);
    try {
      await site.open(await this.siteZip, STORAGE_KEY);
      return await job(site);
    } finally {
      clearTimeout(timer);
      worker.terminate();
    }
  }

  /** Gives the session the site's mods and the visitor's. An installed mod overrides a site mod with the same id. */
  async load(): Promise<SiteMods> {
    const loaded = await this.run((site) => site.load());
    this.installedPacks = loaded.packs;
    void session.runner.setMods(loaded.mods);
    return loaded;
  }

  preview(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<InstallPreview> {
    return this.run((site) => site.preview(name, bytes));
  }

  async install(name: string, bytes: Uint8Array<ArrayBuffer>, force: boolean): Promise<string[]> {
    const backups = await this.run((site) => site.install(name, bytes, force));
    await this.load();
    return backups;
  }

  async remove(name: string): Promise<void> {
    await this.run((site) => site.removePack(name));
    await this.load();
  }

  export(ids: readonly string[]): Promise<Uint8Array<ArrayBuffer>> {
    return this.run((site) => site.export(ids));
  }
}
