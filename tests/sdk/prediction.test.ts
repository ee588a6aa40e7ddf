import fc from "fast-check";
import { expect, test } from "vitest";
import { MAPS } from "../../game/sim/map.ts";
import { arena, enemy, evaluate, fly, guidance, modOf, readCase, SHOOTER, shipped } from "../support/fly.ts";

const { walls, bounds, spawns } = MAPS.warren;
const IN_WARREN = { walls, bounds, players: [{ ...SHOOTER, position: [spawns[0].x, spawns[0].y] }] };

/** Predicts a sequence at age 0.1, in the middle of a turn, and then flies it. */
function predictAndFly({ command, onWall, ruleset, legs, heading, speed }) {
  const source = guidance(
    `airframe: { speed: ${speed}, onWall: "${onWall}", salvo: 2 },
    state: () => ({ ticks: -10 }),
    tick({ rocket, state }) {
      const tick = state.ticks++;
      if (tick < 0) return rocket.turn(900);
      if (tick === 0 && rocket.salvo.index === 0) {
        const commands = LEGS.flatMap(({ x, y }) => (COMMAND === "turn" ? [x] : [x, y]));
        const durations = LEGS.map(({ ticks }) => ticks / 100);
        const [, { path, ...rest }] = rocket.predict([...commands.map((value) => -value), ...commands], { command: COMMAND, durations, path: true });
        console.log(JSON.stringify(rest));
        for (const { x, y } of path) console.log(JSON.stringify([x, y]));
      }
      let left = tick;
      const leg = LEGS.find(({ ticks }) => (left -= ticks) < 0);
      if (leg) rocket[COMMAND](COMMAND === "turn" ? leg.x : leg);
    }`,
    `const LEGS = ${JSON.stringify(legs)}, COMMAND = "${command}";`,
  );
  const { match, load, fire, step, said, report } = arena({ ...IN_WARREN, ruleset });
  load(source);
  fire("test", heading);
  step(10);
  const [rocket] = match.rockets;
  if (!rocket || rocket.isStuck) return match.close();
  const flown = [[rocket.x, rocket.y]];
  const ticks = legs.reduce((sum, leg) => sum + leg.ticks, 0);
  while (flown.length <= ticks && match.rockets.includes(rocket) && !rocket.isStuck) {
    step();
    flown.push([rocket.x, rocket.y]);
  }
  expect(report().faults).toEqual([]);
  const [prediction, ...path] = said.map((line) => JSON.parse(line));
  const hitsWall = rocket.isStuck || !match.rockets.includes(rocket);
  match.close();
  return { prediction, path, flown, hitsWall, rocket };
}

test("a prediction is the match's own track, to the bit, with lag, limits, bounces and walls", () => {
  const part = fc.integer({ min: -3000, max: 3000 }).filter((value) => value !== 0);
  const flights = fc.record({
    command: fc.constantFrom("turn", "accelerate", "steerAlong", "steerTo"),
    onWall: fc.constantFrom("explode", "bounce", "stick"),
    ruleset: fc.constantFrom("classic", "advanced"),
    legs: fc.array(fc.record({ x: part, y: part, ticks: fc.integer({ min: 1, max: 40 }) }), {
      minLength: 1,
      maxLength: 5,
    }),
    heading: fc.integer({ min: -31, max: 31 }).map((tenths) => tenths / 10),
    speed: fc.constantFrom(300, 700, 1500),
  });
  const seen = new Set();
  fc.assert(
    fc.property(flights, (flight) => {
      const result = predictAndFly(flight);
      fc.pre(result !== undefined);
      const { prediction, path, flown, hitsWall, rocket } = result;
      expect(path).toEqual(flown);
      expect(prediction).toMatchObject({ hitsWall, position: { x: rocket.x, y: rocket.y } });
      expect([prediction.velocity.x, prediction.velocity.y]).toEqual([rocket.vx + 0, rocket.vy + 0]);
      seen.add(rocket.isStuck ? "stuck" : hitsWall ? "exploded" : rocket.bounces > 1 ? "bounced" : "flew");
    }),
    { seed: 21, numRuns: 150 },
  );
  expect([...seen].sort()).toEqual(["bounced", "exploded", "flew", "stuck"]);
});

