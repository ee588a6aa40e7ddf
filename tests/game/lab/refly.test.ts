import { expect, test } from "vitest";
import { FlightRecorder, pathOf } from "../../../game/lab/flight-recorder.ts";
import { refly } from "../../../game/lab/refly.ts";
import { ShotRecorder } from "../../../game/lab/shot-recorder.ts";
import { arena, enemy, engine, guidance, modOf, readCase } from "../../support/fly.ts";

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
  const ghost = refly(engine, shot, { mod, params: {} });
  expect(ghost).toMatchObject({
    end: "hit",
    victim: "runner",
    approach: { distance: 0 },
    time: expect.closeTo(rocket.age, 9),
  });
  expect(ghost.paths[0].slice(-2)).toEqual([expect.closeTo(rocket.x, 6), expect.closeTo(rocket.y, 6)]);
});

/** Fires `source` at tick 5, after any other shots at tick 0, and then flies that shot again. */
function liveAndReflown({ match }, source, ...others) {
  const shots = new ShotRecorder(match, 0);
  const flights = new FlightRecorder(match, { tracks: true, goal: { kind: "player" } });
  match.apply({ type: "load", mod: modOf(source) });
  while (match.tick < 300) {
    match.step({ 0: others, 5: [{ type: "shot", seat: 0, mod: "test", heading: 0 }] }[match.tick]);
    shots.observe();
    flights.observe();
  }
  const live = flights.records.filter(({ rocket }) => rocket.mod === "test");
  return { live, ghost: refly(engine, shots.lastShot("test"), { mod: modOf(source) }) };
}

test("an interceptor's shot downs the same rocket again, with the same miss distance", () => {
  const field = arena({ others: [enemy("t", 1500, 30)] });

  const source = guidance(`airframe: { fuse: 60, fuseOn: "rocket" },
    tick({ rocket }) { const target = rocket.nearest({ kind: "rocket" }); if (target) rocket.steerTo(target.position); }`);
  const { live, ghost } = liveAndReflown(field, source, { type: "shot", seat: 1, mod: "", heading: Math.PI });
  expect(live).toMatchObject([{ end: "detonated", downed: 1 }]);
  expect(ghost).toMatchObject({ end: "detonated", victim: "a rocket", time: expect.closeTo(live[0].rocket.age, 6) });
  expect(ghost.approach.distance).toBeCloseTo(live[0].approach.distance, 4);
});

test("`end` sees the same world in a re-flown salvo as it did in the match", () => {
  const source = guidance(`airframe: { salvo: 2, lifetime: 0.5 }, shared: () => ({ pull: 0 }),
    tick({ rocket, shared }) { if (rocket.salvo.index === 0 && rocket.age > 0.1) rocket.detonate(); rocket.turn(shared.pull); },
    end({ world, shared }) { shared.pull = world.time * 1000 + world.rockets.length * 500; }`);
  const { live, ghost } = liveAndReflown(arena(), source);
  expect(ghost.paths).toEqual(live.map((flight) => pathOf(flight, 1)));
});

test("a slower law still finds the target that the live shot killed, or that the recording ends before", () => {
  const [whole, cutShort] = [300, 20].map((ticks) =>
    refly(engine, recordShot(ticks).shot, { mod, params: { lead: 0.5 } }),
  );
  expect(whole.victim).toBe("runner");
  expect(whole.time).toBeGreaterThan(recordShot(300).rocket.age + 0.02);
  expect(cutShort.time).toBeCloseTo(whole.time, 9);
});
