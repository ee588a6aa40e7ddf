import { type Airframe, type Body, RocketBody, type RocketStart } from "#runtime";
import type { Shot } from "./setup.ts";
import type { ArenaRocket } from "./state.ts";

export class FiredRocket extends RocketBody implements ArenaRocket {
  readonly kind = "rocket";
  readonly seat: number;
  readonly mod: string;
  closingOn = 0;

  constructor(
    start: RocketStart,
    { seat, mod }: Pick<Shot, "seat" | "mod">,
    readonly airframe: Airframe,
    readonly launchTick: number,
  ) {
    super(start);
    this.seat = seat;
    this.mod = mod;
  }
}

/** Creates one shot's rockets, with ids from `firstId` up. They share a position and heading until the mod steers. */
export function createSalvo(
  shot: Shot,
  owner: Body,
  airframe: Airframe,
  firstId: number,
  launchTick: number,
): ArenaRocket[] {
  const { heading, aim } = shot;
  const { speed, salvo: size } = airframe;
  const { id, team } = owner;
  const rockets: ArenaRocket[] = [];
  for (let index = 0; index < size; index++) {
    const salvo = { id: firstId, index, size };
    const start = { id: firstId + index, owner: id, team, position: owner, heading, speed, salvo, aim };
    rockets.push(new FiredRocket(start, shot, airframe, launchTick));
  }
  return rockets;
}
