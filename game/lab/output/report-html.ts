/** Renders a comparison as one self-contained HTML page. */

import type { Terrain } from "#runtime";
import { labelOf } from "../challenges/medals.ts";
import type { Differences, Figures } from "../results.ts";
import type { NamedScenario } from "../scenarios/scenario.ts";
import { FIGURE_NAMES } from "../scenarios/scenario-schema.ts";
import { type Comparison, DRAWN_TRIALS, type Standing } from "../trials/comparison.ts";
import { pairedDifferences } from "../trials/differences.ts";
import { cellCentre, ENVELOPE, ENVELOPE_TARGETS } from "../trials/envelope.ts";
import { THROTTLING_KEY } from "../trials/throttling.ts";
import { isPiloted, PILOT_HEADINGS, PILOT_KEY, pilotCells, SUMMARY_HEADINGS, summaryCells } from "../trials/trials.ts";
import { DIFFERENCE_KEY, differenceCells } from "./difference-text.ts";
import { cornersOf, extentOf, FieldView } from "./field-view.ts";
import { htmlPage, rateBar } from "./html-page.ts";
import { COLORS, type Content, type Markup, seriesColor, svg, tag } from "./markup.ts";

const STYLE = `
svg { max-width: 100%; height: auto; } figure { margin: 0; }
.scenario { display: grid; grid-template-columns: 380px 1fr; gap: 20px; padding: 16px 0; font-size: 13px; }
.scenario > div { overflow-x: auto; } .scenario th, .scenario td:first-child { white-space: normal; }
.envelopes { display: grid; grid-template-columns: repeat(auto-fill, minmax(250px, 1fr)); gap: 16px; margin-bottom: 16px; }
.differences { margin-top: 12px; overflow-x: auto; } .differences td { vertical-align: top; }
.differences small { display: block; color: ${COLORS.quiet}; font-size: 11px; white-space: normal; }
.differences .better b { color: #067647; } .differences .worse b { color: #b42318; } .differences .undecided b { font-weight: 400; }
@media (max-width: 900px) { .scenario { grid-template-columns: 1fr; } }`;

const PATHS = { x: 0, y: 0, width: 400, height: 260 };
const MAP = { x: 0, y: 0, width: 290, height: 250 };
const OPEN_FIELD: Terrain = { walls: [], bounds: null };

function name({ label }: Standing, index: number): Content {
  return [tag("span", { style: `color:${seriesColor(index)}` }, "● "), label];
}

type SummaryOf = (standing: Standing) => Figures | undefined;

function pilotTable(standings: readonly Standing[], summaryOf: SummaryOf): Content {
  const rows = standings.flatMap((standing, index) => {
    const summary = summaryOf(standing);
    const cells = summary && isPiloted(summary) ? [name(standing, index), ...pilotCells(summary)] : undefined;
    return cells
      ? tag(
          "tr",
          {},
          cells.map((cell) => tag("td", {}, cell)),
        )
      : [];
  });
  const headings = ["Pilot", ...PILOT_HEADINGS].map((heading) => tag("th", {}, heading));
  return rows.length > 0 && [tag("table", {}, tag("tr", {}, headings), rows), tag("p", {}, PILOT_KEY)];
}

const tables = (standings: readonly Standing[], summaryOf: SummaryOf): Content => [
  shotTable(standings, summaryOf),
  pilotTable(standings, summaryOf),
];

function shotTable(standings: readonly Standing[], summaryOf: SummaryOf): Markup {
  const rows = standings.map((standing, index) => {
    const summary = summaryOf(standing);
    const warning = summary?.faults ? ` (faults in ${summary.faults} trials)` : "";
    return (
      summary &&
      tag(
        "tr",
        {},
        [
          [name(standing, index), warning],
          rateBar("Hit rate", summary.hitRate ?? 0, summary.interval, seriesColor(index)),
          ...summaryCells(summary),
        ].map((cell) => tag("td", {}, cell)),
      )
    );
  });
  return tag(
    "table",
    {},
    tag(
      "tr",
      {},
      ["Mod", "", ...SUMMARY_HEADINGS].map((heading) => tag("th", {}, heading)),
    ),
    rows,
  );
}

/** @param differences In the order of the standings. The first entrant has none. */
function differenceTable(standings: readonly Standing[], differences: readonly (Differences | undefined)[]): Content {
  const figures = FIGURE_NAMES.filter((figure) => differences.some((own) => own?.[figure]));
  const rows = standings.slice(1).map((standing, index) => {
    const cells = figures.map((figure) => {
      const difference = differences[index + 1]?.[figure];
      if (!difference) return tag("td", {}, "-");
      const [size, interval, verdict] = differenceCells(figure, difference);
      const words = [tag("b", {}, size), tag("small", {}, interval), tag("small", {}, verdict)];
      return tag("td", { class: difference.verdict }, words);
    });
    return tag("tr", {}, tag("td", {}, name(standing, index + 1)), cells);
  });
  const headings = [`Compared with ${standings[0]?.label}`, ...figures.map(labelOf)].map((text) => tag("th", {}, text));
  return figures.length > 0 && tag("div", { class: "differences" }, tag("table", {}, tag("tr", {}, headings), rows));
}

