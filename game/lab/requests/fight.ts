/** Turns a request for a fight into a league, and finds its mistakes before any worker starts. */

import { InputError, type ParamValues } from "#runtime";
import { DEFAULT_PILOT, needsPilots } from "../../sim/game-modes.ts";
import { mapNamesFor } from "../../sim/map.ts";
import type { RulesetName } from "../../sim/rules.ts";
import type { Entrant } from "../../sim/setup.ts";
import { isDivided } from "../../sim/sides.ts";
import { DEFAULT_MARGIN, type Fight } from "../fights/decision.ts";
import { fightersOf, type Piloting } from "../fights/fighters.ts";
import { leagueOf, MAX_FIGHTERS, MAX_ROUNDS, type Venue } from "../fights/league.ts";
import type { CommandFor } from "../fights/pairs.ts";
import { labelsOf, type SourcedEntrant } from "../labels.ts";
import type { Finder, LabContext } from "./context.ts";
import { type EntrantRequest, type FoundEntrant, findEntrant, findEntrants, varyEntrants } from "./entrants.ts";
import { type NamedEntrant, watchCommand } from "./watch-command.ts";

export const MAX_MAPS = 64;
/** A fresh seed is below this, so that the seeds of all its rounds are safe integers. */
const FRESH_SEEDS = 2 ** 48;

export interface FightRequest {
  readonly entrants: readonly EntrantRequest[];
  /** Drives every fighter, so that only their rockets differ. */
  readonly pilot?: EntrantRequest | undefined;
  /** For each entrant that has them, and for `pilot`. */
  readonly params?: ParamValues | undefined;
  /** Default: the ruleset's built-in ones. */
  readonly maps?: readonly string[] | undefined;
  readonly ruleset?: RulesetName | undefined;
  readonly rounds?: number | undefined;
  readonly seed?: number | undefined;
  /** Whether to play only until it is known how the first entrant compares with the second. */
  readonly decide?: boolean | undefined;
  /** For `decide`: the difference in rating within which the two are the same. */
  readonly margin?: number | undefined;
  /** Whether the first duel seats the entrants in the order given. */
  readonly keepsOrder?: boolean | undefined;
  /** The `--mods` of the commands that the result gives. */
  readonly modsFolder?: string | undefined;
}

export function findVenue(finder: Pick<Finder, "map">, names?: readonly string[], ruleset?: RulesetName): Venue {
  const maps = names ?? mapNamesFor(ruleset);
  if (maps.length > MAX_MAPS) throw new InputError(`That is ${maps.length} maps, and the limit is ${MAX_MAPS}.`);
  const found = maps.map((name) => ({ name, map: finder.map(name) }));
  const open = ruleset === "standoff" && found.find(({ map }) => !isDivided(map));
  if (open)
    throw new InputError(
      `Under standoff a fight needs a map that pits divide, and on ${open.name} a player can run from any spawn point ` +
        `to any other. The built-in maps that are divided: ${mapNamesFor(ruleset).join(", ")}.`,
    );
  return { ruleset: ruleset ?? "classic", maps: found };
}

/** @param pilot The entrant that a request names as every fighter's pilot, if it names one. */
export function pilotingOf(finder: Finder, { ruleset }: Venue, pilot: SourcedEntrant | undefined): Piloting {
  if (pilot) return { pilot: { ...pilot, label: labelsOf([pilot], true)[0] as string } };
  return needsPilots(ruleset) ? { fallback: { mod: finder.shipped(DEFAULT_PILOT), label: DEFAULT_PILOT } } : {};
}

function checkFighterCount({ length }: readonly unknown[]): void {
  if (length > MAX_FIGHTERS)
    throw new InputError(`That is ${length} mods, and the limit for a fight is ${MAX_FIGHTERS}.`);
}

/** Returns undefined for an entrant that no command can name: one that is given as files, or with params of its own. */
function namedEntrant(found: FoundEntrant | undefined, varied: Entrant | undefined): NamedEntrant | undefined {
  if (found?.name === undefined || Object.keys(found.params ?? {}).length > 0) return undefined;
  return { name: found.name, preset: found.preset, params: varied?.params };
}

/** Fresh seeds keep an author from tuning a mod, run after run, to the seeds that judge it. */
function decidingRequest(request: FightRequest): FightRequest {
  const { entrants, rounds = MAX_ROUNDS, seed = Math.floor(Math.random() * FRESH_SEEDS) } = request;
  if (entrants.length !== 2)
    throw new InputError(`To decide, name two mods, the new one and then the old. That is ${entrants.length}.`);
  const highest = Number.MAX_SAFE_INTEGER - (rounds - 1);
  if (seed > highest) throw new InputError(`Each round takes the next seed, so the first may be at most ${highest}.`);
  return { ...request, rounds, seed };
}

export async function planFight(lab: LabContext, given: FightRequest): Promise<Fight> {
  const request = given.decide ? decidingRequest(given) : given;
  checkFighterCount(request.entrants);
  const venue = findVenue(lab.finder, request.maps, request.ruleset);
  const found: FoundEntrant[] = request.decide ? [] : await findEntrants(lab.finder, request.entrants);
  if (request.decide) for (const entrant of request.entrants) found.push(await findEntrant(lab.finder, entrant));
  checkFighterCount(found);
  const lender = request.pilot && (await findEntrant(lab.finder, request.pilot));
  const varied = varyEntrants(lab.engine, lender ? [...found, lender] : found, { params: request.params });
  const labelled = labelsOf(varied.slice(0, found.length), true).map((label, index) => ({
    ...(varied[index] as Entrant),
    label,
  }));
  const named = new Map(labelled.map((entrant, index) => [entrant.label, namedEntrant(found[index], entrant)]));
  const pilot = namedEntrant(lender, varied[found.length]);
  const commandFor: CommandFor = (duel, mapName) => {
    const seats = duel.fighters.flatMap(({ label }) => named.get(label) ?? []);
    if (seats.length < 2 || (lender && !pilot)) return null;
    return watchCommand(duel, mapName, seats, { pilot, modsFolder: request.modsFolder });
  };
  const labels = labelled.map(({ label }) => label) as [string, string];
  const question = request.decide ? { margin: request.margin ?? DEFAULT_MARGIN, labels } : undefined;
  if (!request.keepsOrder) labelled.sort((a, b) => (a.label < b.label ? -1 : 1));
  const piloting = pilotingOf(lab.finder, venue, varied[found.length]);
  const fighters = fightersOf(lab.engine, lab.finder.compile, labelled, piloting);
  return { ...leagueOf(fighters, venue, request.rounds, request.seed), commandFor, question };
}
