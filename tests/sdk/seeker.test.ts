import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { setupOf } from "../../game/lab/scenarios/scenario-runner.ts";
import { Match } from "../../game/sim/match.ts";
import { RULESETS } from "../../game/sim/rules.ts";
import { NO_INPUT } from "../../game/sim/setup.ts";
import { tryLoad } from "../../runtime/scheduler/try-load.ts";
import { ally, arena, enemy, engine, evaluate, fly, guidance, modOf, scenarioOf, shipped } from "../support/fly.ts";

const ruleset = "advanced";
const EXACT = { positionNoise: 0, rangeNoise: 0, velocityNoise: 0 };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const loggedJson = (source, scenario) => fly(source, { ruleset, ...scenario }).said.map((line) => JSON.parse(line));

/** Asks everything that the SDK can answer, and logs the answers with what each cost. */
const spy = modOf(
  guidance(`airframe: { speed: 400, salvo: 2, lifetime: 1, onWall: "bounce" }, thinkEvery: 0.03,
  think({ rocket, world }) {
    const ask = (question) => { const before = world.opsLeft; return [question(), before - world.opsLeft]; };
    const far = (heading) => rocket.position.add(Vec.fromHeading(heading).scale(9000));
    const answers = [
      ...["walls", "bodies", "nothing"].flatMap((blockedBy) => ["player", "rocket"].flatMap((kind) => [
        ask(() => rocket.scan({ blockedBy, kind })), ask(() => rocket.nearest({ blockedBy, kind, range: 700, halfAngle: 0.3 }))])),
      ask(() => world.players), ask(() => world.rockets),
      ...Array.from({ length: 60 }, (_, id) => ask(() => { rocket.lock({ id }); return world.find(id); })),
      ...[0, 1, 2, 3, 4, 5].map((heading) => ask(() => world.raycast(rocket.position, far(heading), { blockedBy: "bodies", radius: 100 }))),
    ];
    let hash = 0;
    for (const letter of JSON.stringify(answers)) hash = (hash * 31 + letter.charCodeAt(0)) | 0;
    console.log(hash);
    if (rocket.age === 0.15 && rocket.salvo.index === 0 && !rocket.fragment.generation) rocket.split(2);
  }`),
  "spy",
);

describe("nothing leaks", () => {
  const MODS = [...Object.values(shipped), spy];
  /** One enemy is in plain view. The other is wherever the test puts it, with 30 rockets of its own beside it. */
  function flyBeside(position, velocity, seed) {
    const scenario = scenarioOf({
      ruleset,
      seed,
      rules: { opsPerTick: 1e9, opsPerCall: 1e8, minSpeed: 0 },
      walls: [
        ...[300, 700].map((y) => ({ x: 100, y, width: 900, height: 10 })),
        ...[100, 1000].map((x) => ({ x, y: 300, width: 10, height: 410 })),
      ],
      others: [
        enemy("seen", 900, -100, { velocity: [0, 100] }),
        ally("mate", 300, -200),
        enemy("hidden", ...position, { velocity }),
      ],
    });
    const logs = [];
    const match = new Match(engine, setupOf(scenario), ({ text }) => logs.push(text));
    for (const mod of [...MODS, modOf(guidance("airframe: { speed: 0 }"), "still")]) match.apply({ type: "load", mod });
    match.apply({ type: "drawing", enabled: true });
    for (let count = 0; count < 30; count++) match.apply({ type: "shot", seat: 3, mod: "still", heading: 0 });
    for (const { source } of MODS) match.apply({ type: "shot", seat: 0, mod: source.id, heading: 0 });
    const ticks = [];
    while (match.tick < 22) {
      match.step();
      const own = match.rockets.filter(({ seat }) => seat === 0);
      ticks.push(
        own.map((rocket) => [
          { ...rocket.command },
          rocket.lock,
          rocket.x,
          rocket.y,
          match.mods.opsOf(rocket),
          match.mods.shapesOf(rocket),
        ]),
      );
    }
    const usage = MODS.map(({ source }) => match.mods.mod(source.id)).map(({ usage, faults }) => ({ usage, faults }));
    match.close();
    return { ticks, logs, usage };
  }

  const within = (min, max) => fc.integer({ min, max });
  const hiding = fc.oneof(
    fc.tuple(within(200, 900), within(400, 600)),
    fc.tuple(within(-1200, -500), within(-100, 100)),
    fc.tuple(within(2000, 4000), within(-500, 500)),
  );
  const running = fc.tuple(within(-320, 320), within(-320, 320));

  test("moving an enemy behind a wall, behind the nose or out of range changes no command, log or op", () => {
    fc.assert(
      fc.property(hiding, running, hiding, running, fc.nat(), (here, speed, there, otherSpeed, seed) => {
        const first = flyBeside(here, speed, seed);
        expect([first.logs.length > 10, first.usage.flatMap(({ faults }) => faults)]).toEqual([true, []]);
        expect(flyBeside(there, otherSpeed, seed)).toEqual(first);
      }),
      { seed: 16, numRuns: 6 },
    );
  });

  test("the same check does notice an enemy in view", () => {
    const [first, second] = [1200, 1201].map((x) => flyBeside([x, 0], [0, 0], 1));
    expect(second.logs).not.toEqual(first.logs);
  });

  test("one rocket is never given the list that another has fetched", () => {
    const shots = [{ by: "shooter" }, { by: "shooter", headingDeg: 180 }];
    const source = guidance("tick({ world }) { console.log(world.players.length); }");
    expect(loggedJson(source, { duration: 0.02, shots, others: [enemy("t", 500, 0)] })).toEqual([2, 1, 2, 1]);
  });

  test("splitting is no way to measure again", () => {
    const source = guidance(`tick({ rocket }) {
      console.log(rocket.nearest().position.x);
      if (rocket.age === 0.01 && !rocket.fragment.generation) rocket.split(3); }`);
    const seen = loggedJson(source, { duration: 0.06, others: [enemy("t", 800, 0)] });
    expect([new Set(seen.slice(0, -3)).size, new Set(seen).size]).toEqual([1, 4]);
  });
});

