import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { builtInScenarios } from "../../../game/lab/scenarios/scenario.ts";
import { decodeReplay, encodeReplay } from "../../../game/replay/format.ts";
import { verifyReplay } from "../../../game/replay/verify.ts";
import { HISTORY_TICKS, MAX_HISTORY_BYTES } from "../../../game/session/history.ts";
import { SessionRunner } from "../../../game/session/runner.ts";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { checksumOf } from "../../../game/sim/snapshot.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";

const restless = (pull) =>
  modOf(
    guidance(
      `airframe: { speed: 400, lifetime: 3, onWall: "bounce" }, params: { gain: { default: 1 } }, state: () => ({ ticks: 0 }),
      tick({ rocket, state, params, draw }) {
        rocket.turn(${pull} * params.gain * Math.random()); draw.plot("ticks", state.ticks);
        if (++state.ticks === 60 && rocket.fragment.generation === 0) rocket.split(2);
        if (++calls % 97 === 0) throw new Error("now and then");
      }`,
      "let calls = 0;",
    ),
  );

function play(mods, { ruleset, bots = ["cluster", "mine"], fragLimit = 0, minutes = 0 } = {}) {
  const events = [];
  const runner = new SessionRunner(engine, (event) => event.type !== "frame" && events.push(event));
  onTestFinished(() => {
    for (const session of new Set([runner.session, runner.local])) session.close();
  });
  const options = { mode: "deathmatch", ruleset, skill: "hard", bots: Math.max(1, bots.length), fragLimit, minutes };
  runner.setSpeed(0);
  runner.play(setupFor(options, MAPS.courtyard, bots, 3));
  runner.setMods([...mods, ...bots.map((id) => shipped[id])]);
  return {
    runner,
    last: (type) => events.findLast((event) => event.type === type),
    logs: () => events.flatMap(({ lines = [] }) => lines.map(({ text }) => text)),
    shown: () => runner.session.match,
    save: (mod) => runner.changeMods([{ type: "changed", mod }]),
    input: (input) => runner.setInput({ ...NO_INPUT, aimX: 900, aimY: 600, mod: "test", ...input }),
    run(ticks, each = () => {}) {
      for (let tick = 0; tick < ticks; tick++) {
        runner.session.tick();
        each(runner.session.match);
      }
    },
    verify: () => verifyReplay(engine, decodeReplay("r", runner.saveReplay().bytes), compileMod).result,
  };
}

test("any tick of the history is shown as it was, across reloads, faults and splits, and the present is untouched", () => {
  const [looked, twin] = [0, 1].map(() => play([restless(900)], { ruleset: "advanced" }));
  const checksums = new Map();
  for (const game of [looked, twin])
    for (let second = 0; second < 10; second++) {
      game.input({ fire: true, moveX: (second % 3) - 1, flare: true });
      if (second % 3 === 1) game.save(second === 4 ? modOf("let (") : restless(-300 * second));
      game.run(100, (match) => checksums.set(match.tick, checksumOf(match)));
    }
  expect(looked.runner.session.modReports()[0].faults.length).toBeGreaterThan(0);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 990 }), fc.nat(9), (tick, more) => {
      looked.runner.seek(tick);
      looked.run(more);
      expect([looked.shown().tick, checksumOf(looked.shown())]).toEqual([tick + more, checksums.get(tick + more)]);
    }),
    { seed: 1, numRuns: 25 },
  );
  looked.runner.seek(Number.POSITIVE_INFINITY);
  for (const game of [looked, twin]) game.run(100);
  expect(checksumOf(looked.shown())).toBe(checksumOf(twin.shown()));
});

test("a match whose past is changed again and again has a replay that verifies", () => {
  const game = play([restless(900)], { ruleset: "advanced" });
  const change = fc.tuple(
    fc.integer({ min: 1, max: 450 }),
    fc.constantFrom("save", "params", "take over"),
    fc.nat(500),
  );
  for (const [back, how, onwards] of fc.sample(change, { seed: 2, numRuns: 8 })) {
    game.input({ fire: true, moveY: back % 2 ? 1 : -1, gun: true, flare: true });
    game.run(200 + onwards);
    const tick = Math.max(1, game.shown().tick - back);
    game.runner.seek(tick);
    if (how === "save") game.save(restless(back));
    else if (how === "params") game.runner.configure({ type: "params", id: "test", values: { gain: back / 100 } });
    else game.runner.takeOver();
    expect([game.last("branched").tick, game.runner.session.timeline.present.tick]).toEqual([tick, tick]);
    game.run(onwards % 50);
  }
  expect(game.verify()).toBe("verified");
});

