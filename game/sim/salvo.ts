import type { Airframe } from "../../runtime/sandbox/description.ts";
import { RocketBody, type RocketStart } from "../../runtime/world/steering.ts";
import type { Body } from "../../runtime/world/types.ts";
import type { Shot } from "./setup.ts";
import type { ArenaRocket } from "./state.ts";

export class FiredRocket extends RocketBody implements ArenaRocket {
  readonly seat: number;
  readonly mod: string;
  readonly airframe: Airframe;
  readonly launchTick: number;
  closingOn = 0;

  constructor(start: RocketStart, { seat, mod }: Pick<Shot, "seat" | "mod">, airframe: Airframe, launchTick: number) {
    super(start);
    this.seat = seat;
    this.mod = mod;
    this.airframe = airframe;
    this.launchTick = launchTick;
  }
}

/** The rockets of one shot, with ids from `firstId` up. They leave together: spreading out is the mod's job. */
export function createSalvo(
  shot: Shot,
  owner: Body,
  airframe: Airframe,
  firstId: number,
  launchTick: number,
): ArenaRocket[] {
  const { heading, aim } = shot;
  const { speed, salvo: size } = airframe;
  const rockets: ArenaRocket[] = [];
  for (let index = 0; index < size; index++) {
    const salvo = { id: firstId, index, size };
    const start = {
      id: firstId + index,
      owner: owner.id,
      team: owner.team,
      position: owner,
      heading,
      speed,
      salvo,
      aim,
    };
    rockets.push(new FiredRocket(start, shot, airframe, launchTick));
  }
  return rockets;
}
