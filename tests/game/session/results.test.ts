// What the page is told of a match's rules, score and result, whether it is played or replayed.

import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { builtInScenarios } from "../../../game/lab/scenarios/scenario.ts";
import { runTask } from "../../../game/lab/tasks.ts";
import { runScenario } from "../../../game/lab/trials/run.ts";
import { decodeReplay, encodeReplay } from "../../../game/replay/format.ts";
import { ReplayRecorder } from "../../../game/replay/recorder.ts";
import { SessionRunner } from "../../../game/session/runner.ts";
import { setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";
import { skirmish } from "../../support/matches.ts";

const CROSSING = builtInScenarios().find(({ name }) => name === "crossing");
const throwing = (when = "true") =>
  modOf(guidance(`tick({ rocket, world }) {\nif (${when}) throw new Error("Lost it"); rocket.turn(0); }`));
const mended = () => modOf(guidance("tick({ rocket }) { rocket.turn(0); }"));

function openPage() {
  const latest = {};
  const runner = new SessionRunner(engine, (event) => Object.assign(latest, { [event.type]: event }));
  onTestFinished(() => {
    for (const session of new Set([runner.session, runner.local])) session?.close();
  });
  const step = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) runner.step();
  };
  const watch = (replay) => {
    expect(runner.openReplay("r", replay instanceof Uint8Array ? replay : encodeReplay(replay))).toBe(true);
    return latest.arena.arena.mode;
  };
  const lookInside = async () => {
    await runner.lookIntoReplay();
    return latest.arena.arena.mode;
  };
  return { runner, latest, step, watch, lookInside, report: (id) => latest.mods.mods.find((mod) => mod.id === id) };
}

function withoutResult(bytes) {
  const replay = decodeReplay("r", bytes);
  delete replay.script.result;
  return replay;
}

function playBots(mods, options) {
  const page = openPage();
  const match = { mode: "spectate", skill: "normal", bots: mods.length, fragLimit: 0, minutes: 0, ...options };
  page.runner.play(setupFor(match, MAPS.flats, mods, 1));
  page.runner.setMods(mods.map((id) => shipped[id]));
  while (!page.latest.over) page.runner.session.tick();
  return page;
}

function duel(mod) {
  const fighters = [mod, shipped.dumbfire].map((each) => ({
    label: each.source.id,
    mod: each,
    ownId: each.source.id,
    values: {},
  }));
  return runTask(engine, {
    kind: "duel",
    duel: { fighters, map: MAPS.flats, ruleset: "classic", seed: 1 },
    withReplay: true,
  });
}

test("a replay has the rules, the score of each tick and the result of the match that was played", {
  tags: ["long"],
}, async () => {
  const { runner, latest, watch, lookInside } = playBots(["lead", "pronav"], { fragLimit: 1, ruleset: "advanced" });
  const { type: _, hash: __, wasRewound: ___, ...result } = latest.over;
  const { tick, seats } = latest.frame.frame;
  expect(result).toMatchObject({
    ending: "score",
    winner: ["lead", "pronav"][seats.findIndex(({ frags }) => frags === 1)],
  });
  const mode = watch(runner.saveReplay().bytes);
  expect(mode).toMatchObject({ ruleset: "advanced", fragLimit: 1, isDuel: false, ticks: tick });
  expect([mode.result, latest.arena.arena.rules]).toEqual([{ ...result, isFromTracks: false }, RULESETS.advanced]);
  const fragsAt = (at) => {
    runner.seek(at);
    return latest.frame.frame.seats.map(({ frags }) => frags);
  };
  expect([fragsAt(tick), fragsAt(tick - 1)]).toEqual([seats.map(({ frags }) => frags), [0, 0]]);
  expect(await lookInside()).toEqual({ ...mode, isRerun: true, hasPlayer: false });
});

test("level scores at the time limit are a draw", () => {
  expect(playBots(["lead", "pronav"], { minutes: 0.002 }).latest.over).toMatchObject({
    ending: "time",
    winner: null,
    isDraw: true,
  });
});

test("a duel that a fault decided says so, as fight does, with no mod run", () => {
  const { sides, replay } = duel(throwing("world.time > 2"));
  const page = openPage();
  const { result, isDuel } = page.watch(replay);
  expect([sides.map(({ points }) => points), isDuel, page.runner.session.match]).toEqual([[0, 1], true, undefined]);
  expect(result).toMatchObject({ ending: "fault", winner: "dumbfire", faults: [{ mod: "test", file: "test.ts" }] });
  const [{ line, message }] = result.faults;
  expect(sides[0].fault).toMatch(new RegExp(`^test.ts:${line}: .* ${message}$`));
  expect(message).toContain("Lost it");
});

test("a duel that stores no result names no winner until it is looked into", async () => {
  const { replay } = duel(throwing());
  const { watch, lookInside } = openPage();
  const stored = watch(replay).result;
  expect(watch(withoutResult(replay)).result).toMatchObject({
    ending: "fault",
    winner: null,
    isDraw: false,
    isFromTracks: true,
  });
  expect((await lookInside()).result).toEqual(stored);
});

