import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Engine, InputError, loadEngine } from "#runtime";
import { writeAtomically } from "../../disk/atomic-write.ts";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { withFile } from "../../disk/files.ts";
import { diskFinder } from "../../disk/finder.ts";
import { MAX_MARGIN, playFight } from "../../lab/fights/decision.ts";
import type { Duel, DuelResult } from "../../lab/fights/duel.ts";
import { duelCount, duelsOf, type League, MAX_ROUNDS, mapNameOf } from "../../lab/fights/league.ts";
import { leagueHtml } from "../../lab/output/league-html.ts";
import {
  describeDefeat,
  faultLines,
  GRID_KEY,
  gridOf,
  methodOf,
  pairSummary,
  pairTitle,
  percent,
  SIDE_HEADINGS,
  SIDE_KEY,
  STANDING_HEADINGS,
  sideRows,
  standingCells,
  verdictOf,
} from "../../lab/output/league-text.ts";
import { planFight } from "../../lab/requests/fight.ts";
import type { LeagueResult } from "../../lab/results.ts";
import { runTask } from "../../lab/tasks.ts";
import { THROTTLING_KEY } from "../../lab/trials/throttling.ts";
import { EXIT, type ExitStatus } from "../exit.ts";
import { parseCount, parseRuleset, parseSeed, type RulesetOption } from "../flags.ts";
import { type ParamOption, parseEntrant, parseParams } from "../lab/entrant-flags.ts";
import { parseWorkers, withWorkers } from "../lab/worker-pool.ts";
import { checkOutputs, type OutputFolder, writeOutput } from "../output/output-files.ts";
import { oneLine, print, printError, printJson, printNote, printTable } from "../output/terminal.ts";

interface Options extends ModsOption, ParamOption, RulesetOption {
  readonly pilot?: string;
  readonly decide?: boolean;
  readonly margin?: string;
  readonly rounds?: string;
  readonly map?: string[];
  readonly seed?: string;
  readonly workers?: string;
  readonly json?: boolean;
  readonly html?: string;
  readonly replays?: string;
  readonly watch?: boolean;
  readonly port?: string;
  readonly open: boolean;
}

const MAX_REPLAYS = 5000;
/** The terminal gives the reasons only for the pairs among this many leaders. */
const MAX_EXPLAINED = 4;
const OUTCOMES = ["lost", "drew", "won"];

/** Such as `lead-vs-pronav-seed-3-flats-won.replay`. The last word is the result of the mod that is named first. */
function replayName(duel: Duel, outcome: string | undefined, league: League): string {
  const { fighters, seed } = duel;
  const safe = (text = ""): string => text.replace(/[^a-z\d-]+/gi, "_").slice(0, 40);
  const [first, second] = fighters.map((fighter) => {
    const name = safe(fighter.label);
    const isTaken = league.fighters.some(
      (other) => other !== fighter && safe(other.label).toLowerCase() === name.toLowerCase(),
    );
    return isTaken ? `${name}.${league.fighters.indexOf(fighter) + 1}` : name;
  });
  const mapName = safe(mapNameOf(league, duel));
  return `${first}-vs-${second}-seed-${seed}-${mapName}-${outcome}.replay`;
}

function replayFolder(folder: string, league: League): OutputFolder {
  if (duelCount(league) > MAX_REPLAYS)
    throw new InputError(`That is ${duelCount(league)} replays, and the limit is ${MAX_REPLAYS}. Use fewer --rounds.`);
  const files = duelsOf(league).flatMap((duel) => OUTCOMES.map((outcome) => replayName(duel, outcome, league)));
  return { folder, files };
}

function printPairs({ standings, pairs }: LeagueResult): void {
  const leaders = standings.slice(0, MAX_EXPLAINED).map(({ label }) => label);
  const shown = pairs.filter(({ labels }) => labels.every((label) => leaders.includes(label)));
  for (const pair of shown) {
    print(`\n${oneLine(pairTitle(pair))}`, "bold");
    printTable(["Mod", ...SIDE_HEADINGS.map((heading) => `>${heading}`)], sideRows(pair));
    print(oneLine(pairSummary(pair)));
    if (pair.watch) print(`${oneLine(describeDefeat(pair.watch))}:\n  ${oneLine(pair.watch.command ?? "")}`);
  }
  const rest = shown.length < pairs.length ? ` --json and --html have all ${pairs.length} pairs.` : "";
  print(`\n${SIDE_KEY}${rest}`, "dim");
}

function adviceFor({ decision, seed }: LeagueResult): string {
  if (!decision) return "More --rounds narrow the intervals.";
  const advice = decision.verdict === "undecided" ? "More --rounds or a wider --margin would decide it. " : "";
  return `${advice}--seed ${seed} plays the same matches again.`;
}

