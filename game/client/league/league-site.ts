/** The league that this site is for: its data, and the worker that plays its duels. */

import type { BirpcReturn } from "birpc";
import { entryFile, LEAGUE_FILE, type SiteEntry, type SiteLeague, type SitePair } from "../../lab/league/site-data.ts";
import { session } from "../state/session.ts";
import type { LeagueWorker, RoundPlayed } from "../worker/league-worker.ts";
import { connect } from "../worker/rpc.ts";
import { fetchSiteFile } from "../worker/site-file.ts";

async function fetchJson<Value>(path: string): Promise<Value> {
  const text = new TextDecoder().decode(await fetchSiteFile(path));
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${path} is damaged. The organiser has to upload the whole site again.`);
  }
}

export class LeagueSite {
  onRound: ((round: RoundPlayed) => void) | undefined;
  private started: BirpcReturn<LeagueWorker> | undefined;

  private constructor(readonly data: SiteLeague) {}

  static async load(): Promise<LeagueSite> {
    return new LeagueSite(await fetchJson(LEAGUE_FILE));
  }

  /** The worker starts on first use, since a visitor may only want to play. */
  get api(): BirpcReturn<LeagueWorker> {
    if (this.started) return this.started;
    const worker = session.startWorker("league");
    // Replies to calls arrive on the same port, and have no `type`.
    worker.onmessage = ({ data }): unknown => data.type && this.onRound?.(data);
    this.started = connect<LeagueWorker>(worker);
    void this.started.open(this.data, location.href);
    return this.started;
  }

  entry(id: string): SiteEntry {
    const entry = this.data.entries.find(({ label }) => label === id);
    if (!entry) throw new Error(`This league has no entry "${id}". It may have been renamed or withdrawn.`);
    return entry;
  }

  pageOf(id: string): string {
    return entryFile(this.entry(id).stem, "html");
  }

  packOf(id: string): Promise<Uint8Array<ArrayBuffer>> {
    return fetchSiteFile(entryFile(this.entry(id).stem, "zip"));
  }

  async pairOf(id: string, against: string): Promise<SitePair> {
    const [{ stem }, { label }] = [this.entry(id), this.entry(against)];
    const pair = (await fetchJson<SitePair[]>(entryFile(stem, "json"))).find((one) => one.against === label);
    if (!pair) throw new Error(`${id} has not played ${against}.`);
    return pair;
  }
}
