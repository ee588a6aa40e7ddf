/** Damage, by Quake 3's rules. Bodies are still where the tick began, so a blast looks ahead to its own moment. */

import { type Body, length, MISS, type Point, sweepTerrain } from "#runtime";
import type { BroadPhase } from "./broad-phase.ts";
import type { Impact } from "./collisions.ts";
import { BLAST_RADIUS, DT, SELF_DAMAGE_FACTOR, SHOT_DAMAGE } from "./rules.ts";
import type { ArenaBody, ArenaRocket, Attacker, Player, RocketWorld, SimEvent } from "./state.ts";

export interface Ending extends Impact {
  readonly victim: ArenaBody | null;
  /** How many rockets its blast destroyed. */
  readonly downed: number;
}

/** A blast exactly on a wall would be hidden from everyone by that wall. */
const STAND_OFF = 0.01;

function positionAt(body: Body, fraction: number): Point {
  return { x: body.x + body.vx * DT * fraction, y: body.y + body.vy * DT * fraction };
}

/** The vector from a blast to a body, if the blast reaches it. */
function reach(centre: Point, body: Body, fraction: number, view: RocketWorld): Point | undefined {
  const x = body.x + body.vx * DT * fraction - centre.x;
  const y = body.y + body.vy * DT * fraction - centre.y;
  const limit = BLAST_RADIUS + body.radius;
  if (x * x + y * y > limit * limit) return undefined;
  return sweepTerrain(centre.x, centre.y, x, y, view, 0) === MISS ? { x, y } : undefined;
}

function shove(player: Player, direction: Point, speed: number): void {
  const scale = speed / (length(direction.x, direction.y) || 1);
  player.shove.x += direction.x * scale;
  player.shove.y += direction.y * scale;
}

export function damagePlayer(player: Player, points: number, by: Attacker, events: SimEvent[]): void {
  const damage = Math.min(points, player.health);
  if (damage <= 0) return;
  player.health -= damage;
  events.push({ type: "hurt", player, by, damage });
  if (player.health === 0) events.push({ type: "killed", player, by });
}

/** Returns the enemy that it hurt most. Teammates are shoved but not hurt. */
function hurtPlayers(
  { rocket, fraction, struck }: Impact,
  centre: Point,
  view: RocketWorld,
  events: SimEvent[],
): Player | null {
  let victim: Player | null = null;
  let worst = 0;
  for (const player of view.players) {
    const direction = player === struck ? rocket.forward : reach(centre, player, fraction, view);
    if (!direction) continue;
    const fromEdge = player === struck ? 0 : Math.max(0, length(direction.x, direction.y) - player.radius);
    const points = (SHOT_DAMAGE / rocket.salvo.size) * (1 - fromEdge / BLAST_RADIUS);
    shove(player, direction, points * view.limits.knockback);
    const isEnemy = player.team !== rocket.team;
    if (isEnemy && (points > worst || player === struck)) [victim, worst] = [player, points];
    const damage = isEnemy ? points : player.seat === rocket.seat ? points * SELF_DAMAGE_FACTOR : 0;
    damagePlayer(player, damage, rocket, events);
  }
  return victim;
}

/** Sets off the tick's blasts in the order that they happen. A rocket that one destroys does not explode. */
export function resolveImpacts(
  impacts: Impact[],
  view: RocketWorld,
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
    const centre = positionAt(rocket, fraction);
    if (impact.reason === "wall") {
      centre.x -= rocket.forward.x * STAND_OFF;
      centre.y -= rocket.forward.y * STAND_OFF;
    }
    const victim = hurtPlayers(impact, centre, view, events);
    const downed = broadPhase
      .enemiesNear(rocket, centre, BLAST_RADIUS)
      .filter((other) => other.team !== rocket.team && other.health > 0 && reach(centre, other, fraction, view))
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
