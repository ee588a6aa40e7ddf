/**
 * Where the guest's own player will be once the host has heard what is on its way. It is only for the
 * picture: it moves a copy of one player, so the match and its mods are never run ahead or rolled back.
 */

import { length } from "#runtime";
import { applyMovement } from "../../sim/abilities.ts";
import type { Match } from "../../sim/match.ts";
import { run } from "../../sim/movement.ts";
import { DT } from "../../sim/rules.ts";
import type { PlayerInput } from "../../sim/setup.ts";
import { copyPlayer } from "../../sim/snapshot.ts";
import type { Player, Seat } from "../../sim/state.ts";

/** What is left of a correction after each tick. Nine tenths of it is gone in 140 ms. */
const EASING = 0.85;
/** A larger one is shown at once. */
const LARGEST_EASED = 120;

/** Returns a copy of the seat, `inputs.length` ticks on. Only a blast or a late message can prove it wrong. */
export function predict(match: Match, seat: Seat, inputs: readonly PlayerInput[]): Seat {
  const ahead = { ...seat, player: copyPlayer(seat.player), aim: { ...seat.aim } };
  const { player } = ahead;
  if (player.health <= 0) return ahead;
  for (const [index, input] of inputs.entries()) {
    ahead.input = input;
    run(player, input.moveX, input.moveY);
    applyMovement(ahead, match.tick + index, match, []);
    player.x += player.vx * DT;
    player.y += player.vy * DT;
  }
  return ahead;
}

/** Hides the jumps that a wrong prediction would make. What the player does themself is not delayed. */
export class Smoother {
  private last: Player | undefined;
  private readonly error = { x: 0, y: 0 };

  /** Call once a tick, with that tick's prediction. Returns what to show. */
  ease(player: Player): Player {
    const { last, error } = this;
    error.x = (error.x + (last?.x ?? 0) + player.vx * DT - player.x) * EASING;
    error.y = (error.y + (last?.y ?? 0) + player.vy * DT - player.y) * EASING;
    if (last?.id !== player.id || player.health <= 0 || length(error.x, error.y) > LARGEST_EASED) error.x = error.y = 0;
    this.last = player;
    return { ...player, x: player.x + error.x, y: player.y + error.y };
  }
}
