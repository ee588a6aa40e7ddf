import type { Airframe } from "../../runtime/sandbox/description.ts";
import { createRocket } from "../../runtime/world/steering.ts";
import type { Body } from "../../runtime/world/types.ts";
import type { Shot } from "./setup.ts";
import type { ArenaRocket } from "./state.ts";

/** The rockets of one shot, with ids from `firstId` up. They leave together: spreading out is the mod's job. */
export function createSalvo(
  shot: Shot,
  owner: Body,
  airframe: Airframe,
  firstId: number,
  launchTick: number,
): ArenaRocket[] {
  const { seat, mod, heading, aim } = shot;
  const { speed, salvo: size } = airframe;
  return Array.from({ length: size }, (_, index) => {
    const salvo = { id: firstId, index, size };
    const rocket = createRocket({
      id: firstId + index,
      owner: owner.id,
      team: owner.team,
      position: owner,
      heading,
      speed,
      salvo,
      aim,
    });
    return Object.assign(rocket, { seat, mod, airframe, launchTick, closingOn: 0 });
  });
}
