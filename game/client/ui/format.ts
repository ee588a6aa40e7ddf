/** Numbers as the page shows them. */

import type { ParamValue } from "#runtime";

/** A slider with no step gives values with a dozen digits. */
export const formatParam = (value: ParamValue | undefined): string =>
  String(typeof value === "number" ? Number(value.toPrecision(6)) : value);

export function formatClock(seconds: number, digits = 0): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export const formatCount = (value: number): string => Math.round(value).toLocaleString("en");

export function shortNumber(value: number): string {
  return Math.abs(value) >= 1000 ? formatCount(value) : String(Number(value.toPrecision(3)));
}