test("the miss is the nearest approach to a mover, between steps too, and only until a wall", () => {
  const target = "{ position: { x: 455, y: 300 }, velocity: { x: 0, y: -400 } }";
  const both = `[0, 1].map((step) => rocket.predict([0], { durations: [1], step, target: ${target} })[0])`;
  const [fine, coarse] = evaluate(both);
  const { time, distance } = evaluate(
    `sdk.closestApproach(rocket, { position: vec(455, 300), velocity: vec(0, -400) })`,
  );
  for (const { miss, missTime } of [fine, coarse])
    expect([miss, missTime]).toEqual([expect.closeTo(distance, 9), expect.closeTo(time, 9)]);
  expect([fine.time, fine.hitsWall, fine.path]).toEqual([1, false, undefined]);
  for (const stopped of evaluate(both, { walls: [{ x: 180, y: -9, width: 1, height: 18 }] }))
    expect(stopped).toMatchObject({
      hitsWall: true,
      time: expect.closeTo(0.2),
      miss: expect.closeTo(Math.hypot(275, 220)),
    });
  expect(evaluate("rocket.predict([0], { durations: [1], target: null })[0].miss === Infinity")).toBe(true);
});

test("the miss follows a bounce", () => {
  const tick = `const [{ miss, missTime }] = rocket.predict([0], { durations: [1], step: 1, target: { position: vec(-200, 7), velocity: Vec.zero } });
    console.log(miss.toFixed(1), missTime.toFixed(2));`;
  const scenario = { walls: [{ x: 300, y: -9, width: 1, height: 18 }] };
  expect(
    fly(guidance(`airframe: { speed: 1000, onWall: "bounce" }, tick({ rocket }) { ${tick} }`), scenario).said,
  ).toEqual(["7.0 0.80"]);
});

test("predicting gives no command, and no prediction changes under the mod that keeps it", () => {
  const tick = `const kept = (state.kept ??= rocket.predict([2000], { durations: [0.5], path: true })[0]);
    state.text ??= JSON.stringify(kept);
    rocket.predict(new Float64Array(200).fill(-500), { durations: [0.1], path: true });
    if (JSON.stringify(kept) !== state.text) throw new Error("changed");`;
  const { faults, rocket } = fly(guidance(`tick({ rocket, state }) { ${tick} }`), { duration: 0.2 });
  expect([faults, rocket.track.at(-1)[2]]).toEqual([[], 0]);
});

test.each([
  ["[0]", "options such as { durations: [1] }, but got undefined"],
  ["[[0], [1]], { durations: [1] }", "commands as a flat list of numbers, but got [[0], [1]]"],
  ["new Float32Array(1), { durations: [1] }", "commands as a flat list of numbers, but got Float32Array [0]"],
  ["[0], { durations: 1 }", "durations as a flat list of numbers, but got 1"],
  ["[0], { durations: [] }", "1 to 256 durations, but got 0"],
  ["[0], { durations: new Float64Array(257) }", "1 to 256 durations, but got 257"],
  ["[0, 0], { durations: [1, -1] }", "durations of 0 or more, but got -1 at index 1"],
  ["[0, 0], { durations: [20, 10.5] }", "durations of at most 30 s in all, but got 30.5 s"],
  ["[0], { durations: [Infinity] }", "at most 30 s in all, but got Infinity s"],
  ["[0, 0, 0], { durations: [1, 1] }", "2 numbers for each sequence of 2 turn commands, but got 3 in all"],
  ["new Float64Array(4097), { durations: [1] }", "at most 4096 sequences, but got 4097"],
  ["[0, NaN], { durations: [1] }", "finite commands, but got NaN at index 1"],
  ["[1, 0, 0, 0], { durations: [1], command: 'steerAlong' }", "directions that are not zero, but got one at index 2"],
  ["[0], { durations: [1], command: 'coast' }", 'a command of "turn", "accelerate", "steerAlong" or "steerTo"'],
  ["[0], { durations: [1], step: NaN }", "a step in seconds, but got NaN"],
  ["[0], { durations: [1], target: vec(1, 2) }", "a target with a position and a velocity, but got vec(1, 2)"],
  ["[0], { durations: [1], target: { position: vec(1e300, 0), velocity: Vec.zero } }", "within ±1000000000000000"],
  ["Object.create(Float64Array.prototype), { durations: [1] }", "lists of numbers"],
])("predict(%s) is a fault that names the cause", (args, cause) => {
  const { faults } = fly(guidance(`tick({ rocket }) { rocket.predict(${args}); }`));
  expect(faults).toMatchObject([{ kind: "command", line: 2, message: expect.stringContaining(cause) }]);
});

