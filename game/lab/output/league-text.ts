/** The words and table cells that describe a league, in the terminal and in its report alike. */

import { DUEL } from "../fights/duel.ts";
import { MAX_DIFFERENCE } from "../fights/rating-test.ts";
import { ROCKET_ENDS } from "../fights/rocket-ends.ts";
import type { Decision, Interval, LeaguePair, LeagueResult, LeagueStanding, TellingDuel } from "../results.ts";
import { formatThrottleRate, throttlingClause } from "../trials/throttling.ts";

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const percentRange = ([low, high]: Interval): string => `${Math.round(low * 100)}–${percent(high)}`;

const signed = (value: number): string =>
  value.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 0 });

export const STANDING_HEADINGS = [
  "Won",
  "Drawn",
  "Lost",
  "Win rate",
  "95% interval",
  "Rating",
  "Could place",
  "Throttled",
];

export const placesOf = (places: LeagueStanding["places"]): string => [...new Set(places)].join("–");

export function standingCells(standing: LeagueStanding): string[] {
  const { wins, draws, losses, winRate, interval, rating, places, throttleRate } = standing;
  const record = [...[wins, draws, losses].map(String), percent(winRate), percentRange(interval)];
  return [...record, String(rating), placesOf(places), formatThrottleRate(throttleRate)];
}

export interface GridCell {
  readonly winRate: number;
  readonly isDecided: boolean;
  readonly text: string;
}

export const GRID_KEY = "The row's win rate against the column, in per cent. One in brackets could be luck.";

/** The head-to-head grid, in the order of the standings. The diagonal is undefined, as is a pair that has not played. */
export function gridOf({ standings, pairs }: Pick<LeagueResult, "standings" | "pairs">): (GridCell | undefined)[][] {
  const places = new Map(standings.map(({ label }, place) => [label, place]));
  const grid = standings.map(() => standings.map((): GridCell | undefined => undefined));
  for (const { labels, winRate, isDecided } of pairs) {
    const [higher = 0, lower = 0] = labels.map((label) => places.get(label));
    const cellOf = (rate: number): GridCell => {
      const figure = Math.round(rate * 100);
      return { winRate: rate, isDecided, text: isDecided ? `${figure}` : `(${figure})` };
    };
    grid[higher]?.splice(lower, 1, cellOf(winRate));
    grid[lower]?.splice(higher, 1, cellOf(1 - winRate));
  }
  return grid;
}

const inWords = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

function describeDecision({ verdict, duels, difference, interval, margin, labels: [fresh, old] }: Decision): string {
  const finding = {
    better: `${fresh} is better than ${old}.`,
    worse: `${fresh} is worse than ${old}.`,
    same: `${fresh} is the same as ${old}, within ${margin} in rating.`,
    undecided: `${fresh} against ${old} is undecided: the rounds ran out.`,
  }[verdict];
  // An end that leaves out 0 must not be rounded to it.
  const [low, high] = interval.map((end) => signed(Math.abs(end) < 1 ? Math.sign(end) : end));
  const isOpen = [interval[0] <= -MAX_DIFFERENCE, interval[1] >= MAX_DIFFERENCE];
  const bounds = isOpen[0] ? `${high} or less` : isOpen[1] ? `${low} or more` : `${low} to ${high}`;
  const range = isOpen.every(Boolean) ? "too few for an interval" : `95% interval ${bounds}`;
  return `${finding} Rating ${signed(difference)} after ${duels} matches (${range}).`;
}

const MAX_NAMED_LEADERS = 8;

export function verdictOf({ standings, decision }: Pick<LeagueResult, "standings" | "decision">): string {
  if (decision) return describeDecision(decision);
  const leaders = standings.filter(({ places: [best] }) => best === 1).map(({ label }) => label);
  if (leaders.length === 1) return `${leaders[0]} is the ${standings.length === 2 ? "better" : "best"}.`;
  const named = leaders.length > MAX_NAMED_LEADERS ? `The first ${leaders.length}` : inWords(leaders);
  return `${named} cannot be told apart: the gap could be luck.`;
}

export const SIDE_HEADINGS = ["Shots", "Hit rate", "Damage", "Self-kills", "Hit", "Missed", "Shot down", "Decoyed"];
export const SIDE_KEY =
  "A pair's figures are totals. The last four count rockets by how they ended, and a salvo is one shot.";

/** A row for each of the two, which starts with its label. */
export function sideRows({ labels, sides }: LeaguePair): string[][] {
  const whole = (value: number): string => Math.round(value).toLocaleString("en");
  return sides.map(({ shots, hitRate, damage, selfKills, rockets }, index) => [
    labels[index] ?? "",
    whole(shots),
    hitRate === null ? "-" : percent(hitRate),
    ...[damage, selfKills, ...ROCKET_ENDS.map((end) => rockets[end])].map(whole),
  ]);
}

export const pairTitle = ({ labels: [first, second], winRate }: LeaguePair): string =>
  `${first} against ${second}: ${percent(winRate)}`;

/** Such as "By map: canyon 60%, stacks 55%. Draws: 4%. Median length: 31 s." */
export function pairSummary({ maps, drawRate, medianSeconds }: LeaguePair): string {
  const split = maps.map(({ name, winRate }) => `${name} ${percent(winRate)}`).join(", ");
  return `By map: ${split}. Draws: ${percent(drawRate)}. Median length: ${Math.round(medianSeconds)} s.`;
}

export function describeDefeat({ loser, map, seed, seats, frags, seconds }: TellingDuel): string {
  const [own, other] = seats[0] === loser ? frags : frags.toReversed();
  return `Watch ${loser} lose on ${map} with seed ${seed}, at ${own} frags to ${other} after ${Math.round(seconds)} s`;
}

function describeDrivers({ standings, pilot }: LeagueResult): string {
  const owners = standings.filter(({ driver }) => driver === "own").map(({ label }) => label);
  const throttling = throttlingClause(pilot?.throttleRate ?? 0).map((clause) => ` (${clause})`);
  const other = pilot ? `the pilot of ${pilot.label}${throttling.join("")}` : "a built-in bot";
  if (owners.length === 0) return `Each mod was driven by ${other}.`;
  if (owners.length === standings.length) return "Each mod was driven by its own pilot.";
  const own = owners.length === 1 ? "was driven by its own pilot" : "were driven by their own pilots";
  return `${inWords(owners)} ${own}, and any other mod by ${other}.`;
}

export function methodOf(result: LeagueResult): string {
  const { ruleset, maps, rounds, seed } = result;
  return (
    `Each pair played ${2 * rounds} matches under the ${ruleset} rules, from seed ${seed}, on ${maps.join(", ")}. ` +
    `${describeDrivers(result)} A match is to ${DUEL.fragLimit} frags or ${DUEL.timeLimit} s. A draw is half a win.`
  );
}

export function faultLines({ standings, pilot }: Pick<LeagueResult, "standings" | "pilot">): string[] {
  const ofFighters = standings.flatMap(({ label, faults, fault, wins, draws, losses }) =>
    fault ? `${label} had a fault in ${faults} of its ${wins + draws + losses} matches. The first: ${fault}` : [],
  );
  if (!pilot?.fault) return ofFighters;
  const ofPilot = `The pilot ${pilot.label} had faults, which were not counted against the mods that it drove.`;
  return [...ofFighters, `${ofPilot} The first: ${pilot.fault}`];
}