describe("nothing leaks to a pilot under standoff", () => {
  /** Logs all that it can ask, with what each cost. */
  const spyPilot = modOf(
    guidance(`tick({ rocket }) { rocket.steerTo(rocket.nearest()?.position ?? rocket.aim); },
    end({ outcome }) { console.log(JSON.stringify(outcome)); },
    pilot: { thinkEvery: 0.1, think({ player, world }) {
      const ask = (question) => { const before = world.opsLeft; return [question(), before - world.opsLeft]; };
      const hideout = vec(500, 1000);
      console.log(JSON.stringify([
        ask(() => [player.id, player.position, player.health, Math.random()]),
        ...["player", "rocket"].map((kind) => ask(() => player.scan({ kind, blockedBy: "nothing" }).map(({ id, position }) => [id, position]))),
        ask(() => [world.players.length, world.rockets.length, [1, 2, 3, 4, 5].map((id) => world.find(id)?.position)]),
        ask(() => player.raycast(vec(0, 1000), vec(2000, 1000), { blockedBy: "bodies", radius: 150 })),
        ask(() => world.route(player.position, hideout)),
      ]));
      player.aim(vec(1300, 0));
      player.fire();
    } }`),
    "spy",
  );
  const PIT = { x: 900, y: -600, width: 200, height: 2000 };

  /** The pilot is killed once. One enemy is in view, and the other is behind a wall that crosses the map. */
  function play(mod, position, velocity, pits, seed) {
    const seats = [
      { name: "own", team: "own", control: { type: "pilot", mod: mod.source.id }, health: 1 },
      { name: "seen", team: "enemy", control: { type: "straight" }, position: { x: 1300, y: 0 }, health: 1e6 },
      { name: "hidden", team: "enemy", control: { type: "straight" }, position, velocity },
    ];
    const spawns = [100, 300, 500, 700, 1500, 1700].map((x) => ({ x, y: 400 }));
    const bounds = { x: 0, y: -600, width: 2000, height: 2000 };
    const walls = [{ x: 0, y: 600, width: 2000, height: 20 }];
    const logs = [];
    const setup = { seed, rules: RULESETS.standoff, bounds, walls, pits, spawns, seats };
    const match = new Match(engine, setup, ({ text }) => logs.push(text));
    match.apply({ type: "load", mod });
    const ticks = [];
    while (match.tick < 400) {
      if (match.tick === 60) match.apply({ type: "shot", seat: 0, mod: "none", heading: 0 });
      if (match.tick === 60) match.rockets.at(-1).detonating = true;
      match.step();
      const { player, input } = match.seat(0);
      ticks.push([player.x, player.y, input, match.rockets.map(({ x, y }) => [x, y]), match.mods.totalOps].flat(2));
    }
    const result = { ticks, logs, deaths: match.seat(0).deaths, faults: match.mods.mod(mod.source.id).faults };
    match.close();
    return result;
  }

  function expectNoLeak(mod, pits) {
    const first = play(mod, { x: 100, y: 700 }, { x: 0, y: 0 }, pits, 7);
    expect([first.deaths > 0, first.faults]).toEqual([true, []]);
    expect(play(mod, { x: 1900, y: 1000 }, { x: -200, y: 50 }, pits, 7)).toEqual(first);
  }

  test.each([
    ["a divided map", [PIT]],
    ["an open map", []],
  ])("on %s, moving an unseen enemy changes no answer, op or spawn point", (_, pits) => expectNoLeak(spyPilot, pits));

  test("nor anything that a shipped pilot does or spends", { tags: "long" }, () => {
    for (const mod of Object.values(shipped)) if (tryLoad(engine, mod).hasPilot) expectNoLeak(mod, [PIT]);
  });

  test("the same check does notice an enemy in view", () => {
    const [first, second] = [1200, 1201].map((x) => play(spyPilot, { x, y: 200 }, { x: 0, y: 0 }, [PIT], 7));
    expect(second.logs).not.toEqual(first.logs);
  });
});

