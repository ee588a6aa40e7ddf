import { describe, expect, onTestFinished, test } from "vitest";
import { compileMod, loadEngine } from "#runtime";
import { navigatorFor } from "../../../game/sim/controllers/navigation.ts";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS, MAX_PITS, mapNamesFor, parseMap } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { pushOut } from "../../../game/sim/players/movement.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { isDivided, sidesOf } from "../../../game/sim/sides.ts";
import { restoreMatch, saveMatch } from "../../../game/sim/snapshot.ts";
import { guidance } from "../../support/fly.ts";

const engine = await loadEngine();
const rect = (x, y, width, height) => ({ x, y, width, height });
const mapWith = (fields) =>
  parseMap({
    format: 1,
    bounds: rect(0, 0, 1000, 600),
    spawns: [
      [100, 300],
      [900, 300],
    ],
    ...fields,
  });
const seatOf = (team, control = { type: "input" }, position = undefined) => ({ name: team, team, control, position });

function start(setup, members = "") {
  const logs = [];
  const match = new Match(engine, { seed: 1, rules: RULESETS.classic, ...setup }, ({ text }) => logs.push(text));
  onTestFinished(() => match.close());
  match.apply({ type: "load", mod: compileMod({ id: "m", files: { "m.ts": guidance(members) } }) });
  return { match, logs };
}

test("a pit stops running, the dash and knockback, and not a rocket or its blast", () => {
  const map = mapWith({ pits: [rect(300, 0, 1, 600)] });
  const seats = [seatOf("a", undefined, { x: 200, y: 300 }), seatOf("b", undefined, { x: 330, y: 300 })];
  const { match } = start({ ...map, seats });
  const input = { ...NO_INPUT, moveX: 1, dash: true, aimX: 900, aimY: 300, mod: "m" };
  match.apply({ type: "input", seat: 0, input });
  match.seat(1).player.knockback.x = -5000;
  for (let tick = 0; tick < 60; tick++) match.step();
  expect(match.players.map(({ x }) => Math.round(x))).toEqual([284, 317]);
  match.apply({ type: "input", seat: 0, input: { ...input, fire: true } });
  for (let tick = 0; tick < 5; tick++) match.step();
  expect(match.seat(1).player.health).toBe(25);
});

test("a pilot sees over a pit, finds it in world.pits, and is routed round it", () => {
  const map = mapWith({ pits: [rect(400, 100, 200, 500)] });
  const seats = [seatOf("a", { type: "pilot", mod: "m" }, map.spawns[0]), seatOf("b", undefined, map.spawns[1])];
  const { match, logs } = start(
    { ...map, rules: RULESETS.standoff, seats },
    `pilot: { tick({ player, world }) {
      if (world.time === 0.5) console.log(world.pits[0].width, player.scan().length);
      player.move(world.route(player.position, vec(900, 500)).sub(player.position));
    } }`,
  );
  for (let tick = 0; tick < 450; tick++) match.step();
  expect(logs).toEqual(["200 1"]);
  expect(match.seat(0).player.x).toBeGreaterThan(880);
});

test.each([
  [{ pits: [rect(50, 250, 100, 100)] }, /spawns\[0\].* is in a pit/],
  [{ pits: [rect(400, 0, 200, 600)], pickups: [[500, 300]] }, /pickups\[0\].* is in a pit/],
  [{ pits: Array(MAX_PITS + 1).fill(rect(400, 0, 1, 1)) }, /pits.*64/],
])("a map with misplaced or too many pits is refused (%#)", (fields, message) => {
  expect(() => mapWith(fields)).toThrow(message);
});

test.each([
  ["one pit from edge to edge", true, { pits: [rect(400, 0, 200, 600)] }],
  ["two pits that overlap", true, { pits: [rect(300, 0, 200, 320), rect(480, 300, 200, 300)] }],
  ["a pit and a wall", true, { pits: [rect(400, 0, 200, 300)], walls: [rect(450, 310, 20, 290)] }],
  ["a pit with a bridge", false, { pits: [rect(400, 0, 200, 280), rect(400, 314, 200, 286)] }],
  ["a pit with every spawn on one side", false, { pits: [rect(940, 0, 20, 600)] }],
  ["a wall alone", false, { walls: [rect(400, 0, 200, 600)] }],
])("%s divides a map: %s", (_, expected, fields) => {
  expect(isDivided(mapWith(fields))).toBe(expected);
});

test("classic and advanced fights keep their four maps", () => {
  for (const ruleset of ["classic", "advanced"])
    expect(mapNamesFor(ruleset)).toEqual(["courtyard", "flats", "pillars", "warren"]);
  expect(mapNamesFor("standoff").length).toBeGreaterThan(1);
});

describe.each(mapNamesFor("standoff"))("on %s", (name) => {
  const map = MAPS[name];
  const sides = sidesOf(map);
  const sideAt = (point) => sides.findIndex(([spawn]) => navigatorFor(map).nextWaypoint(spawn, point));

  test("there are two equal sides, and a way between the spawn points of each", () => {
    const half = map.spawns.length / 2;
    expect(sides.map((spawns) => spawns.map(sideAt))).toEqual([Array(half).fill(0), Array(half).fill(1)]);
  });

  test("bots fight over the pit, and each team keeps its side through respawns and a snapshot", () => {
    const options = { mode: "teams", skill: "hard", bots: 3, ruleset: "standoff" };
    const { match: first } = start(setupFor(options, map, ["m"], 3));
    first.apply({ type: "seat", seat: 0, setup: seatOf("Orange", { type: "bot", skill: "hard", mods: ["m"] }) });
    const match = restoreMatch(engine, saveMatch(first));
    onTestFinished(() => match.close());
    const places = new Set();
    let shots = 0;
    while (match.tick < 1500) {
      match.step();
      shots += match.events.filter(({ type }) => type === "fired").length;
      if (match.tick % 100 !== 0) continue;
      for (const player of match.players)
        places.add(`${player.team} ${sideAt(player)} ${pushOut({ ...player }, 15.9, map)}`);
      const victim = match.players[0];
      if (match.tick % 300 === 0) {
        victim.health = 0;
        match.players.shift();
        match.seat(victim.seat).deaths++;
      }
    }
    expect([...places].sort()).toEqual(["Blue 0 false", "Orange 1 false"]);
    expect(shots).toBeGreaterThan(10);
  });
});