test("a log line added afterwards prints for a shot that was flown, with the recorded input, until the player acts", () => {
  const version = (members) => modOf(guidance(`airframe: { speed: 300 }, ${members}`));
  const game = play([version("")], { bots: [], minutes: 0.05 });
  game.run(20);
  game.input({ fire: true, moveY: 1 });
  game.run(1);
  game.input({ moveY: -1 });
  game.run(79);
  game.input({});
  const { hash } = game.shown();

  game.runner.seek(10);
  game.save(version('launch({ world }) { console.log("at " + world.time); }'));
  expect(game.last("branched").ghosts).toHaveLength(1);
  game.input({ aimX: 0 });
  game.run(90);
  expect([game.logs(), game.shown().hash]).toEqual([["at 0.2"], hash]);

  game.runner.seek(10);
  game.save(version(""));
  game.input({ moveX: 1 });
  game.run(290);
  expect([game.last("over").wasRewound, game.last("over").mods, game.verify()]).toEqual([true, [], "verified"]);
});

test("a param dragged in the past flies the same shot under the last value, as does a second save", () => {
  const version = (word) =>
    modOf(guidance(`params: { gain: { default: 1 } }, launch({ params }) { console.log("${word}", params.gain); }`));
  const game = play([version("first")], { bots: [] });
  game.run(20);
  game.input({ fire: true });
  game.run(1);
  game.input({});
  game.run(100);
  game.runner.seek(10);
  for (const gain of [2, 3]) {
    game.runner.configure({ type: "params", id: "test", values: { gain } });
    game.run(30);
  }
  game.save(version("second"));
  game.run(30);
  game.runner.step();
  expect([game.logs(), game.shown().tick]).toEqual([["first 1", "first 2", "first 3", "second 3"], 41]);
  expect(game.verify()).toBe("verified");
});

test("a save that does not load leaves the timeline where it is", () => {
  const game = play([restless(1)], { bots: [] });
  game.run(50);
  game.runner.seek(20);
  game.save(modOf("let ("));
  expect([game.shown().tick, game.last("branched"), game.last("mods").mods[0].faults[0].kind]).toEqual([
    20,
    undefined,
    "load",
  ]);
});

test("a rocket that nobody was following has its plots and its state in the past", () => {
  const game = play([restless(100)], { bots: [] });
  game.input({ fire: true });
  game.run(1);
  const [{ id }] = game.shown().rockets;
  game.input({});
  game.run(450);
  game.runner.seek(30);
  game.runner.follow(id);
  expect(game.last("seeked").telemetry.map(({ plots }) => plots[0][1])).toEqual(
    Array.from({ length: 30 }, (_, at) => at),
  );
  expect(game.last("inspection").inspection.state).toEqual([["ticks", "30"]]);
});

test("a range goes on from the past under a save, and its replay verifies", () => {
  const game = play([modOf(guidance("airframe: { speed: 600 }"))], { bots: [] });
  game.runner.openRange(
    builtInScenarios().find(({ name }) => name === "crossing"),
    "classic",
    "test",
  );
  game.run(250);
  game.runner.seek(20);
  game.save(modOf(shipped.lead.source.files["main.ts"]));
  const ends = [];
  game.run(150, ({ events }) => ends.push(...events.flatMap(({ outcome }) => outcome?.reason ?? [])));
  expect([ends, game.verify()]).toEqual([["hit"], "verified"]);
});

