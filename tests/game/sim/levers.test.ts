// Each rule that `standoff` adds is shown alone, under `classic`, so that no test here depends on its calibration.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DEFAULT_AIRFRAME } from "#runtime";
import { Match } from "../../../game/sim/match.ts";
import { grantAirframe, splitAirframe } from "../../../game/sim/rockets/airframe.ts";
import { DEFAULT_RULES, RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { engine, guidance, modOf } from "../../support/fly.ts";
import { ROOT } from "../../support/folders.ts";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const deviation = (errors) => Math.sqrt(mean(errors.map((error) => error * error)));

/** Seat 0 is at the origin, and is driven by the mod's pilot if it has one. Seat 1 is its enemy. */
function start(rules, members = "", { enemy, ...setup } = {}) {
  const control = members.includes("pilot") ? { type: "pilot", mod: "test" } : { type: "input" };
  const seats = [
    { name: "a", team: "a", control, position: { x: 0, y: 0 } },
    { name: "b", team: "b", control: { type: "input" }, position: { x: 500, y: 0 }, ...enemy },
  ];
  const said = [];
  const match = new Match(
    engine,
    { seed: 1, rules: { ...DEFAULT_RULES, ...rules }, walls: [], bounds: null, spawns: [], seats, ...setup },
    ({ text }) => said.push(JSON.parse(text)),
  );
  onTestFinished(() => match.close());
  match.apply({ type: "load", mod: modOf(guidance(members)) });
  const step = (ticks) =>
    Array.from({ length: ticks }).flatMap(() => {
      match.step();
      return match.events;
    });
  const press = (seat, input) => match.apply({ type: "input", seat, input: { ...NO_INPUT, ...input } });
  const fire = (seat, heading = 0) => match.apply({ type: "shot", seat, mod: "test", heading });
  return { match, said, step, press, fire };
}

const watching = (expression) => `pilot: { tick({ player }) {
  const seen = player.nearest();
  console.log(JSON.stringify(seen ? ${expression} : null));
} }`;

describe("a pilot's sensor", () => {
  test("sees all round, within its own range, and not through a wall", () => {
    const sees = (x, walls = []) => {
      const rules = { seekerRange: 100, seekerHalfAngleDeg: 10, sensorRange: 800 };
      const { said, step } = start(rules, watching("true"), { enemy: { position: { x, y: 0 } }, walls });
      step(1);
      return said[0];
    };
    expect([sees(-790), sees(810), sees(790, [{ x: 300, y: -9, width: 9, height: 18 }])]).toEqual([true, null, null]);
  });

  test("gives each sample late by its delay, and nothing before the first", () => {
    const enemy = { control: { type: "straight" }, velocity: { x: 100, y: 0 } };
    const pilot = watching("[seen.seenAt, Math.round(seen.position.x)]");
    const { said, step } = start({ sensorPeriod: 0.02, sensorDelay: 0.03 }, pilot, { enemy });
    step(8);
    expect(said).toEqual([null, null, null, [0, 500], [0, 500], [0.02, 502], [0.02, 502], [0.04, 504]]);
  });

  test("has its own noise, and the seeker's where it has none of its own", () => {
    const rules = { positionNoise: 1, velocityNoise: 70, sensorPositionNoise: 10, sensorRangeNoise: 0.04 };
    const pilot = watching("[seen.position.y, seen.velocity.x, seen.facing.y]");
    const { said, step } = start({ ...rules, facingNoiseDeg: 6, keyedRandom: 1 }, pilot);
    step(400);
    const ratios = [30, 70, Math.PI / 30].map((expected, at) => deviation(said.map((row) => row[at])) / expected);
    expect(ratios.map((ratio) => Math.abs(ratio - 1) < 0.12)).toEqual([true, true, true]);
  });

  test("does not show a new life what the last one saw", () => {
    const setup = { spawns: [{ x: 5000, y: 0 }] };
    const { match, said, step } = start({ sensorPeriod: 1, sensorRange: 600 }, watching("true"), setup);
    step(2);
    match.seat(0).player.health = 0;
    match.players.shift();
    step(3);
    expect(said).toEqual([true, true, null, null]);
  });

  test("shows nothing stale to a pilot that takes over again", () => {
    const { match, said, step, press } = start({ sensorDelay: 0.02 }, watching("seen.seenAt"));
    match.apply({ type: "seat", seat: 0, setup: { name: "a", team: "a", control: { type: "input" } } });
    for (const pilot of [true, false, true]) {
      press(0, { pilot, mod: "test" });
      step(3);
    }
    expect(said).toEqual([null, null, 0, null, null, 0.06]);
  });

  test("cannot tell a flare by its health in the tick after a blast", () => {
    const pilot = watching("player.scan().map(({ health }) => health)");
    const { said, step, press, fire } = start({ sensorRange: 1000, flareLifetime: 2 }, pilot);
    press(1, { flare: true });
    fire(0);
    step(70);
    expect(new Set(said.slice(1).map(String))).toEqual(new Set(["125,125", "25,25"]));
  });
});

test.each([30, 240])("with gunSpread, perfect aim at %i u hits only as often as the error is within 20 u", (x) => {
  const hitRate = (gunSpread) => {
    const { step, press } = start({ gunSpread, gunCooldown: 0.01 }, "", {
      enemy: { position: { x, y: 0 }, health: 1e6 },
    });
    press(0, { gun: true, aimX: x });
    return step(500).filter(({ type }) => type === "hurt").length / 500;
  };
  expect([hitRate(0), hitRate(30)]).toEqual([1, expect.closeTo(0.495, 1)]);
});

test("gunCooldown and dashCooldown set how often each can be used", () => {
  const { step, press } = start({ gunCooldown: 0.1, dashCooldown: 0.25 });
  press(0, { gun: true, dash: true, aimY: 9000 });
  const events = step(100);
  expect(["burst", "dashed"].map((name) => events.filter(({ type }) => type === name).length)).toEqual([10, 4]);
});

describe("runAccel", () => {
  /** The speed along x after each leg of [direction, ticks]. */
  function speedsAfter(rules, legs, walls = []) {
    const { match, step, press } = start(rules, "", { walls });
    return legs.map(([moveX, ticks]) => {
      press(0, { moveX });
      step(ticks);
      return Math.round(match.seat(0).player.vx);
    });
  }
  const thereAndBack = [
    [1, 20],
    [1, 80],
    [-1, 10],
  ];

  test("sets how quickly a player gains and loses speed", () => {
    expect(speedsAfter({ runAccel: 500 }, thereAndBack)).toEqual([100, 320, 270]);
    expect(speedsAfter({}, thereAndBack)).toEqual([320, 320, 60]);
  });

  test("lets a player leave a wall at once, where without the rule their run has first to die away", () => {
    const wall = [{ x: 100, y: -50, width: 50, height: 100 }];
    expect(speedsAfter({ runAccel: 500 }, thereAndBack, wall)).toEqual([100, 0, -50]);
    expect(speedsAfter({}, thereAndBack, wall)).toEqual([320, 0, 0]);
  });
});

test("blastRadius is where a blast's damage falls to nothing", () => {
  const damage = (blastRadius) => {
    const enemy = { position: { x: 46, y: 0 } };
    const { match, step, fire } = start({ blastRadius }, "tick({ rocket }) { rocket.detonate(); }", { enemy });
    fire(0);
    step(1);
    return 125 - match.seat(1).player.health;
  };
  expect([120, 60, 29].map(damage)).toEqual([75, 50, 0]);
});

test("rocketArmour saves a rocket from a blast that would do it less damage", () => {
  const isDowned = (rocketArmour) => {
    const members = 'tick({ rocket }) { if (rocket.team === "a") rocket.detonate(); }';
    const { step, fire } = start({ rocketArmour }, members, { enemy: { position: { x: 60, y: 0 } } });
    fire(0);
    fire(1);
    return step(1).some(({ outcome }) => outcome?.reason === "shot-down");
  };
  expect([0, 49, 51].map(isDowned)).toEqual([true, true, false]);
});

test("bouncing, sticking, a salvo and a split each cost warhead, at any speed", () => {
  const rules = { ...DEFAULT_RULES, bouncePrice: 1, stickPrice: 3, salvoWarheadPrice: 0.25 };
  for (const speed of [300, 1500]) {
    const grant = (asked) => grantAirframe({ ...DEFAULT_AIRFRAME, speed, ...asked }, rules);
    const airframes = [{}, { onWall: "bounce" }, { onWall: "stick" }, { salvo: 4 }].map(grant);
    const totals = [...airframes, splitAirframe(airframes[0], 4, rules)].map(({ warhead, pieces }) => warhead * pieces);
    expect(totals).toEqual([100, 50, 25, 80, 80]);
  }
});

test("the docs give every rule in which standoff differs from advanced", () => {
  const section = readFileSync(join(ROOT, "docs/rulesets.md"), "utf8").split("## `standoff`")[1].split("\n#")[0];
  const documented = [...section.matchAll(/^\| (`.*?) \|.*?\| (.*?) \|/gm)].flatMap(([, names, values]) =>
    names
      .split(", ")
      .map((name, at) => [name.slice(1, -1), Number.parseFloat(values.split(", ")[at]?.replace(",", ""))]),
  );
  const changed = Object.entries(RULESETS.standoff).filter(([name, value]) => value !== RULESETS.advanced[name]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(changed));
});
