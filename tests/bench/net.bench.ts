// Traffic is read from the busiest guest's socket, without the first download or snapshots. Counting an acknowledgement
// for each message makes it an upper bound, since most ride on data. Key presses are timed in an empty arena.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, inject, onTestFinished, test } from "vitest";
import { HostConnection } from "../../game/net/client/connection.ts";
import { InputSampler } from "../../game/net/client/input-sampler.ts";
import { HOSTED_META } from "../../game/server/api.ts";
import { createGameServer } from "../../game/server/http-server.ts";
import { Router } from "../../game/server/router.ts";
import { MAPS } from "../../game/sim/map.ts";
import { RULESETS } from "../../game/sim/rules.ts";
import { Random } from "../../runtime/common/hash.ts";
import { hashImage } from "../../runtime/quickjs/image.ts";
import { engine, guidance, modOf, shipped } from "../support/fly.ts";
import { inRealTime, openRoom, openSocket, TOKENS } from "../support/hosting.ts";
import { GamePage, launchBrowser, slowFrames } from "../support/page.ts";
import { startProxy } from "../support/proxy.ts";
import { median, percentile, printReport } from "./report.ts";

/** The header bytes of one packet: IPv4, and TCP with timestamps. */
const HEADER_BYTES = 52;
const MEASURED_TICKS = 2000;
const LINE = { roundTripMs: 100, jitterMs: 30 };

const homer = (salvo, lifetime, more = "") =>
  modOf(
    guidance(`airframe: { speed: 1500, salvo: ${salvo}, lifetime: ${lifetime} }, thinkEvery: 0.05,
      think({ rocket }) { const target = rocket.nearest(); if (target) rocket.steerTo(target.position); ${more} }`),
    "homer",
  );

const SPLIT_ON_TRIGGER = "if (rocket.trigger && rocket.fragment.generation === 0) rocket.split(8);";

/** Each function returns a player's input for a tick. Every player runs, aims and fires all the time. */
const HANDS = {
  "Keys and mouse": (tick, random, last) => ({
    ...last,
    ...(tick % 25 === 0 && { moveX: Math.round(random.between(-1, 1)), moveY: random.next() < 0.5 ? -1 : 1 }),
    ...{ aimX: last.aimX + random.between(-30, 30), aimY: last.aimY + random.between(-30, 30) },
    ...{ dash: tick % 250 < 10, gun: tick % 100 < 10, trigger: tick % 80 < 10, flare: tick % 400 < 10 },
  }),
  "Both sticks, changing every tick": (tick, random, last) => ({
    ...last,
    ...{ moveX: random.between(-1, 1), moveY: random.between(-1, 1) },
    ...{ aimX: random.between(-900, 900), aimY: random.between(-900, 900) },
    ...{ dash: tick % 20 < 5, gun: (tick + 10) % 20 < 5, trigger: tick % 30 < 5, flare: (tick + 10) % 40 < 5 },
  }),
};

/**
 * Adds a player with the page's connection and input sampler but no copy of the match, since one process could not run
 * nine matches in real time.
 */
function addPlayer(table, index, hands) {
  const random = new Random(index, "hands");
  const sampler = new InputSampler();
  const meter = { messages: 0, socket: undefined, lost: 0 };
  const open = () => {
    const socket = openSocket(table.port);
    const send = socket.send.bind(socket);
    socket.send = (data) => [meter.messages++, send(data)];
    return socket.on("message", () => meter.messages++).on("upgrade", (response) => (meter.socket = response.socket));
  };
  const connection = new HostConnection(
    { openSocket: open, token: TOKENS.guest, ticket: randomUUID() },
    hashImage(engine.bootImage),
    {
      opened: () => connection.request({ type: "seat", name: `Player ${index}`, as: "player" }),
      received: () => {},
      lost: () => meter.lost++,
    },
  );
  let [tick, input] = [index, { moveX: 0, moveY: 0, aimX: 0, aimY: 0, fire: true, mod: "homer" }];
  table.guests.add({
    tick() {
      connection.tick();
      input = hands(tick++, random, input);
      sampler.set(input);
      connection.sendInput(sampler.sample(["", "homer"]));
    },
  });
  // Every message is taken as a packet one way, and as a bare acknowledgement the other.
  const read = () =>
    [meter.socket.bytesRead, meter.socket.bytesWritten].map((bytes) => bytes + meter.messages * HEADER_BYTES);
  return { connection, meter, read };
}

async function measureTraffic(hands, mod, ruleset = "classic") {
  // The players are so far apart that no rocket arrives, which keeps the number of rockets steady.
  const spawns = Array.from({ length: 16 }, (_, index) => ({ x: 40_000 * (index % 4), y: 40_000 * (index >> 2) }));
  const rules = { ...RULESETS[ruleset], opsPerTick: 1e9, opsPerCall: 1e9 };
  const table = await openRoom({ mods: [mod], setup: { walls: [], bounds: null, pickups: [], spawns, rules } });
  const players = Array.from({ length: 8 }, (_, index) => addPlayer(table, index, hands));
  const witness = table.add({ name: "Witness", as: "spectator" });
  const { match } = table.room;
  const clock = inRealTime(table.tick);
  const counts = [];
  while (match.tick < 1500) await sleep(20);
  const [start, before, startedAt] = [match.tick, players.map(({ read }) => read()), performance.now()];
  while (match.tick < start + MEASURED_TICKS) counts.push(await sleep(20, match.rockets.length));
  clock.setSpeed(0);

  const seconds = Math.min((match.tick - start) / 100, (performance.now() - startedAt) / 1000);
  const [down, up] = [0, 1].map((way) =>
    Math.max(...players.map(({ read }, index) => ((read()[way] - before[index][way]) * 8) / 1000 / seconds)),
  );
  expect([match.players.length, table.agrees(witness), witness.seen.troubles]).toEqual([8, true, []]);
  expect(players.filter(({ meter }) => meter.lost > 0)).toEqual([]);
  for (const { connection } of players) connection.close();
  return { down, up, rockets: Math.round(counts.reduce((sum, count) => sum + count) / counts.length) };
}

