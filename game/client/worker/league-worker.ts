/** Plays a league's duels in a visitor's browser: the recorded ones again, and new ones for the visitor's mod. */

import {
  type CompiledMod,
  compileMod,
  describeError,
  type Engine,
  InputError,
  type Pack,
  readPack,
  writePack,
} from "#runtime";
import type { Duel, DuelResult } from "../../lab/fights/duel.ts";
import { checkEntryId, checkFlight, type Entry, entryOf } from "../../lab/league/entry.ts";
import { type DuelOutcome, duelsOfPair, firstSeedFrom, type LeagueRules, outcomeOf } from "../../lab/league/pairing.ts";
import { seatOf } from "../../lab/league/record.ts";
import { playBookings } from "../../lab/league/schedule.ts";
import { entryFile, type SiteLeague } from "../../lab/league/site-data.ts";
import { upTo } from "../../lab/statistics.ts";
import { runTask } from "../../lab/tasks.ts";
import { Workers } from "../../lab/workers.ts";
import { drawSeed } from "../../net/seed.ts";
import { withAuthor, withId } from "../../store/renaming.ts";
import { fetchSiteFile } from "./site-file.ts";
import { ThreadPool } from "./thread-pool.ts";

/** One round of the visitor's mod against an entry. */
export interface RoundPlayed {
  readonly type: "round";
  readonly ticket: number;
  readonly against: string;
  readonly round: number;
  /** The visitor's. */
  readonly points: readonly number[];
  readonly fault: string | undefined;
}

export interface Replayed {
  readonly replay: Uint8Array;
  readonly outcome: DuelOutcome;
}

export class LeagueWorker {
  private league!: SiteLeague;
  private rules!: LeagueRules;
  private root = "";
  private readonly entries = new Map<string, CompiledMod>();
  private pool: ThreadPool | undefined;
  private trying = new AbortController();
  /** The mod that was tried last, and its seed against each entry. */
  private tried: { readonly mod: CompiledMod; readonly seeds: ReadonlyMap<string, number> } | undefined;

  constructor(private readonly engine: Engine) {}

  /** Must be called first. @param root The site's address. */
  open(league: SiteLeague, root: string): void {
    this.league = league;
    this.rules = { ...league, pilot: league.pilot ? compileMod(league.pilot) : undefined };
    this.root = root;
  }

  private async entry(id: string): Promise<CompiledMod> {
    const known = this.entries.get(id);
    if (known) return known;
    const file = entryFile(this.league.entries.find(({ label }) => label === id)?.stem ?? "", "zip");
    const zip = await fetchSiteFile(file, this.root);
    try {
      const { mod } = entryOf(this.engine, compileMod, await readPack(zip, file));
      this.entries.set(id, mod);
      return mod;
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${file} cannot be used. ${describeError(error)}`) : error;
    }
  }

  private replay(pair: readonly [CompiledMod, CompiledMod], seed: number, index: number): Replayed {
    const duel = duelsOfPair(this.engine, compileMod, this.rules, pair, seed)[index] as Duel;
    const result = runTask(this.engine, { kind: "duel", duel, withReplay: true }) as DuelResult;
    return { replay: result.replay as Uint8Array, outcome: outcomeOf(result) };
  }

  async replayRecorded([first, second]: readonly [string, string], seed: number, duel: number): Promise<Replayed> {
    return this.replay(await Promise.all([this.entry(first), this.entry(second)]), seed, duel);
  }

  async replayTried(against: string, duel: number): Promise<Replayed> {
    if (!this.tried) throw new InputError("No mod has been tried.");
    const { mod, seeds } = this.tried;
    return this.replay([mod, await this.entry(against)], seeds.get(against) ?? 0, duel);
  }

  /** Throws what the organiser's command would give as its reason. */
  private admit(pack: Pack): Entry {
    try {
      const entry = entryOf(this.engine, compileMod, pack);
      checkFlight(this.engine, entry, this.league.ruleset);
      return entry;
    } catch (error) {
      throw error instanceof InputError ? new InputError(`The league would refuse it. ${describeError(error)}`) : error;
    }
  }

  /** @param zip The visitor's mod, and then its libraries. */
  async fileToSend(zip: Uint8Array, id: string, author: string): Promise<Uint8Array<ArrayBuffer>> {
    checkEntryId(id);
    const pack = await readPack(zip, "mod.zip");
    if (pack.mods.slice(1).some((library) => library.id === id))
      throw new InputError(`${id} is the id of a library that it needs. Choose another.`);
    const mods = pack.mods.map((mod, index) => (index === 0 ? withAuthor(withId(mod, id), author) : mod));
    return writePack(this.admit({ ...pack, mods }).pack);
  }

  stopTrying(): void {
    this.trying.abort();
    this.trying = new AbortController();
  }

  /** Plays a round against every entry before the next, so that there is an estimate early. */
  async tryOut(zip: Uint8Array, ticket: number): Promise<void> {
    this.stopTrying();
    const { engine, rules, league } = this;
    const { signal } = this.trying;
    const { mod } = this.admit(await readPack(zip, "mod.zip"));
    const opponents = await Promise.all(
      league.entries.map(async ({ label }) => {
        return { against: label, mods: [mod, await this.entry(label)] as const, seed: firstSeedFrom(drawSeed()) };
      }),
    );
    if (signal.aborted) return;
    this.tried = { mod, seeds: new Map(opponents.map(({ against, seed }) => [against, seed])) };
    this.pool ??= new ThreadPool();
    const workers = new Workers(this.pool.threadsFor(signal), { signal });
    const bookings = upTo(rules.rounds).flatMap((round) =>
      opponents.map((opponent) => ({ ...opponent, round, duels: [2 * round, 2 * round + 1] })),
    );
    await playBookings({ engine, compile: compileMod, rules, workers }, bookings, ({ against, round }, results) => {
      const own = results.map(({ sides }, duel) => sides[seatOf(0, duel)]);
      const [fault] = own.flatMap((side) => side.fault ?? []);
      self.postMessage({
        type: "round",
        ticket,
        against,
        round,
        points: own.map(({ points }) => points),
        fault,
      } satisfies RoundPlayed);
    }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }
}
