/** One match between two fighters. Each is driven by its own pilot, a borrowed one, or a built-in bot. */

import { type CompiledMod, type Engine, type Fault, type ParamValues, rootOf } from "#runtime";
import type { GameMap } from "../../sim/map.ts";
import { Match } from "../../sim/match.ts";
import { DUEL_STREAM, firstFaultOf, resultOf } from "../../sim/result.ts";
import { RULESETS, type RulesetName, TICKS_PER_SECOND } from "../../sim/rules.ts";
import { ModTally } from "../../sim/scoring.ts";
import type { Control, MatchInput, MatchSetup } from "../../sim/setup.ts";
import type { PairSide } from "../results.ts";
import { DamageTally } from "../trials/damage-tally.ts";
import type { RunOptions } from "../trials/run.ts";
import { type Throttling, throttlingOf } from "../trials/throttling.ts";
import { describeFault } from "../trials/trials.ts";
import { EndTally } from "./rocket-ends.ts";

export const DUEL = { skill: "normal", fragLimit: 3, timeLimit: 60 } as const;

/** An entrant as it is loaded into a duel. */
export interface DuelMod {
  readonly label: string;
  /** Its id differs from that of every other mod in the duel, so the mod may have been renamed. */
  readonly mod: CompiledMod;
  /** The id that the mod's author gave it. */
  readonly ownId: string;
  readonly values: ParamValues;
}

export interface Fighter extends DuelMod {
  /**
   * What drives the fighter's player. Default: a built-in bot. A borrowed pilot is a copy that no other fighter has, so
   * that the two sides share no sandbox, budget or module variable.
   */
  readonly pilot?: "own" | DuelMod | undefined;
}

export interface Duel {
  /** In the order of their seats. */
  readonly fighters: readonly [Fighter, Fighter];
  readonly map: GameMap;
  readonly ruleset: RulesetName;
  readonly seed: number;
}

/** How one mod's code ran in a duel. */
export interface Conduct extends Throttling {
  readonly fault: string | null;
}

/** How one fighter did in a duel. */
export interface Side extends Conduct, Omit<PairSide, "hitRate"> {
  /** 1 for a win, 0.5 for a draw and 0 for a loss. */
  readonly points: number;
  readonly frags: number;
  /** The fighter's frags, less the opponent's. */
  readonly lead: number;
  /** Present if the fighter's pilot was borrowed. */
  readonly pilot: Conduct | undefined;
}

export interface DuelResult {
  readonly sides: readonly [Side, Side];
  readonly seconds: number;
  readonly replay?: Uint8Array;
}

export const borrowedPilotOf = ({ pilot }: Fighter): DuelMod | undefined => (pilot === "own" ? undefined : pilot);

function controlOf({ mod: { source }, pilot }: Fighter): Control {
  if (!pilot) return { type: "bot", skill: DUEL.skill, mods: [source.id] };
  return pilot === "own"
    ? { type: "pilot", mod: source.id }
    : { type: "pilot", mod: pilot.mod.source.id, weapon: source.id };
}

export function duelSetup({ fighters, map, ruleset, seed }: Duel): MatchSetup {
  const { fragLimit, timeLimit } = DUEL;
  const seats = fighters.map((fighter) => ({ name: fighter.label, team: fighter.label, control: controlOf(fighter) }));
  const rules = RULESETS[ruleset];
  // `Math.random` must not depend on a mod's id, or a mod and its copy would not be equal.
  return { ...map, seed, rules, seats, fragLimit, timeLimit, randomStream: DUEL_STREAM };
}

/** The inputs that load a duel's mods and set their params, before its first tick. */
export function duelInputs({ fighters }: Duel): MatchInput[] {
  return [...fighters, ...fighters.flatMap((fighter) => borrowedPilotOf(fighter) ?? [])].flatMap(
    ({ mod, values }): MatchInput[] => [
      { type: "load", mod },
      { type: "params", id: mod.source.id, values },
    ],
  );
}

/** Words a fault with the path that the mod's author knows. */
function describe({ mod: { source }, ownId }: DuelMod, fault: Fault): string {
  const isOwnFile = fault.file?.startsWith(rootOf(source) || `${source.id}.`);
  const file = isOwnFile ? ownId + fault.file?.slice(source.id.length) : fault.file;
  return describeFault({ ...fault, mod: ownId, file });
}

function conductOf(match: Match, entered: DuelMod): Conduct {
  const report = match.mods.mod(entered.mod.source.id);
  const fault = report?.faults[0];
  return { ...throttlingOf(report?.usage), fault: fault ? describe(entered, fault) : null };
}

/** Plays until a limit is reached or a fighter faults. A borrowed pilot's fault is not the fighter's, so play goes on. */
export function playDuel(engine: Engine, duel: Duel, watch?: RunOptions["watch"]): DuelResult {
  const match = new Match(engine, duelSetup(duel));
  try {
    const afterStep = watch?.(match);
    for (const input of duelInputs(duel)) match.apply(input);
    const [shots, damage, ends] = [new ModTally(), new DamageTally(), new EndTally(match)];
    const faultOf = ({ mod }: Fighter): Fault | undefined => firstFaultOf(match, mod.source.id);
    // A mod's report is too costly to make in every tick. Each fault has its time, so looking late loses nothing.
    while (!match.isOver && !(match.tick % TICKS_PER_SECOND === 0 && duel.fighters.some(faultOf))) {
      match.step();
      shots.observe(match.events);
      damage.observe(match);
      ends.observe();
      afterStep?.();
    }
    const { winner } = resultOf(match, []);
    const sideOf = (seat: 0 | 1, otherSeat: 0 | 1): Side => {
      const fighter = duel.fighters[seat];
      const borrowed = borrowedPilotOf(fighter);
      const record = shots.report().find(({ mod }) => mod === fighter.mod.source.id);
      return {
        points: winner === null ? 0.5 : Number(winner === fighter.label),
        frags: match.seat(seat).frags,
        lead: match.seat(seat).frags - match.seat(otherSeat).frags,
        shots: record?.shots ?? 0,
        hits: record?.hits ?? 0,
        damage: damage.of(seat).dealt,
        selfKills: damage.of(seat).selfKills,
        rockets: ends.of(seat),
        ...conductOf(match, fighter),
        pilot: borrowed && conductOf(match, borrowed),
      };
    };
    return { sides: [sideOf(0, 1), sideOf(1, 0)], seconds: match.time };
  } finally {
    match.close();
  }
}
