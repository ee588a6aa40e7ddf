/** A static site's mods: those that it was exported with, under any packs that were dropped on it. */
import { get, update } from "idb-keyval";
import { COMPILE_TIMEOUT_MS } from "../../../runtime/common/limits.ts";
import { type PackOffer, SITE_PACK } from "../../server/api.ts";
import { WORKER_NAMES } from "../../session/frame.ts";
import { parseStoredPacks, STORED_FORMAT, type StoredPack } from "../../store/browser-format.ts";
import type { SimClient } from "../state/session.ts";
import type { PackJob, PackJobResults } from "../worker/browser-store.ts";
import SimWorker from "../worker/main.ts?worker";
import { ask, type PackService } from "./service.ts";

/** Allows for downloading the worker, and for a slow machine. */
const JOB_TIMEOUT_MS = 6 * COMPILE_TIMEOUT_MS;
/** Sites that share a host share its storage. */
const STORAGE_KEY = `rocketthink packs ${new URL(".", location.href).pathname}`;

/** A stranger's code can make the compiler take for ever, and only a worker can be stopped. */
function runJob<Job extends PackJob>(job: Job): Promise<PackJobResults[Job["type"]]> {
  const worker = new SimWorker({ name: WORKER_NAMES.packs });
  return new Promise<PackJobResults[Job["type"]]>((resolve, reject) => {
    setTimeout(() => reject(new Error("Reading the pack took too long.")), JOB_TIMEOUT_MS);
    worker.onerror = ({ message }): void => reject(new Error(message));
    worker.onmessage = ({ data }): void => ("error" in data ? reject(new Error(data.error)) : resolve(data.result));
    worker.postMessage(job);
  }).finally(() => worker.terminate());
}

export class SitePacks implements PackService {
  private readonly sim: SimClient;
  private readonly site: Promise<StoredPack>;
  private stored: StoredPack[] = [];

  constructor(sim: SimClient) {
    this.sim = sim;
    this.site = ask(SITE_PACK, {}).then(async (response) => ({
      name: "",
      file: SITE_PACK,
      bytes: new Uint8Array(await response.arrayBuffer()),
    }));
  }

  get kept(): string[] {
    return this.stored.map(({ name }) => name);
  }

  private async layers(): Promise<StoredPack[]> {
    return [await this.site, ...this.stored];
  }

  /** Hands the sim every mod. Returns the id of the one that the site was made for, and what could not be read. */
  async load(): Promise<{ featured: string | undefined; problems: string[] }> {
    const problems: string[] = [];
    try {
      this.stored = parseStoredPacks(await get(STORAGE_KEY));
    } catch (error) {
      problems.push((error as Error).message);
    }
    const result = await runJob({ type: "load", layers: await this.layers() });
    this.sim.send({ type: "mods", mods: result.mods });
    return { featured: result.mods[0]?.source.id, problems: [...problems, ...result.problems] };
  }

  async preview(file: string, bytes: Uint8Array): Promise<PackOffer> {
    return runJob({ type: "preview", layers: await this.layers(), file, bytes });
  }

  private async change(edit: (packs: StoredPack[]) => StoredPack[]): Promise<void> {
    await update(STORAGE_KEY, (stored) => ({ format: STORED_FORMAT, packs: edit(parseStoredPacks(stored)) }));
    await this.load();
  }

  async install(file: string, bytes: Uint8Array<ArrayBuffer>): Promise<string[]> {
    const { name } = await this.preview(file, bytes);
    await this.change((packs) => [...packs.filter((pack) => pack.name !== name), { name, file, bytes }]);
    return [];
  }

  forget(name: string): Promise<void> {
    return this.change((packs) => packs.filter((pack) => pack.name !== name));
  }

  async export(ids: readonly string[]): Promise<Uint8Array<ArrayBuffer>> {
    return runJob({ type: "export", layers: await this.layers(), ids });
  }
}
