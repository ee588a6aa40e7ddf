import { availableParallelism, cpus } from "node:os";

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))];
}

export const median = (values) => percentile(values, 0.5);

/** The clock that a page and its workers read too. */
export const now = () => performance.timeOrigin + performance.now();

/** Prints Markdown, ready for the docs. */
export function printReport(title, headings, rows, browser) {
  const machine = [
    `${cpus()[0].model.trim()}, ${availableParallelism()} cores`,
    `Node ${process.versions.node}`,
    browser && `Chromium ${browser.version()}`,
  ];
  const lines = [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${title}\n${machine.filter(Boolean).join("; ")}\n\n${lines.join("\n")}\n`);
}
