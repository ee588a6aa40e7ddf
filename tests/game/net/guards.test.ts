import { expect, test } from "vitest";
import { MAX_AXIS, NO_INPUT_FRAME } from "../../../game/net/input-frame.ts";
import { CLOSE, MAX_GUEST_MESSAGE_BYTES, PROTOCOL_VERSION } from "../../../game/net/protocol.ts";
import { MESSAGE_RATE } from "../../../game/net/server/connection.ts";
import { InputCodec } from "../../../game/net/tick-codec.ts";
import { DT, RUN_SPEED } from "../../../game/sim/rules.ts";
import { BUTTONS, NO_INPUT } from "../../../game/sim/setup.ts";
import { shipped } from "../../support/fly.ts";
import { openRoom, openSocket, TOKENS } from "../../support/hosting.ts";

const rows = (...list) => new InputCodec().encode(list);
const json = JSON.stringify;
const sit = (name) => json({ type: "seat", name, as: "player" });

test.each([
  ["a wrong token", { token: "a guess" }, "This link is not for this match"],
  ["no token", { token: "" }, "This link is not for this match"],
  [
    "a later protocol",
    json({ protocol: PROTOCOL_VERSION + 1, novelty: true }),
    `protocol ${PROTOCOL_VERSION + 1}, and the host speaks ${PROTOCOL_VERSION}`,
  ],
  ["other rules", { rules: "0123" }, "another version of Rocketthink"],
  ["another boot image", { bootImage: "0123" }, "another version of Rocketthink"],
  ["a short ticket", { ticket: "1" }, "not a Rocketthink hello"],
  ["no JSON", "GET /", "not a Rocketthink hello"],
])("a hello with %s is told why, and nothing else", async (_what, hello, reason) => {
  const table = await openRoom();
  const visitor = await table.knock(hello);
  await table.until(() => visitor.closed);
  expect(visitor).toMatchObject({
    received: 0,
    closed: { code: CLOSE.refused, reason: expect.stringContaining(reason) },
  });
});

const flood = (send) => (socket) => Array.from({ length: 3 * MESSAGE_RATE.burst }, () => send(socket));
const OFFENCES = [
  ["params", json({ type: "params", id: "quake3", values: { blend: 1 } }), "a request that only the host may make"],
  ["a switch", json({ type: "ceasefire", enabled: true }), "a request that only the host may make"],
  ["a pardon", json({ type: "liftQuarantine", id: "quake3" }), "a request that only the host may make"],
  ["a mod", json({ type: "load", mod: { source: { id: "x", files: {} } } }), "a message that is not in the protocol"],
  ["another's move", json({ type: "input", seat: 0, input: NO_INPUT }), "a message that is not in the protocol"],
  [
    "a seat's number",
    json({ type: "seat", name: "x", as: "player", seat: 0 }),
    "a message that is not in the protocol",
  ],
  ["deep JSON", "[".repeat(8000) + "]".repeat(8000), "a message that is not in the protocol"],
  ["half a row", Uint8Array.of(1, 1), "input that is cut short"],
  ["extra speed", Uint8Array.of(1, 255, 0), "input that is out of range"],
  ["an unknown button", rows({ ...NO_INPUT_FRAME, buttons: 1 << BUTTONS.length }), "input that is out of range"],
  ["extra rows", rows(...Array(5).fill(NO_INPUT_FRAME)), "too much input in one message"],
  ["an unknown mod", rows({ ...NO_INPUT_FRAME, mod: 2 }), "a mod that is not in the match"],
  ["a big message", "x".repeat(MAX_GUEST_MESSAGE_BYTES + 1), `a message of over ${MAX_GUEST_MESSAGE_BYTES} bytes`],
  ["bad UTF-8", (socket) => socket.send(Uint8Array.of(255), { binary: false }), "a broken WebSocket frame"],
  ["a flood", flood((socket) => socket.send(rows(NO_INPUT_FRAME))), "too many messages"],
  ["a flood of pings", flood((socket) => socket.ping()), "too many messages"],
];

test.each(OFFENCES)("a guest who sends %s is dropped, and nobody else notices", async (_what, message, violation) => {
  const table = await openRoom({ bots: 3 });
  const ann = await table.join("Ann");
  const { socket } = await table.knock();
  socket.send(sit("Mal"));
  await table.until(() => ann.roster.people.length === 2);
  if (typeof message === "function") message(socket);
  else socket.send(message);
  await table.until(() => ann.roster.people.length === 1);
  expect(table.reports).toContain(`Mal was dropped for sending ${violation}.`);
  const { match } = table.room;
  expect([match.seat(1).setup.name, match.ceasefire, match.mods.latest]).toEqual(["Bravo", false, [shipped.quake3]]);
  expect(match.mods.mod("quake3").values.blend).toBe(0.05);
  expect([table.agrees(ann), ann.seen.troubles]).toEqual([true, []]);
});

test("even the host's link cannot send a mod, and a dropped page is told why", async () => {
  const table = await openRoom();
  const visitor = await table.knock({ token: TOKENS.host });
  visitor.socket.send(json({ type: "unload", id: "quake3" }));
  await table.until(() => visitor.closed);
  expect(visitor.closed).toEqual({ code: CLOSE.refused, reason: expect.stringContaining("not in the protocol") });
});

test("sending more input moves nobody faster, and a spectator's moves nobody", async () => {
  const table = await openRoom({ setup: { walls: [], bounds: null } });
  const ann = await table.join("Ann");
  const [runner, watcher] = [await table.knock(), await table.knock()];
  runner.socket.send(sit("Runner"));
  await table.until(() => table.room.match.players.length === 2);
  const places = () => table.room.match.players.map(({ x }) => x);
  const before = places();
  const message = rows(...Array(4).fill({ ...NO_INPUT_FRAME, moveX: MAX_AXIS }));
  for (let turn = 0; turn < 25; turn++) {
    for (const { socket } of [runner, watcher, runner, watcher]) socket.send(message);
    await table.run(4);
  }
  const [annMoved, runnerMoved] = places().map((x, index) => x - before[index]);
  expect([annMoved, runnerMoved > 0, runnerMoved <= 100 * DT * RUN_SPEED, table.agrees(ann)]).toEqual([
    0,
    true,
    true,
    true,
  ]);
});

test("asking for snapshots without end gets only so many", async () => {
  const table = await openRoom();
  const { socket } = await table.knock();
  for (let turn = 0; turn < 50; turn++) {
    socket.send(json({ type: "resync", because: "slow" }));
    await table.run(4);
  }
  expect(table.reports.length).toBeGreaterThan(0);
  expect(table.reports.length).toBeLessThanOrEqual(6);
});

test("sockets that never say hello cannot keep a guest out", async () => {
  const table = await openRoom();
  const idlers = Array.from({ length: 40 }, () => openSocket(table.port).on("error", () => {}));
  await expect.poll(() => idlers.filter(({ readyState, CLOSED }) => readyState === CLOSED).length).toBe(8);
  expect((await table.join("Ann")).roster.you).toBe(0);
  for (const socket of idlers) socket.terminate();
});
