import { element, span } from "../dom.ts";

const HEIGHT_PX = 46;
const MAX_POINTS = 1500;

export function shortNumber(value: number): string {
  return Math.abs(value) >= 1000 ? Math.round(value).toLocaleString("en") : String(Number(value.toPrecision(3)));
}

/** A small live graph of one or more series against the rocket's age. */
export class Graph {
  readonly element: HTMLElement;
  private readonly canvas = element("canvas");
  private readonly series: { color: string; times: number[]; values: number[]; reading: HTMLElement; label: string }[];

  /** @param ceiling Values are clamped to this when drawn, so that one spike does not flatten the rest of the graph. */
  constructor(
    title: string,
    series: { color: string; label?: string }[],
    private readonly ceiling: number = Number.POSITIVE_INFINITY,
  ) {
    this.series = series.map(({ color, label = "" }) => {
      const reading = element("span");
      reading.style.color = color;
      return { color, label, times: [], values: [], reading };
    });
    const caption = element("figcaption", {}, span("name", title), ...this.series.map(({ reading }) => reading));
    this.element = element("figure", {}, caption, this.canvas);
  }

  add(time: number, ...values: number[]): void {
    for (const [index, { times, values: kept }] of this.series.entries()) {
      if (times.at(-1) === time) continue;
      times.push(time);
      kept.push(values[index] ?? 0);
      if (times.length > MAX_POINTS) for (const list of [times, kept]) list.shift();
    }
  }

  draw(from: number, to: number): void {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, HEIGHT_PX];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.scale(devicePixelRatio, devicePixelRatio);
    const all = this.series.flatMap(({ values }) => values);
    const low = Math.min(0, ...all);
    const high = Math.min(Math.max(0, ...all), this.ceiling);
    const toY = (value: number): number =>
      height - 2 - ((Math.min(value, high) - low) / (high - low || 1)) * (height - 4);
    context.fillStyle = "#2a3550";
    context.fillRect(0, toY(0), width, 1);
    for (const { color, label, times, values, reading } of this.series) {
      reading.textContent = `${label} ${shortNumber(values.at(-1) ?? 0)}`;
      Object.assign(context, { strokeStyle: color, lineWidth: 1.5, lineJoin: "round" });
      context.beginPath();
      for (const [index, time] of times.entries())
        context.lineTo(((time - from) / (to - from || 1)) * width, toY(values[index] ?? 0));
      context.stroke();
    }
    Object.assign(context, { fillStyle: "#8492b0", font: "10px system-ui, sans-serif", textBaseline: "top" });
    context.textAlign = "right";
    context.fillText(shortNumber(high), width - 3, 3);
  }
}
