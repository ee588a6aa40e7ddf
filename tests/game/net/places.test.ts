// A person's place in a hosted match, as it moves between tabs and is kept while they watch.

import { expect, test } from "vitest";
import { ReplaySummary } from "../../../game/replay/summary.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { openRoom, TOKENS } from "../../support/hosting.ts";

const ask = (guest, as, name = "") => guest.requestSeat({ type: "seat", name, as });
const FACING = {
  spawns: [
    { x: 300, y: 300 },
    { x: 600, y: 300 },
  ],
  walls: [],
  pickups: [],
};

/** Ann has one frag, and Bo one death. */
async function afterFrag(options = {}) {
  const table = await openRoom({ ...options, setup: { ...FACING, ...options.setup } });
  const ann = await table.join("Ann", { browser: "Ann's", ticket: "the ticket of Ann's tab" });
  const bo = await table.join("Bo", { browser: "Bo's" });
  await table.until(() => {
    const { x, y } = table.room.match.seat(1).player;
    ann.setInput({ ...NO_INPUT, fire: true, aimX: x, aimY: y, mod: "quake3" });
    return table.room.match.seat(0).frags === 1;
  });
  ann.setInput(NO_INPUT);
  return { table, ann, bo, seat: () => table.room.match.seat(0) };
}

test("a second tab is offered the place and takes it, and the first is told and can take it back", async () => {
  const { table, ann, seat } = await afterFrag();
  const second = table.add({ browser: "Ann's" });
  await table.until(() => second.roster);
  expect([second.roster.otherTab, ann.roster.otherTab]).toEqual([{ name: "Ann", seat: 0, wasHere: false }, null]);
  const { id } = seat().player;
  second.movePlaceHere();
  await table.until(() => second.roster.you === 0 && ann.roster.you === null);
  expect(ann.roster).toMatchObject({ otherTab: { seat: 0, wasHere: true }, people: [{}, {}] });
  second.setInput({ ...NO_INPUT, moveY: 1 });
  ann.setInput({ ...NO_INPUT, moveY: -1 });
  await table.run(40);
  expect([seat().input.moveY, seat().player.id, seat().frags]).toEqual([1, id, 1]);

  // The first tab must not ask for a seat of its own when it reconnects.
  ann.seen.sockets[0].terminate();
  await table.until(() => ann.seen.sockets.length === 2 && ann.isInSync);
  await table.run(20);
  expect(ann.roster).toMatchObject({ you: null, otherTab: { seat: 0 } });
  ann.movePlaceHere();
  await table.until(() => ann.roster.you === 0 && second.roster.otherTab?.wasHere);
  expect([seat().frags, table.agrees(ann), table.agrees(second)]).toEqual([1, true, true]);
});

test("nobody from another browser is offered a place, or can take one", async () => {
  const table = await openRoom();
  const players = [
    await table.join("Ann", { browser: "Ann's" }),
    await table.join("Bo"),
    await table.join("Cy", { browser: "" }),
  ];
  const strangers = ["another", "", undefined].map((browser) => table.add({ browser }));
  await table.until(() => strangers.every(({ roster }) => roster));
  for (const stranger of strangers) stranger.movePlaceHere();
  await table.run(240);
  expect(players.map(({ roster }) => roster.you)).toEqual([0, 1, 2]);
  for (const { roster } of strangers) expect(roster).toMatchObject({ you: null, otherTab: null });
});

test.each([false, true])(
  "watching, reloading and rejoining keep the seat and the score (teams: %s)",
  async (hasTeams) => {
    const { table, ann, bo, seat } = await afterFrag({ hasTeams });
    const { team } = seat().setup;
    ask(ann, "spectator");
    await table.until(() => ann.roster.you === null);
    expect([ann.roster.keptSeat, table.room.match.players.some((player) => player.seat === 0)]).toEqual([0, false]);
    expect((await table.join("Cy")).roster.you).toBe(2);
    ann.close();
    await table.until(() => bo.roster.people[0].isAway);
    const again = await table.join(undefined, { ticket: "the ticket of Ann's tab" });
    expect(again.roster).toMatchObject({ you: null, keptSeat: 0 });
    ask(again, "player", "Another name");
    await table.until(() => again.roster.you === 0);
    expect([seat().setup, seat().frags, table.agrees(bo)]).toEqual([
      { name: "Ann", team, control: { type: "input" } },
      1,
      true,
    ]);
  },
);

test("a kept seat goes to a newcomer who has no other, with a clean score in the match and in its replay", async () => {
  const { table, ann, seat } = await afterFrag();
  const before = table.room.match.tick;
  const others = ["C", "D", "E", "F", "G", "H"].map((name) => table.add({ name }));
  await table.until(() => others.every(({ roster }) => roster?.name));
  const late = await table.join("Late");
  expect(late.roster.refusal).toBe("All 8 places are taken.");
  ask(ann, "spectator");
  await table.until(() => late.roster.refusal === null);
  ask(late, "player", "Late");
  await table.until(() => late.roster.you === 0 && ann.roster.keptSeat === null);
  await table.run(4);
  const summary = new ReplaySummary(table.room.replay());
  expect([seat().frags, ...[before, table.room.match.tick].map((tick) => summary.scoresAt(tick)[0].frags)]).toEqual([
    0, 1, 0,
  ]);
});

test("a watcher's bot plays on in a spare seat, and the kept seat is given up with the match", async () => {
  const table = await openRoom({ bots: 2, setup: { timeLimit: 3 } });
  const names = () => table.room.match.seats.slice(0, 3).map(({ setup }) => `${setup.name}:${setup.control.type}`);
  const ann = await table.join("Ann");
  ask(ann, "spectator");
  await table.until(() => ann.roster.keptSeat === 0);
  expect(names()).toEqual(["Ann:vacant", "Bravo:bot", "Charlie:bot"]);
  await table.until(() => ann.roster.keptSeat === null);
  expect(names()).toEqual(["Alpha:bot", "Bravo:bot", ":vacant"]);
  expect(ann.seen.messages.find(({ type }) => type === "over").result).toMatchObject({ ending: "time" });
});

test("a host who gives no name is called Host", async () => {
  const table = await openRoom();
  const people = [await table.join("", { token: TOKENS.host }), await table.join("")];
  expect(people.map(({ roster }) => roster.name)).toEqual(["Host", "Guest"]);
});
