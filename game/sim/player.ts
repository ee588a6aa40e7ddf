import type { Point } from "#runtime";
import { PLAYER_RADIUS } from "./rules.ts";
import type { Player } from "./state.ts";

export function createPlayer(
  { id, seat, team, health }: Pick<Player, "id" | "seat" | "team" | "health">,
  { x, y }: Point,
  velocity: Point,
): Player {
  const body = { id, team, x, y, vx: velocity.x, vy: velocity.y, radius: PLAYER_RADIUS, health };
  const looks = { contactId: id, facingX: 1, facingY: 0, isGunReady: true, isDashReady: true };
  return { ...body, ...looks, kind: "player", seat, drive: { ...velocity }, knockback: { x: 0, y: 0 } };
}

export function copyPlayer(player: Player): Player {
  return { ...player, drive: { ...player.drive }, knockback: { ...player.knockback } };
}
