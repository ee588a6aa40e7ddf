import { describe, expect, test } from "vitest";
import { ally, arena, enemy, evaluate, fly, guidance } from "../support/fly.ts";

describe("Vec", () => {
  test.each([
    ["vec(1, 2).add({ x: 3, y: 4 })", { x: 4, y: 6 }],
    ["vec(1, 2).sub(vec(3, 5))", { x: -2, y: -3 }],
    ["vec(1, 2).scale(1.5)", { x: 1.5, y: 3 }],
    ["vec(1, 2).addScaled(vec(1, -1), 2)", { x: 3, y: 0 }],
    ["[vec(1, 2).dot(vec(3, 4)), vec(1, 0).cross(vec(0, 2)), vec(3, 4).length()]", [11, 2, 5]],
    [
      "[vec(3, 4).unit(), vec(0, 0).unit()]",
      [
        { x: 0.6, y: 0.8 },
        { x: 0, y: 0 },
      ],
    ],
    ["vec(1, 2).perp()", { x: -2, y: 1 }],
    ["Math.round(vec(2, 0).rotate(Math.PI / 2).y)", 2],
    ["[vec(0, 1).heading(), vec(1, 0).angleTo(vec(0, -1))]", [Math.PI / 2, -Math.PI / 2]],
    ["[vec(1, 1).distanceTo(vec(4, 5)), vec(1, 1).directionTo(vec(1, 9))]", [5, { x: 0, y: 1 }]],
    [
      "[vec(0, 0).lerp(vec(4, 8), 0.25), vec(6, 8).clampLength(5), Vec.fromHeading(0)]",
      [
        { x: 1, y: 2 },
        { x: 3, y: 4 },
        { x: 1, y: 0 },
      ],
    ],
    ["[vec(1, 2).equals(new Vec(1, 2)), rocket.position instanceof Vec, toRadians(180)]", [true, true, Math.PI]],
    [
      "[Object.is(vec(-0, 0).x, -0), Number.isNaN(vec(0 / 0, 1).x), vec(2 ** 40, 1e-300)]",
      [true, true, { x: 2 ** 40, y: 1e-300 }],
    ],
  ])("%s", (expression, expected) => expect(evaluate(expression)).toEqual(expected));

  test.each([
    "vec(1, 2).x = 3",
    "new Vec(1, 2).x = 3",
    "rocket.position.y = 3",
    "world.players[0].health = 0",
    "world.players.pop()",
    "params.p = 2",
  ])("%s throws, since nothing that the SDK hands out can change", (statement) => {
    const { faults } = fly(
      guidance(`params: { p: { default: 1 } }, tick({ rocket, world, params }) { ${statement}; }`),
    );
    expect(faults).toMatchObject([{ kind: "exception", line: 2, message: expect.stringContaining("TypeError") }]);
  });
});

describe("the geometry of a chase", () => {
  const crossing = "{ position: vec(1000, 0), velocity: vec(0, 320) }";
  test.each([
    [
      `sdk.intercept(vec(0, 0), 600, ${crossing})`,
      { time: expect.closeTo(1.9703, 4), point: { x: 1000, y: expect.closeTo(630.5, 1) } },
    ],
    ["sdk.intercept(vec(0, 0), 100, { position: vec(100, 0), velocity: vec(-100, 0) }).time", 0.5],
    ["sdk.intercept(vec(0, 0), 100, { position: vec(400, 0), velocity: vec(-300, 0) }).time", 1],
    [
      `[sdk.intercept(vec(0, 0), 300, ${crossing}), sdk.intercept(vec(0, 0), 99, { position: vec(9, 0), velocity: vec(99, 0) })]`,
      [null, null],
    ],
    [
      `[sdk.sightRate(rocket, ${crossing}), sdk.closingSpeed(rocket, ${crossing}), sdk.timeToGo(rocket, ${crossing})]`,
      [0.32, 900, 1000 / 900],
    ],
    ["sdk.closestApproach(rocket, { position: vec(450, 30), velocity: vec(0, 0) })", { time: 0.5, distance: 30 }],
    ["sdk.closestApproach(rocket, { position: vec(-40, 30), velocity: vec(0, 0) })", { time: 0, distance: 50 }],
  ])("%s", (expression, expected) => expect(evaluate(expression)).toEqual(expected));
});

