/** A player's abilities: the dash, the gun and health pickups. */

import { length, MISS, sweepCircle, sweepTerrain } from "#runtime";
import { randomFor } from "../random-streams.ts";
import { damagePlayer } from "../rockets/blasts.ts";
import { DASH_SPEED, GUN, PICKUP, SPAWN_HEALTH, toTicks } from "../rules.ts";
import type { Button } from "../setup.ts";
import type { ArenaBody, MatchWorld, Seat, SimEvent } from "../state.ts";
import { planMove } from "./movement.ts";

/** Dashes in the direction that the player is running in, or towards the crosshair if they are standing still. */
function dash(seat: Seat, readyAt: number, events: SimEvent[]): void {
  const { player, input, aim } = seat;
  const isRunning = input.moveX !== 0 || input.moveY !== 0;
  const [x, y] = isRunning ? [input.moveX, input.moveY] : [aim.x - player.x, aim.y - player.y];
  const scale = DASH_SPEED / (length(x, y) || 1);
  player.knockback.x = x * scale;
  player.knockback.y = y * scale;
  seat.dashAt = readyAt;
  events.push({ type: "dashed", player });
}

/** Applies a seat's input to its crosshair and its player's velocity. A guest's prediction runs this too. */
export function applyMovement(seat: Seat, tick: number, world: MatchWorld, events: SimEvent[]): void {
  seat.aim.x = Math.round(seat.input.aimX);
  seat.aim.y = Math.round(seat.input.aimY);
  if (isDown(seat, "dash") && tick >= seat.dashAt) dash(seat, tick + toTicks(world.limits.dashCooldown), events);
  planMove(seat.player, world);
}

/** Sets what a contact shows of the player, once they have acted in this tick. */
export function showReadiness({ player, aim, gunAt, dashAt }: Seat, tick: number): void {
  const range = length(aim.x - player.x, aim.y - player.y);
  if (range > 0) {
    player.facingX = (aim.x - player.x) / range;
    player.facingY = (aim.y - player.y) / range;
  }
  player.isGunReady = tick >= gunAt;
  player.isDashReady = tick >= dashAt;
}

export const isDown = ({ input, pressed }: Seat, button: Button): boolean =>
  input[button] || (pressed.size > 0 && pressed.has(button));

/** How far to the side of its aim a shot passes, in units. An error in angle would vanish at point-blank range. */
function gunError({ index }: Seat, { limits, setup, tick }: MatchWorld): number {
  return limits.gunSpread > 0 ? limits.gunSpread * randomFor(setup, `/gun/${index}/${tick}`).normal() : 0;
}

/** The gun is hitscan, and strikes only the first enemy in line. A rocket that is struck ends in the same tick. */
export function fireGun(seat: Seat, world: MatchWorld, events: SimEvent[]): void {
  const { player, aim } = seat;
  const scale = GUN.range / (length(aim.x - player.x, aim.y - player.y) || 1);
  const [dx, dy] = [(aim.x - player.x) * scale, (aim.y - player.y) * scale];
  let reach = Math.min(1, sweepTerrain(player.x, player.y, dx, dy, world, 0));
  const aside = gunError(seat, world) / GUN.range;
  const [x, y] = [player.x - dy * aside, player.y + dx * aside];
  let struck: ArenaBody | undefined;
  for (const body of [...world.rockets, ...world.players]) {
    const fraction =
      body.team === player.team || body.health <= 0 ? MISS : sweepCircle(x - body.x, y - body.y, dx, dy, GUN.radius);
    if (fraction < reach) [reach, struck] = [fraction, body];
  }
  seat.gunAt = world.tick + toTicks(world.limits.gunCooldown);
  events.push({
    type: "burst",
    seat: seat.index,
    from: { x: player.x, y: player.y },
    to: { x: x + dx * reach, y: y + dy * reach },
  });
  const gun = { kind: "gun", seat: seat.index, team: player.team, mod: GUN.name } as const;
  if (struck?.kind === "player") damagePlayer(struck, GUN.damage, gun, events);
  else if (struck) struck.health = 0;
}

export function collectPickups({ pickups, players, tick }: MatchWorld, events: SimEvent[]): void {
  for (const pickup of pickups) {
    if (tick < pickup.readyAt) continue;
    const player = players.find(
      ({ x, y, radius, health }) =>
        health > 0 && health < SPAWN_HEALTH && length(x - pickup.x, y - pickup.y) <= radius + PICKUP.radius,
    );
    if (!player) continue;
    player.health = Math.min(SPAWN_HEALTH, player.health + PICKUP.health);
    pickup.readyAt = tick + toTicks(PICKUP.respawn);
    events.push({ type: "healed", player });
  }
}
