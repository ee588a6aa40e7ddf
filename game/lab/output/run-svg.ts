/** Draws one run as SVG: the paths from above, and each rocket's acceleration over time. */
import { accelerations, type FlightRecord, pathOf, trackRows } from "../trials/flight-recorder.ts";
import type { Run } from "../trials/run.ts";
import { cornersOf, extentOf, FieldView } from "./field-view.ts";
import { axisTicks, COLORS, type Content, round, seriesColor, svg, tag } from "./markup.ts";

const WIDTH = 900;
const FIELD = { x: 20, y: 44, width: 860, height: 420 };
const CHART = { x: 64, y: 504, width: 816, height: 130 };
const LEGEND = { y: 690, row: 18 };
/** Rockets after the first `MAX_DESCRIBED` get no labels, and rockets after the first `MAX_DRAWN` are not drawn. */
const MAX_DESCRIBED = 8;
const MAX_DRAWN = 300;

function describeFlight({ rocket, end, victim, approach }: FlightRecord): string {
  const miss = approach?.distance ? `, closest approach ${approach.distance.toFixed(1)} u` : "";
  return `${rocket.mod}: ${end === "flying" ? "still flying" : end} after ${rocket.age.toFixed(2)} s${victim === null ? "" : `, hurting ${victim}`}${miss}`;
}

/**
 * Cuts a miss's path just after its closest approach, because framing all of it would shrink the rest of the picture.
 */
function pathToClosestApproach(flight: FlightRecord): number[] {
  const path = pathOf(flight);
  if (!flight.approach || flight.victim !== null) return path;
  const { x, y } = flight.approach.rocket;
  const nearest = path.findIndex(
    (value, index) => index % 2 === 0 && Math.hypot(value - x, (path[index + 1] ?? 0) - y) < 40,
  );
  return path.slice(0, Math.max(nearest, 0) + 12);
}

function drawField({ setup, paths, pilotRecords }: Run, flights: readonly FlightRecord[]): Content {
  const isPiloted = (seat: number): boolean => pilotRecords.some((record) => record.seat.index === seat);
  const starts = paths.map((path, seat) => (isPiloted(seat) ? path : path.slice(0, 2)));
  const targets = flights.flatMap(({ approach }) => (approach ? [[approach.target.x, approach.target.y]] : []));
  const view = new FieldView(
    FIELD,
    extentOf([...starts, ...targets, ...flights.map(pathToClosestApproach), ...setup.walls.map(cornersOf)]),
  );
  const players = paths.map((path, seat) => {
    const [x = 0, y = 0] = path;
    const fill =
      setup.seats[seat]?.team === setup.seats[flights[0]?.rocket.seat ?? 0]?.team ? COLORS.wall : COLORS.text;
    return [
      view.path(path, { stroke: COLORS.quiet, "stroke-dasharray": "3 4" }),
      view.player({ x, y }, { fill }),
      view.label({ x, y }, 6, setup.seats[seat]?.name ?? "", COLORS.text),
    ];
  });
  const rockets = flights.map((flight, index) => {
    const { approach, rocket, end } = flight;
    const color = seriesColor(index);
    const line = [
      view.path(pathOf(flight), { stroke: color, "stroke-width": flights.length > MAX_DESCRIBED ? 1 : 2 }),
      end !== "flying" && view.dot(rocket, 3.5, { fill: color }),
    ];
    if (!approach || index >= MAX_DESCRIBED) return line;
    const gap = [approach.rocket.x, approach.rocket.y, approach.target.x, approach.target.y];
    const label = approach.distance === 0 ? "hit" : `${approach.distance.toFixed(1)} u`;
    return [
      line,
      view.player(approach.target, { fill: "none", stroke: color }),
      view.path(gap, { stroke: color, "stroke-dasharray": "2 2" }),
      view.label(approach.target, -14, label, color),
    ];
  });
  return view.draw(setup, players, rockets);
}

function drawChart(flights: readonly FlightRecord[], maxAccel: number): Content {
  const series = flights.map(trackRows).map((rows) => ({ rows, values: accelerations(rows) }));
  const peak = series.reduce((most, { values }) => values.reduce((a, b) => Math.max(a, b), most), 0);
  const top = Math.max(100, peak * 1.15);
  const end = series.reduce((latest, { rows }) => Math.max(latest, rows.at(-1)?.[0] ?? 0), 0.1);
  const toX = (time: number): number => CHART.x + (time / end) * CHART.width;
  const toY = (value: number): number => CHART.y + (1 - value / top) * CHART.height;
  const number = { fill: COLORS.quiet, "font-size": 10 };
  const level = (value: number): string => `M${CHART.x} ${round(toY(value))}h${CHART.width}`;
  return [
    tag("text", { x: FIELD.x, y: CHART.y - 14, "font-weight": 600 }, "Acceleration (u/s²) against time (s)"),
    axisTicks(0, top, 4).map((value) => [
      tag("path", { d: level(value), stroke: value === 0 ? COLORS.wall : COLORS.grid }),
      tag("text", { ...number, x: CHART.x - 6, y: toY(value) + 3, "text-anchor": "end" }, value.toLocaleString("en")),
    ]),
    axisTicks(0, end, 10).map((time) =>
      tag("text", { ...number, x: toX(time), y: toY(0) + 14, "text-anchor": "middle" }, String(time)),
    ),
    maxAccel <= top && [
      tag("path", { d: level(maxAccel), stroke: COLORS.quiet, "stroke-dasharray": "4 3" }),
      tag("text", { ...number, x: CHART.x + CHART.width, y: toY(maxAccel) - 4, "text-anchor": "end" }, "limit"),
    ],
    series.map(({ rows, values }, index) => {
      const points = values.map((value, row) => `${round(toX(rows[row]?.[0] ?? 0))},${round(toY(value))}`).join(" ");
      return tag("polyline", {
        points,
        fill: "none",
        stroke: seriesColor(index),
        "stroke-width": 1.5,
        "stroke-linejoin": "round",
      });
    }),
  ];
}

export function runSvg(run: Run, title: string): string {
  const flights = run.flights.slice(0, MAX_DRAWN);
  const described = flights.slice(0, MAX_DESCRIBED);
  const rowY = (row: number): number => LEGEND.y - 14 + row * LEGEND.row;
  const legend = described.map((flight, index) => [
    tag("path", { d: `M${FIELD.x} ${rowY(index) - 4}h18`, stroke: seriesColor(index), "stroke-width": 3 }),
    tag("text", { x: FIELD.x + 26, y: rowY(index) }, describeFlight(flight)),
  ]);
  const more =
    run.flights.length > described.length ? `${flights.length} of ${run.flights.length} rockets are drawn.` : "";
  const picture = svg(
    WIDTH,
    rowY(described.length + (more ? 1 : 0)),
    title,
    tag("text", { x: FIELD.x, y: 29, "font-size": 17, "font-weight": 600 }, title),
    tag(
      "text",
      { x: FIELD.x + FIELD.width, y: 29, fill: COLORS.quiet, "text-anchor": "end" },
      `Rocketthink · seed ${run.setup.seed}`,
    ),
    drawField(run, flights),
    drawChart(described, run.setup.rules.maxAccel),
    legend,
    tag("text", { x: FIELD.x, y: rowY(described.length), fill: COLORS.quiet }, more),
  );
  return `${picture.source}\n`;
}
