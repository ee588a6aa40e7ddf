/** Writes a run's tracks and plotted series as CSV, with a row for each rocket and tick. */
import { accelerations, trackRows } from "../flight-recorder.ts";
import type { Run } from "../run.ts";

/**
 * Prevents CSV injection. A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe
 * comes first.
 */
function textCell(text: string): string {
  const plain = text.replace(/\p{Cc}/gu, " ");
  const inert = /^\s*[=+\-@＝＋－＠]/.test(plain) ? `'${plain}` : plain;
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function* runCsv({ flights }: Run): Generator<string> {
  const series = [...new Set(flights.flatMap(({ plots }) => [...plots.keys()]))];
  yield `${["rocket", "mod", "t", "x", "y", "vx", "vy", "accel", ...series.map((name) => `plot:${name}`)].map(textCell).join(",")}\n`;
  for (const [index, flight] of flights.entries()) {
    const rows = trackRows(flight);
    const accel = accelerations(rows);
    const lines = rows.map((row, tick) =>
      [
        index + 1,
        textCell(flight.rocket.mod),
        ...row,
        accel[tick],
        ...series.map((name) => flight.plots.get(name)?.[tick]),
      ].join(","),
    );
    yield `${lines.join("\n")}\n`;
  }
}
