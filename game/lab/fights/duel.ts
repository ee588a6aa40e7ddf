/** One match between two equal bots that differ only in their mod. */

import { type CompiledMod, type Engine, type Fault, type ParamValues, rootOf } from "#runtime";
import type { GameMap } from "../../sim/map.ts";
import { Match } from "../../sim/match.ts";
import { DUEL_STREAM, firstFaultOf, resultOf } from "../../sim/result.ts";
import { RULESETS, type RulesetName, TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { MatchSetup, SeatSetup } from "../../sim/setup.ts";
import type { RunOptions } from "../trials/run.ts";
import type { Throttling } from "../trials/throttling.ts";
import { describeFault } from "../trials/trials.ts";

export const DUEL = { skill: "normal", fragLimit: 3, timeLimit: 60 } as const;

export interface Fighter {
  readonly label: string;
  /** Its id differs from that of every other fighter, so the mod may have been renamed. */
  readonly mod: CompiledMod;
  /** The id that the mod's author gave it. */
  readonly ownId: string;
  readonly values: ParamValues;
}

export interface Duel {
  /** In the order of their seats. */
  readonly fighters: readonly [Fighter, Fighter];
  readonly map: GameMap;
  readonly ruleset: RulesetName;
  readonly seed: number;
}

/** How one fighter did in a duel. */
export interface Side extends Throttling {
  /** 1 for a win, 0.5 for a draw and 0 for a loss. */
  readonly points: number;
  /** The fighter's frags, less the opponent's. */
  readonly lead: number;
  readonly fault: string | null;
}

export interface DuelResult {
  readonly sides: readonly [Side, Side];
  readonly replay?: Uint8Array;
}

function setupOf({ fighters, map: { walls, bounds, spawns, pickups }, ruleset, seed }: Duel): MatchSetup {
  const { skill, fragLimit, timeLimit } = DUEL;
  const seats = fighters.map(
    ({ label, mod }): SeatSetup => ({
      name: label,
      team: label,
      control: { type: "bot", skill, mods: [mod.source.id] },
    }),
  );
  const rules = RULESETS[ruleset];
  // `Math.random` must not depend on a mod's id, or a mod and its copy would not be equal.
  return { walls, bounds, spawns, pickups, seed, rules, seats, fragLimit, timeLimit, randomStream: DUEL_STREAM };
}

/** Words a fault with the path that the mod's author knows. */
function describe({ mod: { source }, ownId }: Fighter, fault: Fault): string {
  const isOwnFile = fault.file?.startsWith(rootOf(source) || `${source.id}.`);
  const file = isOwnFile ? ownId + fault.file?.slice(source.id.length) : fault.file;
  return describeFault({ ...fault, mod: ownId, file });
}

/** Plays until a limit is reached or a fighter faults. */
export function playDuel(engine: Engine, duel: Duel, watch?: RunOptions["watch"]): DuelResult {
  const match = new Match(engine, setupOf(duel));
  try {
    const afterStep = watch?.(match);
    for (const { mod, values } of duel.fighters) {
      match.apply({ type: "load", mod });
      match.apply({ type: "params", id: mod.source.id, values });
    }
    const faultOf = ({ mod }: Fighter): Fault | undefined => firstFaultOf(match, mod.source.id);
    // A mod's report is too costly to make in every tick. Each fault has its time, so looking late loses nothing.
    while (!match.isOver && !(match.tick % TICKS_PER_SECOND === 0 && duel.fighters.some(faultOf))) {
      match.step();
      afterStep?.();
    }
    const { winner } = resultOf(match, []);
    const sideOf = (seat: 0 | 1, otherSeat: 0 | 1): Side => {
      const fault = faultOf(duel.fighters[seat]);
      const lead = match.seat(seat).frags - match.seat(otherSeat).frags;
      const ticks = match.mods.mod(duel.fighters[seat].mod.source.id)?.usage.rocketTicks;
      return {
        points: winner === null ? 0.5 : Number(winner === duel.fighters[seat].label),
        lead,
        fault: fault ? describe(duel.fighters[seat], fault) : null,
        ticksFlown: ticks?.flown ?? 0,
        ticksThrottled: ticks?.throttled ?? 0,
      };
    };
    return { sides: [sideOf(0, 1), sideOf(1, 0)] };
  } finally {
    match.close();
  }
}