test("a misspelt option gets a warning", () => {
  const { said } = fly(guidance("tick({ rocket }) { rocket.predict([0], { durations: [1], taget: rocket }); }"));
  expect(said).toEqual([expect.stringContaining('rocket.predict ignores "taget"')]);
});

test("commands whose buffer a getter takes away are no commands", () => {
  const options = "{ durations: [1], get target() { commands.buffer.transfer(); } }";
  expect(evaluate(`((commands) => rocket.predict(commands, ${options}))(new Float64Array(9))`)).toEqual([]);
});

test("the largest call is an overrun, which the sandbox survives", () => {
  const tick = "rocket.predict(new Float64Array(4096).fill(1), { durations: [30], path: true });";
  const { faults, reports } = fly(guidance(`tick({ rocket }) { ${tick} }`));
  expect([faults.map(({ kind }) => kind), reports[0].status]).toEqual([["budget"], "running"]);
});

test("what a prediction costs does not depend on other mods' rockets", () => {
  const opsWith = (others) => {
    const { match, fire, step, report } = arena({
      ...IN_WARREN,
      players: [...IN_WARREN.players, enemy("t", 850, 110)],
    });
    for (const id of ["pathfinder", "planner"]) match.apply({ type: "load", mod: shipped[id] });
    for (const id of ["planner", ...others]) fire(id, -1);
    step(30);
    const { ops } = report("planner").usage.hooks.think;
    match.close();
    return ops;
  };
  expect(opsWith(["pathfinder", "pathfinder"])).toBe(opsWith([]));
});

test.each(["classic", "advanced"])(
  "sixteen planners that think in the same tick, drawing, are never throttled: %s",
  (ruleset) => {
    const scenario = { ...IN_WARREN, ruleset, players: [...IN_WARREN.players, enemy("t", 1890, 650)] };
    const { match, fire, step, report } = arena(scenario);
    match.apply({ type: "load", mod: shipped.planner });
    match.apply({ type: "drawing", enabled: true });
    for (let think = 0; think < 40; think++) {
      while (match.rockets.length < 16) fire("planner", -1.4);
      step(5);
    }
    const { usage, faults } = report("planner");
    expect([usage.throttledTicks, faults, usage.hooks.think.calls]).toEqual([0, [], 16 * 40]);
    match.close();
  },
);

test.each(["sampler", "network"])("the %s takes under a twentieth of the ops on the host", (name) => {
  const [inLoops, onHost] = [name, `${name}-on-host`].map((file) => {
    const { match, fire, step, report } = arena({ others: [enemy("t", 900, 200)], rules: { opsPerTick: 1e6 } });
    match.apply({ type: "load", mod: modOf(readCase(`heavy/${file}.ts`)) });
    fire();
    step(30);
    const { think, tick } = report().usage.hooks;
    match.close();
    return (think ?? tick).ops / (think ?? tick).calls;
  });
  expect(inLoops / onHost).toBeGreaterThan(20);
});
