import type { Random } from "../../runtime/common/hash.ts";
import { createBehaviour } from "./behaviours.ts";
import { Bot } from "./bot.ts";
import { run } from "./movement.ts";
import type { SeatSetup } from "./setup.ts";
import type { Pilot } from "./state.ts";

export function createPilot({ control, velocity = { x: 0, y: 0 } }: SeatSetup, random: Random): Pilot {
  switch (control.type) {
    case "input":
      return { play: ({ player, input }) => run(player, input.moveX, input.moveY) };
    case "vacant":
      return { play: () => {} };
    case "bot":
      return new Bot(control.skill, control.mods, random);
    default:
      return createBehaviour(control, velocity);
  }
}
