// Times hooks in a world that stands still, so that every call has the same work to do and nothing else is counted.

import { readFileSync } from "node:fs";
import { MAPS } from "../../../game/sim/map.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { loadEngine } from "../../../runtime/sandbox/engine.ts";
import { ModRuntime } from "../../../runtime/scheduler/mod-runtime.ts";
import { MISS } from "../../../runtime/world/geometry.ts";
import { createRocket } from "../../../runtime/world/rocket.ts";
import { sweepTerrain } from "../../../runtime/world/wall-grid.ts";
import { vec } from "../../../sdk/index.ts";
import network from "../../cases/heavy/network.ts";
import sampler from "../../cases/heavy/sampler.ts";
import { median } from "../report.ts";
import { modFrom } from "../swarm/field.ts";
import { WORST_CALLS } from "./worst-calls.ts";

const engine = await loadEngine();
const ROUNDS = 15;
const ROUND_MS = 30;
const TARGET = { id: 1, team: "blue", x: 900, y: 200, vx: 0, vy: 200, radius: 16, health: 125 };
const LIMITS = { maxAccel: 2000, minSpeed: 300, maxSpeed: 1500 };

function inSandbox(
  source,
  { walls = [], bounds = null, lag = 0, position = { x: 0, y: 0 }, heading = 0.1, onWall, params = {} },
) {
  const runtime = new ModRuntime(engine, { budget: { opsPerTick: 1e12, opsPerCall: 1e9 } });
  runtime.load(modFrom("timed", source));
  const rocket = { ...createRocket({ id: 2, owner: 3, team: "red", position, heading, speed: 600 }), onWall };
  const world = { time: 0, dt: 0.01, limits: { ...LIMITS, lag }, walls, bounds, players: [TARGET], rockets: [rocket] };
  runtime.launch("timed", rocket, params);
  const totals = () => {
    const { usage, faults } = runtime.mod("timed");
    if (faults.length > 0) throw new Error(faults[0].message);
    return usage.hooks.think?.calls ? usage.hooks.think : usage.hooks.tick;
  };
  return {
    run: () => runtime.guide(world),
    calls: () => totals().calls,
    ops: () => totals().ops / totals().calls,
    close: () => runtime.close(),
  };
}

/** The baseline's own code, with V8's `Math` and the least that can stand in for `rocket` and `world`. */
function inV8(guidance, { walls = [], bounds = null, position = { x: 0, y: 0 } }) {
  const terrain = { walls, bounds };
  const random = new Random(1, "angles");
  const target = { position: vec(TARGET.x, TARGET.y), velocity: vec(TARGET.vx, TARGET.vy), angle: 0 };
  const done = { calls: 0, turn: 0 };
  const context = {
    params: { n: 32 },
    world: { raycast: (from, to) => sweepTerrain(from.x, from.y, to.x - from.x, to.y - from.y, terrain, 0) !== MISS },
    rocket: {
      position: vec(position.x, position.y),
      velocity: vec(600, 0).rotate(0.1),
      speed: 600,
      nearest: () => Object.assign(target, { angle: random.next() }),
      turn: (turn) => Object.assign(done, { turn, calls: done.calls + 1 }),
    },
  };
  const hook = guidance.think ?? guidance.tick;
  return { run: () => hook(context), calls: () => done.calls, ops: () => 0, close() {} };
}

/** Returns each arm's ops and median microseconds a call. The arms take turns. */
function race(arms, rounds) {
  const times = arms.map(() => []);
  for (let round = -2; round < rounds; round++) {
    for (const [index, arm] of arms.entries()) {
      arm.run();
      const [before, start] = [arm.calls(), performance.now()];
      do for (let tick = 0; tick < 5; tick++) arm.run();
      while (performance.now() - start < ROUND_MS);
      const elapsed = performance.now() - start;
      if (round >= 0) times[index].push((elapsed * 1000) / (arm.calls() - before));
    }
  }
  const results = arms.map((arm, index) => ({ ops: arm.ops(), micros: median(times[index]) }));
  for (const arm of arms) arm.close();
  return results;
}

const caseOf = (name) => readFileSync(`tests/cases/heavy/${name}.ts`, "utf8");
const { walls, bounds, spawns } = MAPS.courtyard;
const COURTYARD = { walls, bounds, position: spawns[0] };

/** Returns the baseline, its rewrite and the baseline in V8, for each kind of work. */
export function raceBaselines() {
  const three = (name, guidance, field, params) =>
    race(
      [
        inSandbox(caseOf(name), field),
        inSandbox(caseOf(`${name}-on-host`), { ...field, params }),
        inV8(guidance, field),
      ],
      ROUNDS,
    );
  return {
    "A 128 × 128 layer": three("network", network, {}),
    "32 plans, in the open": three("sampler", sampler, {}),
    "32 plans, in `courtyard`": three("sampler", sampler, COURTYARD),
    "The same, a tick at a time": three("sampler", sampler, COURTYARD, { step: 0.01 }),
  };
}

/** Returns nanoseconds an op for each call. */
export function timeWorstCalls() {
  return Object.entries(WORST_CALLS).map(([name, { top = "", call, times = 1, ...field }]) => {
    const source = `import { diagonal, linalg, matrix } from "rocketthink/sdk";
      const filled = (rows, columns, of = () => Math.random() - 0.5) => matrix(rows, columns, new Float64Array(rows * columns).map(of));
      ${top}
      export default { tick({ rocket }) { const target = rocket.nearest({ blockedBy: "nothing" }); for (let i = 0; i < ${times}; i++) { ${call} } } };`;
    const [{ ops, micros }] = race([inSandbox(source, field)], 7);
    return { name, ops: ops / times, nanos: (micros * 1000) / ops };
  });
}
