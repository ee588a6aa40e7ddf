import { expect, test } from "vitest";
import { Tracer } from "../../../runtime/diagnostics/tracer.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { loadEngine } from "../../../runtime/sandbox/engine.ts";
import { ModRuntime } from "../../../runtime/scheduler/mod-runtime.ts";
import { createRocket } from "../../../runtime/world/rocket.ts";

const engine = await loadEngine();
const modOf = (members) => compileMod({ id: "m", files: { "main.ts": `let kept;\nexport default {\n${members} };` } });

function rig(members, { budget, seekers } = {}) {
  const logs = [];
  const create = () => new ModRuntime(engine, { budget, onLog: ({ text }) => logs.push(text) }, { seekers });
  const controls = { moveX: 0, moveY: 0 };
  const body = { id: 9, vx: 0, vy: 0, health: 1 };
  const readyIn = { fire: 0, dash: 0, gun: 0, flare: 0 };
  const pilot = { id: -1, team: "a", x: 0, y: 0, forward: { x: 1, y: 0 }, body, readyIn, rocketSpeed: 1, controls };
  const enemy = { id: 1, team: "b", x: -300, y: 0, vx: 0, vy: 0, radius: 10, health: 1 };
  const limits = { maxAccel: 1, minSpeed: 1, maxSpeed: 9 };
  const world = { time: 0, dt: 0.01, limits, walls: [], bounds: null, players: [enemy], rockets: [] };
  const it = { runtime: create(), logs, pilot, world, controls };
  it.runtime.load(modOf(members));
  it.runtime.addPilot("m", pilot);
  it.fire = () => {
    const rocket = createRocket({
      id: 2 + world.rockets.length,
      owner: 9,
      team: "a",
      position: pilot,
      heading: 0,
      speed: 1,
    });
    world.rockets.push(rocket);
    it.runtime.launch("m", rocket);
    return rocket;
  };
  it.step = (ticks = 1, between = () => {}) => {
    for (let tick = 0; tick < ticks; tick++, world.time += 0.01) {
      it.runtime.runPilots(world);
      between();
      it.runtime.guide(world);
      it.runtime.finish(world);
    }
  };
  it.restore = () => {
    const saved = structuredClone(it.runtime.snapshot());
    it.runtime = create();
    it.runtime.restore(saved, world, (id) => (id < 0 ? pilot : world.rockets[id - 2]));
  };
  return it;
}

test("a pilot has its own state and thinkEvery, and runs before the rocket that it fires", () => {
  const it =
    rig(`state: () => ({ own: "rocket" }), launch: ({ state, shared, elapsed }) => console.log(state.own, shared.n, elapsed),
    pilot: { state: () => ({ n: 0 }), thinkEvery: 0.02, think({ state, shared, elapsed }) { console.log(shared.n = ++state.n, elapsed); } }`);
  it.step(1, it.fire);
  it.step(2);
  expect(it.logs).toEqual(["1 0", "rocket 1 0", "2 0.02"]);
});

test("its state lasts through a death, a reload, a snapshot and a trace", () => {
  const code = (x) =>
    `state: () => ({ n: ${x} }), pilot: { state: () => ({ n: 0, x: ${x} }), tick({ state, draw }) { draw.plot("n", ++state.n); } }`;
  const it = rig(code(1));
  it.runtime.setDrawing(true);
  it.step(2);
  it.pilot.body.health = 0;
  it.step(5);
  it.pilot.body.health = 1;
  it.runtime.load(modOf(code(2)));
  it.restore();
  const tracer = new Tracer(-1);
  it.runtime.trace("m", tracer);
  it.step();
  expect([it.runtime.inspect(it.pilot).state, it.runtime.plotsOf(it.pilot)]).toEqual([
    [
      ["n", "3"],
      ["x", "2"],
    ],
    [["n", 3]],
  ]);
  expect(tracer.take()[0].lines.map(({ line }) => line)).toEqual([3]);
  it.runtime.removePilot(it.pilot);
  it.step();
  expect(it.runtime.mod("m").usage.hooks["pilot.tick"].calls).toBe(1);
});

