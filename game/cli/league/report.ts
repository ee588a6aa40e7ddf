/** Prints what a run of a league found. */

import { join } from "node:path";
import { ENTRIES_FOLDER } from "../../disk/league-entries.ts";
import { type LeagueFolder, mapArgumentOf } from "../../disk/league-folder.ts";
import type { Damage } from "../../disk/league-results.ts";
import type { Standings } from "../../lab/fights/standings.ts";
import type { Recorded } from "../../lab/league/schedule.ts";
import { tableOf } from "../../lab/league/table.ts";
import type { Difference } from "../../lab/league/verify.ts";
import { faultLines, STANDING_HEADINGS, standingCells, verdictOf } from "../../lab/output/league-text.ts";
import { watchCommand } from "../../lab/requests/watch-command.ts";
import { oneLine, plural, print, printError, printJson, printNote, printTable } from "../output/terminal.ts";

export interface LeagueRun {
  readonly league: LeagueFolder;
  readonly recorded: readonly Recorded[];
  readonly table: Standings;
  /** The duels that this run added. */
  readonly played: number;
  readonly damaged: readonly Damage[];
  readonly verification: { readonly verified: number; readonly differences: readonly Difference[] } | undefined;
  /** The files in `results/` that belong to none of the pairs. */
  readonly leftOver: readonly string[];
  readonly isPruned: boolean;
}

export function tableFor({ folder, entries, rules }: LeagueFolder, recorded: readonly Recorded[]): Standings {
  const paths = new Map(entries.map(({ id, file }) => [id, join(folder, ENTRIES_FOLDER, file)]));
  return tableOf(entries, rules, recorded, (duel, mapName) => {
    const seats = duel.fighters.map(({ label }) => ({ name: paths.get(label) ?? label }));
    return watchCommand(duel, mapArgumentOf(folder, mapName), seats, { pilot: undefined, modsFolder: undefined });
  });
}

export function printLeagueJson({ league, recorded, table, played, damaged, verification }: LeagueRun): Promise<void> {
  const { name, rules, pairs, refused, results } = league;
  const heading = {
    format: 1,
    name,
    ruleset: rules.ruleset,
    maps: rules.maps.map((map) => map.name),
    rounds: rules.rounds,
  };
  const differences = verification?.differences.map(({ key, ...rest }) => ({ file: results.fileOf(key), ...rest }));
  const run = { played, missing: pairs.length - recorded.length, refused, damaged };
  return printJson([JSON.stringify({ ...heading, ...table, ...run, verified: verification?.verified, differences })]);
}

function printStandings(table: Standings): void {
  printTable(
    [">", "Entry", ...STANDING_HEADINGS.map((heading) => `>${heading}`)],
    table.standings.map((standing, place) => [`${place + 1}`, standing.label, ...standingCells(standing)]),
  );
  print(`\n${oneLine(verdictOf(table))}\n`, "bold");
  for (const line of faultLines(table)) printNote(oneLine(line));
}

function printVerification(
  { results }: LeagueFolder,
  { verified, differences }: NonNullable<LeagueRun["verification"]>,
): void {
  for (const { key, labels, duel, reason } of differences)
    printError(oneLine(`${results.fileOf(key)}: ${labels.join(" against ")}, duel ${duel}, differs. ${reason}`));
  if (differences.length > 0)
    print(`${differences.length} of ${plural(verified, "duel")} differed. Delete a file to have its pair played anew.`);
  else if (verified === 0) print("There is no result to verify.");
  else print(`Played ${plural(verified, "duel")} again, and each went as recorded.`, "green");
}

export function printLeagueRun(run: LeagueRun, withStandings: boolean): void {
  const { league, recorded, table, played, verification, leftOver, isPruned } = run;
  const { folder, entries, pairs, refused, rules } = league;
  if (withStandings && recorded.length > 0) printStandings(table);
  for (const { entry, reason } of refused)
    printError(oneLine(`Refused ${join(folder, ENTRIES_FOLDER, entry)}: ${reason}`));
  if (verification) printVerification(league, verification);
  else
    print(
      played === 0 ? "Played nothing." : `Played ${plural(played / 2 / rules.rounds, "pair")}, in ${played} duels.`,
    );
  const count = `${entries.length} ${entries.length === 1 ? "entry" : "entries"}`;
  if (pairs.length > 0)
    print(`The league has ${count}, and results for ${recorded.length} of ${plural(pairs.length, "pair")}.`);
  else print(oneLine(`The league has ${count}. Put mods' folders or zips in ${join(folder, ENTRIES_FOLDER)}.`));
  if (leftOver.length === 0) return;
  const unused = `${plural(leftOver.length, "result")} of entries or rules that are gone`;
  if (refused.length > 0) print(`Kept ${unused} or refused. --prune waits until no entry is refused.`, "dim");
  else print(isPruned ? `Deleted ${unused}.` : `--prune would delete ${unused}.`, "dim");
}
