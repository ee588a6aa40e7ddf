import { setImmediate } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { MAX_CACHED_MODS, MAX_CLIENTS } from "../../../game/net/protocol.ts";
import { HOLD_SECONDS } from "../../../game/net/server/seating.ts";
import { MESSAGE_KIND } from "../../../game/net/tick-codec.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { packFromMatch } from "../../../game/store/match-pack.ts";
import { linkMod } from "../../../runtime/loader/link.ts";
import { sourceOfPacked } from "../../../runtime/packs/format.ts";
import { readPack } from "../../../runtime/packs/read.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { openRoom, TOKENS } from "../../support/hosting.ts";

const circler = (word) =>
  modOf(
    guidance(`airframe: { speed: 300, lifetime: 15 }, params: { pull: { default: 2000 } }, shared: () => ({ pull: 2000 }),
      reloaded() { console.log("${word}"); },
      tick({ rocket, params, shared }) { if (shared.pull !== params.pull) console.log("tuned"); shared.pull = params.pull; rocket.turn(params.pull); }`),
    "circler",
  );
const FIRING = { ...NO_INPUT, fire: true, aimX: 900, aimY: 600, mod: "circler" };
const seatsOf = ({ match }) => match.seats.map(({ setup }) => `${setup.name}:${setup.control.type}`);

/** Counts the mods that come down a guest's sockets from now on. */
function countMods(guest) {
  const counted = { mods: 0 };
  const watch = (socket) =>
    socket.on("message", (data) => new Uint8Array(data)[0] === MESSAGE_KIND.mod && counted.mods++);
  const { sockets } = guest.seen;
  for (const socket of sockets) watch(socket);
  sockets.push = (socket) => Array.prototype.push.call(sockets, watch(socket));
  return counted;
}