describe("hooks", () => {
  test("run in order, think on its own schedule, each with the time since it last ran", () => {
    const hooks = ["launch", "think", "tick", "end"].map(
      (hook) => `${hook}({ world, elapsed }) { console.log("${hook}", world.time, elapsed); }`,
    );
    const { said } = fly(guidance(`airframe: { lifetime: 0.03 }, thinkEvery: 0.024, ${hooks}`), {
      duration: 1,
      shots: [{ by: "shooter", at: 0.5 }],
    });
    expect(said).toEqual([
      "launch 0.5 0",
      "think 0.5 0",
      "tick 0.5 0",
      "tick 0.51 0.01",
      "think 0.52 0.02",
      "tick 0.52 0.01",
      "end 0.53 0.03",
    ]);
  });

  test("state is a rocket's own, and shared is its team's", () => {
    const mod = guidance(
      "state: () => ({ n: 0 }), shared: () => ({ n: 0 }), tick({ rocket, state, shared }) { console.log(rocket.team, ++state.n, ++shared.n); }",
    );
    const shots = [{ by: "shooter" }, { by: "shooter" }, { by: "foe" }];
    expect(fly(mod, { others: [enemy("foe", 0, 500)], shots }).said).toEqual(["red 1 1", "red 1 2", "blue 1 1"]);
  });

  test("a value that a mod holds does not change under it, but rocket and world do", () => {
    const mod =
      guidance(`launch(context) { Object.assign(context.state, { context, at: context.rocket.position, foe: context.world.players[1] }); },
      tick({ state: { context, at, foe }, world }) { if (world.time === 0.05) console.log(at.x, foe.position.y, context.elapsed, context.rocket.position.x, context.world.time); }`);
    expect(fly(mod, { duration: 0.1, others: [enemy("foe", 500, 100, { velocity: [0, 100] })] }).said).toEqual([
      "0 100 0 45 0.05",
    ]);
  });

  test("end is told how, and who was hurt", () => {
    const mod = guidance(
      "end({ outcome: { reason, victim } }) { console.log(reason, victim && victim.id, victim?.health); }",
    );
    expect(fly(mod, { duration: 1, others: [enemy("foe", 300, 0)] }).said).toEqual(["hit 2 25"]);
    expect(fly(mod, { duration: 1, walls: [{ x: 300, y: -5, width: 1, height: 10 }] }).said).toEqual([
      "wall null undefined",
    ]);
  });

  test("Math.random is one stream a mod, from the seed and the id", () => {
    const draws = (seed, id) => {
      const { load, fire, step, said } = arena({ seed });
      load(guidance("tick() { console.log(Math.random()); }"), id);
      fire(id);
      step(3);
      return said.map(Number);
    };
    expect(draws(1, "a")).toEqual(draws(1, "a"));
    expect(new Set([...draws(1, "a"), ...draws(2, "a"), ...draws(1, "b")]).size).toBe(9);
    expect(draws(1, "a").every((value) => value >= 0 && value < 1)).toBe(true);
  });

  test("console shows values readably, cycles too", () => {
    const body = `const loop = { list: [1, "two"], at: vec(1, 2), seen: new Map([[1, new Set([2])]]) }; console.log("a", loop, null, 5n); loop.list = loop; console.warn(loop.list);`;
    const { logs } = fly(guidance(`launch() { ${body} }`));
    expect(logs[0].text).toBe('a { list: [1, "two"], at: vec(1, 2), seen: Map { 1 => Set { 2 } } } null 5n');
    expect(logs[1]).toMatchObject({ level: "warn", text: expect.stringContaining("{ … }") });
  });
});

