import type { Random } from "#runtime";
import { run } from "../players/movement.ts";
import type { SeatSetup } from "../setup.ts";
import type { Controller } from "../state.ts";
import { createBehaviour } from "./behaviours.ts";
import { Bot } from "./bot.ts";

export function createController({ control, velocity = { x: 0, y: 0 } }: SeatSetup, random: Random): Controller {
  switch (control.type) {
    case "input":
    case "pilot":
      return { update: ({ player, input }, { limits }) => run(player, input.moveX, input.moveY, limits) };
    case "vacant":
      return { update: () => {} };
    case "bot":
      return new Bot(control.skill, control.mods, random);
    default:
      return createBehaviour(control, velocity);
  }
}