describe("measurements", () => {
  test.each([200, 1200])("at %i u, the errors match contact.noise, with no bias and no pattern", (range) => {
    const rows = loggedJson(
      guidance(`airframe: { speed: 0, salvo: 8 }, thinkEvery: 0.05, think({ rocket }) {
        const { position, velocity, noise } = rocket.nearest();
        console.log([(position.x - ${range}) / noise.position, position.y / noise.position, velocity.x / noise.velocity, velocity.y / noise.velocity, noise.position]);
      }`),
      { duration: 10, rules: { minSpeed: 0 }, others: [enemy("t", range, 0)] },
    );
    expect(rows).toHaveLength(1600);
    for (const axis of [0, 1, 2, 3]) {
      const errors = rows.map((row) => row[axis]);
      expect(Math.abs(mean(errors))).toBeLessThan(0.1);
      expect(Math.sqrt(mean(errors.map((error) => error * error)))).toBeCloseTo(1, 1);
      expect(mean(errors.map((error) => Math.abs(error) < 1))).toBeCloseTo(0.68, 1);
      // The next axis, the next rocket and the next sample.
      for (const other of [(at) => rows[at][(axis + 1) % 4], (at) => errors.at(at - 1), (at) => errors.at(at - 8)])
        expect(Math.abs(mean(errors.map((error, at) => error * other(at))))).toBeLessThan(0.1);
    }
    // A figure that was the same each time would be exactly the true range in disguise.
    const stated = rows.map((row) => row[4]);
    expect([mean(stated), new Set(stated).size]).toEqual([expect.closeTo(10 + 0.04 * range, 0), 1600]);
  });

  test("stand for 0.05 s, and every query gives the same one", () => {
    const rows = loggedJson(
      guidance(`tick({ rocket, world }) {
        const [seen] = rocket.scan();
        const hit = world.raycast(seen.position.add(vec(-50, 0)), seen.position, { blockedBy: "bodies" });
        const all = [seen, rocket.nearest(), world.find(seen.id), world.players[1], hit.contact];
        console.log([seen.seenAt, seen.position.x, new Set(all.map(({ position, velocity }) => position.x + velocity.y)).size]);
      }`),
      { duration: 0.13, shots: [{ by: "shooter", at: 0.03 }], others: [enemy("t", 800, 0, { velocity: [300, 0] })] },
    );
    expect(rows.map(([seenAt]) => seenAt)).toEqual([0, 0, 0.05, 0.05, 0.05, 0.05, 0.05, 0.1, 0.1, 0.1]);
    expect([new Set(rows.map(([, x]) => x)).size, new Set(rows.map(([, , distinct]) => distinct))]).toEqual([
      3,
      new Set([1]),
    ]);
  });

  test("cover the cone, the range and the line of sight, and allies are exact everywhere", () => {
    const others = [
      ally("behind", -300, 0),
      enemy("edge", 500, 860),
      enemy("wide", 500, -870),
      enemy("far", 1490, 100),
      enemy("too far", 1501, 0),
      enemy("covered", 800, -200),
    ];
    const scene = { ruleset, rules: EXACT, others, walls: [{ x: 400, y: -150, width: 10, height: 100 }] };
    expect(evaluate("world.players.map(({ id }) => id)", scene)).toEqual([1, 2, 3, 5]);
    expect(evaluate("world.find(2)", { ruleset, others })).toMatchObject({
      position: { x: -300, y: 0 },
      noise: { position: 0 },
    });
  });

  test("an enemy beside a wall is in every scan, although some measurements fall inside the wall", () => {
    const walls = [{ x: 916, y: -300, width: 300, height: 600 }];
    const source = guidance(
      "airframe: { speed: 300 }, thinkEvery: 0.05, think({ rocket }) { console.log(rocket.nearest().position.x); }",
    );
    const seen = loggedJson(source, { duration: 1, walls, others: [enemy("t", 900, 0)] });
    expect([seen.length, seen.some((x) => x > 916)]).toEqual([20, true]);
  });

  test("a seeker reports the nearest 16 of each kind", () => {
    const others = Array.from({ length: 30 }, (_, index) => enemy(`e${index}`, 1400 - 40 * index, 0));
    const ids = evaluate("world.players.slice(1).map(({ id }) => id)", { ruleset, others });
    expect(ids).toEqual(Array.from({ length: 16 }, (_, index) => 16 + index));
  });

  test("the victim that `end` is given is a measurement too", () => {
    const source = guidance(
      "end({ outcome: { victim } }) { console.log([victim.position.x, victim.noise.position, victim.id]); }",
    );
    const [[x, noise, id]] = loggedJson(source, { duration: 1, others: [enemy("t", 300, 0)] });
    expect([x === 300, noise > 10, id]).toEqual([false, true, 2]);
  });

  test("one seeker rule is enough to have a seeker under classic", () => {
    expect(evaluate("rocket.nearest().noise", { rules: { positionNoise: 5 }, others: [enemy("t", -9000, 0)] })).toEqual(
      {
        position: 5,
        velocity: 0,
      },
    );
  });
});