describe("mods", () => {
  test("a reload and a change of params reach everyone on the same tick, a late joiner too", async () => {
    const table = await openRoom({ mods: [circler("first"), shipped.quake3], bots: 3 });
    const host = await table.join("Host", { token: TOKENS.host });
    host.setInput(FIRING);
    await table.until(() => table.room.match.rockets.some(({ mod }) => mod === "circler"));
    const late = await table.join("Late", { as: "spectator" });

    table.room.changeMods([{ type: "changed", mod: circler("second") }]);
    await table.run(30);
    host.configure({ type: "params", id: "circler", values: { pull: 1500 } });
    const said = ({ seen }) => ["second", "tuned"].map((word) => seen.logs.find(({ text }) => text === word)?.time);
    await table.until(() => [host, late].flatMap(said).every(Boolean));
    await table.run(220);
    expect(said(late)).toEqual(said(host));
    expect(table.room.match.mods.mod("circler").values).toEqual({ pull: 1500 });
    expect([host, late].map((guest) => [table.agrees(guest), guest.seen.troubles])).toEqual([
      [true, []],
      [true, []],
    ]);
  });

  test("under advanced, a guest's trigger and flare reach everyone, and one who joins among mines agrees", async () => {
    const mods = [shipped.cluster, shipped.mine, shipped.tracker];
    const table = await openRoom({ mods, bots: 3, setup: { rules: RULESETS.advanced } });
    const ann = await table.join("Ann");
    const { match } = table.room;
    const hers = (test) => () => match.rockets.some((rocket) => rocket.seat === ann.roster.you && test(rocket));
    ann.setInput({ ...FIRING, mod: "mine" });
    await table.until(hers(({ isStuck }) => isStuck));
    const late = await table.join("Late", { as: "spectator" });
    ann.setInput({ ...FIRING, mod: "cluster", trigger: true, flare: true });
    await table.until(hers(({ fragment, trigger }) => fragment.generation === 1 && trigger));
    await table.until(() => late.match.flares.some(({ seat }) => seat === ann.roster.you));
    await table.run(220);
    expect([ann, late].flatMap((guest) => [table.agrees(guest), ...guest.seen.troubles])).toEqual([true, true]);
  });

  test("a guest is sent each version once, even when it comes back, and keeps only so many", async () => {
    const table = await openRoom({ mods: [circler("first"), shipped.quake3] });
    const guest = table.add({ name: "Ann" });
    const counted = countMods(guest);
    const save = async (word) => {
      const mod = circler(word);
      table.room.changeMods([{ type: "changed", mod }]);
      await table.until(() => guest.match?.mods.running("circler")?.hash === mod.hash);
    };
    await table.until(() => guest.roster);
    for (const word of ["second", "first", "second"]) await save(word);
    guest.seen.sockets[0].terminate();
    await table.until(() => guest.seen.sockets.length === 2 && guest.isInSync);
    expect(counted.mods).toBe(2);

    const many = Array.from({ length: MAX_CACHED_MODS }, (_, index) => ({ type: "changed", mod: circler(index) }));
    for (const half of [many.slice(0, 100), many.slice(100)]) {
      table.room.changeMods(half);
      await table.run(8);
    }
    await save("first");
    expect([counted.mods, guest.seen.troubles]).toEqual([2 + MAX_CACHED_MODS + 1, [{ type: "disconnected" }]]);
  });

  test("a guest can pack the versions that are flying, with their libraries", async () => {
    const library = modOf(
      { "mod.json": '{ "api": 1, "version": "1.0.0" }', "main.ts": "export const pull = 5;" },
      "lib",
    );
    const files = {
      "mod.json": '{ "api": 1, "dependencies": { "lib": "^1" } }',
      "main.ts": guidance("tick({ rocket }) { rocket.turn(pull); }", 'import { pull } from "lib"; // é'),
    };
    const user = linkMod(modOf(files, "user"), () => library);
    const table = await openRoom({ mods: [library, user, circler("first")] });
    table.room.changeMods([{ type: "changed", mod: modOf("export default {", "circler") }]);
    const ann = await table.join("Ann");
    ann.requestMod("user");
    await table.until(() => !ann.unused.has("user"));
    const { match } = ann;
    const pack = await readPack(packFromMatch(engine, match, ["user", "circler"]), "saved.zip");
    const byId = (sources) => Object.fromEntries(sources.map((source) => [source.id, source.files]));
    expect(byId(pack.mods.map(sourceOfPacked))).toEqual(
      byId([user, circler("first"), library].map(({ source }) => source)),
    );
  });
});

