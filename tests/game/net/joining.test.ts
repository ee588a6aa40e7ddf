import { expect, test } from "vitest";
import { GuestSession } from "../../../game/session/guest-session.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { openRoom, openSocket, TOKENS } from "../../support/hosting.ts";

const ALL = Object.values(shipped);
const loadedIn = ({ match }) => match.mods.latest.map(({ source }) => source.id).sort();
const bytesRead = ({ seen }) => seen.sockets[0]._socket.bytesRead;

test("a usual match of four bots is joined in under 70 kB, with only the bots' mods", async () => {
  const table = await openRoom({ mods: ALL, bots: 4, setup: MAPS.courtyard });
  while (table.room.match.tick < 6000) table.room.tick();
  const guest = table.add();
  await table.until(() => guest.roster);
  expect(bytesRead(guest)).toBeLessThan(70_000);
  expect([loadedIn(guest), guest.unused.size]).toEqual([["cluster", "pronav", "quake3", "swarm"], ALL.length - 4]);
  await table.run(220);
  expect([table.agrees(guest), guest.seen.troubles]).toEqual([true, []]);
});

test("what a mod builds as it loads is not sent, even if it is partly random", async () => {
  const tables = `const table = new Float64Array(5e4).map((_, i) => i / 7), luck = Math.random();`;
  const mod = modOf(guidance("tick({ rocket }) { rocket.turn(luck * table[rocket.id]); }", tables), "quake3");
  const table = await openRoom({ mods: [mod], bots: 2 });
  await table.until(() => table.room.match.rockets.length > 0);
  const guest = table.add();
  await table.until(() => guest.roster);
  expect(bytesRead(guest)).toBeLessThan(20_000);
  await table.run(220);
  expect([table.agrees(guest), guest.seen.troubles, guest.match.mods.mod("quake3").faults]).toEqual([true, [], []]);
});

test("a page whose base images differ from the host's is sent the whole snapshot", async () => {
  const table = await openRoom({ bots: 3 });
  const guest = table.add({ name: "Ann" });
  const { baseImages } = guest;
  const ownImageOf = baseImages.of.bind(baseImages);
  baseImages.of = () => ownImageOf(shipped.lead);
  await table.until(() => guest.roster?.name);
  await table.run(220);
  const snapshots = guest.seen.messages.filter(({ type }) => type === "snapshot");
  expect([table.agrees(guest), guest.seen.troubles, snapshots.map(({ baseHash }) => baseHash)]).toEqual([
    true,
    [],
    [undefined],
  ]);
});

test("a player who selects an unused mod and fires at once gets that mod's whole salvo", async () => {
  const table = await openRoom({ mods: ALL });
  const [ann, bo] = [await table.join("Ann"), await table.join("Bo")];
  ann.setInput({ ...NO_INPUT, fire: true, aimX: 900, aimY: 600, mod: "swarm" });
  await table.until(() => bo.match.rockets.length > 0);
  expect([loadedIn(bo), bo.match.rockets.length]).toEqual([["swarm"], bo.match.mods.mod("swarm").airframe.salvo]);
  await table.run(220);
  expect([ann, bo].flatMap((guest) => [table.agrees(guest), ...guest.seen.troubles])).toEqual([true, true]);
});

test("the next match keeps what is selected or has a broken save, and lists the rest with their params", async () => {
  const table = await openRoom({ mods: ALL, setup: { timeLimit: 2 } });
  const host = await table.join("Host", { token: TOKENS.host });
  host.setInput({ ...NO_INPUT, mod: "lead" });
  host.configure({ type: "params", id: "quake3", values: { blend: 0.4 } });
  table.room.changeMods([
    { type: "changed", mod: modOf("export default {", "wire") },
    { type: "removed", id: "mine" },
  ]);
  await table.until(() => host.match.isOver);
  expect([loadedIn(host), host.unused.has("mine")]).toEqual([["lead", "quake3", "wire"], false]);
  await table.until(() => host.match.setup.seed === 2);
  expect([loadedIn(host), host.unused.has("mine")]).toEqual([["lead", "wire"], false]);
  expect(host.match.mods.running("wire").hash).toBe(shipped.wire.hash);
  expect(host.unused.get("quake3").report.values.blend).toBe(0.4);
});

test("a page lists every mod in one order, and fetches an unused one's code through a lost connection", async () => {
  const table = await openRoom({ mods: ALL, bots: 2 });
  const [events, sockets] = [[], []];
  const output = { emit: (event) => events.push(event), log() {}, sendFrame() {}, sendReports() {} };
  const open = () => sockets[sockets.push(openSocket(table.port)) - 1];
  const session = new GuestSession(
    { engine, output },
    { openSocket: open, token: TOKENS.guest, ticket: "t".repeat(16) },
  );
  table.guests.add(session);
  await table.until(() => session.match);
  const listed = () => session.modReports().map(({ id, status }) => [id, status]);
  const everyMod = ALL.map(({ source }) => [source.id, "running"]);
  expect(listed()).toEqual(everyMod);

  sockets[0].terminate();
  let isFetched = false;
  void session.fetchMods(["wire", "nothing"]).then(() => (isFetched = true));
  await table.until(() => isFetched);
  expect([session.match.mods.running("wire").source, listed()]).toEqual([shipped.wire.source, everyMod]);
  expect(events.findLast(({ type }) => type === "catalogue").entries).toHaveLength(ALL.length);
  expect(events.filter(({ type }) => type === "reloaded")).toEqual([]);
  session.close();
});
