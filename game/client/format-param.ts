import type { ParamValue } from "#runtime";

/** A slider with no step gives values with a dozen digits. */
export const formatParam = (value: ParamValue | undefined): string =>
  String(typeof value === "number" ? Number(value.toPrecision(6)) : value);