describe("rocket", () => {
  test("describes itself", () => {
    expect(evaluate("{ ...rocket }")).toEqual({
      id: 2,
      owner: 1,
      team: "red",
      age: 0,
      position: { x: 0, y: 0 },
      velocity: { x: 900, y: 0 },
      speed: 900,
      forward: { x: 1, y: 0 },
      acceleration: { x: 0, y: 0 },
      aim: { x: 1000, y: 0 },
      salvo: { id: 2, index: 0, size: 1 },
      fragment: { index: 0, size: 1, generation: 0 },
      trigger: false,
      isStuck: false,
      bounces: 0,
      limits: { maxAccel: 2000, minSpeed: 300, maxSpeed: 1500, lag: 0 },
    });
  });

  const after = (command, ticks, more = {}) => {
    const [, x, y, vx, vy] = fly(guidance(`airframe: { speed: 1000 }, launch({ rocket }) { ${command}; }`), {
      duration: ticks / 100,
      ...more,
    }).rocket.track.at(-1);
    return { x, y, heading: Math.atan2(vy, vx), speed: Math.hypot(vx, vy) };
  };
  const near = (heading, speed) => ({ heading: expect.closeTo(heading, 9), speed: expect.closeTo(speed, 9) });

  test.each([
    ["rocket.steerAlong({ x: 0, y: 5 })", 10, near(0.2, 1000)],
    ["rocket.steerAlong({ x: 1e-200, y: -1e-200 })", 100, near(-Math.PI / 4, 1000)],
    ["rocket.steerTo({ x: 0, y: 1e308 })", 100, near(Math.PI / 2, 1000)],
    ["rocket.turn(-500)", 10, near(-0.05, 1000)],
    ["rocket.turn(1e9)", 10, near(0.2, 1000)],
    ["rocket.accelerate({ x: 1e6, y: 0 })", 10, near(0, 1200)],
    ["rocket.accelerate({ x: 2000, y: 0 })", 100, near(0, 1500)],
    ["rocket.accelerate({ x: -2000, y: 0 })", 100, near(0, 300)],
    ["rocket.accelerate({ x: 0, y: 1000 })", 100, near(Math.PI / 4, 1000 * Math.SQRT2)],
    ["rocket.turn(500); rocket.coast()", 10, near(0, 1000)],
  ])("%s stands, within the rules", (command, ticks, expected) =>
    expect(after(command, ticks)).toMatchObject(expected),
  );

  test("steerTo aims afresh each tick, so it reaches the point", () => {
    const { x, y } = after("rocket.steerTo({ x: 1500, y: 1000 })", 182);
    expect(Math.hypot(x - 1500, y - 1000)).toBeLessThan(10);
  });

  test("acceleration is what the last tick achieved", () => {
    const mod = guidance(
      "tick({ rocket }) { rocket.accelerate(vec(0, 9000)); console.log(Math.round(rocket.acceleration.y)); }",
    );
    expect(fly(mod, { duration: 0.02 }).said).toEqual(["0", "2000"]);
  });

  test("a lock stands until it is cleared", () => {
    const { match, load, fire, step } = arena({ others: [enemy("foe", 5000, 0)] });
    load(
      guidance(
        "tick({ rocket }) { if (rocket.age === 0) rocket.lock(rocket.scan()[0]); if (rocket.age === 0.02) rocket.lock(null); }",
      ),
    );
    fire();
    step(2);
    expect(match.rockets[0].lock).toBe(2);
    step();
    expect(match.rockets[0].lock).toBe(0);
  });
});

