// Uses only the published entry, as another game would.
import { expect, onTestFinished, test } from "vitest";
import { bounce, compileMod, createFragments, createRocket, createRuntime, steer, stick } from "../../runtime/index.ts";
import { guidance } from "../support/fly.ts";

async function embed(members, limits = {}) {
  const logs = [];
  const runtime = await createRuntime({ onLog: ({ text }) => logs.push(text) });
  onTestFinished(() => runtime.close());
  runtime.load(compileMod({ id: "m", files: { "main.ts": guidance(members) } }));
  const rocket = createRocket({ id: 2, owner: 1, team: "a", position: { x: 0, y: 0 }, heading: 0, speed: 500 });
  runtime.launch("m", rocket);
  const world = { time: 0, dt: 0.02, walls: [], bounds: null, players: [], rockets: [rocket] };
  world.limits = { maxAccel: 1000, minSpeed: 100, maxSpeed: 800, ...limits };
  const tick = () => {
    runtime.guide(world);
    const splits = world.rockets
      .filter(({ splitting }) => splitting)
      .map((whole) => ({ rocket: whole, fragments: createFragments(whole, [3, 4, 5].slice(0, whole.splitting)) }));
    if (splits.length > 0) world.rockets = splits.flatMap(({ fragments }) => fragments);
    runtime.split(world, splits);
    for (const flying of world.rockets) steer(flying, world.limits, world.dt);
    runtime.finish(world);
    world.time += world.dt;
    expect(runtime.mods()[0].faults).toEqual([]);
  };
  return { runtime, rocket, world, logs, tick };
}

test("the trigger splits a rocket, whose fragments each have a copy of its state", async () => {
  const { rocket, world, logs, tick } = await embed(`state: () => ({ ticks: 0 }),
    launch({ rocket, state }) { console.log("launch", rocket.fragment.index, state.ticks); },
    tick({ rocket, state }) {
      state.ticks++;
      if (rocket.fragment.generation > 0) rocket.turn(rocket.fragment.index ? 1000 : -1000);
      else if (rocket.trigger) rocket.split(2);
    },
    end: ({ outcome }) => console.log(outcome.reason)`);
  tick();
  rocket.trigger = true;
  tick();
  expect(logs).toEqual(["launch 0 0", "launch 0 2", "launch 1 2", "split"]);
  expect(world.rockets.map(({ id, vy }) => [id, Math.round(vy)])).toEqual([
    [3, -20],
    [4, 20],
  ]);
});

test("a rocket bounces, sticks, and leaves its wall when released", async () => {
  const { runtime, rocket, logs, tick } = await embed(`airframe: { onWall: "stick" },
    tick({ rocket }) {
      console.log(rocket.bounces, rocket.isStuck, rocket.velocity.x);
      if (rocket.trigger) rocket.release(vec(0, 3));
    }`);
  expect(runtime.airframe("m").onWall).toBe("stick");
  bounce(rocket, { x: -1, y: 0 });
  tick();
  stick(rocket, { x: 1, y: 0 });
  tick();
  expect(logs).toEqual(["1 false -500", "1 true 0"]);
  rocket.trigger = true;
  tick();
  expect(rocket).toMatchObject({ isStuck: false, vx: 0, vy: 100 });
});

test("with a lag, 63% of a command has taken effect after that long", async () => {
  const { rocket, tick } = await embed("tick({ rocket }) { rocket.turn(rocket.limits.lag * 5000); }", { lag: 0.2 });
  for (let count = 0; count < 10; count++) tick();
  expect(Math.hypot(rocket.acceleration.x, rocket.acceleration.y) / 1000).toBeCloseTo(0.63, 2);
});