test("a fault is on its line and lets go of the controls, and a kept rocket cannot be commanded", () => {
  const it =
    rig(`tick({ rocket }) { kept = rocket; }, pilot: { tick({ player, world }) { player.move({ x: 1, y: 0 }); kept?.detonate();
    if (world.time > 0.015) player.scan({ range: -1 }); } }`);
  const rocket = it.fire();
  it.step(2);
  expect([it.controls.moveX, rocket.detonating]).toEqual([1, false]);
  it.step();
  expect(it.controls.moveX).toBe(0);
  expect(it.runtime.mod("m").faults).toMatchObject([
    { hook: "pilot.tick", line: 4, message: expect.stringMatching(/^player\.scan/) },
  ]);
});

test("its own rockets do not starve it", () => {
  const it = rig("tick() { for (let i = 0; i < 100; i++); }, pilot: { tick() {} }", { budget: { opsPerTick: 5000 } });
  for (let count = 0; count < 30; count++) it.fire();
  it.step(50);
  const { usage, rockets } = it.runtime.mod("m");
  expect([usage.hooks["pilot.tick"].calls, usage.rocketTicks.throttled > 0, rockets]).toEqual([50, true, 30]);
});

test("nor does a rocket that overdraws the budget by many ticks' earnings", () => {
  const it = rig("tick() { for (let i = 0; i < 20000; i++); }, pilot: { tick() {} }", { budget: { opsPerTick: 5000 } });
  it.fire();
  it.step(50);
  const { hooks, pilotTicks } = it.runtime.mod("m").usage;
  expect([hooks["pilot.tick"].calls, pilotTicks.throttled, hooks.tick.calls < 10]).toEqual([50, 0, true]);
});

test("a pilot that spends more than the mod earns is throttled, and lets go of the controls meanwhile", () => {
  const it = rig("pilot: { tick({ player }) { player.move({ x: 1, y: 0 }); for (let i = 0; i < 20000; i++); } }", {
    budget: { opsPerTick: 5000 },
  });
  const moves = [];
  it.step(50, () => moves.push(it.controls.moveX));
  const { hooks, pilotTicks } = it.runtime.mod("m").usage;
  expect(moves.filter((move) => move === 1)).toHaveLength(hooks["pilot.tick"].calls);
  expect(pilotTicks.throttled).toBe(50 - hooks["pilot.tick"].calls);
  expect(pilotTicks.throttled).toBeGreaterThan(25);
});

test("its sensor is all round, and noisy from the first tick", () => {
  const rocket = { range: 1e3, halfAngle: 0.5, period: 0.05, positionNoise: 5, rangeNoise: 0, velocityNoise: 0 };
  const it = rig(
    "tick: ({ rocket }) => console.log(rocket.scan().length), pilot: { tick: ({ player }) => console.log(player.nearest().position.x) }",
    {
      seekers: { rocket, pilot: { ...rocket, halfAngle: Math.PI } },
    },
  );
  it.fire();
  it.step();
  it.restore();
  it.step();
  const [x] = it.logs;
  expect([Math.abs(Number(x) + 300) < 30, x === "-300", it.logs]).toEqual([true, false, [x, "0", x, "0"]]);
});

test.each([
  ["plot() {}", undefined],
  ["pilot: { tik() {} }", '"pilot.tik" is not a member of a pilot. Did you mean "tick"?'],
  ["pilot: { thinkEvery: -1 }", '"pilot.thinkEvery" should be 0 seconds or more, not -1.'],
  [
    "pilot: { state: () => 3 }",
    "TypeError: pilot.state should return an object, as in () => ({ target: null }), not 3.",
  ],
])("%s at load", (members, message) => {
  expect(
    rig(members)
      .runtime.mod("m")
      .faults.map((fault) => [fault.message, fault.line]),
  ).toEqual(message ? [[message, 3]] : []);
});
