import { describe, expect, test } from "vitest";
import { navigatorFor } from "../../../game/sim/controllers/navigation.ts";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS, mapNamesFor } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { pushOut } from "../../../game/sim/players/movement.ts";
import { detectThreat } from "../../../game/sim/players/threats.ts";
import { DEFAULT_RULES } from "../../../game/sim/rules.ts";
import { ModTally, teamScores } from "../../../game/sim/scoring.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";

/** A player at the origin, and an enemy who stands still. */
function duel(more = {}, enemyX = 600) {
  const seats = [
    { name: "me", team: "a", control: { type: "input" }, position: { x: 0, y: 0 } },
    { name: "foe", team: "b", control: { type: "straight" }, position: { x: enemyX, y: 0 }, health: 20 },
  ];
  const match = new Match(engine, {
    seed: 1,
    rules: DEFAULT_RULES,
    walls: [],
    bounds: null,
    spawns: [],
    seats,
    ...more,
  });
  const events = [];
  const step = (ticks = 1) => {
    for (let tick = 0; tick < ticks; tick++) {
      match.step();
      events.push(...match.events);
    }
  };
  const input = (change) => match.apply({ type: "input", seat: 0, input: { ...NO_INPUT, aimX: 100, ...change } });
  const attack = (source, heading = Math.PI) =>
    match.step([
      { type: "load", mod: modOf(source) },
      { type: "shot", seat: 1, mod: "test", heading },
    ]);
  return { match, me: match.seats[0], events, step, input, attack };
}

describe("a player's abilities", () => {
  test("the dash covers ground, and has a cooldown", () => {
    const { me, events, step, input } = duel();
    input({ dash: true, aimX: 0, aimY: 9999 });
    step(250);
    expect([Math.round(me.player.y / 10), events.filter(({ type }) => type === "dashed").length]).toEqual([15, 1]);
    step();
    expect(me.player.vy).toBeGreaterThan(500);
  });

  test.each([
    ["in range", 40, [], "shot-down"],
    ["out of range", 20, [], "hit"],
    ["behind a wall", 40, [{ x: 100, y: -5, width: 1, height: 10 }], "wall"],
  ])("the gun at a rocket that is %s", (_, ticks, walls, reason) => {
    const { me, events, step, input, attack } = duel({ walls });
    attack(guidance(""));
    step(ticks);
    input({ gun: true });
    input({});
    step(60);
    expect(events.find(({ type }) => type === "ended").outcome.reason).toBe(reason);
    expect(me.player.health === 125).toBe(reason !== "hit");
  });

  test("the gun wounds players, and the frag limit ends the match", () => {
    const { match, me, events, step, input } = duel({ fragLimit: 1 }, 200);
    input({ gun: true });
    step(60);
    expect([match.seats[1].player.health, match.isOver]).toEqual([5, false]);
    step();
    expect([me.frags, match.isOver, match.players.length, events.at(-1).by.mod]).toEqual([1, true, 1, "the gun"]);
  });

  test("a pickup heals only the hurt, and comes back", () => {
    const { me, step } = duel({ pickups: [{ x: 20, y: 0 }] });
    step(10);
    me.player.health = 10;
    step(1500);
    expect(me.player.health).toBe(60);
    step();
    expect(me.player.health).toBe(110);
  });
});

test.each([
  ["flies straight at the player", "", Math.PI, true],
  ["flies wide", "", 2.6, false],
  ["flies wide with a lock", "tick({ rocket }) { rocket.lock(rocket.scan()[0]); }", 2.6, true],
  ["steers at the player with no lock", "tick({ rocket }) { rocket.steerTo(rocket.scan()[0].position); }", 2.6, true],
  ["turns away", "tick({ rocket }) { rocket.turn(-500); }", 2.6, false],
])("the lock detector, for a rocket that %s", (_, members, heading, isDetected) => {
  const { match, me, attack } = duel();
  attack(guidance(members), heading);
  expect(detectThreat(me.player, match) !== undefined).toBe(isDetected);
});