describe("flares", () => {
  function flareWith(seed, rules = EXACT, chosen = ruleset) {
    const field = arena({
      ruleset: chosen,
      seed,
      rules,
      others: [enemy("t", 1200, 0, { velocity: [0, 100], health: 77 })],
    });
    field.load(
      guidance(`airframe: { speed: 300 }, thinkEvery: 0.5, think({ rocket, world }) {
      rocket.lock(world.find(2));
      console.log(JSON.stringify(world.players.slice(1))); }`),
    );
    field.fire();
    field.step(10);
    field.match.apply({ type: "input", seat: 1, input: { ...NO_INPUT, flare: true, gun: true } });
    field.step(50);
    const { lock } = field.match.rockets[0];
    field.step(100);
    field.match.close();
    return { lock, views: field.said.map((line) => JSON.parse(line)) };
  }

  test("a flare is a player in all but its motion, for a moment", () => {
    const { views } = flareWith(1);
    expect(views.map((contacts) => contacts.length)).toEqual([1, 2, 2, 1]);
    const [one, other] = views[1].map(({ id: _, position: __, velocity: ___, ...looks }) => looks);
    expect([other, one.health, one.isGunReady]).toEqual([one, 77, false]);
  });

  test("the old id goes to the flare about half of the time, and takes a lock with it", () => {
    const flights = Array.from({ length: 60 }, (_, seed) => flareWith(seed));
    const isFooled = ({ views }) => views[1].find(({ id }) => id === 2).velocity.x !== 0;
    expect(mean(flights.map(isFooled))).toBeGreaterThan(0.35);
    expect(mean(flights.map(isFooled))).toBeLessThan(0.65);
    for (const flight of flights)
      expect([flight.lock === 2, flight.views[3][0].id === 2]).toEqual(Array(2).fill(!isFooled(flight)));
  });

  test("there are none under classic", () => {
    expect(flareWith(1, {}, "classic").views.map((contacts) => contacts.length)).toEqual([1, 1, 1, 1]);
  });
});

describe("lag", () => {
  const accelAt = (track, row) =>
    Math.hypot(track[row + 1][3] - track[row][3], track[row + 1][4] - track[row][4]) * 100;

  test.each(["turn(1000)", "accelerate(rocket.forward.perp().scale(1000))"])(
    "%s takes effect as a first-order lag",
    (command) => {
      const { track } = fly(guidance(`airframe: { lifetime: 5 }, tick({ rocket }) { rocket.${command}; }`), {
        ruleset,
        duration: 1,
      }).rocket;
      for (const ticks of [5, 10, 30, 90])
        expect(accelAt(track, ticks - 1) / 1000).toBeCloseTo(1 - Math.exp(-ticks / 10), 2);
      expect(evaluate("rocket.limits.lag", { ruleset })).toBe(0.1);
    },
  );

  test("steerAlong overshoots, settles, and keeps its speed and its limit", () => {
    const source = guidance(
      "airframe: { speed: 600, lifetime: 5 }, launch({ rocket }) { rocket.steerAlong(vec(0, 1)); }",
    );
    const { track } = fly(source, { ruleset, duration: 3 }).rocket;
    expect(Math.min(...track.map((row) => row[3]))).toBeLessThan(-30);
    expect(track.at(-1).slice(3)).toEqual([expect.closeTo(0, 1), expect.closeTo(600, 6)]);
    expect(Math.max(...track.slice(1).map((_, row) => accelAt(track, row)))).toBeLessThanOrEqual(2000);
  });
});
