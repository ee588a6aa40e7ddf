/** An opponent that roams between places it can see, and fires at enemies in sight. */
import { MISS, sweepTerrain } from "../../runtime/world/geometry.ts";
import type { Random } from "../../runtime/world/hash.ts";
import { cos, length, sin } from "../../runtime/world/math.ts";
import type { Point } from "../../runtime/world/types.ts";
import { run } from "./movement.ts";
import { toTicks } from "./rules.ts";
import type { ArenaView, Pilot, Player } from "./state.ts";

const PACE = 0.7;
const STROLL = { min: 150, max: 600, tries: 8 };
const SECONDS_BETWEEN_SHOTS = { min: 2.5, max: 5 };
const FIRING_RANGE = { min: 180, max: 1000 };
const AIM_ERROR = 50;

function isClear(from: Point, to: Point, radius: number, view: ArenaView): boolean {
  return sweepTerrain(from.x, from.y, to.x - from.x, to.y - from.y, view, radius) === MISS;
}

const distance = (a: Point, b: Point): number => length(a.x - b.x, a.y - b.y);

function pickGoal(player: Player, view: ArenaView, random: Random): Point {
  for (let tries = 0; tries < STROLL.tries; tries++) {
    const heading = random.between(0, 2 * Math.PI);
    const far = random.between(STROLL.min, STROLL.max);
    const goal = { x: player.x + cos(heading) * far, y: player.y + sin(heading) * far };
    // A little under its radius, or a bot that is touching a wall could go nowhere.
    if (isClear(player, goal, player.radius - 1, view)) return goal;
  }
  return { x: player.x, y: player.y };
}

function pickTarget(player: Player, view: ArenaView): Player | undefined {
  return view.players
    .filter((other) => other.team !== player.team && distance(player, other) > FIRING_RANGE.min)
    .sort((a, b) => distance(player, a) - distance(player, b))
    .find((other) => distance(player, other) < FIRING_RANGE.max && isClear(player, other, 0, view));
}

export function createBot(mods: readonly string[], random: Random): Pilot {
  let goal: Point = { x: 0, y: 0 };
  let goalUntil = 0;
  const nextShotDelay = (): number => toTicks(random.between(SECONDS_BETWEEN_SHOTS.min, SECONDS_BETWEEN_SHOTS.max));
  let fireAt = nextShotDelay();

  return (seat, view) => {
    const { player } = seat;
    if (view.tick >= goalUntil || distance(player, goal) < player.radius) {
      goal = pickGoal(player, view, random);
      goalUntil = view.tick + toTicks(3);
    }
    const scale = PACE / (distance(player, goal) || 1);
    run(player, (goal.x - player.x) * scale, (goal.y - player.y) * scale);

    const target = pickTarget(player, view);
    const mod = mods[Math.floor(view.tick / toTicks(10) + seat.index) % mods.length];
    const fire = target !== undefined && mod !== undefined && !view.ceasefire && view.tick >= fireAt;
    const error = (): number => (fire ? random.between(-AIM_ERROR, AIM_ERROR) : 0);
    const { x, y } = target ?? goal;
    seat.input = { ...seat.input, aimX: x + error(), aimY: y + error(), fire, mod: mod ?? "" };
    if (fire) fireAt = view.tick + nextShotDelay();
  };
}