function onRange(mod, changes = {}) {
  const game = play([mod], { bots: [] });
  const { name, scenario } = builtInScenarios().find(({ name }) => name === "crossing");
  game.runner.openRange({ name, scenario: { ...scenario, ...changes } }, "classic", "test");
  /** Flies until the next trial begins, and returns the score that the page is then given. */
  game.finishTrial = () => {
    const { arena } = game.runner.session;
    while (game.runner.session.arena === arena) game.run(1);
    const { hits, shots } = game.last("arena").arena.mode;
    return { hits, shots };
  };
  return game;
}
const STRAIGHT = modOf(guidance("airframe: { speed: 600 }"));
const LEAD = modOf(shipped.lead.source.files["main.ts"]);

test.each([
  ["mends a miss", STRAIGHT, LEAD, 1],
  ["spoils a hit", LEAD, modOf(guidance("airframe: { speed: 600 }, tick({ rocket }) { rocket.turn(2000); }")), 0],
])("a range counts the shot in the air when a save in the past %s, and tells the page", (_, before, after, hits) => {
  const game = onRange(before);
  game.finishTrial();
  game.run(150);
  game.runner.seek(20);
  game.save(after);
  expect(game.last("range")?.mode).toMatchObject({ hits: 0, shots: 0 });
  expect(game.runner.flyingSince(new Map()).map(({ mod }) => mod.hash)).toEqual([after.hash]);
  expect(game.finishTrial()).toEqual({ hits, shots: 1 });
  expect(game.last("range").mode).toMatchObject({ hits, shots: 1 });
});

test("a range does not credit a save with a shot that had ended before it", () => {
  const { scenario } = builtInScenarios().find(({ name }) => name === "crossing");
  const game = onRange(LEAD, { shots: [{ ...scenario.shots[0], count: 2, every: 2.5 }] });
  game.run(280);
  expect(game.runner.session.timeline.state.marks.map(({ type }) => type)).toEqual(["launch", "hit", "launch"]);
  game.runner.seek(260);
  game.save(modOf(guidance("airframe: { speed: 600 }, tick({ rocket }) { rocket.detonate(); }")));
  expect(game.finishTrial()).toEqual({ hits: 0, shots: 1 });
});

test("a rewound range stops when its mod is removed, and starts again when the mod is back", () => {
  const game = onRange(STRAIGHT);
  game.run(50);
  game.runner.seek(20);
  game.runner.changeMods([{ type: "removed", id: "test" }]);
  expect([game.last("arena").arena.mode.problem, game.runner.flyingSince(new Map())]).toEqual([
    expect.stringContaining('no mod "test"'),
    [],
  ]);
  game.save(LEAD);
  expect(game.finishTrial()).toEqual({ hits: 1, shots: 1 });
});

test("the budget meters show the tick that is shown", () => {
  const game = play([restless(100)], { bots: [] });
  const meters = () => game.runner.session.modReports().map(({ usage, rockets }) => [usage.opsPerTick, rockets]);
  game.input({ fire: true });
  game.run(1);
  game.input({});
  game.run(39);
  const then = meters();
  game.run(500);
  expect(meters()).not.toEqual(then);
  game.runner.seek(40);
  expect(meters()).toEqual(then);
});

test("a replay that is taken over at the end of its match gives the result", async () => {
  const game = play([], { bots: ["lead", "pronav", "lead"], fragLimit: 1 });
  while (!game.last("over")) game.run(1);
  const { tick, hash } = game.shown();
  const { bytes } = game.runner.saveReplay();
  game.runner.openReplay("r", bytes);
  game.runner.seek(tick);
  await game.runner.lookIntoReplay();
  const first = game.last("over");
  game.runner.takeOver();
  game.run(2);
  expect([game.last("over") !== first, game.last("over").hash, game.last("over").mods]).toEqual([
    true,
    hash,
    first.mods,
  ]);
});

test("a seek brings the kills before it, in a match and in its replay", () => {
  const game = play([], { bots: ["lead", "pronav", "lead"] });
  const kills = [];
  while (kills.length < 2)
    game.run(1, ({ events, tick }) => {
      for (const { type, player, by } of events)
        if (type === "killed") kills.push({ tick, seat: player.seat, by: by.seat, mod: by.mod });
    });
  game.run(10);
  for (const open of [() => {}, () => game.runner.openReplay("r", game.runner.saveReplay().bytes)]) {
    open();
    for (const tick of [kills[0].tick, kills[1].tick + 3, kills[0].tick + 1]) {
      game.runner.seek(tick);
      expect(game.last("seeked")).toMatchObject({ tick, kills: kills.filter((kill) => kill.tick < tick) });
    }
  }
});

