/** Where players appear. */

import { length, type Point, type Random } from "#runtime";
import { PLAYER_RADIUS } from "../rules.ts";
import type { SeatSetup } from "../setup.ts";
import type { Seat } from "../state.ts";

const clearanceOf = (spawn: Point, from: readonly Point[]): number =>
  Math.min(Number.MAX_VALUE, ...from.map(({ x, y }) => length(x - spawn.x, y - spawn.y)));

/** Picks at random from the half of the spawn points that are farthest from any player, avoiding occupied points. */
export function pickFarSpawn(spawns: readonly Point[], players: readonly Point[], random: Random): Point {
  const ranked = spawns.toSorted((a, b) => clearanceOf(b, players) - clearanceOf(a, players));
  const vacant = ranked.filter((spawn) => clearanceOf(spawn, players) > 2 * PLAYER_RADIUS).length;
  return ranked[Math.floor(random.next() * Math.min(vacant, ranked.length / 2))] ?? { x: 0, y: 0 };
}

/** Picks at random from the spawn points that no ally is standing on, so the choice says nothing of any enemy. */
export function pickAnySpawn(spawns: readonly Point[], allies: readonly Point[], random: Random): Point {
  const vacant = spawns.filter((spawn) => clearanceOf(spawn, allies) > 2 * PLAYER_RADIUS);
  const choices = vacant.length > 0 ? vacant : spawns;
  return choices[Math.floor(random.next() * choices.length)] ?? { x: 0, y: 0 };
}

/** A newcomer takes the side of their team, or else the one that they are placed on, or else the emptiest. */
export function chooseSide(
  { team, position }: SeatSetup,
  others: readonly Seat[],
  sides: readonly (readonly Point[])[],
): number {
  const taken = others.filter(({ setup }) => setup.control.type !== "vacant");
  const ally = taken.find(({ setup }) => setup.team === team);
  if (ally) return ally.side;
  const costs = sides.map((spawns, index) =>
    position ? clearanceOf(position, spawns) : taken.filter(({ side }) => side === index).length,
  );
  return costs.indexOf(Math.min(...costs));
}
