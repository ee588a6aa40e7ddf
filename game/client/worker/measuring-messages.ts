/** What the page and its measuring worker tell each other, beside calls and their results. */

import type { ParamValues } from "#runtime";
import type { Measurement } from "../../lab/measuring/measurement.ts";
import type { FigureName } from "../../lab/scenarios/scenario-schema.ts";
import type { TuningReport } from "../../lab/tuning/tuner.ts";

/** After an id, this names the mod as it flew before its last change. No id has this character. */
export const REPLACED = "\0";

export type MeasuringEvent =
  | { readonly type: "measurement"; readonly ticket: number; readonly measurement: Measurement }
  | { readonly type: "tuning"; readonly fraction: number; readonly figure: FigureName; readonly best: number };

export interface TunedValues extends Pick<TuningReport, "params" | "change"> {
  /** The mod's defaults when the search began. */
  readonly start: ParamValues;
  readonly figure: FigureName;
  readonly before: number;
  readonly after: number;
  /** How many seeds those two were measured on. */
  readonly seeds: number;
  readonly isWorse: boolean;
  readonly fault: string | undefined;
}
