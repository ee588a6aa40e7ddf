/** The words and table cells for an entrant's differences from the first, in the terminal and in the report alike. */

import { formatFigure } from "../challenges/medals.ts";
import type { Difference, Differences } from "../results.ts";
import { FIGURE_NAMES, type FigureName } from "../scenarios/scenario-schema.ts";

export const DIFFERENCE_KEY =
  "A difference is a mean over the same seeds, even for miss and time, and a miss takes the whole\n" +
  "duration. It is clear if its 95% interval leaves out 0, which luck does to about one in twenty.";

const VERDICTS = { better: "clearly better", worse: "clearly worse", undecided: "not clear" };

/** The figures that apply, each with its difference. */
export function knownDifferences(differences: Differences): [FigureName, Difference][] {
  return FIGURE_NAMES.flatMap((name): [FigureName, Difference][] => {
    const difference = differences[name];
    return difference ? [[name, difference]] : [];
  });
}

/** The difference, its interval and the verdict. A figure keeps its sign even when it is rounded to 0. */
export function differenceCells(name: FigureName, { mean, interval, verdict }: Difference): [string, string, string] {
  const signed = (value: number): string =>
    (value > 0 ? "+" : value < 0 ? "-" : "") + formatFigure(name, Math.abs(value));
  if (interval?.every((end) => end === 0)) return [signed(0), "", "the same"];
  return [signed(mean), interval?.map(signed).join(" to ") ?? "-", VERDICTS[verdict]];
}
