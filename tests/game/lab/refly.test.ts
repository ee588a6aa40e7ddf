import { expect, test } from "vitest";
import { refly } from "../../../game/lab/refly.ts";
import { ShotRecorder } from "../../../game/lab/shot-recorder.ts";
import { arena, enemy, engine, modOf, readCase } from "../../support/fly.ts";

const mod = modOf(readCase("example-mod.ts"));

function recordShot(ticks) {
  const { match } = arena({ others: [enemy("runner", 900, 0, { velocity: [0, 300], health: 10 })] });
  const recorder = new ShotRecorder(match, 0);
  match.step([
    { type: "load", mod },
    { type: "shot", seat: 0, mod: "test", heading: 0.1 },
  ]);
  const [rocket] = match.rockets;
  for (recorder.observe(); match.tick < ticks; recorder.observe()) match.step();
  return { shot: recorder.lastShot("test"), rocket };
}

test("the same code flies the same path as the live shot did", () => {
  const { shot, rocket } = recordShot(300);
  const ghost = refly(engine, shot, { mod, values: {} });
  expect(ghost).toMatchObject({
    end: "hit",
    victim: "runner",
    approach: { distance: 0 },
    time: expect.closeTo(rocket.age, 9),
  });
  expect(ghost.paths[0].slice(-2)).toEqual([expect.closeTo(rocket.x, 6), expect.closeTo(rocket.y, 6)]);
});

test("a slower law still finds the target that the live shot killed, or that the recording ends before", () => {
  const [whole, cutShort] = [300, 20].map((ticks) =>
    refly(engine, recordShot(ticks).shot, { mod, values: { lead: 0.5 } }),
  );
  expect(whole.victim).toBe("runner");
  expect(whole.time).toBeGreaterThan(recordShot(300).rocket.age + 0.02);
  expect(cutShort.time).toBeCloseTo(whole.time, 9);
});
