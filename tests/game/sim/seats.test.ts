import { expect, test } from "vitest";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { SPAWN_HEALTH } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { arena, enemy, engine, guidance } from "../../support/fly.ts";

test("a seat keeps its player and score within a team, and starts afresh for another", () => {
  const lineup = { mode: "deathmatch", skill: "easy", bots: 1, fragLimit: 0, minutes: 0 };
  const match = new Match(engine, setupFor(lineup, MAPS.flats, [], 1));
  const seat = match.seat(0);
  const hand = (team, type) => match.step([{ type: "seat", seat: 0, setup: { name: team, team, control: { type } } }]);
  const first = seat.player;
  seat.frags = 3;
  match.apply({ type: "input", seat: 0, input: { ...NO_INPUT, fire: true } });
  hand("You", "input");
  expect([seat.player === first, seat.frags, match.rockets.length]).toEqual([true, 3, 0]);
  hand("", "vacant");
  for (let tick = 0; tick < 300; tick++) match.step();
  expect([match.players.map((player) => player.seat), seat.frags]).toEqual([[1], 0]);
  hand("Ann", "input");
  expect(match.players.at(-1)).toMatchObject({ seat: 0, team: "Ann", health: SPAWN_HEALTH });
});

test("a mod's memory for teams that have left is freed, and for those that stay is kept", () => {
  const { match, load, fire, step, said, report } = arena({ others: [enemy("stayer", 0, 5000)] });
  const members = `airframe: { lifetime: 0.05 }, shared: () => ({ shots: 0, grid: new Uint8Array(1e6) }),
    launch({ rocket, shared }) { if (rocket.team === "blue") console.log(++shared.shots); }`;
  load(guidance(members));
  match.setup.spawns = [{ x: 0, y: 0 }];
  for (let visitor = 0; visitor < 30; visitor++) {
    const name = `visitor ${visitor}`;
    match.step([{ type: "seat", seat: 0, setup: { name, team: name, control: { type: "input" } } }]);
    for (const seat of [0, 1]) fire("test", 0, seat);
    step(visitor % 2 ? 8 : 1);
  }
  expect([report().status, said.at(-1)]).toEqual(["running", "30"]);
});