test("the tally counts a salvo as one shot, teams share their frags, and time ends a match", () => {
  const { match, events, step } = duel({ timeLimit: 1 });
  match.apply({ type: "load", mod: modOf(guidance("airframe: { salvo: 4 }")) });
  match.step([0, 1].map((heading) => ({ type: "shot", seat: 0, mod: "test", heading })));
  events.push(...match.events);
  step(99);
  const tally = new ModTally();
  tally.observe(events);
  expect([tally.report(), match.isOver]).toEqual([[{ mod: "test", shots: 2, hits: 1, kills: 1, downed: 0 }], true]);
  expect(
    teamScores([
      { team: "a", frags: 1 },
      { team: "b", frags: 2 },
      { team: "a", frags: 2 },
    ]),
  ).toEqual([
    ["a", 3],
    ["b", 2],
  ]);
});

describe.each(mapNamesFor("classic"))("bots on %s", (name) => {
  const map = MAPS[name];
  const start = (setup) => {
    const match = new Match(engine, setup);
    for (const id of new Set(setup.seats.flatMap(({ control }) => control.mods)))
      match.apply({ type: "load", mod: shipped[id] });
    return match;
  };

  test("can get from every spawn point to every other, and to every pickup", () => {
    const places = [...map.spawns, ...map.pickups];
    expect(places.filter((to) => !navigatorFor(map).nextWaypoint(map.spawns[0], to))).toEqual([]);
  });

  test("never start on top of each other while a spawn point is free", () => {
    const lineup = { mode: "spectate", skill: "easy", bots: map.spawns.length };
    for (let seed = 0; seed < 20; seed++) {
      const match = start(setupFor(lineup, map, [], seed));
      expect(new Set(match.players.map(({ x, y }) => `${x},${y}`)).size).toBe(map.spawns.length);
      match.close();
    }
  });

  test("finish 20 matches with nobody stuck, nobody in a wall and no fault", { tags: "long" }, () => {
    const ids = Object.keys(shipped);
    const troubles = [];
    let deaths = 0;
    for (let seed = 0; seed < 20; seed++) {
      const lineup = {
        mode: "spectate",
        skill: ["easy", "normal", "hard"][seed % 3],
        bots: 3,
        fragLimit: 3,
        minutes: 0.25,
      };
      const match = start(
        setupFor(
          lineup,
          map,
          [0, 1, 2].map((place) => ids[(seed + place * 3) % ids.length]),
          seed,
        ),
      );
      const lastMoved = new Map();
      while (!match.isOver) {
        match.step();
        for (const { id, x, y } of match.players) {
          const last = lastMoved.get(id);
          if (!last || Math.hypot(x - last.x, y - last.y) > 40) lastMoved.set(id, { x, y, tick: match.tick });
          else if (match.tick - last.tick === 400) troubles.push(`seed ${seed}: stuck at ${x}, ${y}`);
          if (pushOut({ x, y }, 15.9, map)) troubles.push(`seed ${seed}: in a wall at ${x}, ${y}`);
        }
      }
      troubles.push(...match.mods.mods().flatMap(({ faults }) => faults));
      deaths += match.seats.reduce((sum, seat) => sum + seat.deaths, 0);
      match.close();
    }
    expect(troubles).toEqual([]);
    expect(deaths).toBeGreaterThan(5);
  });

  test("the top skill beats the bottom in nine of ten", () => {
    const wins = Array.from({ length: 10 }, (_, seed) => {
      const seats = ["hard", "easy"].map((skill) => ({
        name: skill,
        team: skill,
        control: { type: "bot", skill, mods: ["quake3", "dumbfire", "ut2004-seeker"] },
      }));
      const match = start({
        ...map,
        seed,
        rules: DEFAULT_RULES,
        seats: seed % 2 ? seats : seats.toReversed(),
        fragLimit: 3,
        timeLimit: 180,
      });
      while (!match.isOver) match.step();
      match.close();
      const frags = Object.fromEntries(match.seats.map((seat) => [seat.setup.name, seat.frags]));
      return frags.hard > frags.easy;
    });
    expect(wins.filter(Boolean).length).toBeGreaterThanOrEqual(9);
  });
});

test.each([
  ["spectate", 3, 3],
  ["spectate", 1, 2],
  ["deathmatch", 3, 3],
])("%s with %i bots asked for has %i", (mode, bots, expected) => {
  const { seats } = setupFor({ mode, skill: "easy", bots }, MAPS.flats, [], 1);
  expect(seats.filter(({ control }) => control.type === "bot")).toHaveLength(expected);
});