describe("scan", () => {
  const others = [
    enemy("far", 500, 0),
    enemy("diagonal", 100, 100),
    enemy("twin", 100, -100),
    enemy("behind", -300, 0),
    ally("mate", 250, 0),
  ];
  const ids = (options, more = {}) => evaluate(`rocket.scan(${options}).map(({ id }) => id)`, { others, ...more });

  test.each([
    ["", [3, 4, 5, 2]],
    ["{ range: 300 }", [3, 4, 5]],
    ["{ halfAngle: Math.PI / 4 }", [3, 4, 2]],
    ["{ halfAngle: 0 }", [2]],
    ["{ limit: 1 }", [3]],
    ["{ limit: 0 }", []],
    ['{ blockedBy: "bodies" }', [3, 4, 5]],
  ])("(%s) finds living enemies nearest first, with inclusive bounds and ties by id", (options, expected) =>
    expect(ids(options)).toEqual(expected),
  );

  test("walls hide, unless nothing is to", () => {
    const walls = [{ x: 50, y: -200, width: 1, height: 400 }];
    expect([ids("", { walls }), ids('{ blockedBy: "nothing" }', { walls })]).toEqual([[5], [3, 4, 5, 2]]);
  });

  test("the owner hides a target once the rocket has left them", () => {
    const mod = guidance('tick({ rocket }) { console.log(rocket.scan({ blockedBy: "bodies" }).length); }');
    expect(fly(mod, { duration: 0.03, others: [enemy("behind", -300, 0)] }).said).toEqual(["1", "1", "0"]);
  });

  test("a sighting is plain data", () => {
    expect(evaluate("{ ...rocket.scan()[0] }", { others: [enemy("foe", 0, -50, { velocity: [1, 2] })] })).toEqual({
      id: 2,
      kind: "player",
      team: "blue",
      position: { x: 0, y: -50 },
      velocity: { x: 1, y: 2 },
      radius: 16,
      health: 125,
      noise: { position: 0, velocity: 0 },
      seenAt: 0,
      facing: { x: 0, y: 1 },
      isGunReady: true,
      isDashReady: true,
      distance: 50,
      direction: { x: 0, y: -1 },
      angle: Math.PI / 2,
    });
  });

  test("finds enemy rockets", () => {
    const shots = [{ by: "shooter" }, { by: "shooter", mod: "quake3" }, { by: "foe", mod: "quake3" }];
    expect(evaluate('rocket.scan({ kind: "rocket" })', { others: [enemy("foe", 400, 0)], shots })).toMatchObject([
      { id: 5, kind: "rocket", owner: 2, distance: 400 },
    ]);
  });

  test("degrees are a fault that mentions radians, and a misspelt option is a warning", () => {
    expect(fly(guidance("tick({ rocket }) { rocket.scan({ halfAngle: 30 }); }")).faults).toMatchObject([
      { line: 2, message: expect.stringContaining("radians") },
    ]);
    expect(fly(guidance("tick({ rocket }) { rocket.scan({ halfangle: 1 }); }")).said).toEqual([
      expect.stringContaining('ignores "halfangle"'),
    ]);
  });
});

describe("world", () => {
  const walls = [{ x: 100, y: -50, width: 20, height: 100 }];
  const bounds = { x: -500, y: -500, width: 1000, height: 1000 };

  test("describes the match", () => {
    const summary =
      "[world.time, world.dt, world.walls, world.bounds, world.players.map((p) => p.id), world.rockets.map((r) => r.id)]";
    expect(evaluate(summary, { walls, bounds, others: [ally("mate", 0, 99)] })).toEqual([
      0,
      0.01,
      walls,
      bounds,
      [1, 2],
      [3],
    ]);
    expect(evaluate("[world.bounds, world.find(null), world.find(99), world.find(2).kind].map(String)")).toEqual([
      "null",
      "undefined",
      "undefined",
      "rocket",
    ]);
  });

  test.each([
    ["vec(0, 0), vec(200, 0)", { point: { x: 100, y: 0 }, normal: { x: -1, y: 0 }, distance: 100 }],
    ["vec(110, 200), vec(110, 0)", { point: { x: 110, y: 50 }, normal: { x: 0, y: 1 }, distance: 150 }],
    ["vec(0, 0), vec(99, 0)", null],
    ["vec(0, 0), vec(200, 0), { radius: 10 }", { point: { x: 90, y: 0 }, normal: { x: -1, y: 0 }, distance: 90 }],
    [
      "vec(0, 53), vec(200, 53), { radius: 5 }",
      { point: { x: expect.closeTo(96), y: 53 }, normal: { x: expect.closeTo(-0.8), y: expect.closeTo(0.6) } },
    ],
    ["vec(0, 0), vec(0, -900)", { point: { x: 0, y: -500 }, normal: { x: 0, y: 1 } }],
    ["vec(110, 0), vec(200, 0)", { distance: 0 }],
    ["vec(0, 0), vec(0, 400)", null],
    [
      'vec(0, 0), vec(0, 400), { blockedBy: "bodies" }',
      { distance: expect.closeTo(184), normal: { x: 0, y: -1 }, contact: { id: 2 } },
    ],
    ['vec(0, 0), vec(200, 0), { blockedBy: "nothing" }', null],
  ])("raycast(%s)", (args, expected) => {
    expect({
      hit: evaluate(`world.raycast(${args})`, { walls, bounds, others: [ally("mate", 0, 200)] }),
    }).toMatchObject({ hit: expected });
  });
});