describe("places", () => {
  test("people take the bots' places and then the vacant ones; the ninth watches, and the seventeenth is turned away", async () => {
    const table = await openRoom({ bots: 2 });
    expect(seatsOf(table.room).slice(0, 3)).toEqual(["Alpha:bot", "Bravo:bot", ":vacant"]);
    const ann = await table.join("Ann");
    expect(seatsOf(ann).slice(0, 3)).toEqual(["Ann:input", "Bravo:bot", ":vacant"]);
    const others = Array.from({ length: MAX_CLIENTS - 1 }, () => table.add({ name: "Ann" }));
    await table.until(() => others.every(({ roster }) => roster?.name) && ann.roster.people.length === MAX_CLIENTS);
    expect(new Set(ann.roster.people.map(({ name }) => name)).size).toBe(MAX_CLIENTS);
    expect(others.flatMap(({ roster }) => roster.you ?? []).sort()).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(others.flatMap(({ roster }) => roster.refusal ?? [])).toEqual(Array(8).fill("All 8 places are taken."));

    const extra = table.add();
    await table.until(() => extra.seen.troubles.length > 0);
    expect(extra.seen.troubles).toEqual([{ type: "refused", reason: expect.stringContaining("The match is full") }]);
    table.guests.delete(ann);
    ann.seen.sockets[0].terminate();
    await table.until(() => seatsOf(table.room)[0] === "Ann:bot");
    const usurper = table.add();
    await table.until(() => usurper.seen.troubles.length > 0);
    table.guests.add(ann);
    await table.until(() => ann.isInSync && seatsOf(table.room)[0] === "Ann:input");

    await table.join("Host", { token: TOKENS.host });
    ann.requestSeat({ type: "seat", name: "Ann", as: "spectator" });
    await table.until(() => ann.roster.you === null);
    expect(seatsOf(ann)[0]).toBe("Ann:vacant");
  });

  test("teams are evened out unless one is asked for, and a full one says so", async () => {
    const table = await openRoom({ hasTeams: true });
    const teams = [];
    for (const as of ["Orange", "player", "Orange", "player", "Orange", "Orange"]) {
      const guest = await table.join(as, { as });
      teams.push(guest.match.seat(guest.roster.you).setup.team);
    }
    expect(teams).toEqual(["Orange", "Blue", "Orange", "Blue", "Orange", "Orange"]);
    const mover = await table.join("Mover");
    const seat = mover.roster.you;
    mover.requestSeat({ type: "seat", name: "Mover", as: "Orange" });
    await table.until(() => mover.roster.refusal);
    expect(mover.roster).toMatchObject({ you: seat, refusal: "Orange is full." });

    const [leaver] = table.guests;
    leaver.requestSeat({ type: "seat", name: "", as: "spectator" });
    await table.until(() => leaver.roster.you === null);
    mover.seen.sockets[0].terminate();
    await table.run(400);
    expect([mover.seen.sockets.length, mover.roster.you]).toEqual([2, seat]);
  });

  test("a frozen guest holds nobody up; a bot keeps their place, and in the end it is given up", async () => {
    const table = await openRoom();
    const [ann, bo] = [await table.join("Ann"), await table.join("Bo")];
    table.guests.delete(bo);
    bo.seen.sockets[0].pause();
    const before = ann.match.tick;
    await table.until(() => ann.roster.people[1].isAway);
    expect([ann.match.tick - before > 400, ann.seen.troubles, seatsOf(ann)[1]]).toEqual([true, [], "Bo:bot"]);

    ann.close();
    for (let tick = 0; tick <= HOLD_SECONDS * 100; tick++) table.room.tick();
    expect([seatsOf(table.room)[1], table.reports]).toEqual([":vacant", expect.arrayContaining(["Bo left."])]);
  });

  test("the same ticket gets the same seat and player, and the page that had it is told", async () => {
    const table = await openRoom();
    const ticket = "a ticket of sixteen or more";
    await table.join("Ann");
    const first = await table.join("Bo", { ticket, browser: "Bo's" });
    await table.run(8);
    const { player } = table.room.match.seat(1);
    const second = await table.join(undefined, { ticket });
    await table.until(() => first.seen.troubles.length > 0);
    expect(first.seen.troubles).toEqual([{ type: "refused", reason: expect.stringContaining("another tab") }]);
    expect([second.roster.you, second.roster.name, second.match.seat(1).player.id]).toEqual([1, "Bo", player.id]);
    expect((await table.join("Cy", { browser: "Bo's" })).roster).toMatchObject({ you: 2, name: "Cy" });
  });

  test("a closed tab's place goes to a new tab of its browser, or to an open one that joins", async () => {
    const table = await openRoom();
    const leave = async (guest) => {
      guest.close();
      await table.until(() => seatsOf(table.room)[0] === "Ann:bot");
    };
    const first = await table.join("Ann", { browser: "Ann's" });
    const second = table.add({ browser: "Ann's" });
    await table.until(() => second.roster);
    await leave(first);
    expect((await table.join("Bo", { browser: "Bo's" })).roster).toMatchObject({ you: 1 });
    const third = await table.join(undefined, { browser: "Ann's" });
    expect(third.roster).toMatchObject({ you: 0, name: "Ann" });
    await leave(third);
    second.requestSeat({ type: "seat", name: "Ann", as: "player" });
    await table.until(() => second.roster.name);
    expect(second.roster).toMatchObject({ you: 0, name: "Ann" });
  });

  test("during an outage a guest opens no socket, since Firefox would delay the next one", async () => {
    const table = await openRoom();
    const host = { isUp: false, asked: 0 };
    const ann = await table.join("Ann", { isReachable: async () => ++host.asked && host.isUp });
    ann.seen.sockets[0].terminate();
    await table.until(() => host.asked > 3);
    expect(ann.seen.sockets).toHaveLength(1);
    host.isUp = true;
    await table.until(() => ann.isInSync);
    expect([ann.seen.sockets.length, ann.roster.you]).toEqual([2, 0]);
  });

  test("a match ends for all on one hash, and the next keeps the people, the mods and the params", async () => {
    const table = await openRoom({ mods: [circler("first")], bots: 2, setup: { timeLimit: 3.01 } });
    const host = await table.join("Host", { token: TOKENS.host });
    host.configure({ type: "params", id: "circler", values: { pull: 7 } });
    host.setInput(FIRING);
    const resultOf = ({ seen }) => seen.messages.find(({ type }) => type === "over")?.result;
    await table.until(() => resultOf(host));
    const scores = () => table.room.match.seats.map(({ setup, frags }) => [setup.name, frags]);
    const final = scores();
    const late = table.add({ name: "Late" });
    await table.until(() => resultOf(late));
    expect(scores()).toEqual(final);
    const { hash } = table.room.match;
    expect([host.match.hash, late.match.hash, resultOf(late).hash]).toEqual([hash, hash, hash]);
    expect(resultOf(host).mods).toContainEqual(expect.objectContaining({ mod: "circler" }));

    await table.until(() => [host, late].every(({ match }) => match.setup.seed === 2 && match.tick > 110));
    expect([seatsOf(late).slice(0, 2), late.match.mods.mod("circler").values]).toEqual([
      ["Host:input", "Late:input"],
      { pull: 7 },
    ]);
    expect([table.agrees(host), table.agrees(late), host.seen.troubles]).toEqual([true, true, []]);
  });
});