test("a duel that is lost before the first shot verifies", async () => {
  const { watch, lookInside } = openPage();
  watch(duel(modOf('throw new Error("At once");')).replay);
  expect(await lookInside()).toMatchObject({ isRerun: true, result: { ending: "fault", winner: "dumbfire" } });
});

test("the tracks alone count a salvo or a split as one shot, and bound the hits", () => {
  const { runner, latest, watch } = playBots(["swarm", "cluster", "quake3"], { minutes: 0.1 });
  const { mods, scores, winner } = watch(withoutResult(runner.saveReplay().bytes)).result;
  expect([scores, winner, mods.length]).toEqual([latest.over.scores, latest.over.winner, 3]);
  for (const { mod, shots, hits, kills } of latest.over.mods) {
    const guess = mods.find((record) => record.mod === mod);
    expect([guess.shots, guess.kills, guess.hits <= hits, hits <= guess.hits + guess.possibleHits]).toEqual([
      shots,
      kills,
      true,
      true,
    ]);
  }
});

test("a run's replay has its shots and its fault, and no winner", () => {
  let recorder;
  const watch = (match) => {
    recorder = new ReplayRecorder(match);
    return () => recorder.observe();
  };
  runScenario(engine, CROSSING.scenario, (id) => shipped[id], { entrant: { mod: throwing() }, watch });
  expect(openPage().watch(recorder.replay()).result).toMatchObject({
    ending: "unlimited",
    winner: null,
    faults: [{ mod: "test" }],
    mods: [{ mod: "test", shots: 1 }],
  });
});

test.each([1, 2])("the stored replay of format %i has a result, even if its input log is unreadable", (format) => {
  const bytes = readFileSync(new URL(`../../samples/replay-${format}.replay`, import.meta.url));
  const { watch } = openPage();
  const { result, ruleset } = watch(bytes);
  expect([result.ending, result.isFromTracks, result.mods[0].shots > 0, typeof ruleset]).toEqual([
    "unlimited",
    true,
    true,
    "string",
  ]);
  expect(watch({ ...decodeReplay("r", bytes), script: 5 })).toMatchObject({
    ruleset: undefined,
    result: { ending: "unknown", mods: result.mods },
  });
});

test("a replay whose result was edited does not verify", async () => {
  const replay = decodeReplay("r", duel(throwing()).replay);
  replay.script.result.winner = "test";
  const { watch, lookInside, latest } = openPage();
  watch(replay);
  await lookInside();
  expect(latest.problem.message).toContain("does not verify");
});

/** The player has a faulty rocket in the air, and a bot one of quake3's. */
function midMatch() {
  const page = openPage();
  page.runner.play(skirmish(15));
  page.runner.setMods([throwing(), shipped.quake3, shipped.lead]);
  page.runner.setInput({ ...NO_INPUT, fire: true, aimX: 900, aimY: 600, mod: "test" });
  while (page.report("quake3").rockets === 0 || page.report("test").faults.length === 0) page.step(1);
  return page;
}

test.each([
  ["range", ({ runner }) => runner.openRange(CROSSING, "classic", "lead")],
  ["replay", ({ runner, watch }) => watch(runner.saveReplay().bytes)],
  ["replay that is looked into", ({ runner, watch, lookInside }) => watch(runner.saveReplay().bytes) && lookInside()],
])("a %s has none of the meters or faults of the match that waits behind it", async (_, open) => {
  const page = midMatch();
  await open(page);
  expect(page.report("quake3")).toMatchObject({ rockets: 0, usage: { peakOpsPerTick: 0 } });
  expect(page.report("test").faults).toEqual([]);
  page.runner.resumeMatch();
  expect(page.report("test").faults).toHaveLength(1);
});

test("a fault goes with a good save even while the range is stopped, and a broken scenario's error with its mend", () => {
  const { runner, step, report, latest } = midMatch();
  runner.openRange(CROSSING);
  step(30);
  runner.updateRange({ name: "crossing", error: "Bad JSON" });
  runner.changeMods([{ type: "changed", mod: throwing() }]);
  expect([report("test").faults.length, latest.arena.arena.mode.problem]).toEqual([1, "Bad JSON"]);
  runner.changeMods([{ type: "changed", mod: mended() }]);
  expect(report("test").faults).toEqual([]);
  runner.updateRange(CROSSING);
  expect(latest.arena.arena.mode.problem).toBeUndefined();
});

test.each([
  ["a good save", (runner) => runner.changeMods([{ type: "changed", mod: mended() }])],
  ["deleting the mod", (runner) => runner.changeMods([{ type: "removed", id: "test" }])],
  ["a reconnection that lists it under another name", (runner) => runner.setMods([shipped.quake3, shipped.pronav])],
])("a broken save's fault goes after %s, in a match, a range and a replay", (_, mend) => {
  for (const open of [
    () => {},
    (runner) => runner.openRange(CROSSING),
    (runner) => runner.openReplay("r", runner.saveReplay().bytes),
  ]) {
    const { runner, latest } = midMatch();
    const kinds = () => latest.mods.mods.flatMap(({ faults }) => faults.map(({ kind }) => kind));
    open(runner);
    runner.changeMods([{ type: "changed", mod: modOf("export default {") }]);
    expect(kinds()).toContain("load");
    mend(runner);
    expect(kinds()).toEqual([]);
  }
});
