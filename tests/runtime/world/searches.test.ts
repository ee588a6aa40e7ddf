// The grid of walls and the tree of bodies must give exactly the results of a brute-force search.
import fc from "fast-check";
import { expect, test } from "vitest";
import { MISS, sweepRect } from "../../../runtime/world/geometry.ts";
import { createRocket } from "../../../runtime/world/rocket.ts";
import { angleOffNose, Scanner } from "../../../runtime/world/scan.ts";
import { ExactView } from "../../../runtime/world/view.ts";
import { WallGrid } from "../../../runtime/world/wall-grid.ts";

// Round numbers make ties and exact touches common.
const round = fc.integer({ min: -12, max: 12 }).map((steps) => steps * 25);
const coordinate = fc.oneof(
  round,
  round,
  fc.integer({ min: -4e5, max: 4e5 }).map((steps) => steps / 997),
);
const size = fc.oneof({ arbitrary: fc.constantFrom(0, 1, 25, 50, 7.3), weight: 12 }, fc.constantFrom(600, 1e10));

test("a sweep through the grid strikes the wall that a loop over all of them would", () => {
  const walls = fc.array(fc.record({ x: coordinate, y: coordinate, width: size, height: size }), {
    maxLength: 150,
    size: "max",
  });
  const move = fc.oneof({ arbitrary: coordinate, weight: 8 }, fc.constantFrom(0, 1e-12, -6, 1e12));
  const sweeps = fc.array(fc.tuple(coordinate, coordinate, move, move, fc.constantFrom(0, 0, 12, 25, 500)), {
    minLength: 40,
    maxLength: 40,
  });
  const outcomes = new Set();
  const property = fc.property(walls, sweeps, (rects, queries) => {
    const grid = new WallGrid(rects);
    for (const [x, y, dx, dy, radius] of queries) {
      const fractions = rects.map((wall) => sweepRect(x, y, dx, dy, wall, radius));
      const first = Math.min(...fractions);
      const found = [grid.sweep(x, y, dx, dy, radius), grid.hitIndex, grid.sweep(x, y, dx, dy, radius, true) === MISS];
      expect(found).toEqual([first, first === MISS ? -1 : fractions.indexOf(first), first === MISS]);
      outcomes.add(Math.sign(first) * (first === MISS ? 2 : 1));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(outcomes).toEqual(new Set([0, 1, 2]));
});

test("a scan through the tree finds what a sort of every body would, in the same order", () => {
  const places = fc.array(fc.tuple(coordinate, coordinate, fc.constantFrom("a", "b", "c")), {
    maxLength: 300,
    size: "max",
  });
  const query = fc.record({
    range: fc.constantFrom(0, 100, 125, 300, Number.POSITIVE_INFINITY),
    halfAngle: fc.constantFrom(0, 0.3, Math.PI / 4, Math.PI / 2, 2, Math.PI),
    limit: fc.constantFrom(0, 1, 2.5, 6, Number.POSITIVE_INFINITY),
  });
  const heading = fc.constantFrom(0, Math.PI / 4, Math.PI / 2, -2, 1);
  const scans = fc.array(fc.tuple(coordinate, coordinate, heading, query), { minLength: 10, maxLength: 10 });
  const scanner = new Scanner();
  let found = 0;
  const property = fc.property(places, scans, (bodies, questions) => {
    const rockets = bodies.map(([x, y, team], index) => ({ id: index + 1, x, y, team }));
    const view = new ExactView({ rockets, players: [], walls: [], bounds: null });
    for (const [x, y, heading, { range, halfAngle, limit }] of questions) {
      const rocket = createRocket({ id: 999, owner: 1, team: "a", position: { x, y }, heading, speed: 1 });
      const distance = (body) => Math.sqrt((body.x - x) * (body.x - x) + (body.y - y) * (body.y - y));
      const expected = rockets
        .filter(
          (body) => body.team !== "a" && distance(body) <= range && angleOffNose(rocket, body) <= halfAngle + 1e-12,
        )
        .sort((a, b) => distance(a) - distance(b) || a.id - b.id)
        .slice(0, limit);
      const count = scanner.scan(
        view,
        rocket,
        { kind: "rocket", blockedBy: "walls", range, halfAngle, limit },
        { left: 1e9 },
      );
      expect(scanner.found.slice(0, count).map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
      found += count;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(found).toBeGreaterThan(1000);
});
