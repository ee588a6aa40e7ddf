import { expect, test } from "vitest";
import { isInSight } from "../../game/sim/controllers/navigation.ts";
import { MAPS, mapNamesFor } from "../../game/sim/map.ts";
import { Match } from "../../game/sim/match.ts";
import { pushOut } from "../../game/sim/players/movement.ts";
import { PLAYER_RADIUS, RULESET_NAMES, RULESETS } from "../../game/sim/rules.ts";
import { cli } from "../support/cli.ts";
import { engine, shipped } from "../support/fly.ts";
import { tempFolder } from "../support/folders.ts";

/** Every place on a 50 u grid where a player fits. */
function standingRoom(map) {
  const steps = (length) => Array.from({ length: length / 50 }, (_, index) => 25 + 50 * index);
  const grid = steps(map.bounds.width).flatMap((x) => steps(map.bounds.height).map((y) => ({ x, y })));
  return grid.filter((point) => !pushOut({ ...point }, PLAYER_RADIUS, map));
}

test.each(mapNamesFor("standoff"))("on %s a rocket flies for a second, and no place is hidden for long", (name) => {
  const map = MAPS[name];
  const { maxSpeed, seekerRange, sensorRange } = RULESETS.standoff;
  const [left, right] = [true, false].map((isLeft) =>
    standingRoom(map).filter(({ x }) => x < map.bounds.width / 2 === isLeft),
  );
  const distances = left.flatMap((a) => right.map((b) => Math.hypot(a.x - b.x, a.y - b.y))).sort((a, b) => a - b);
  expect(distances[0] / maxSpeed).toBeGreaterThanOrEqual(1);
  expect(distances.at(-1)).toBeLessThan(Math.min(seekerRange, sensorRange));
  const exposure = (side, other) => side.map((a) => other.filter((b) => isInSight(a, b, map)).length / other.length);
  expect(Math.min(...exposure(left, right), ...exposure(right, left))).toBeGreaterThan(0.7);
});

const VENUES = RULESET_NAMES.flatMap((ruleset) => mapNamesFor(ruleset).map((map) => [ruleset, map]));

/** Plays until each seat has hurt the other, and returns those that never did. */
function skirmish(pilots, weapon, ruleset, map) {
  const seats = pilots.map((mod, seat) => ({
    name: "ab"[seat],
    team: "ab"[seat],
    control: { type: "pilot", mod, weapon },
  }));
  const match = new Match(engine, { ...MAPS[map], seed: 1, rules: RULESETS[ruleset], seats, timeLimit: 90 });
  for (const id of new Set([...pilots, weapon])) match.apply({ type: "load", mod: shipped[id] });
  const harmless = new Set([0, 1]);
  while (!match.isOver && harmless.size > 0) {
    match.step();
    for (const { type, by, player } of match.events)
      if (type === "hurt" && by.seat !== player.seat) harmless.delete(by.seat);
  }
  const { faults } = match.mods.mod(pilots[0]);
  match.close();
  return { pilots, weapon, ruleset, map, harmless: [...harmless], faults };
}

const hasFailed = ({ harmless, faults }) => harmless.length > 0 || faults.length > 0;

test.each(["sparring", "dodger", "evader", "veteran"])(
  "%s finds and hurts its twin on every map",
  { tags: "long" },
  (id) => {
    expect(VENUES.map((venue) => skirmish([id, id], id, ...venue)).filter(hasFailed)).toEqual([]);
  },
);

test("sparring hurts its twin with any shipped rocket", { tags: "long" }, () => {
  const skirmishes = Object.keys(shipped).map((weapon) =>
    skirmish(["sparring", "sparring"], weapon, "classic", "courtyard"),
  );
  expect(skirmishes.filter(hasFailed)).toEqual([]);
});

test("veteran takes less damage from a chasing rocket when it learns", { tags: "long" }, async () => {
  const flags = ["--scenario", "veteran/habit", "--trials", "20", "--json"];
  const { results } = JSON.parse(
    (await cli(tempFolder({}), "compare", "veteran", "veteran:stubborn", ...flags)).stdout,
  );
  const [learning, stubborn] = results.map(({ overall }) => overall.damageTaken);
  expect(learning).toBeLessThan(0.8 * stubborn);
});