function overlaidPaths(
  standings: readonly Standing[],
  index: number,
  { name: title, scenario }: NamedScenario,
): Markup {
  const pictured = standings.map(({ scenarios }) => scenarios[index]?.trials.slice(0, DRAWN_TRIALS) ?? []);
  const players = pictured[0]?.flatMap(({ paths }) => paths?.players ?? []) ?? [];
  const hits = pictured
    .flat()
    .flatMap(({ shots, paths }) => (shots[0]?.isHit ? (paths?.rockets.map(({ points }) => points) ?? []) : []));
  // Misses fly on for a long way, so the view is framed on the players' first two seconds and on the hits.
  const view = new FieldView(
    PATHS,
    extentOf([...players.map((path) => path.slice(0, 100)), ...hits, ...scenario.walls.map(cornersOf)]),
  );
  const content = [
    players.map((path) => [
      view.path(path, { stroke: COLORS.wall, "stroke-dasharray": "2 3" }),
      view.player({ x: path[0] ?? 0, y: path[1] ?? 0 }, { fill: COLORS.quiet }),
    ]),
    pictured.map((trials, entrant) =>
      trials.map(({ paths, shots }) =>
        paths?.rockets.map(({ points, isUnderTest }) => {
          const color = isUnderTest ? seriesColor(entrant) : COLORS.wall;
          const isHit = isUnderTest && shots[0]?.isHit === true;
          const end = { x: points.at(-2) ?? 0, y: points.at(-1) ?? 0 };
          return [
            view.path(points, { stroke: color, "stroke-width": 1.3, opacity: isHit ? 0.9 : 0.4 }),
            isHit && view.dot(end, 2.8, { fill: color }),
          ];
        }),
      ),
    ),
  ];
  return svg(
    PATHS.width,
    PATHS.height,
    `Paths in ${title}`,
    view.draw({ walls: scenario.walls, pits: scenario.pits, bounds: scenario.bounds ?? null }, content),
  );
}

function envelope(standing: Standing, index: number, target: number): Markup {
  const { left, top, cell, columns, rows, seconds } = ENVELOPE;
  const view = new FieldView(MAP, {
    x: left - cell / 2,
    y: top - cell / 2,
    width: columns * cell,
    height: rows * cell,
  });
  const cells = (standing.envelopes[target] ?? []).flatMap((times, row) =>
    times.flatMap((time, column) => {
      const { x, y } = cellCentre(column, row);
      const look = {
        fill: seriesColor(index),
        opacity: (1 - (0.75 * (time ?? 0)) / seconds).toFixed(2),
        "shape-rendering": "crispEdges",
      };
      return time === null ? [] : view.rect({ x: x - cell / 2, y: y - cell / 2, width: cell, height: cell }, look);
    }),
  );
  const shooter = [
    view.path([0, 0, 180, 0, 130, -35, 180, 0, 130, 35], { stroke: COLORS.text, "stroke-width": 1.5 }),
    view.dot({ x: 0, y: 0 }, 4, { fill: COLORS.text, stroke: "#fff" }),
  ];
  const caption = tag(
    "figcaption",
    {},
    name(standing, index),
    `: ${Math.round((100 * cells.length) / (columns * rows))}%`,
  );
  return tag(
    "figure",
    {},
    svg(MAP.width, MAP.height, `Hit envelope of ${standing.label}`, view.draw(OPEN_FIELD, cells, shooter)),
    caption,
  );
}

export function reportHtml(plan: Comparison, standings: readonly Standing[]): string {
  const title = standings.map(({ label }) => label).join(" vs ");
  const differences = pairedDifferences(plan, standings);
  return htmlPage(
    title,
    STYLE,
    tag("p", {}, `Rocketthink: ${plan.trials} seeded trials of each scenario, the same for every mod.`),
    tag("h2", {}, "Overall"),
    tag(
      "p",
      {},
      `Miss and time are medians. Damage and effort (the sum of a rocket's changes of velocity) are means for one shot. ${THROTTLING_KEY}`,
    ),
    tables(standings, ({ overall }) => overall),
    differenceTable(
      standings,
      differences.map((own) => own?.overall),
    ),
    standings.length > 1 && tag("p", {}, DIFFERENCE_KEY.replace("\n", " ")),
    tag("h2", {}, "Hit envelopes"),
    tag(
      "p",
      {},
      `The shot leaves along the arrow. A cell is filled if a target that starts there is hit within ${ENVELOPE.seconds} s; darker is sooner.`,
    ),
    ENVELOPE_TARGETS.map((target, index) => [
      tag("h3", {}, target.name),
      tag(
        "div",
        { class: "envelopes" },
        standings.map((standing, place) => envelope(standing, place, index)),
      ),
    ]),
    tag("h2", {}, "Scenarios"),
    tag(
      "p",
      {},
      `Paths are those of the first ${Math.min(DRAWN_TRIALS, plan.trials)} trials. Hits end in a dot, misses are pale, and players are grey.`,
    ),
    plan.scenarios.map((named, index) => {
      const words = [tag("h3", {}, named.name), tag("p", {}, named.scenario.description)];
      return tag(
        "section",
        { class: "scenario" },
        overlaidPaths(standings, index, named),
        tag(
          "div",
          {},
          words,
          tables(standings, ({ scenarios }) => scenarios[index]?.summary),
          differenceTable(
            standings,
            differences.map((own) => own?.scenarios[index]),
          ),
        ),
      );
    }),
  );
}