test("a guest waits for a snapshot that is slow to compress, and gets it whole", async () => {
  const hoard = "const hoard = new Float64Array(1.2e6); for (let i = 0; i < 1.2e6; i += 16) hoard[i] = i / 7;";
  const table = await openRoom({ mods: [modOf(guidance("tick() { hoard[0]++; }", hoard))] });
  table.room.rotation.use(["test"]);
  const { encoder } = table.room;
  const encode = encoder.encode.bind(encoder);
  let finishEncoding;
  const compressions = [];
  const delay = new Promise((resolve) => (finishEncoding = resolve));
  encoder.encode = (message) => {
    const encoded = encode(message);
    compressions.push(encoded.chunks);
    return { ...encoded, chunks: delay.then(() => encoded.chunks) };
  };
  const guest = table.add({ name: "Ann" });
  for (let tick = 0; tick < 700; tick++) await setImmediate(table.tick());
  expect([guest.match, guest.seen.troubles]).toEqual([undefined, []]);
  // The ticks below take no real time, so on a busy machine any number could pass before the compression ends.
  await Promise.all(compressions);
  finishEncoding();
  await table.until(() => guest.match?.tick > 800);
  expect([table.agrees(guest), guest.seen.troubles]).toEqual([true, []]);
  expect(guest.match.mods.mod("test").memoryBytes).toBeGreaterThan(9e6);
});

describe("a page that goes wrong", () => {
  test.each([
    ["a player", ({ match }) => (match.players[0].x += 1e-9)],
    ["a sandbox", ({ match }) => match.mods.load(shipped.quake3)],
  ])("notices within a second that %s differs, says so and recovers", async (_what, damage) => {
    const table = await openRoom({ bots: 3 });
    const guest = await table.join("Ann");
    await table.run(20);
    const damagedAt = guest.match.tick;
    damage(guest);
    await table.until(() => guest.seen.troubles.length > 0 && guest.isInSync);
    await table.run(220);
    expect(guest.seen.troubles).toEqual([{ type: "mismatch", tick: 100 * Math.floor(damagedAt / 100) + 100 }]);
    expect(table.agrees(guest)).toBe(true);
    expect(table.reports.at(-1)).toContain("Ann's page disagreed");
  });
});
