/** Flares: decoys that a seeker takes for the player who dropped them. Rockets, fuses and blasts pass through them. */
import { atan2, cos, MISS, sin, sweepTerrain } from "#runtime";
import { randomFor } from "../random-streams.ts";
import { DT, FLARE, toTicks } from "../rules.ts";
import type { Flare, MatchWorld, Player, PlayerLike, Seat } from "../state.ts";

/** The fields that a contact has besides its motion. If a flare's differed from its player's, they would give it away. */
function looksOf(body: PlayerLike): Omit<PlayerLike, "id" | "contactId" | "x" | "y" | "vx" | "vy"> {
  const { seat, team, radius, health, facingX, facingY, isGunReady, isDashReady } = body;
  return { seat, team, radius, health, facingX, facingY, isGunReady, isDashReady };
}

/** Throws a flare behind the player and to one side. The player's contact id goes to either, by seeded chance. */
export function dropFlare(player: Player, id: number, { tick, limits, setup }: MatchWorld): Flare {
  const random = randomFor(setup, `/flare/${id}`);
  const { x, y, vx, vy, contactId: oldId } = player;
  const ahead = vx === 0 && vy === 0 ? atan2(player.facingY, player.facingX) : atan2(vy, vx);
  const heading = ahead + (random.next() < 0.5 ? -Math.PI : Math.PI) * random.between(0.5, 0.75);
  const takesOldId = random.next() < 0.5;
  if (takesOldId) player.contactId = id;
  const motion = { x, y, vx: vx + cos(heading) * FLARE.speed, vy: vy + sin(heading) * FLARE.speed };
  const endTick = tick + toTicks(limits.flareLifetime);
  return { id, contactId: takesOldId ? oldId : id, ...looksOf(player), ...motion, endTick };
}

/** Gives a seat's flares the looks that its player has now. A blast changes a player's health after `planFlares`. */
export function disguiseFlares(flares: readonly Flare[], { index, player }: Seat): void {
  if (player.health <= 0) return;
  for (const flare of flares) if (flare.seat === index) Object.assign(flare, looksOf(player));
}

/** Settles the velocity and looks of a seat's flares for this tick. Call it once the seat's player has acted. */
export function planFlares(flares: readonly Flare[], seat: Seat, world: MatchWorld): void {
  disguiseFlares(flares, seat);
  for (const flare of flares) {
    if (flare.seat !== seat.index) continue;
    const isBlocked = sweepTerrain(flare.x, flare.y, flare.vx * DT, flare.vy * DT, world, 0) !== MISS;
    flare.vx *= isBlocked ? 0 : 1 - FLARE.drag * DT;
    flare.vy *= isBlocked ? 0 : 1 - FLARE.drag * DT;
  }
}

export function moveFlares(flares: readonly Flare[]): void {
  for (const flare of flares) {
    flare.x += flare.vx * DT;
    flare.y += flare.vy * DT;
  }
}
