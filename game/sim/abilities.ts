/** A player's answers to a good missile, besides cover: the dash, the gun and health. */

import { length } from "../../runtime/common/math.ts";
import { MISS, sweepCircle } from "../../runtime/world/geometry.ts";
import type { Body } from "../../runtime/world/types.ts";
import { sweepTerrain } from "../../runtime/world/wall-grid.ts";
import { wound } from "./blasts.ts";
import { DASH, GUN, PICKUP, SPAWN_HEALTH, toTicks } from "./rules.ts";
import type { ArenaView, News, Seat } from "./state.ts";

/** The way that the player is running, or when standing, towards the crosshair. */
export function dash(seat: Seat, view: Pick<ArenaView, "tick">, news: News[]): void {
  const { player, input, aim } = seat;
  const isRunning = input.moveX !== 0 || input.moveY !== 0;
  const [x, y] = isRunning ? [input.moveX, input.moveY] : [aim.x - player.x, aim.y - player.y];
  const scale = DASH.speed / (length(x, y) || 1);
  player.shove.x = x * scale;
  player.shove.y = y * scale;
  seat.dashAt = view.tick + toTicks(DASH.cooldown);
  news.push({ type: "dashed", player });
}

/** It strikes at once, and only the first enemy in its way. A rocket that it strikes has no health left, and ends this tick. */
export function fireGun(seat: Seat, view: ArenaView, news: News[]): void {
  const { player, aim } = seat;
  const scale = GUN.range / (length(aim.x - player.x, aim.y - player.y) || 1);
  const [dx, dy] = [(aim.x - player.x) * scale, (aim.y - player.y) * scale];
  let reach = Math.min(1, sweepTerrain(player.x, player.y, dx, dy, view, 0));
  let struck: Body | undefined;
  for (const body of [...view.rockets, ...view.players]) {
    const fraction =
      body.team === player.team || body.health <= 0
        ? MISS
        : sweepCircle(player.x - body.x, player.y - body.y, dx, dy, GUN.spread);
    if (fraction < reach) [reach, struck] = [fraction, body];
  }
  seat.gunAt = view.tick + toTicks(GUN.cooldown);
  news.push({
    type: "burst",
    seat: seat.index,
    from: { x: player.x, y: player.y },
    to: { x: player.x + dx * reach, y: player.y + dy * reach },
  });
  const victim = view.players.find((other) => other === struck);
  if (victim) wound(victim, GUN.damage, { seat: seat.index, team: player.team, mod: GUN.name }, news);
  else if (struck) struck.health = 0;
}

export function collectPickups({ pickups, players, tick }: ArenaView, news: News[]): void {
  for (const pickup of pickups) {
    if (tick < pickup.readyAt) continue;
    const player = players.find(
      ({ x, y, radius, health }) =>
        health > 0 && health < SPAWN_HEALTH && length(x - pickup.x, y - pickup.y) <= radius + PICKUP.radius,
    );
    if (!player) continue;
    player.health = Math.min(SPAWN_HEALTH, player.health + PICKUP.health);
    pickup.readyAt = tick + toTicks(PICKUP.respawn);
    news.push({ type: "healed", player });
  }
}
