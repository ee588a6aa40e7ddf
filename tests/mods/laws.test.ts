import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { enemy, fly, guidance, readCase } from "../support/fly.ts";
import { ROOT } from "../support/folders.ts";

const CASES = readdirSync(join(ROOT, "tests/cases/laws")).flatMap(
  (name) => /^(.*)\.scenario\.json$/.exec(name)?.[1] ?? [],
);

describe("the reference mods, against positions computed independently from their laws", () => {
  test("has all eight cases", () => expect(CASES).toHaveLength(8));

  test.each(CASES)("%s", (name) => {
    const expected = JSON.parse(readCase(`laws/${name}.expected.json`));
    const { rocket, faults } = fly("", JSON.parse(readCase(`laws/${name}.scenario.json`)));
    expect(faults).toEqual([]);
    expect([rocket.end, rocket.victim]).toEqual([expected.end, expected.victim ?? null]);
    for (const [time, x, y] of expected.positions) {
      const row = rocket.track[Math.round(time * 100)];
      expect(row[0]).toBe(time);
      expect(Math.hypot(row[1] - x, row[2] - y)).toBeLessThan(0.01);
    }
  });

  test.each([
    ["the default", undefined, 3.5, 4.2],
    ["as-played", "as-played", 16, 18],
  ])("quake3 forgives the aim that its README says, with %s", (_, preset, forgiven, tooMuch) => {
    const endAt = (headingDeg) =>
      fly("", {
        duration: 2,
        others: [enemy("t", 600, 0)],
        shots: [{ by: "shooter", mod: "quake3", preset, headingDeg }],
      }).rocket.end;
    expect([endAt(forgiven), endAt(tooMuch)]).toEqual(["hit", "flying"]);
  });
});

test("the example mod leads a crossing target and hits it", () => {
  const { rocket, faults } = fly(readCase("example-mod.ts"), {
    duration: 3,
    others: [enemy("t", 900, 0, { velocity: [0, 200] })],
  });
  expect(faults).toEqual([]);
  expect(rocket).toMatchObject({ end: "hit", victim: "t" });
});

describe("closed forms, to 2%", () => {
  const [v, w, r, RADIUS] = [600, 320, 1000, 16];
  const rules = { maxAccel: 1e9 };
  const law = (body) =>
    guidance(
      `airframe: { speed: ${v} }, tick({ rocket, world }) { const target = world.players[1]; if (!target) return; ${body} }`,
    );
  const expectNear = (value, expected) => expect(Math.abs(value / expected - 1)).toBeLessThan(0.02);
  /** The closed forms assume a point target, so the time to cover the target's radius is added. */
  const timeToCentre = ({ time, track }, [vx, vy]) =>
    time + RADIUS / Math.hypot(track.at(-1)[3] - vx, track.at(-1)[4] - vy);

  test.each([
    [0, 3.5714],
    [90, 2.3292],
    [135, 1.4508],
  ])("pure pursuit of a target heading %i°", (degrees, expected) => {
    const velocity = [w * Math.cos((degrees * Math.PI) / 180), w * Math.sin((degrees * Math.PI) / 180)];
    const { rocket } = fly(law("rocket.steerTo(target.position);"), {
      duration: 5,
      rules,
      others: [enemy("t", r, 0, { velocity })],
    });
    expectNear(timeToCentre(rocket, velocity), expected);
  });

  test("exact lead on a crossing target", () => {
    const lead = `const sight = rocket.position.directionTo(target.position);
      rocket.steerAlong(sight.rotate(Math.asin(sight.cross(target.velocity) / rocket.speed)));`;
    const { rocket } = fly(law(lead), { duration: 5, rules, others: [enemy("t", r, 0, { velocity: [0, w] })] });
    expectNear(timeToCentre(rocket, [0, w]), 1.9703);
    expectNear((Math.atan2(rocket.track[50][4], rocket.track[50][3]) * 180) / Math.PI, 32.231);
  });

  const navigation = (gain, extra = "0") => `const sight = target.position.sub(rocket.position);
    const rate = sight.cross(target.velocity.sub(rocket.velocity)) / sight.dot(sight);
    rocket.turn(${gain} * rocket.speed * rate + ${extra});`;
  const accelAt = (track, row) =>
    Math.hypot(track[row + 1][3] - track[row][3], track[row + 1][4] - track[row][4]) * 100;

  test("pure proportional navigation with a launch error", () => {
    const { rocket } = fly(law(navigation(3)), {
      duration: 5,
      rules,
      others: [enemy("t", r, 0)],
      shots: [{ by: "shooter", headingDeg: 30 }],
    });
    expectNear(timeToCentre(rocket, [0, 0]), 1.712);
  });

  // The linearised forms want small angles, and a long flight so that a tick is short beside it.
  const FLIGHT = 8;

  test("linearised navigation: the demand from a launch error falls to a quarter by half-way", () => {
    const { rocket } = fly(law(navigation(4)), {
      duration: FLIGHT,
      rules,
      others: [enemy("t", v * FLIGHT, 0)],
      shots: [{ by: "shooter", headingDeg: 2 }],
    });
    const atLaunch = (4 * v * ((2 * Math.PI) / 180)) / FLIGHT;
    expectNear(accelAt(rocket.track, 0), atLaunch);
    expectNear(accelAt(rocket.track, FLIGHT * 50), atLaunch / 4);
  });

  // The mod works out where a target that pulls steadily sideways would be, and flies at that.
  const PULL = 4;
  const chasePulling = (extra) => {
    const target = `const t = world.time, target = { position: vec(${v * FLIGHT}, ${PULL / 2} * t * t), velocity: vec(0, ${PULL} * t) };`;
    return fly(guidance(`airframe: { speed: ${v} }, tick({ rocket, world }) { ${target} ${navigation(4, extra)} }`), {
      duration: FLIGHT,
      rules,
    }).rocket.track;
  };

  test("linearised navigation against a pulling target: 1.5 times its pull half-way, and twice at impact", () => {
    const track = chasePulling("0");
    expectNear(accelAt(track, FLIGHT * 50), 1.5 * PULL);
    expectNear(accelAt(track, FLIGHT * 95), 2 * PULL);
  });

  test("augmented navigation: twice the pull at launch, and half of it half-way", () => {
    const track = chasePulling(`2 * ${PULL}`);
    expectNear(accelAt(track, 0), 2 * PULL);
    expectNear(accelAt(track, FLIGHT * 50), 0.5 * PULL);
  });
});
