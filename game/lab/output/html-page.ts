/** What the lab's reports have in common. A report is one page with no scripts, fonts or other files. */

import type { Interval } from "../results.ts";
import { COLORS, type Content, Markup, svg, tag } from "./markup.ts";

const BASE_STYLE = `
body { max-width: 1120px; margin: 32px auto; padding: 0 20px; background: #fff; color: ${COLORS.text}; font: 14px/1.5 system-ui, sans-serif; }
h1 { margin-bottom: 0; overflow-wrap: anywhere; } h2 { margin: 36px 0 2px; } h3 { margin: 0; } p { margin: 2px 0 10px; color: ${COLORS.quiet}; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 6px; border-bottom: 1px solid ${COLORS.grid}; text-align: right; white-space: nowrap; }
th { color: ${COLORS.quiet}; font-weight: 500; font-size: 12px; } tr > :first-child { text-align: left; }
svg { vertical-align: middle; }`;

const BAR = { width: 80, height: 12 };

export function rateBar(name: string, rate: number, [low, high]: Interval, color: string): Markup {
  const { width, height } = BAR;
  return svg(
    width,
    height,
    `${name} and its 95% interval`,
    tag("rect", { width, height, fill: COLORS.grid }),
    tag("rect", { width: width * rate, height, fill: color }),
    tag("rect", { x: width * low, y: height / 2 - 0.75, width: width * (high - low), height: 1.5, fill: COLORS.text }),
  );
}

/** @param style Trusted CSS, which is not escaped. */
export function htmlPage(title: string, style: string, ...content: Content[]): string {
  const meta = new Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">');
  const head = tag("head", {}, meta, tag("title", {}, title), tag("style", {}, new Markup(BASE_STYLE + style)));
  return `<!doctype html>\n${tag("html", { lang: "en" }, head, tag("body", {}, tag("h1", {}, title), content)).source}\n`;
}
