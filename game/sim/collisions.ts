/** Continuous collision detection for rockets. Every test is a sweep in relative motion, so nothing tunnels. */

import { type Body, type EndReason, length, MISS, nearestFraction, steer, sweepCircle, sweepTerrain } from "#runtime";
import type { BroadPhase } from "./broad-phase.ts";
import { DT, toTicks } from "./rules.ts";
import type { ArenaRocket, Player, RocketWorld } from "./state.ts";

export interface Impact {
  readonly rocket: ArenaRocket;
  readonly reason: EndReason;
  /** How far through the tick the impact happens, from 0 to 1. */
  readonly fraction: number;
  readonly struck?: Player | undefined;
}

const NO_PLAYERS: readonly Player[] = [];

/** The proximity fuse. Returns the fraction of the tick at a closest approach within the fuse's range, or MISS. */
function fuseFraction(rocket: ArenaRocket, targets: readonly Body[]): number {
  const wasClosingOn = rocket.closingOn;
  rocket.closingOn = 0;
  let first = MISS;
  for (const target of targets) {
    if (target.team === rocket.team) continue;
    const x = rocket.x - target.x;
    const y = rocket.y - target.y;
    const dx = (rocket.vx - target.vx) * DT;
    const dy = (rocket.vy - target.vy) * DT;
    const nearest = nearestFraction(x, y, dx, dy);
    // A receding target trips the fuse only if it was closing last tick: the closest approach was between the ticks.
    if (nearest <= 0 && target.id !== wasClosingOn) continue;
    const fraction = Math.max(0, Math.min(nearest, 1));
    if (length(x + dx * fraction, y + dy * fraction) - target.radius > rocket.airframe.fuse) continue;
    if (nearest > 1) rocket.closingOn = Math.max(rocket.closingOn, target.id);
    else first = Math.min(first, fraction);
  }
  return first;
}

function findImpact(rocket: ArenaRocket, world: RocketWorld, broadPhase: BroadPhase): Impact | undefined {
  if (rocket.health <= 0) return { rocket, reason: "shot-down", fraction: 0 };
  if (rocket.detonating) return { rocket, reason: "detonated", fraction: 0 };
  let reason: EndReason = "wall";
  let fraction = sweepTerrain(rocket.x, rocket.y, rocket.vx * DT, rocket.vy * DT, world, 0);
  let struck: Player | undefined;
  for (const player of broadPhase.mayTouchPlayer(rocket) ? world.players : NO_PLAYERS) {
    if (player.seat === rocket.seat) continue;
    const dx = (rocket.vx - player.vx) * DT;
    const dy = (rocket.vy - player.vy) * DT;
    const touch = sweepCircle(rocket.x - player.x, rocket.y - player.y, dx, dy, player.radius);
    if (!(touch < fraction)) continue;
    reason = "hit";
    fraction = touch;
    struck = player;
  }
  const { fuse, fuseOn, lifetime } = rocket.airframe;
  const fused =
    fuse > 0
      ? fuseFraction(
          rocket,
          fuseOn === "rocket" ? broadPhase.enemiesNear(rocket, rocket, fuse + rocket.speed * DT) : world.players,
        )
      : MISS;
  if (fused < fraction) return { rocket, reason: "detonated", fraction: fused };
  if (fraction !== MISS) return { rocket, reason, fraction, struck };
  const isExpired = world.tick + 1 - rocket.launchTick >= toTicks(lifetime);
  return isExpired ? { rocket, reason: "expired", fraction: 1 } : undefined;
}

const isInterceptor = ({ airframe }: ArenaRocket): boolean => airframe.fuse > 0 && airframe.fuseOn === "rocket";

/**
 * Steers the rockets, and returns the impacts of those that end in this tick, in no particular order. Both jobs share
 * one loop because thousands of rockets would not stay in the processor's cache for a second pass.
 */
export function steerAndCollide(world: RocketWorld, broadPhase: BroadPhase): Impact[] {
  const impacts: Impact[] = [];
  const interceptors: ArenaRocket[] = [];
  const collide = (rocket: ArenaRocket): void => {
    const impact = findImpact(rocket, world, broadPhase);
    if (impact) impacts.push(impact);
  };
  for (const rocket of world.rockets) {
    steer(rocket, world.limits, DT);
    // An interceptor's fuse depends on the new course of every other rocket, so interceptors are tested last.
    if (isInterceptor(rocket)) interceptors.push(rocket);
    else collide(rocket);
  }
  interceptors.forEach(collide);
  return impacts;
}
