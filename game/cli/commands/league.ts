import { rmSync } from "node:fs";
import { compileWithTimeout, type Engine, InputError, loadEngine } from "#runtime";
import { DiskStore } from "../../disk/disk-store.ts";
import { withFile } from "../../disk/files.ts";
import { type LeagueFolder, MAX_LEAGUE_DUELS, openLeague } from "../../disk/league-folder.ts";
import { SHIPPED_MODS } from "../../disk/package.ts";
import { firstSeedFrom } from "../../lab/league/pairing.ts";
import { recordOfPair } from "../../lab/league/record.ts";
import {
  isInShard,
  type Pair,
  playBookings,
  type Recorded,
  type Referee,
  type Shard,
} from "../../lab/league/schedule.ts";
import { auditsOf, verifyDuels } from "../../lab/league/verify.ts";
import { sum } from "../../lab/statistics.ts";
import { drawSeed } from "../../net/seed.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseCount } from "../flags.ts";
import { parseWorkers, withWorkers } from "../lab/worker-pool.ts";
import { initLeague } from "../league/init.ts";
import { type LeagueRun, printLeagueJson, printLeagueRun, tableFor } from "../league/report.ts";
import { checkLeagueSite, writeLeagueSite } from "../league/site.ts";
import { oneLine, plural, printNote } from "../output/terminal.ts";

interface Options {
  readonly init?: boolean;
  readonly shipped?: boolean;
  readonly shard?: string;
  readonly site?: string;
  readonly verify?: boolean;
  readonly sample?: string;
  readonly check?: boolean;
  readonly prune?: boolean;
  readonly workers?: string;
  readonly json?: boolean;
}

const MAX_SHARDS = 256;
const NEEDS = { shipped: "init", sample: "verify" } as const;
const EXCLUDES = {
  init: ["shard", "site", "verify", "check", "prune", "workers", "json"],
  check: ["shard", "site", "verify", "prune"],
} as const;

function checkFlags(options: Options): void {
  const isGiven = (flag: string): boolean => flag in options;
  for (const [flag, needed] of Object.entries(NEEDS))
    if (isGiven(flag) && !isGiven(needed)) throw new InputError(`--${flag} needs --${needed}.`);
  for (const [flag, others] of Object.entries(EXCLUDES)) {
    const other = isGiven(flag) && others.find(isGiven);
    if (other) throw new InputError(`--${flag} plays nothing, so it cannot go with --${other}.`);
  }
}

function parseShard(text = "1/1"): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new InputError(
    `--shard takes K/N, such as 2/4, with K from 1 to N and N at most ${MAX_SHARDS}, not "${text}".`,
  );
}

/** Resolves to undefined if the user interrupts the work. `work` tells `onDone` of the duels that it finishes. */
type Run = <Result>(
  label: string,
  duels: number,
  work: (referee: Referee, onDone: (duels: number) => void) => Promise<Result>,
) => Promise<Result | undefined>;

function runnerFor(engine: Engine, { rules }: LeagueFolder, threads: number): Run {
  return (label, duels, work) => {
    let done = 0;
    const onDone = (more: number): void => {
      done += more;
    };
    return withWorkers(
      Math.max(1, Math.min(threads, duels)),
      label,
      (workers) => work({ engine, compile: compileWithTimeout, rules, workers }, onDone),
      () => `${done} of ${duels} duels`,
    );
  };
}

/** Each pair's file is written as soon as the pair is played. */
function playPairs(
  run: Run,
  { rules, results }: LeagueFolder,
  pairs: readonly Pair[],
): Promise<Recorded[] | undefined> {
  if (pairs.length > 0) results.create();
  const bookings = pairs.map((pair) => {
    const [first, second] = pair.entries;
    return { pair, mods: [first.mod, second.mod] as const, seed: firstSeedFrom(drawSeed()) };
  });
  return run(`Playing ${plural(pairs.length, "pair")}:`, 2 * rules.rounds * pairs.length, async (referee, onDone) => {
    const played: Recorded[] = [];
    await playBookings(referee, bookings, ({ pair, seed }, duels) => {
      const record = recordOfPair({ key: pair.key, entries: [pair.entries[0].id, pair.entries[1].id], seed }, duels);
      results.write(record);
      played.push({ pair, record });
      onDone(duels.length);
    });
    return played;
  });
}

async function verify(
  run: Run,
  recorded: readonly Recorded[],
  sample: number | undefined,
): Promise<LeagueRun["verification"]> {
  const audits = auditsOf(recorded, sample);
  const verified = sum(audits.map(({ duels }) => duels.length));
  const differences = await run("Verifying:", verified, (referee, onDone) => verifyDuels(referee, audits, onDone));
  return differences && { verified, differences };
}

function stopped(kept: string): ExitStatus {
  printNote(`Stopped. ${kept}`);
  return EXIT.interrupted;
}

export default async function league(given: string | undefined, options: Options): Promise<ExitStatus> {
  checkFlags(options);
  const folder = given ?? ".";
  if (folder === "") throw new InputError("The folder's name is empty.");
  const shipped = new DiskStore({ mods: SHIPPED_MODS });
  if (options.init) return initLeague(folder, options.shipped ? shipped : undefined);
  const [shard, threads] = [parseShard(options.shard), parseWorkers(options.workers)];
  const sample = parseCount("--sample", options.sample, MAX_LEAGUE_DUELS);
  const engine = await loadEngine();
  const opened = await openLeague(engine, folder, shipped);
  const { pairs, results, rules, refused } = opened;
  if (options.site !== undefined) checkLeagueSite(options.site, opened, shipped);

  const { recorded: earlier, damaged } = results.read(pairs, rules.rounds);
  const isPlaying = !options.verify && !options.check;
  for (const { file, reason } of damaged)
    printNote(oneLine(`${file} is damaged, so its pair ${isPlaying ? "is" : "has to be"} played again: ${reason}`));
  const done = new Set(earlier.map(({ pair }) => pair));
  const due = pairs.filter((pair) => isPlaying && !done.has(pair) && isInShard(pair, shard));
  const run = runnerFor(engine, opened, threads);
  const fresh = await playPairs(run, opened, due);
  if (!fresh) return stopped("The pairs that were finished are kept, and the next run plays the rest.");
  const recorded = [...earlier, ...fresh];
  const audited = recorded.filter(({ pair }) => isInShard(pair, shard));
  const verification = options.verify ? await verify(run, audited, sample) : undefined;
  if (options.verify && !verification) return stopped("Nothing was changed.");

  const isSound =
    !verification ||
    (verification.differences.length + damaged.length === 0 && (pairs.length === 0 || recorded.length > 0));
  const leftOver = results.leftOver(pairs);
  // A refused entry may be broken only for now, and what it was before cannot be told from its files.
  const isPruned = options.prune === true && isSound && refused.length === 0;
  if (isPruned) for (const file of leftOver) withFile(file, () => rmSync(file, { force: true, recursive: true }));
  const table = tableFor(opened, recorded);
  const played = 2 * rules.rounds * fresh.length;
  const outcome = { league: opened, recorded, table, played, damaged, verification, leftOver, isPruned };
  if (options.json) await printLeagueJson(outcome);
  else printLeagueRun(outcome, isPlaying && shard.count === 1);
  if (options.site !== undefined && isSound) writeLeagueSite(engine, options.site, outcome, shipped);
  return isSound && !(options.check && refused.length > 0) ? EXIT.ok : EXIT.failed;
}