test("traffic for the busiest of eight players", async () => {
  const rows = [];
  for (const [name, hands] of Object.entries(HANDS)) {
    const [few, many] = [await measureTraffic(hands, homer(1, 1.01)), await measureTraffic(hands, homer(8, 12.52))];
    const change = (way) => `${(100 * (many[way] / few[way] - 1)).toFixed(1)}%`;
    for (const { rockets, down, up } of [few, many]) rows.push([name, rockets, down.toFixed(1), up.toFixed(1)]);
    rows.push([name, "Difference", change("down"), change("up")]);
    const { rockets, down, up } = await measureTraffic(hands, homer(1, 12.52, SPLIT_ON_TRIGGER), "advanced");
    rows.push([`${name}, advanced`, rockets, down.toFixed(1), up.toFixed(1)]);
  }
  printReport("kbit/s, with all headers and acknowledgements", ["Hands", "Rockets", "Down", "Up"], rows);
});

/** From a key going down to the first frame in which the player has turned, each way in turn. */
function timeAnswers({ session }) {
  const answer = (code, sign) =>
    new Promise((resolve) => {
      const start = performance.now();
      const before = session.frame.seats[session.arena.you].vx;
      let isWaiting = true;
      session.on("frame", ({ frame }) => {
        if (isWaiting && sign * (frame.seats[session.arena.you].vx - before) > 1) resolve(performance.now() - start);
        else return;
        isWaiting = false;
        dispatchEvent(new KeyboardEvent("keyup", { code }));
      });
      dispatchEvent(new KeyboardEvent("keydown", { code }));
    });
  return (async () => {
    const times = [];
    for (let turn = 0; turn < 60; turn++) {
      await new Promise((resolve) => setTimeout(resolve, 400 + turn));
      times.push(await (turn % 2 ? answer("KeyA", -1) : answer("KeyD", 1)));
    }
    return times;
  })();
}

function createGuestServer() {
  const server = createGameServer(new Router(() => true), {
    headTags: `<meta name="${HOSTED_META}" />`,
    compress: true,
  });
  // `openRoom` answers upgrades itself.
  return server.removeAllListeners("upgrade");
}

test("joining an old match through a slow connection, and steering over it", async () => {
  const server = createGuestServer();
  const table = await openRoom({ server, mods: Object.values(shipped), bots: 8, setup: MAPS.courtyard });
  while (table.room.match.tick < 60_000) table.room.tick();
  const clock = inRealTime(table.tick);
  const browser = await launchBrowser(inject("browser"));
  onTestFinished(() => browser.close());
  const open = async (port) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    await slowFrames(context);
    return GamePage.open(context, `http://127.0.0.1:${port}/#${TOKENS.guest}`);
  };

  const proxy = await startProxy(table.port, LINE);
  onTestFinished(() => proxy.close());
  const joins = [];
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    const game = await open(proxy.port);
    await game.page.keyboard.press("Enter");
    await game.until(({ session }) => session.frame.seats[session.arena.you]?.health > 0);
    joins.push(performance.now() - start);
    await game.page.context().close();
  }

  clock.setSpeed(0);

  const quiet = await openRoom({ server: createGuestServer(), setup: { walls: [] } });
  inRealTime(quiet.tick);
  const quietProxy = await startProxy(quiet.port, LINE);
  onTestFinished(() => quietProxy.close());
  const game = await open(quietProxy.port);
  await game.page.keyboard.press("Enter");
  await game.until(({ session }) => session.frame.seats[session.arena.you]?.health > 0);
  const answers = await game.read(timeAnswers);
  expect(game.errors).toEqual([]);

  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  const rows = [
    [
      "From opening the link to playing, median and worst of 5",
      `${seconds(median(joins))}, ${seconds(Math.max(...joins))}`,
    ],
    [
      "From a key to the player's answer, median and 95th percentile",
      [0.5, 0.95].map((part) => `${percentile(answers, part).toFixed(1)} ms`).join(", "),
    ],
  ];
  printReport("A ten-minute-old match of eight bots, over 100 ms with jitter", ["", "Measured"], rows, browser);
});

test("what joining downloads", async () => {
  const rows = [];
  for (const [bots, ruleset] of [
    [4, "classic"],
    [4, "advanced"],
    [8, "classic"],
  ]) {
    const setup = { ...MAPS.courtyard, rules: RULESETS[ruleset] };
    const table = await openRoom({ mods: Object.values(shipped), bots, setup });
    while (table.room.match.tick < 60_000) table.room.tick();
    const clock = inRealTime(table.tick);
    const modem = await startProxy(table.port, { ...LINE, downBitsPerSecond: 56_000 });
    onTestFinished(() => modem.close());
    const start = performance.now();
    const guest = table.add({}, modem.port);
    await expect.poll(() => guest.isInSync, { timeout: 120_000 }).toBe(true);
    const seconds = (performance.now() - start) / 1000;
    rows.push([
      `${bots} bots, ${ruleset}`,
      Math.round(guest.seen.sockets[0]._socket.bytesRead / 1000),
      seconds.toFixed(1),
    ]);
    clock.setSpeed(0);
  }
  printReport("Joining a ten-minute-old match", ["", "kB", "Seconds at 56 kbit/s"], rows);
});
