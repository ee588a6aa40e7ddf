/** Writes a run's tracks and plotted series as CSV, with a row for each rocket or pilot and tick. */
import { accelerations, trackRows } from "../trials/flight-recorder.ts";
import type { Run } from "../trials/run.ts";

/**
 * Prevents CSV injection. A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe
 * comes first.
 */
function textCell(text: string): string {
  const plain = text.replace(/\p{Cc}/gu, " ");
  const inert = /^\s*[=+\-@＝＋－＠]/.test(plain) ? `'${plain}` : plain;
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Every row has a cell for every series, so without a limit the file would grow with the square of the rockets. */
export const MAX_PLOT_COLUMNS = 256;

export function* runCsv(run: Run, warn: (text: string) => void): Generator<string> {
  const flights = [
    ...run.flights.map((flight, index) => ({ ...flight, name: String(index + 1), mod: flight.rocket.mod })),
    ...run.pilotRecords.map(({ seat, ...record }) => ({
      ...record,
      name: `pilot:${seat.setup.name}`,
      mod: seat.pilot?.mod ?? "",
    })),
  ];
  const names = [...new Set(flights.flatMap(({ plots }) => [...plots.keys()]))];
  const series = names.slice(0, MAX_PLOT_COLUMNS);
  if (names.length > series.length)
    warn(
      `The CSV has the first ${MAX_PLOT_COLUMNS} of ${names.length} plots. Give a plot the same name for every rocket.`,
    );
  const allPaths = [...new Set(flights.flatMap(({ state }) => [...state.keys()]))];
  const paths = allPaths.slice(0, MAX_PLOT_COLUMNS);
  if (allPaths.length > paths.length)
    warn(`The CSV has the first ${paths.length} of ${allPaths.length} parts of state.`);
  const extra = [...series.map((name) => `plot:${name}`), ...paths.map((path) => `state:${path}`)];
  yield `${["rocket", "mod", "t", "x", "y", "vx", "vy", "accel", ...extra].map(textCell).join(",")}\n`;
  for (const flight of flights) {
    const rows = trackRows(flight);
    const accel = accelerations(rows);
    const columns = [...series.map((name) => flight.plots.get(name)), ...paths.map((path) => flight.state.get(path))];
    const cellsAt = (tick: number): unknown[] =>
      columns.map((values) => values?.[tick]).map((value) => (typeof value === "string" ? textCell(value) : value));
    const lines = rows.map((row, tick) =>
      [textCell(flight.name), textCell(flight.mod), ...row, accel[tick], ...cellsAt(tick)].join(","),
    );
    yield `${lines.join("\n")}\n`;
  }
}
