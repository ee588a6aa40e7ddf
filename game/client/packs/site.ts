import type { BirpcReturn } from "birpc";
import { COMPILE_TIMEOUT_MS, type ParamValues } from "#runtime";
import { SITE_PACK } from "../../server/api.ts";
import type { InstallPreview } from "../../store/install.ts";
import type { TunedParams } from "../../store/new-defaults.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { KeptDefaults } from "../../store/store.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import GameWorker from "../worker/main.ts?worker";
import { connect, type WorkerName } from "../worker/rpc.ts";
import type { SiteMods, SiteWorker } from "../worker/site-worker.ts";
import { bytesOf } from "./server.ts";

/** Allows for downloading the worker, and for a slow computer. */
const JOB_TIMEOUT_MS = 6 * COMPILE_TIMEOUT_MS;
/** Sites that share an origin share its storage, so what a site stores is keyed by its path. */
export const SITE_PATH = new URL(".", location.href).pathname;
const STORAGE_KEY = `rocketthink packs ${SITE_PATH}`;

async function fetchSiteZip(): Promise<Uint8Array> {
  const response = await fetch(SITE_PACK).catch(() => undefined);
  if (response?.ok) return bytesOf(response);
  throw new Error(
    response?.status === 404
      ? `${SITE_PACK} is missing from this site. Its author has to upload the whole exported folder.`
      : `${SITE_PACK} could not be downloaded. Check your connection, and reload the page.`,
  );
}

/** The pack service of an exported site. */
export class SitePacks implements PackService {
  /** The ids of the mods that the browser is keeping. */
  installed: readonly string[] = [];
  private readonly siteZip = fetchSiteZip();
  /** Tells the site's other tabs when the stored mods change. */
  private readonly changes = new BroadcastChannel(STORAGE_KEY);

  constructor() {
    this.changes.onmessage = (): void => void this.load().catch(({ message }: Error) => notice.show("bad", message));
  }

  private async announceChange(): Promise<void> {
    this.changes.postMessage(null);
    await this.load();
  }

  /** Each job gets a new worker, because untrusted code can hang the compiler and only a worker can be terminated. */
  private async run<Result>(job: (site: BirpcReturn<SiteWorker>) => Promise<Result>): Promise<Result> {
    const worker = new GameWorker({ name: "packs" satisfies WorkerName });
    const site = connect<SiteWorker>(worker);
    const fail = (message: string): void => site.$close(new Error(message));
    const timer = setTimeout(() => fail("Reading the pack took too long."), JOB_TIMEOUT_MS);
    worker.onerror = ({ message }): void => fail(message ?? "A script of this site did not load. Reload the page.");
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
    this.installed = loaded.installed;
    void session.runner.setMods(loaded.mods);
    return loaded;
  }

  preview(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<InstallPreview> {
    return this.run((site) => site.preview(name, bytes));
  }

  async install(name: string, bytes: Uint8Array<ArrayBuffer>, force: boolean): Promise<string[]> {
    const backups = await this.run((site) => site.install(name, bytes, force));
    await this.announceChange();
    return backups;
  }

  async remove(id: string): Promise<void> {
    await this.run((site) => site.remove(id));
    await this.announceChange();
  }

  export(ids: readonly string[], tuned: TunedParams): Promise<Uint8Array<ArrayBuffer>> {
    return this.run((site) => site.export(ids, tuned));
  }

  async keep(id: string, values: ParamValues): Promise<KeptDefaults> {
    const kept = await this.run((site) => site.keep(id, values));
    await this.announceChange();
    return kept;
  }
}
