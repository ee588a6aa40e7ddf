/** A small chart of a mod's versions, by their figure on the fixed seeds. Higher is always better. */

import type { VNode } from "preact";
import { describeFigure, formatFigure, isMoreBetter, labelOf } from "../../lab/challenges/medals.ts";
import { versions } from "../state/versions.ts";
import { Button } from "../ui/controls.tsx";
import { describeVersion } from "./earlier-versions.ts";
import type { Measurer } from "./measurer.ts";

export function VersionChart({ chart }: { chart: Measurer["chart"] }): VNode | null {
  const points = chart?.points.flatMap(({ value, ...rest }) => (value === null ? [] : { value, ...rest })) ?? [];
  if (!chart || points.length < 2) return null;
  const { id, figure } = chart;
  const values = points.map(({ value }) => value);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [best, worst] = isMoreBetter(figure) ? [high, low] : [low, high];
  // These are percentages of the plot's size.
  const places = values.map((value, index) => ({
    x: (100 * index) / (points.length - 1),
    y: high === low ? 50 : (100 * (best - value)) / (best - worst),
  }));
  return (
    <figure class="version-chart" aria-label={`The ${labelOf(figure)} of each version`}>
      <div class="scale quiet">
        <span>{formatFigure(figure, best)}</span>
        <span>{formatFigure(figure, worst)}</span>
      </div>
      <div class="plot">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polyline points={places.map(({ x, y }) => `${x},${y}`).join(" ")} />
        </svg>
        {points.map(({ version, value, hasFault }, index) => {
          const title = `${version ? describeVersion(version) : "Now"}: ${describeFigure(figure, value)}${hasFault ? ", with a fault" : ""}`;
          return (
            <Button
              class={[version?.name && "named", hasFault && "faulty"].filter(Boolean).join(" ")}
              style={{ left: `${places[index]?.x}%`, top: `${places[index]?.y}%` }}
              title={title}
              aria-label={title}
              onPress={() => versions.show(id, version?.number)}
            />
          );
        })}
      </div>
      <figcaption class="quiet">{labelOf(figure)} by version</figcaption>
    </figure>
  );
}
