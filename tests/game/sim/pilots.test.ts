import { expect, onTestFinished, test } from "vitest";
import { compileMod, loadEngine } from "#runtime";
import { Match } from "../../../game/sim/match.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { checksumOf, restoreMatch, saveMatch } from "../../../game/sim/snapshot.ts";
import { guidance } from "../../support/fly.ts";

const engine = await loadEngine();
const modOf = (id, members) => compileMod({ id, files: { [`${id}.ts`]: guidance(members) } });
const SHOOTER = `pilot: { state: () => ({ shots: 0 }), tick({ player, state }) {
  const enemy = player.nearest();
  player.move(vec(0, Math.sin(state.shots) + Math.random() - 0.5));
  if (!enemy) return;
  player.aim(enemy.position);
  if (player.isFireReady) state.shots++;
  player.fire();
} }`;

function matchOf(members, { control = { type: "pilot", mod: "m" }, enemy = { type: "straight" }, ...setup } = {}) {
  const logs = [];
  const seats = [
    { name: "a", team: "a", control, position: { x: 0, y: 0 } },
    { name: "b", team: "b", control: enemy, position: { x: 600, y: 0 } },
  ];
  const base = { seed: 1, rules: RULESETS.classic, walls: [], bounds: null, spawns: [], seats };
  const match = new Match(engine, { ...base, ...setup }, ({ text }) => logs.push(text));
  onTestFinished(() => match.close());
  match.apply({ type: "load", mod: modOf("m", members) });
  const step = (ticks = 1) =>
    Array.from({ length: ticks }).flatMap(() => {
      match.step();
      return match.events;
    });
  return { match, logs, step, seat: match.seat(0) };
}

test("a pilot's commands move a player exactly as the same input from a person does", () => {
  const piloted = matchOf(`pilot: { tick({ player, world }) {
    if (world.time > 0) return;
    player.move(vec(3e300, 4e300)); player.aim(vec(600.4, 0)); player.trigger(true); player.fire(); player.dash(); player.gun();
  } }`);
  const played = matchOf("", { control: { type: "input" } });
  const held = { ...NO_INPUT, moveX: 0.75, moveY: 1, aimX: 600, trigger: true, mod: "m" };
  played.match.step([{ type: "input", seat: 0, input: { ...held, fire: true, dash: true, gun: true } }]);
  played.match.apply({ type: "input", seat: 0, input: held });
  played.step(299);
  const events = piloted.step(300).map(({ type }) => type);
  expect(piloted.match.hash).toBe(played.match.hash);
  expect(events.filter((type) => ["fired", "dashed", "burst"].includes(type))).toEqual(["dashed", "burst", "fired"]);
  expect(piloted.seat.isTriggering).toBe(true);
});

test("it reads what is ready and when, and presses in every tick fire no faster than a person can", () => {
  const { logs, step } = matchOf(`airframe: { speed: 9999 }, pilot: { tick({ player: p, world }) {
    p.fire(); p.flare();
    if (world.time < 0.015) console.log(p.isFireReady, p.fireReadyIn, p.isFlareReady, p.flareReadyIn, p.rocketSpeed, p.health);
  } }`);
  expect(step(200).filter(({ type }) => type === "fired")).toHaveLength(3);
  expect(logs).toEqual(["true 0 false Infinity 1500 125", "false 0.79 false Infinity 1500 125"]);
});

test("it keeps its state through its player's lives, and starts each with its hands off the controls", () => {
  const { match, logs, step, seat } = matchOf(
    `pilot: { state: () => ({ ids: [] }), tick({ player, state }) {
      if (state.ids.includes(player.id)) return;
      console.log(state.ids.push(player.id));
      if (state.ids.length === 1) player.trigger(true);
    } }`,
    { enemy: { type: "pilot", mod: "killer" }, spawns: [{ x: 0, y: 0 }] },
  );
  match.apply({
    type: "load",
    mod: modOf("killer", "pilot: { tick({ player }) { player.aim(vec(0, 0)); player.fire(); } }"),
  });
  while (seat.deaths === 0 && match.tick < 3000) step();
  step(205);
  expect([logs, seat.isTriggering]).toEqual([["1", "2"], false]);
});

test("a fault lets go of the controls, and the match goes on", () => {
  const { match, step, seat } = matchOf(`pilot: { tick({ player, world }) {
    player.move(vec(0, 1));
    if (world.time > 0.5) player.trigger(1);
  } }`);
  step(100);
  expect(match.mods.mod("m").faults).toMatchObject([
    { hook: "pilot.tick", line: 4, message: expect.stringContaining("player.trigger needs true or false") },
  ]);
  expect([seat.player.y > 100, seat.player.vy]).toEqual([true, 0]);
});

test("a person hands their player to their pilot and takes it back", () => {
  const { match, step, seat } = matchOf("pilot: { tick({ player }) { player.move(vec(0, 1)); } }", {
    control: { type: "input" },
  });
  const give = (input) => match.apply({ type: "input", seat: 0, input: { ...NO_INPUT, mod: "m", ...input } });
  give({ pilot: true, moveX: 1, fire: true });
  step(50);
  expect([seat.player.x, seat.player.vy, match.rockets.length, match.mods.mod("m").pilots]).toEqual([0, 320, 0, 1]);
  give({ moveX: 1 });
  step(50);
  expect([seat.player.vx, seat.player.vy, match.mods.mod("m").pilots]).toEqual([320, 0, 0]);
});

test("a ceasefire holds the fire of other pilots, and not of a person's own", () => {
  const { match, step } = matchOf(SHOOTER, { control: { type: "input" }, enemy: { type: "pilot", mod: "m" } });
  match.apply({ type: "ceasefire", enabled: true });
  match.apply({ type: "input", seat: 0, input: { ...NO_INPUT, mod: "m", pilot: true } });
  expect(step(10).flatMap(({ type, shot }) => (type === "fired" ? shot.seat : []))).toEqual([0]);
});

test("world.route leads round a wall, finds no way into one, and charges for the search", () => {
  const { match, logs, step, seat } = matchOf(
    `pilot: { tick({ player, world }) {
      const spent = (goal) => { const before = world.opsLeft; world.route(player.position, goal); return before - world.opsLeft; };
      if (world.time === 0) console.log(world.route(player.position, vec(150, 0)), spent(vec(400, 0)) > 100 + spent(vec(0, 9)));
      player.move(world.route(player.position, vec(400, 0)).sub(player.position));
    } }`,
    { walls: [{ x: 100, y: -200, width: 100, height: 400 }] },
  );
  step(400);
  expect([logs, match.mods.mod("m").faults]).toEqual([["undefined true"], []]);
  expect(Math.hypot(seat.player.x - 400, seat.player.y)).toBeLessThan(25);
});

test.each(["classic", "advanced"])("under %s, a restored match goes on as the original does, to the op", (ruleset) => {
  const enemy = { type: "pilot", mod: "m" };
  const { match, step } = matchOf(SHOOTER, { rules: RULESETS[ruleset], enemy, spawns: [{ x: 0, y: 300 }] });
  for (const ticks of [0, 1, 62, 240]) {
    step(ticks);
    const copy = restoreMatch(engine, structuredClone(saveMatch(match)));
    step(150);
    while (copy.tick < match.tick) copy.step();
    expect(checksumOf(copy)).toBe(checksumOf(match));
    copy.close();
  }
  expect(match.mods.mod("m").usage.hooks["pilot.tick"].calls).toBeGreaterThan(1000);
});
