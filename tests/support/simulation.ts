// Seeded draws for the simulations of the lab's statistics.

import { Random } from "../../runtime/common/hash.ts";

export const randomFor = (name) => new Random(1, name);

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());

/** Returns a function that draws each value with its chance. What the chances leave over goes to 0. */
export const discrete =
  (...outcomes) =>
  (random) => {
    let draw = random.next();
    for (let at = 0; at < outcomes.length; at++) {
      draw -= outcomes[at][1];
      if (draw < 0) return outcomes[at][0];
    }
    return 0;
  };

/** Differences between two mods that are equal on average. */
export const EQUAL_SHAPES = {
  "mostly 0, with a rare ±100": discrete([100, 0.03], [-100, 0.03]),
  "always ±1": discrete([1, 0.5], [-1, 0.5]),
  "a round's score": discrete([1, 0.06], [0.5, 0.25], [-0.5, 0.25], [-1, 0.06]),
  "tiny and continuous": (random) => 1e-9 * normal(random),
  "tiny, with a rare ±100": (random) => (random.next() < 0.05 ? 100 : 0.01) * (random.next() < 0.5 ? 1 : -1),
  "heavy-tailed (Cauchy)": (random) => Math.tan(Math.PI * (random.next() - 0.5)),
  "skewed (exponential)": (random) => -Math.log(1 - random.next()) - 1,
  "skewed (log-normal)": (random) => Math.exp(normal(random)) - Math.exp(0.5),
  "skewed (three small gains to a loss)": discrete([25, 0.75], [-75, 0.25]),
  "skewed and mostly 0": discrete([25, 0.15], [-75, 0.05]),
};

export const normalWith = (mean) => (random) => mean + normal(random);

/** The share of the results for which `isSo` holds. */
export const shareOf = (results, isSo) => results.filter(isSo).length / results.length;
