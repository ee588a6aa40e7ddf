import { expect, test } from "vitest";
import { verifyReplay } from "../../../game/replay/verify.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { openRoom, TOKENS } from "../../support/hosting.ts";

const pacer = modOf(
  guidance(`pilot: { state: () => ({ ticks: 0 }), tick({ player, state }) {
    player.move({ x: 0, y: ++state.ticks % 60 < 30 ? 1 : -1 }); player.aim({ x: 7, y: 7 });
  } }`),
  "pacer",
);
const HANDED_OVER = { ...NO_INPUT, pilot: true, mod: "pacer", moveX: 1, aimX: 900, aimY: 600 };

test("a guest hands over to a mod that is not loaded yet, outlasts a stall, and takes back with a shot", async () => {
  const table = await openRoom({ mods: [shipped.quake3, pacer] });
  const guest = await table.join("Gwen");
  const seat = () => table.room.match.seat(0);
  guest.setInput({ ...HANDED_OVER, moveX: 0 });
  await table.until(() => guest.match.seat(0).pilot);
  const { pilot } = seat();
  const recorded = () => table.room.replay().script.inputs[0].tick.length;
  const before = recorded();

  guest.setInput(HANDED_OVER);
  await table.run(100);
  const { seat: shown, tick } = guest.predicted;
  expect([tick, shown.aim, shown.player.vx]).toEqual([guest.match.tick, { x: 7, y: 7 }, 0]);
  table.guests.delete(guest);
  await table.run(60);
  table.guests.add(guest);
  const late = await table.join("Lee", { as: "spectator" });
  await table.run(100);
  expect([seat().pilot === pilot, recorded(), table.agrees(guest), table.agrees(late)]).toEqual([
    true,
    before,
    true,
    true,
  ]);

  for (const fire of [true, false]) guest.setInput({ ...HANDED_OVER, pilot: false, fire });
  await table.run(40);
  expect([seat().pilot, table.room.match.rockets.length, seat().player.vx > 0]).toEqual([undefined, 1, true]);
  expect([guest.predicted.tick > guest.match.tick, guest.seen.troubles]).toEqual([true, []]);
  expect(verifyReplay(engine, table.room.replay(), compileMod).result).toBe("verified");
});

test("the host's handing over to a private mod adds it, and fires nothing", async () => {
  const table = await openRoom({ mods: [shipped.quake3, pacer], added: ["quake3"] });
  const host = await table.join("Hal", { token: TOKENS.host });
  host.setInput(HANDED_OVER);
  await table.until(() => host.match.seat(0).pilot);
  expect([table.room.modIds, table.room.match.rockets]).toEqual([["quake3", "pacer"], []]);
});

test("under standoff, pilots fill the free places, and no bot stands in for someone who is away", async () => {
  const setup = { ...MAPS.canyon, rules: RULESETS.standoff, seed: 2 ** 53 - 2 };
  const table = await openRoom({
    mods: [shipped.sparring],
    added: [],
    setup,
    ruleset: "standoff",
    hasTeams: true,
    bots: 2,
  });
  const controls = () => table.room.match.seats.slice(0, 2).map(({ setup }) => setup.control.type);
  const guest = await table.join("Gwen");
  await table.until(() => guest.match.rockets.length > 0 && guest.match.tick > 100);
  expect([controls(), table.agrees(guest)]).toEqual([["input", "pilot"], true]);
  guest.close();
  await table.until(() => controls()[0] !== "input");
  expect(controls()).toEqual(["vacant", "pilot"]);
});
