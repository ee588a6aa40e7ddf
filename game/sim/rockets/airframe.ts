/** What the rules make of the airframe that a mod asks for: they clamp it, and then they charge for it. */
import { type Airframe, clamp, type Limits } from "#runtime";
import { DT, type Rules, SHOT_DAMAGE } from "../rules.ts";

/** An airframe within the rules, with its price paid. */
export interface GrantedAirframe extends Airframe {
  /** How many equal parts the shot has been cut into: its salvo, times the size of each split since. */
  readonly pieces: number;
  /** The damage of one rocket's direct hit. */
  readonly warhead: number;
  readonly limits: Required<Limits>;
}

/** Speed and lifetime are free up to these. */
const FREE_SPEED = 600;
const FREE_LIFETIME = 5;
/** A shot that splits over and over must not overflow its count of pieces. */
const MAX_PIECES = 1e9;

/** The divisors of the warhead and of `maxAccel`, each under the name of what it pays for. */
export interface Costs {
  readonly warhead: Readonly<Record<"speed" | "fuse" | "salvo" | "bouncing" | "sticking", number>>;
  readonly agility: Readonly<Record<"salvo" | "lifetime", number>>;
}

export function costsOf({ speed, fuse, lifetime, onWall }: Airframe, pieces: number, rules: Rules): Costs {
  return {
    warhead: {
      speed: 1 + (rules.speedPrice * Math.max(0, speed - FREE_SPEED)) / 1000,
      fuse: 1 + (rules.fusePrice * fuse) / 100,
      salvo: 1 + rules.salvoWarheadPrice * (Math.sqrt(pieces) - 1),
      bouncing: onWall === "bounce" ? 1 + rules.bouncePrice : 1,
      sticking: onWall === "stick" ? 1 + rules.stickPrice : 1,
    },
    agility: {
      salvo: 1 + rules.salvoPrice * (Math.sqrt(pieces) - 1),
      lifetime: 1 + rules.lifetimePrice * Math.max(0, lifetime - FREE_LIFETIME),
    },
  };
}

const afterCosts = (amount: number, costs: Costs[keyof Costs]): number =>
  Object.values(costs).reduce((left, cost) => left / cost, amount);

function withPrice(airframe: Airframe, pieces: number, rules: Rules): GrantedAirframe {
  const { minSpeed, lag, speedPrice } = rules;
  const costs = costsOf(airframe, pieces, rules);
  // Where speed has a price, a rocket must not launch slowly and then accelerate for nothing.
  const maxSpeed = speedPrice > 0 ? airframe.speed : rules.maxSpeed;
  const limits = { maxAccel: afterCosts(rules.maxAccel, costs.agility), minSpeed, maxSpeed, lag };
  const warhead = afterCosts(SHOT_DAMAGE, costs.warhead) / pieces;
  // Every rocket reads these fields in every tick, and V8 is quickest with a literal that has no spread.
  const { speed, lifetime, salvo, fuse, fuseOn, onWall, color } = airframe;
  return { speed, lifetime, salvo, fuse, fuseOn, onWall, color, pieces, warhead, limits };
}

export function grantAirframe(asked: Airframe, rules: Rules): GrantedAirframe {
  const speed = clamp(asked.speed, rules.minSpeed, rules.maxSpeed);
  const lifetime = clamp(asked.lifetime, DT, Math.max(DT, rules.maxLifetime));
  const salvo = clamp(Math.round(asked.salvo), 1, rules.maxSalvo);
  const fuse = clamp(asked.fuse, 0, rules.maxFuse);
  return withPrice({ ...asked, speed, lifetime, salvo, fuse }, salvo, rules);
}

/** The airframe of each of a split's fragments. A split has the price of a salvo, or it would be a way round that price. */
export function splitAirframe(airframe: GrantedAirframe, size: number, rules: Rules): GrantedAirframe {
  return withPrice(airframe, Math.min(airframe.pieces * size, MAX_PIECES), rules);
}

/** Returns a sentence for each number that the rules change, except those that are as in `ignored`. */
export function describeClamping(asked: Airframe, rules: Rules, ignored?: Airframe): string[] {
  const granted = grantAirframe(asked, rules);
  return (["speed", "lifetime", "salvo", "fuse"] as const)
    .filter((name) => granted[name] !== asked[name] && asked[name] !== ignored?.[name])
    .map((name) => {
      const value = Math.abs(asked[name]) === Number.MAX_VALUE ? asked[name] * 2 : asked[name];
      return `airframe.${name} is ${value}, and the rules make it ${granted[name]}.`;
    });
}