test("a replay runs no mod until it is looked into, and can then be traced and taken over", {
  tags: "long",
}, async () => {
  const author = play([restless(500)], { bots: ["lead"] });
  author.input({ fire: true });
  author.run(3600);
  const { bytes } = author.runner.saveReplay();

  const viewer = play([], { bots: [] });
  viewer.runner.openReplay("r", bytes);
  viewer.runner.seek(3500);
  expect(viewer.shown()).toBeUndefined();
  await viewer.runner.lookIntoReplay();
  author.runner.seek(3500);
  expect(viewer.shown().hash).toBe(author.shown().hash);
  viewer.runner.seek(20);
  const { files, isExact } = await viewer.runner.trace(viewer.shown().rockets[0].id);
  expect([files[0].text, isExact]).toEqual([restless(500).source.files["test.ts"], true]);

  viewer.runner.takeOver();
  viewer.input({ moveX: 1 });
  viewer.run(50);
  expect([viewer.last("arena").arena.you, viewer.shown().tick, viewer.verify()]).toEqual([0, 70, "verified"]);
});

test("a replay that does not verify is not looked into", async () => {
  const game = play([], { bots: ["lead"] });
  game.run(100);
  const replay = decodeReplay("r", game.runner.saveReplay().bytes);
  replay.script.setup.seed++;
  game.runner.openReplay("r", encodeReplay(replay));
  await game.runner.lookIntoReplay();
  expect([game.last("problem").message, game.shown()]).toEqual([expect.stringContaining("does not verify"), undefined]);
});

test("the history keeps half a minute, and less when the mods hold megabytes", { tags: ["long"] }, () => {
  const light = play([], { bots: ["quake3"] });
  light.run(2 * HISTORY_TICKS);
  const { start, end, isShortened } = light.runner.session.timeline.state;
  expect([end - start >= HISTORY_TICKS, end - start < 1.3 * HISTORY_TICKS, isShortened]).toEqual([true, true, false]);

  const hoard = guidance(
    "airframe: { speed: 300, onWall: 'bounce' }, tick() { all[0]++; }",
    "const all = new Uint8Array(8e6);",
  );
  const heavy = play([modOf(hoard), modOf(hoard, "other")], { bots: [] });
  for (let second = 0; second < 30; second++) {
    heavy.input({ fire: true, mod: second % 2 ? "test" : "other" });
    heavy.run(100);
  }
  const { history, state } = heavy.runner.session.timeline;
  expect([history.bytes <= MAX_HISTORY_BYTES, state.isShortened, state.start > 1]).toEqual([true, true, true]);
});

test("a trace has each line's values, the branch not taken, and module variables as they were", async () => {
  const source = guidance(
    `airframe: { speed: 300 }, tick({ rocket }) {
    const { x } = vec(++calls, 2), half = x / 2;
    if (half > 100) return rocket.coast();
    for (let i = 0; i < 50; i++) calls += Math.min(0, i);
    rocket.turn(half * 10);
  }`,
    "let calls = 0;",
  );
  const game = play([modOf(source)], { bots: [] });
  game.input({ fire: true });
  game.run(20);
  game.runner.seek(7);
  const [{ id }] = game.shown().rockets;
  const { files, isExact } = await game.runner.trace(id);
  const [{ lines, skipped }] = files;
  expect([isExact, skipped.map((range) => source.slice(...range))]).toEqual([true, ["return rocket.coast();"]]);
  expect(lines.map(({ line, values, runs }) => [line, values, runs])).toEqual([
    [3, ["x = 7", "half = 3.5"], 1],
    [4, ["if false"], 1],
    [5, ["calls += 0"], 50],
    [6, ["turn ← 35"], 1],
  ]);
  expect(lines.toSorted((a, b) => b.ops - a.ops)[0].line).toBe(5);
  game.run(1);
  expect((await game.runner.trace(id)).files[0].lines.at(-1).values).toEqual(["turn ← 40"]);
});
