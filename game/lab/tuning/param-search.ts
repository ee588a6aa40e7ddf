/**
 * A search over a mod's params. CMA-ES moves the numbers. Choices and switches have no order, so each has a table of
 * probabilities instead, which moves towards the options that the better samples took.
 */
import {
  clamp,
  isLimit,
  type ParamSpec,
  type ParamSpecs,
  type ParamValue,
  type ParamValues,
  type Random,
} from "#runtime";
import { sum } from "../statistics.ts";
import { CmaEs, rankWeights, type Sample } from "./cma-es.ts";

/** A numeric param, which takes the values `origin` + k × `step` that are from `min` to `max`. */
export interface Axis {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly origin: number;
}

interface Switch {
  readonly name: string;
  readonly options: readonly ParamValue[];
  probabilities: readonly number[];
}

export interface Candidate {
  readonly values: ParamValues;
  readonly sample: Sample;
}

/** In steps. A narrower search would never try the next value of a coarse param. */
const MIN_SPREAD = 0.3;
const CHOICE_LEARNING_RATE = 0.2;
/** This share of each table is spread evenly, so that no option is ruled out before the numbers have settled. */
const CHOICE_MARGIN = 0.1;

const optionsOf = ({ choices, default: initial }: ParamSpec): readonly ParamValue[] | undefined =>
  choices ?? (typeof initial === "boolean" ? [false, true] : undefined);

/** A side with no limit reaches as far from the starting value as that is from 0, or else 1. */
function axisOf(name: string, spec: ParamSpec, start: number): Axis {
  const reach = Math.max(Math.abs(start) || 1, spec.step ?? 0);
  const min = isLimit(spec.min) ? spec.min : start - reach;
  const max = isLimit(spec.max) ? spec.max : start + reach;
  if (spec.step) return { name, min, max, step: spec.step, origin: isLimit(spec.min) ? min : Number(spec.default) };
  // With no step, values are kept to a power of ten that cuts the range into at least 1,000, so that they are short.
  const exponent = Number((max - min).toExponential().split("e")[1]);
  return { name, min, max, step: Number(`1e${exponent - 3}`), origin: 0 };
}

export function axesOf(specs: ParamSpecs, start: ParamValues): Axis[] {
  return Object.entries(specs).flatMap(([name, spec]) =>
    optionsOf(spec) ? [] : axisOf(name, spec, Number(start[name])),
  );
}

/** A coordinate outside 0 to 1 is mirrored back in. Clamping it would leave the search nothing to go by out there. */
function valueOn({ min, max, step, origin }: Axis, coordinate: number): number {
  const share = 1 - Math.abs((Math.abs(coordinate) % 2) - 1);
  const stepsTo = (value: number): number => Number(((value - origin) / step).toPrecision(12));
  const steps = clamp(
    Math.round(stepsTo(min + share * (max - min))),
    Math.ceil(stepsTo(min)),
    Math.floor(stepsTo(max)),
  );
  // Steps of 0.1 add up to values such as 0.30000000000000004, and −0.3 + 3 × 0.1 to one that is not quite 0.
  const value = Number((origin + steps * step).toPrecision(12));
  return clamp(Math.abs(value) < step * 1e-9 ? 0 : value, min, max);
}

export class ParamSearch {
  private readonly axes: readonly Axis[];
  private readonly switches: readonly Switch[];
  private readonly numbers: CmaEs;

  /** @param specs The params to search. Any others keep their values from `start`. */
  constructor(
    specs: ParamSpecs,
    private readonly start: ParamValues,
    private readonly random: Random,
  ) {
    this.axes = axesOf(specs, start).filter(({ min, max }) => min < max);
    this.switches = Object.entries(specs).flatMap(([name, spec]) => {
      const options = optionsOf(spec);
      return options ? { name, options, probabilities: options.map(() => 1 / options.length) } : [];
    });
    this.numbers = new CmaEs(
      this.axes.map(({ name, min, max }) => (Number(start[name]) - min) / (max - min)),
      this.axes.map(({ min, max, step }) => MIN_SPREAD * Math.min(1, step / (max - min))),
      random,
    );
  }

  private valuesAt(point: readonly number[], pick: (probabilities: readonly number[]) => number): ParamValues {
    const numbers = this.axes.map((axis, index) => [axis.name, valueOn(axis, point[index] ?? 0)]);
    const options = this.switches.map(({ name, options, probabilities }) => [name, options.at(pick(probabilities))]);
    return { ...this.start, ...Object.fromEntries([...numbers, ...options]) };
  }

  /** The middle of the search. With noise, it is usually better than any one sample. */
  get centre(): ParamValues {
    return this.valuesAt(this.numbers.mean, (probabilities) => probabilities.indexOf(Math.max(...probabilities)));
  }

  sample(count: number): Candidate[] {
    const draw = (probabilities: readonly number[]): number => {
      const drawn = this.random.next();
      return probabilities.findIndex((_, index) => drawn < sum(probabilities.slice(0, index + 1)));
    };
    return this.numbers.sample(count).map((sample) => ({ sample, values: this.valuesAt(sample.point, draw) }));
  }

  /** @param ranked A whole generation, best first. */
  update(ranked: readonly Candidate[]): void {
    this.numbers.update(ranked.map(({ sample }) => sample));
    const weights = rankWeights(ranked.length);
    for (const table of this.switches) {
      const { name, options } = table;
      table.probabilities = table.probabilities.map((probability, index) => {
        const share = sum(weights.filter((_, rank) => ranked[rank]?.values[name] === options[index]));
        const goal = (1 - CHOICE_MARGIN) * share + CHOICE_MARGIN / options.length;
        return probability + CHOICE_LEARNING_RATE * (goal - probability);
      });
    }
  }
}
