// Tries dodges against a cloud of rockets. A dodge runs to one side, and turns back at most twice.
import { clamp, type Mover, type Vec } from "rocketthink/sdk";
import { FIELDS, fly } from "./cloud.ts";
import { type Path, STEP, setPath } from "./path.ts";

const HORIZON = 26;
const RUN_SPEED = 320;
const RUN_ACCEL = 600;
/** A rocket that passes this far from the player's centre counts as half a hit. */
const NEAR_MISS = 18;

export interface Search extends Mover {
  readonly step: number;
  /** The way that an even dodge begins, and how far the player can run that way and the other. */
  readonly across: Vec;
  readonly ahead: number;
  readonly behind: number;
  /** How many moments each turn may come at, and how many particles each dodge is tried against. */
  readonly moments: number;
  readonly samples: number;
}

function plot(path: Path, search: Search, dodge: number): void {
  "use fast";
  const { moments, across } = search;
  const delayOf = (moment: number) => 2 + HORIZON * ((moment % moments) / (moments - 1)) ** 2;
  const first = delayOf(dodge >> 1);
  const second = first + delayOf(Math.floor(dodge / 2 / moments));
  let [offset, speed] = [0, search.velocity.dot(across)];
  for (let step = 0; step < HORIZON; step++) {
    const isBack = (step >= first && step < second) === (dodge % 2 === 0);
    const next = speed + clamp((isBack ? -RUN_SPEED : RUN_SPEED) - speed, -RUN_ACCEL * STEP, RUN_ACCEL * STEP);
    const free = offset + ((speed + next) / 2) * STEP;
    offset = clamp(free, -search.behind, search.ahead);
    speed = offset === free ? next : 0;
    const position = search.position.addScaled(across, offset);
    setPath(path, search.step + 1 + step, { position, velocity: across.scale(speed) });
  }
}

/** Adds to each dodge's risk the damage to be expected from a cloud, which is as it was at the step `from`. */
export function assess(risks: Float64Array, cloud: Float64Array, from: number, path: Path, search: Search): void {
  "use fast";
  const { samples, step } = search;
  for (let dodge = 0; dodge < risks.length; dodge++) {
    plot(path, search, dodge);
    for (let sample = 0; sample < samples; sample++) {
      const at = FIELDS * Math.floor(((sample + 0.5) * cloud.length) / FIELDS / samples);
      const miss = fly(cloud, at, path, from, step + HORIZON, true);
      risks[dodge] += 1 / (1 + ((miss / NEAR_MISS) ** 2) ** 2);
    }
  }
}
