/** A small live graph of one or more series against time. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Series } from "../state/flight.ts";
import { shortNumber } from "../ui/format.ts";

const HEIGHT_PX = 46;

interface GraphProps {
  readonly title: string;
  readonly lines: readonly { readonly series: Series; readonly color: string; readonly label?: string }[];
  readonly from: number;
  readonly to: number;
  /** Values are clamped to this when drawn, so that one spike does not flatten the rest of the graph. */
  readonly ceiling?: number;
}

function draw(canvas: HTMLCanvasElement, { lines, from, to, ceiling = Number.POSITIVE_INFINITY }: GraphProps): void {
  const [width, height] = [canvas.clientWidth, HEIGHT_PX];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  const all = lines.flatMap(({ series }) => series.values);
  const low = Math.min(0, ...all);
  const high = Math.min(Math.max(0, ...all), ceiling);
  const toY = (value: number): number =>
    height - 2 - ((Math.min(value, high) - low) / (high - low || 1)) * (height - 4);
  context.fillStyle = "#2a3550";
  context.fillRect(0, toY(0), width, 1);
  for (const { color, series } of lines) {
    Object.assign(context, { strokeStyle: color, lineWidth: 1.5, lineJoin: "round" });
    context.beginPath();
    for (const [index, time] of series.times.entries())
      context.lineTo(((time - from) / (to - from || 1)) * width, toY(series.values[index] ?? 0));
    context.stroke();
  }
  Object.assign(context, { fillStyle: "#8492b0", font: "10px system-ui, sans-serif", textBaseline: "top" });
  context.textAlign = "right";
  context.fillText(shortNumber(high), width - 3, 3);
}

export function Graph(props: GraphProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) draw(canvas.current, props);
  });
  return (
    <figure>
      <figcaption>
        <span class="name">{props.title}</span>
        {props.lines.map(({ series, color, label }) => (
          <span style={{ color }}>
            {label} {shortNumber(series.values.at(-1) ?? 0)}
          </span>
        ))}
      </figcaption>
      <canvas ref={canvas} />
    </figure>
  );
}
