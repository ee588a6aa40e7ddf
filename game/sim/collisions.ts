/** Finds where in a tick each rocket ends. Everything is swept in relative motion, so nothing tunnels. */

import { type Body, type EndReason, length, MISS, nearestFraction, steer, sweepCircle, sweepTerrain } from "#runtime";
import type { BroadPhase } from "./broad-phase.ts";
import { DT, toTicks } from "./rules.ts";
import type { ArenaRocket, Player, RocketWorld } from "./state.ts";

export interface Impact {
  readonly rocket: ArenaRocket;
  readonly reason: EndReason;
  /** How far through the tick, from 0 to 1. */
  readonly fraction: number;
  readonly struck?: Player | undefined;
}

const NOBODY: readonly Player[] = [];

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
    // A turn between two ticks can put the closest approach exactly there.
    if (nearest <= 0 && target.id !== wasClosingOn) continue;
    const fraction = Math.max(0, Math.min(nearest, 1));
    if (length(x + dx * fraction, y + dy * fraction) - target.radius > rocket.airframe.fuse) continue;
    if (nearest > 1) rocket.closingOn = Math.max(rocket.closingOn, target.id);
    else first = Math.min(first, fraction);
  }
  return first;
}

function findImpact(rocket: ArenaRocket, view: RocketWorld, broadPhase: BroadPhase): Impact | undefined {
  if (rocket.health <= 0) return { rocket, reason: "shot-down", fraction: 0 };
  if (rocket.detonating) return { rocket, reason: "detonated", fraction: 0 };
  let reason: EndReason = "wall";
  let fraction = sweepTerrain(rocket.x, rocket.y, rocket.vx * DT, rocket.vy * DT, view, 0);
  let struck: Player | undefined;
  for (const player of broadPhase.mayTouchPlayer(rocket) ? view.players : NOBODY) {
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
          fuseOn === "rocket" ? broadPhase.enemiesNear(rocket, rocket, fuse + rocket.speed * DT) : view.players,
        )
      : MISS;
  if (fused < fraction) return { rocket, reason: "detonated", fraction: fused };
  if (fraction !== MISS) return { rocket, reason, fraction, struck };
  const isSpent = view.tick + 1 - rocket.launchTick >= toTicks(lifetime);
  return isSpent ? { rocket, reason: "expired", fraction: 1 } : undefined;
}

const huntsRockets = ({ airframe }: ArenaRocket): boolean => airframe.fuse > 0 && airframe.fuseOn === "rocket";

/**
 * Steers the rockets, and returns where those that end in this tick do, in no order. It is one pass because
 * thousands of rockets do not stay in the processor's cache for a second.
 */
export function steerAndCollide(view: RocketWorld, broadPhase: BroadPhase): Impact[] {
  const impacts: Impact[] = [];
  const hunters: ArenaRocket[] = [];
  const collide = (rocket: ArenaRocket): void => {
    const impact = findImpact(rocket, view, broadPhase);
    if (impact) impacts.push(impact);
  };
  for (const rocket of view.rockets) {
    steer(rocket, view.limits, DT);
    // A hunter's fuse depends on the new course of every other rocket.
    if (huntsRockets(rocket)) hunters.push(rocket);
    else collide(rocket);
  }
  hunters.forEach(collide);
  return impacts;
}
