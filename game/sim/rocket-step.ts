/** The one rocket step. Matches, trials, replay verification and re-fly all reach it through `Match.step`. */

import type { Body, Hash, ModRuntime } from "#runtime";
import { type Ending, resolveImpacts } from "./blasts.ts";
import { BroadPhase } from "./broad-phase.ts";
import { steerAndCollide } from "./collisions.ts";
import { DT, toSeconds } from "./rules.ts";
import type { ArenaRocket, RocketWorld, SimEvent } from "./state.ts";

export interface SteppedWorld extends RocketWorld {
  readonly rockets: ArenaRocket[];
  readonly events: SimEvent[];
  readonly mods: ModRuntime;
  readonly runningHash: Hash;
}

function move(body: Body, fraction: number, runningHash: Hash): void {
  body.x += body.vx * DT * fraction;
  body.y += body.vy * DT * fraction;
  runningHash.word(body.id).number(body.x).number(body.y);
}

/** A rocket that ends moves only as far as its impact, and is removed from the list. */
function moveRockets({ rockets, tick, runningHash }: SteppedWorld, endings: readonly Ending[]): void {
  const pending = endings.toSorted((a, b) => b.rocket.id - a.rocket.id);
  let ending = pending.pop();
  let kept = 0;
  for (const rocket of rockets) {
    let fraction = 1;
    if (rocket === ending?.rocket) {
      fraction = ending.fraction;
      ending = pending.pop();
    } else rockets[kept++] = rocket;
    move(rocket, fraction, runningHash);
    rocket.age = toSeconds(tick - rocket.launchTick + fraction);
  }
  rockets.length = kept;
}

/**
 * Runs one tick of guidance, steering, collisions, blasts and motion. Players move here too, because collisions
 * and blasts are worked out from where every body began the tick.
 */
export function stepRockets(world: SteppedWorld): void {
  const { mods, events, runningHash } = world;
  mods.guide(world);
  const broadPhase = new BroadPhase(world);
  const impacts = steerAndCollide(world, broadPhase);
  const endings = impacts.length > 0 ? [...resolveImpacts(impacts, world, broadPhase, events).values()] : [];
  for (const player of world.players) {
    move(player, 1, runningHash);
    runningHash.number(player.health);
  }
  moveRockets(world, endings);
  for (const { rocket, reason, victim, downed } of endings) {
    // The victim is copied, because the `end` hook may have to wait for a later tick.
    const outcome = { reason, victim: victim && { ...victim } };
    mods.end(rocket, outcome);
    events.push({ type: "ended", rocket, outcome, downed });
  }
}
