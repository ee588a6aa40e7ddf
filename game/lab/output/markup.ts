/** Builds SVG and HTML. Every string is escaped and only a `Markup` is not, so a name cannot inject markup. */

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | false | undefined | readonly Content[];
export type Attributes = Readonly<Record<string, string | number>>;

function escaped(text: string): string {
  // XML has no way at all to write most control characters, or half of a surrogate pair.
  return text
    .replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function join(content: Content): string {
  if (content instanceof Markup) return content.source;
  return typeof content === "string" ? escaped(content) : (content || []).map(join).join("");
}

export function round(value: number): number {
  return Math.round(value * 10) / 10;
}

export function tag(name: string, attributes: Attributes, ...content: Content[]): Markup {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : escaped(value)}"`,
  );
  return new Markup(`<${name}${written.join("")}>${join(content)}</${name}>`);
}

export const COLORS = {
  text: "#1f2937",
  quiet: "#667085",
  grid: "#e8ebf0",
  wall: "#98a2b3",
  pit: "#b08d57",
  field: "#fafbfc",
} as const;

/** The Okabe-Ito palette, which is safe for common kinds of colour blindness, and then colours from Paul Tol's. */
const SERIES = [
  "#0072b2",
  "#d55e00",
  "#009e73",
  "#cc79a7",
  "#e69f00",
  "#56b4e9",
  "#332288",
  "#999933",
  "#882255",
  "#000000",
];

export function seriesColor(index: number): string {
  return SERIES[index % SERIES.length] ?? COLORS.text;
}

export function svg(width: number, height: number, title: string, ...content: Content[]): Markup {
  const frame = { xmlns: "http://www.w3.org/2000/svg", viewBox: `0 0 ${width} ${height}`, width, height, role: "img" };
  const style = { "font-family": "system-ui, sans-serif", "font-size": 12, fill: COLORS.text };
  return tag(
    "svg",
    { ...frame, ...style },
    tag("title", {}, title),
    tag("rect", { width, height, fill: "#fff" }),
    content,
  );
}

/** Returns about `count` round values between `from` and `to`. */
export function axisTicks(from: number, to: number, count: number): number[] {
  const rough = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}