function printLeague(result: LeagueResult): void {
  const names = result.standings.map(({ label }, place) => [`${place + 1}`, label]);
  const rightAligned = (headings: readonly string[]): string[] => [">", "Mod", ...headings.map((text) => `>${text}`)];
  printTable(
    rightAligned(STANDING_HEADINGS),
    result.standings.map((standing, place) => [...(names[place] ?? []), ...standingCells(standing)]),
  );
  print(`\n${oneLine(verdictOf(result))}\n`, "bold");
  printTable(
    rightAligned(names.map(([place]) => `${place}`)),
    gridOf(result).map((cells, place) => [...(names[place] ?? []), ...cells.map((cell) => cell?.text ?? "-")]),
  );
  print(`\n${GRID_KEY}`, "dim");
  printPairs(result);
  print(`${oneLine(methodOf(result))} ${adviceFor(result)}`, "dim");
  if ([...result.standings, result.pilot].some((mod) => mod?.throttleRate)) print(THROTTLING_KEY, "yellow");
}

function checkFlags(options: Options): void {
  if (options.margin !== undefined && !options.decide)
    throw new InputError("--margin is for deciding, so it needs --decide.");
  if (!options.watch) {
    if (options.port !== undefined) throw new InputError("--port is for the game, so it needs --watch.");
    return;
  }
  const extra = (["decide", "rounds", "json", "html", "replays"] as const).find((flag) => options[flag] !== undefined);
  if (extra) throw new InputError(`--watch opens one match in the game, so it cannot go with --${extra}.`);
  if ((options.map?.length ?? 0) > 1) throw new InputError("--watch opens one match, so it takes one --map.");
}

async function watchDuel(engine: Engine, league: League, { mods, port, open }: Options): Promise<ExitStatus> {
  const { length } = league.fighters;
  if (length > 2) throw new InputError(`--watch opens one match, so it takes two mods, and that is ${length}.`);
  const duel = duelsOf(league)[0] as Duel;
  const { sides, seconds, replay } = runTask(engine, { kind: "duel", duel, withReplay: true }) as DuelResult;
  const [first, second] = duel.fighters.map(({ label }, seat) => `${label} ${sides[seat]?.frags}`);
  print(oneLine(`${first}, ${second}, after ${seconds} s.`));
  for (const fault of sides.flatMap((side) => [side.fault, side.pilot?.fault])) if (fault) printError(oneLine(fault));
  // Only this flag needs the server, which is slow to import.
  const { serveGame } = await import("../serving/serve.ts");
  await serveGame({ mods, open, ...(port !== undefined && { port }) }, "?replay", replay);
  return EXIT.ok;
}

export default async function fight(names: string[], options: Options): Promise<ExitStatus> {
  checkFlags(options);
  const { html, replays, decide } = options;
  const roundsThatFit = decide && replays !== undefined ? MAX_REPLAYS / 2 : undefined;
  const threads = parseWorkers(options.workers);
  const store = new DiskStore(options);
  const lab = { engine: await loadEngine(), finder: diskFinder(store) };
  const league = await planFight(lab, {
    entrants: names.map(parseEntrant),
    pilot: options.pilot === undefined ? undefined : parseEntrant(options.pilot),
    params: parseParams(options),
    maps: options.map,
    ruleset: parseRuleset(options),
    rounds: parseCount("--rounds", options.rounds, MAX_ROUNDS) ?? roundsThatFit,
    decide,
    margin: parseCount("--margin", options.margin, MAX_MARGIN),
    seed: parseSeed(options.seed),
    keepsOrder: options.watch,
    modsFolder: options.mods,
  });
  if (options.watch) return watchDuel(lab.engine, league, options);
  checkOutputs([html, replays === undefined ? undefined : replayFolder(replays, league)], store);
  if (replays !== undefined) withFile(replays, () => mkdirSync(replays, { recursive: true }));
  const keep = (replay: Uint8Array, duel: Duel, points: number): void =>
    writeAtomically(join(replays ?? "", replayName(duel, OUTCOMES[2 * points], league)), [replay]);
  let score = "";
  const onScore = (duels: number, winRate: number): void => {
    score = `${percent(winRate)} after ${duels} matches`;
  };
  const result = await withWorkers(
    Math.min(threads, duelCount(league)),
    decide ? `Deciding from seed ${league.seed}:` : "Fighting",
    (workers) => playFight(league, workers, { onReplay: replays === undefined ? undefined : keep, onScore }),
    decide ? (): string => score : undefined,
  );
  if (!result) {
    if (score) printNote(oneLine(`${league.question?.labels[0]} had ${score} from seed ${league.seed}, undecided.`));
    printNote(replays === undefined ? "Stopped. Nothing was written." : "Stopped. The replays so far are kept.");
    return EXIT.interrupted;
  }

  if (html) writeOutput(html, [leagueHtml(result)]);
  if (replays !== undefined)
    printNote(oneLine(`Wrote ${2 * result.rounds * result.pairs.length} replays in ${replays}`));
  if (options.json) await printJson([JSON.stringify(result)]);
  else printLeague(result);
  const faults = faultLines(result);
  for (const line of faults) printError(oneLine(line));
  return faults.length > 0 ? EXIT.failed : EXIT.ok;
}
