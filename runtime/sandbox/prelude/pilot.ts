/** The `player` object. The host implements its methods. The fallbacks here handle unusual and invalid arguments. */

import type { Player, VecLike } from "../../../sdk/index.ts";
import { refuse, refusePoint } from "./arguments.ts";
import { host, hostWrittenFields, withFallback } from "./host.ts";
import { scansOf } from "./scans.ts";
import { world } from "./world.ts";

const calls = host.pilot;
const isFiniteNumber = Number.isFinite;

function vectorCommand(name: "move" | "aim"): (vector: VecLike) => void {
  return withFallback(calls[name], (vector: VecLike): void => {
    const x = vector?.x;
    const y = vector?.y;
    if (!isFiniteNumber(x) || !isFiniteNumber(y)) refusePoint(`player.${name}`, vector);
    calls[name]({ x, y });
  });
}

export const pilot: Player = Object.freeze({
  ...hostWrittenFields<Player, "pilot">("pilot"),
  move: vectorCommand("move"),
  aim: vectorCommand("aim"),
  trigger(isHeld: boolean): void {
    if (typeof isHeld !== "boolean") refuse("player.trigger", "true or false", isHeld);
    calls.trigger(isHeld ? 1 : 0);
  },
  fire: calls.fire,
  dash: calls.dash,
  gun: calls.gun,
  flare: calls.flare,
  ...scansOf("player", calls),
  raycast: world.raycast,
});
