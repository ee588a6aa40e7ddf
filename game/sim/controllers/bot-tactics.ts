/** What a bot does about rockets that are not coming at it: enemy mines, and its own rockets' trigger. */
import { length, type Point } from "#runtime";
import { GUN, PLAYER_RADIUS, type Rules } from "../rules.ts";
import type { ArenaRocket, MatchWorld, Player } from "../state.ts";
import { distance, isInSight } from "./navigation.ts";

/** A bot keeps this far from a mine: out of its blast, with room to stop in. */
const mineClearance = ({ blastRadius }: Rules): number => blastRadius + PLAYER_RADIUS + 50;
/** A blast from within this distance of an enemy's centre does at least a third of its damage. */
const triggerRange = ({ blastRadius }: Rules): number => (blastRadius * 2) / 3 + PLAYER_RADIUS;

/** The stuck enemy rockets that the player can see within the gun's range. */
export function minesNear(player: Player, world: MatchWorld): ArenaRocket[] {
  return world.rockets.filter(
    (rocket) =>
      rocket.isStuck &&
      rocket.team !== player.team &&
      distance(player, rocket) < GUN.range &&
      isInSight(player, rocket, world),
  );
}

/** Changes a move so that it slides round each mine's clearance, and backs out of any that the player is inside. */
export function steerClear(move: Point, player: Player, mines: readonly Point[], rules: Rules): void {
  const clearance = mineClearance(rules);
  for (const mine of mines) {
    const range = distance(player, mine);
    if (range >= clearance || range === 0) continue;
    const [awayX, awayY] = [(player.x - mine.x) / range, (player.y - mine.y) / range];
    const push = Math.max(0, -(move.x * awayX + move.y * awayY)) + 4 * (1 - range / clearance);
    move.x += awayX * push;
    move.y += awayY * push;
  }
}

/** Whether one of the player's rockets is near an enemy, and is getting no nearer. */
export function wantsTrigger(player: Player, enemies: readonly Player[], world: MatchWorld): boolean {
  for (const rocket of world.rockets) {
    if (rocket.seat !== player.seat) continue;
    for (const enemy of enemies) {
      const x = enemy.x - rocket.x;
      const y = enemy.y - rocket.y;
      const isReceding = x * (enemy.vx - rocket.vx) + y * (enemy.vy - rocket.vy) >= 0;
      if (isReceding && length(x, y) < triggerRange(world.limits) && isInSight(rocket, enemy, world)) return true;
    }
  }
  return false;
}
