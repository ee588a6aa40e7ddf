import { expect, onTestFinished, test } from "vitest";
import { InputSampler } from "../../../game/net/client/input-sampler.ts";
import { predict, Smoother } from "../../../game/net/client/prediction.ts";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { checksumOf } from "../../../game/sim/snapshot.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { engine, shipped } from "../../support/fly.ts";
import { inRealTime, openRoom } from "../../support/hosting.ts";
import { startProxy } from "../../support/proxy.ts";

test("a prediction is exactly where the player ends up, round walls and through dashes, and leaves the match alone", () => {
  const lineup = { mode: "practice", skill: "easy", bots: 0, fragLimit: 0, minutes: 0 };
  const match = new Match(engine, setupFor(lineup, MAPS.warren, [], 1));
  const random = new Random(1, "moves");
  const seat = match.seat(0);
  for (let round = 0; round < 60; round++) {
    const [moveX, moveY] = round % 5 ? [random.between(-1, 1), random.between(-1, 1)] : [0, 0];
    const inputs = Array.from({ length: 30 }, () => ({
      ...NO_INPUT,
      moveX,
      moveY,
      aimX: round,
      dash: random.next() < 0.1,
    }));
    const before = structuredClone([seat.player, seat.dashAt, checksumOf(match)]);
    const { player } = predict(match, seat, inputs);
    expect([seat.player, seat.dashAt, checksumOf(match)]).toEqual(before);
    for (const input of inputs) match.step([{ type: "input", seat: 0, input }]);
    expect(player).toEqual(seat.player);
  }
});

test("a correction is eased in, and a new life is not", () => {
  const smoother = new Smoother();
  const at = (x, id = 1) => smoother.smooth({ id, x, y: 0, vx: 0, vy: 0, health: 1 }).x;
  expect([at(0), at(20)]).toEqual([0, 3]);
  expect(Array.from({ length: 40 }, () => at(20)).at(-1)).toBeCloseTo(20, 1);
  expect(at(50, 2)).toBe(50);
});

test("a click between two ticks is sent, with the aim that it was made with", () => {
  const sampler = new InputSampler();
  sampler.sample([""]);
  sampler.set({ ...NO_INPUT, aimX: 5 });
  expect(sampler.sample([""]).aimX).toBe(0);
  for (const fire of [true, false]) sampler.set({ ...NO_INPUT, aimX: 9, fire });
  expect([sampler.sample([""]), sampler.sample([""])]).toMatchObject([{ aimX: 9, buttons: 1 }, { buttons: 0 }]);
});

test("through 100 ms, jitter and a five-second cut, a player answers at once, the match goes on and the guest comes back", {
  tags: "long",
}, async () => {
  const table = await openRoom({ mods: Object.values(shipped), bots: 4, setup: { walls: [], bounds: null } });
  const proxy = await startProxy(table.port, { roundTripMs: 100, jitterMs: 30 });
  onTestFinished(() => proxy.close());
  const [far, near] = [table.add({ name: "Far" }, proxy.port), table.add({ name: "Near" })];
  inRealTime(table.tick);
  const isAtRest = ({ health, vx, vy }) => health > 0 && vx === 0 && vy === 0;
  await expect.poll(() => far.predicted && isAtRest(far.predicted.seat.player)).toBe(true);
  const seat = far.roster.you;
  const inputOnHost = () => table.room.match.seat(seat).input;

  far.setInput({ ...NO_INPUT, moveX: 1, aimX: 77 });
  far.tick();
  expect([far.predicted.seat.player.drive.x > 0, far.predicted.seat.aim.x, inputOnHost().moveX]).toEqual([true, 77, 0]);
  await expect.poll(() => inputOnHost().moveX).toBe(1);

  const cutAt = near.match.tick;
  const mended = proxy.cut(5000);
  await expect.poll(() => inputOnHost().moveX).toBe(0);
  await mended;
  await expect.poll(() => far.seen.troubles.length > 0 && far.isInSync && inputOnHost().moveX === 1).toBe(true);
  const backAt = far.match.tick;
  await expect.poll(() => far.match.tick > backAt + 150).toBe(true);

  expect([backAt > cutAt + 200, far.roster.you, table.agrees(far)]).toEqual([true, seat, true]);
  expect(far.seen.troubles.filter(({ type }) => type !== "disconnected")).toEqual([]);
  expect([near.seen.troubles, table.agrees(near)]).toEqual([[], true]);
});
