/**
 * Blast damage, by Quake 3's rules. Bodies have not yet moved in this tick, so each blast extrapolates their positions
 * to the moment at which it happens.
 */

import { type Body, length, MISS, type Point, sweepTerrain, WALL_OFFSET } from "#runtime";
import { DT, SELF_DAMAGE_FACTOR } from "../rules.ts";
import type { ArenaBody, ArenaRocket, Attacker, Player, RocketWorld, SimEvent } from "../state.ts";
import type { BroadPhase } from "./broad-phase.ts";
import type { Impact } from "./collisions.ts";

export interface Ending extends Impact {
  readonly victim: ArenaBody | null;
  /** How many rockets this rocket's blast destroyed. */
  readonly downed: number;
}

function positionAt(body: Body, fraction: number): Point {
  return { x: body.x + body.vx * DT * fraction, y: body.y + body.vy * DT * fraction };
}

/** Returns the vector from a blast to a body, or undefined if the body is out of range or behind a wall. */
function blastVector(centre: Point, body: Body, fraction: number, world: RocketWorld): Point | undefined {
  const x = body.x + body.vx * DT * fraction - centre.x;
  const y = body.y + body.vy * DT * fraction - centre.y;
  const limit = world.limits.blastRadius + body.radius;
  if (x * x + y * y > limit * limit) return undefined;
  return sweepTerrain(centre.x, centre.y, x, y, world, 0) === MISS ? { x, y } : undefined;
}

/** Whether a blast gets through the armour of a rocket that is at `offset` from it. */
function destroys({ airframe }: ArenaRocket, offset: Point | undefined, { limits }: RocketWorld): boolean {
  if (!offset) return false;
  return airframe.warhead * Math.max(0, 1 - length(offset.x, offset.y) / limits.blastRadius) >= limits.rocketArmour;
}

function shove(player: Player, direction: Point, speed: number): void {
  const scale = speed / (length(direction.x, direction.y) || 1);
  player.knockback.x += direction.x * scale;
  player.knockback.y += direction.y * scale;
}

export function damagePlayer(player: Player, points: number, by: Attacker, events: SimEvent[]): void {
  const damage = Math.min(points, player.health);
  if (damage <= 0) return;
  player.health -= damage;
  events.push({ type: "hurt", player, by, damage });
  if (player.health === 0) events.push({ type: "killed", player, by });
}

/** Returns the enemy that the blast hurt most. Teammates are knocked back but not hurt. */
function hurtPlayers(
  { rocket, fraction, struck, rebounded = rocket }: Impact,
  centre: Point,
  world: RocketWorld,
  events: SimEvent[],
): Player | null {
  let victim: Player | null = null;
  let worst = 0;
  for (const player of world.players) {
    const direction = player === struck ? rebounded.forward : blastVector(centre, player, fraction, world);
    if (!direction) continue;
    const fromEdge = player === struck ? 0 : Math.max(0, length(direction.x, direction.y) - player.radius);
    const points = rocket.airframe.warhead * (1 - fromEdge / world.limits.blastRadius);
    shove(player, direction, points * world.limits.knockback);
    const isEnemy = player.team !== rocket.team;
    if (isEnemy && (points > worst || player === struck)) [victim, worst] = [player, points];
    const damage = isEnemy ? points : player.seat === rocket.seat ? points * SELF_DAMAGE_FACTOR : 0;
    damagePlayer(player, damage, rocket, events);
  }
  return victim;
}

/** Resolves the tick's blasts in time order. A rocket that is destroyed by an earlier blast does not explode. */
export function resolveImpacts(
  impacts: Impact[],
  world: RocketWorld,
  broadPhase: BroadPhase,
  events: SimEvent[],
): Map<ArenaRocket, Ending> {
  const endings = new Map<ArenaRocket, Ending>();
  const ownEnds = new Map(impacts.map(({ rocket, fraction }) => [rocket, fraction]));
  for (const impact of impacts.sort((a, b) => a.fraction - b.fraction || a.rocket.id - b.rocket.id)) {
    const { rocket, fraction } = impact;
    if (endings.has(rocket)) continue;
    if (impact.reason === "shot-down") {
      endings.set(rocket, { ...impact, victim: null, downed: 0 });
      continue;
    }
    const centre = positionAt(impact.rebounded ?? rocket, fraction);
    if (impact.reason === "wall") {
      centre.x -= rocket.forward.x * WALL_OFFSET;
      centre.y -= rocket.forward.y * WALL_OFFSET;
    }
    const victim = hurtPlayers(impact, centre, world, events);
    const downed = broadPhase
      .enemiesNear(rocket, centre, world.limits.blastRadius)
      .filter((other) => other.team !== rocket.team && other.health > 0)
      .filter((other) => destroys(rocket, blastVector(centre, other, fraction, world), world))
      .filter((other) => !endings.has(other) && (ownEnds.get(other) ?? MISS) > fraction)
      .sort((a, b) => a.id - b.id);
    for (const other of downed) {
      other.health = 0;
      endings.set(other, { rocket: other, reason: "shot-down", fraction, victim: null, downed: 0 });
    }
    endings.set(rocket, { ...impact, victim: victim ?? downed[0] ?? null, downed: downed.length });
  }
  return endings;
}
