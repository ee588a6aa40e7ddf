/**
 * Client-side prediction: where the guest's own player will be once the host has applied the unacknowledged input. It
 * is only for display. It moves a copy of one player, so the match and its mods are never run ahead or rolled back.
 */

import { length } from "#runtime";
import type { Match } from "../../sim/match.ts";
import { applyMovement, showReadiness } from "../../sim/players/abilities.ts";
import { run } from "../../sim/players/movement.ts";
import { copyPlayer } from "../../sim/players/player.ts";
import { DT } from "../../sim/rules.ts";
import type { PlayerInput } from "../../sim/setup.ts";
import type { Player, Seat } from "../../sim/state.ts";

/** The fraction of a prediction error that remains after each tick. Nine tenths of an error is gone in 140 ms. */
const ERROR_DECAY = 0.85;
/** Beyond this error, the player snaps to the new prediction with no smoothing. */
const SNAP_ERROR = 120;

/** Returns a copy of the seat, `inputs.length` ticks later. Only a blast or a late message causes a misprediction. */
export function predict(match: Match, seat: Seat, inputs: readonly PlayerInput[]): Seat {
  const ahead = { ...seat, player: copyPlayer(seat.player), aim: { ...seat.aim } };
  const { player } = ahead;
  if (player.health <= 0) return ahead;
  for (const [index, input] of inputs.entries()) {
    ahead.input = input;
    run(player, input.moveX, input.moveY, match.limits);
    applyMovement(ahead, match.tick + index, match, []);
    showReadiness(ahead, match.tick + index);
    player.x += player.vx * DT;
    player.y += player.vy * DT;
  }
  return ahead;
}

/** Smooths away the jump that follows a misprediction, without delaying the player's own movement. */
export class Smoother {
  private last: Player | undefined;
  private readonly error = { x: 0, y: 0 };

  /** Call once a tick, with that tick's prediction. Returns the player as it should be drawn. */
  smooth(player: Player): Player {
    const { last, error } = this;
    error.x = (error.x + (last?.x ?? 0) + player.vx * DT - player.x) * ERROR_DECAY;
    error.y = (error.y + (last?.y ?? 0) + player.vy * DT - player.y) * ERROR_DECAY;
    if (last?.id !== player.id || player.health <= 0 || length(error.x, error.y) > SNAP_ERROR) error.x = error.y = 0;
    this.last = player;
    return { ...player, x: player.x + error.x, y: player.y + error.y };
  }
}