describe("params and airframe", () => {
  const mod =
    guidance(`params: { speed: { default: 500, min: 0, max: 5000 }, on: false, mode: { default: "a", choices: ["a", "b"] } },
    presets: { quick: { speed: 800, mode: "b" } }, airframe: ({ speed }) => ({ speed }),
    launch({ rocket, params }) { console.log(rocket.speed, params.on, params.mode); }`);

  test("each shot has its own, and the rules clamp the airframe", () => {
    const shots = [
      {},
      { preset: "quick", params: { on: true } },
      { params: { speed: 5000 } },
      { params: { speed: 0 } },
    ];
    expect(fly(mod, { shots: shots.map((shot) => ({ by: "shooter", ...shot })) }).said).toEqual([
      "500 false a",
      "800 true b",
      "1500 false a",
      "300 false a",
    ]);
  });

  test.each([
    ["params: { a: { default: 5, max: 1 } }", '"params.a.default" should be at most 1, not 5.'],
    ["params: { a: { default: 1, mni: 0 } }", 'Did you mean "min"?'],
    ["params: { a: 3 }", "{ default: 3 }"],
    ["params: { gain: { default: 1 } }, presets: { p: { gian: 1 } }", 'Did you mean "gain"?'],
    ["airframe: { speed: 0 / 0 }", '"airframe.speed" should be a number, not NaN.'],
    ['airframe: { color: "red" }', '"airframe.color" should be a colour'],
    ["tik() {}", 'Did you mean "tick"?'],
    ["*tick() {}", "generator"],
    ["state: { n: 0 }", '"state" should be a function'],
    ["state: () => missing", "ReferenceError"],
  ])("{ %s } is a load fault that says why", (members, message) => {
    expect(fly(guidance(members)).faults).toMatchObject([
      { kind: "load", file: "test.ts", line: 2, message: expect.stringContaining(message) },
    ]);
  });
});

describe("draw", () => {
  const mod =
    guidance(`thinkEvery: 1, think({ draw }) { draw.circle(vec(1, 2), 3, { color: "#112233" }); draw.text(vec(0, 0), "hi"); },
    tick({ draw, rocket }) { console.log(draw.enabled); draw.line(rocket.position, vec(5, 5)); draw.plot("age", rocket.age); }`);

  test("does nothing until it is switched on; then each hook's drawing stays until that hook runs again", () => {
    const { match, load, fire, step, said } = arena();
    load(mod);
    fire();
    step();
    expect(match.mods.shapesOf(match.rockets[0])).toEqual([]);
    match.apply({ type: "drawing", enabled: true });
    fire();
    step(2);
    expect(said.slice(0, 2)).toEqual(["false", "true"]);
    expect(match.mods.shapesOf(match.rockets[1])).toEqual([
      { kind: "circle", numbers: [1, 2, 3], color: "#112233", text: "" },
      { kind: "text", numbers: [0, 0], color: null, text: "hi" },
      { kind: "path", numbers: [9, 0, 5, 5], color: null, text: "" },
    ]);
    expect(match.mods.plotsOf(match.rockets[1])).toEqual([["age", 0.01]]);
  });
});
