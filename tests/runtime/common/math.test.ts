import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { atan2, cos, sin } from "../../../runtime/common/math.ts";
import { MISS, sweepRect } from "../../../runtime/world/geometry.ts";
import { ROOT } from "../../support/folders.ts";

const number = (limit) => fc.integer({ min: -1e6, max: 1e6 }).map((value) => (value / 1e6) * limit);

test("sine, cosine and arctangent agree with the engine's to 1e-14", () => {
  const property = fc.property(number(20), number(1000), (a, b) => {
    expect(Math.abs(sin(a) - Math.sin(a))).toBeLessThan(1e-14);
    expect(Math.abs(cos(a) - Math.cos(a))).toBeLessThan(1e-14);
    expect(Math.abs(atan2(a, b) - Math.atan2(a, b))).toBeLessThan(1e-14);
    expect(Math.abs(atan2(b, a) - Math.atan2(b, a))).toBeLessThan(1e-14);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("right angles are exact", () => {
  expect([cos(Math.PI / 2), sin(Math.PI), cos(Math.PI), atan2(1, 1), atan2(0, 0)]).toEqual([0, 0, -1, Math.PI / 4, 0]);
});

test("a swept circle meets a rectangle where walking it there does", () => {
  const rect = { x: -20, y: -10, width: 40, height: 20 };
  const property = fc.property(
    number(60),
    number(60),
    number(120),
    number(120),
    fc.constantFrom(0.5, 5, 16),
    (x, y, dx, dy, radius) => {
      const gapAt = (t) =>
        Math.hypot(Math.max(0, Math.abs(x + dx * t) - 20), Math.max(0, Math.abs(y + dy * t) - 10)) - radius;
      const fraction = sweepRect(x, y, dx, dy, rect, radius);
      if (fraction !== MISS) expect(gapAt(fraction)).toBeLessThan(1e-6);
      const earlier = Array.from({ length: 100 }, (_, step) => gapAt((step / 100) * Math.min(fraction, 1)));
      if (fraction > 0) expect(Math.min(...earlier)).toBeGreaterThan(-1e-6);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("nothing that a match runs uses maths that differs between engines, chance or a clock", () => {
  const layers = ["common", "world", "quickjs", "bindings", "sandbox", "diagnostics", "scheduler"];
  const files = ["game/sim", ...layers.map((layer) => `runtime/${layer}`)].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).flatMap((name) =>
      // The prelude runs inside QuickJS, whose maths is the same everywhere, and `build` does not run in a match.
      name.endsWith(".ts") && !/^(prelude|build)/.test(name) ? join(folder, name) : [],
    ),
  );
  const code = (file) => readFileSync(join(ROOT, file), "utf8").replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  const banned =
    /Math\.(a?(sin|cos|tan)h?2?|hypot|pow|exp|log\w*|cbrt|random)\b|\*\*|\b(Date|performance|Intl)[.(]|toLocale|localeCompare/;
  expect(files.length).toBeGreaterThan(30);
  expect(files.filter((file) => banned.test(code(file)))).toEqual([]);
});
