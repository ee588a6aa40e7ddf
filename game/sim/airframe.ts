/** What the rules make of the airframe that a mod asks for: they clamp it, and then they charge for it. */
import { type Airframe, clamp, type Limits } from "#runtime";
import { DT, type Rules, SHOT_DAMAGE } from "./rules.ts";

/** An airframe within the rules, with its price paid. */
export interface GrantedAirframe extends Airframe {
  /** The damage of a whole shot, before the price of its salvo. */
  readonly warhead: number;
  readonly limits: Required<Limits>;
}

/** Speed and lifetime are free up to these. */
const FREE_SPEED = 600;
const FREE_LIFETIME = 5;

export function grantAirframe(asked: Airframe, rules: Rules): GrantedAirframe {
  const { minSpeed, maxSpeed, lag, speedPrice, fusePrice, lifetimePrice } = rules;
  const speed = clamp(asked.speed, minSpeed, maxSpeed);
  const lifetime = clamp(asked.lifetime, DT, Math.max(DT, rules.maxLifetime));
  const salvo = clamp(Math.round(asked.salvo), 1, rules.maxSalvo);
  const fuse = clamp(asked.fuse, 0, rules.maxFuse);
  const speedCost = 1 + (speedPrice * Math.max(0, speed - FREE_SPEED)) / 1000;
  const warhead = SHOT_DAMAGE / speedCost / (1 + (fusePrice * fuse) / 100);
  const maxAccel = rules.maxAccel / (1 + lifetimePrice * Math.max(0, lifetime - FREE_LIFETIME));
  // Where speed has a price, a rocket must not launch slowly and then accelerate for nothing.
  const limits = { maxAccel, minSpeed, maxSpeed: speedPrice > 0 ? speed : maxSpeed, lag };
  return { ...asked, speed, lifetime, salvo, fuse, warhead, limits };
}

/**
 * The damage of one rocket. A split has the same price as a salvo, or it would be a way round that price.
 * @param pieces How many equal parts the shot has been cut into: its salvo, times the size of each split since.
 */
export function warheadOf({ warhead }: GrantedAirframe, pieces: number, { salvoPrice }: Rules): number {
  return warhead / pieces / (1 + salvoPrice * (pieces - 1));
}

/** Returns a sentence for each number that the rules change. */
export function describeClamping(asked: Airframe, rules: Rules): string[] {
  const granted = grantAirframe(asked, rules);
  return (["speed", "lifetime", "salvo", "fuse"] as const)
    .filter((name) => granted[name] !== asked[name])
    .map((name) => {
      const value = Math.abs(asked[name]) === Number.MAX_VALUE ? asked[name] * 2 : asked[name];
      return `airframe.${name} is ${value}, and the rules make it ${granted[name]}.`;
    });
}
