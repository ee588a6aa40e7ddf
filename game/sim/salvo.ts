import { type Airframe, type Body, RocketBody, type RocketStart } from "#runtime";
import type { Shot } from "./setup.ts";
import type { ArenaRocket } from "./state.ts";

export class FiredRocket extends RocketBody implements ArenaRocket {
  readonly kind = "rocket";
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
  const start = { owner: owner.id, team: owner.team, position: owner, heading, speed, aim };
  return Array.from({ length: size }, (_, index) => {
    const salvo = { id: firstId, index, size };
    return new FiredRocket({ ...start, id: firstId + index, salvo }, shot, airframe, launchTick);
  });
}
