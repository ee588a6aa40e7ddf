import { expect, onTestFinished, test } from "vitest";
import { parseScenario } from "../../../game/lab/scenarios/scenario.ts";
import { decodeReplay } from "../../../game/replay/format.ts";
import { verifyReplay } from "../../../game/replay/verify.ts";
import { SessionRunner } from "../../../game/session/runner.ts";
import { pilotIdOf } from "../../../game/sim/controllers/pilots.ts";
import { MODES, setupFor } from "../../../game/sim/game-modes.ts";
import { MAPS } from "../../../game/sim/map.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { NO_INPUT } from "../../../game/sim/setup.ts";
import { checksumOf } from "../../../game/sim/snapshot.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { engine, guidance, modOf, shipped } from "../../support/fly.ts";

const walker = (y, more = "", id = "test") =>
  modOf(
    guidance(
      `params: { gain: { default: 1 } }, pilot: { state: () => ({ ticks: 0 }), tick({ player, state, draw }) {
        const count = ++state.ticks;
        player.move({ x: 0, y: ${y} }); draw.plot("ticks", count); draw.circle(player.position, 30); ${more}
      } }`,
    ),
    id,
  );

const FIELD = {
  seed: 1,
  rules: RULESETS.advanced,
  walls: [],
  bounds: null,
  spawns: [],
  seats: [
    { name: "You", team: "You", control: { type: "input" }, position: { x: 0, y: 0 } },
    { name: "Foe", team: "Foe", control: { type: "pilot", mod: "foe" }, position: { x: 600, y: 0 } },
  ],
};
const [OWN, FOE] = [0, 1].map(pilotIdOf);

function play(mods, setup = FIELD, fallback = undefined) {
  const events = [];
  const runner = new SessionRunner(engine, (event) => events.push(event));
  onTestFinished(() => {
    for (const session of new Set([runner.session, runner.local])) session.close();
  });
  runner.setSpeed(0);
  runner.play(setup, fallback);
  runner.setMods(mods);
  const last = (type) => events.findLast((event) => event.type === type);
  return {
    runner,
    last,
    frame: () => last("frame").frame,
    save: (mod) => runner.changeMods([{ type: "changed", mod }]),
    input: (input) => runner.setInput({ ...NO_INPUT, aimX: 0, aimY: -900, mod: "test", ...input }),
    run(ticks) {
      for (let tick = 0; tick < ticks; tick++) runner.session.tick();
      runner.reporter.sendReports();
    },
    replay: () => decodeReplay("r", runner.saveReplay().bytes),
  };
}

const ticksOf = (game) => Number(new Map(game.last("inspection").inspection.state).get("ticks"));

test("a followed pilot shows its state, controls, drawing and measurements, and following changes nothing", () => {
  const [game, twin] = [0, 1].map(() =>
    play([walker(1), walker(0, "player.aim({ x: 0, y: 0 }); player.fire();", "foe")]),
  );
  game.runner.follow(OWN);
  for (const each of [game, twin]) {
    each.runner.configure({ type: "drawing", enabled: true });
    each.input({ pilot: true });
    each.run(40);
  }
  const { telemetry, drawings, pilots, seats } = game.frame();
  expect(pilots).toEqual([
    { id: OWN, seat: 0, mod: "test" },
    { id: FOE, seat: 1, mod: "foe" },
  ]);
  expect(telemetry).toMatchObject({ kind: "pilot", input: { moveY: 1 }, readyIn: { fire: 0 }, plots: [["ticks", 40]] });
  expect([ticksOf(game), drawings.length, telemetry.ops > 0]).toEqual([40, 1, true]);
  const [player, rocket] = telemetry.seeker.beliefs;
  expect([player.truth, player.x === seats[1].x]).toEqual([{ x: seats[1].x, y: seats[1].y }, false]);
  expect(rocket.truth.x).toBeCloseTo(game.runner.session.match.rockets[0].x);

  game.runner.follow(FOE);
  expect([game.frame().drawings.length, game.frame().telemetry.readyIn.fire > 0]).toEqual([2, true]);
  for (const each of [game, twin]) each.run(20);
  expect(checksumOf(game.runner.session.match)).toBe(checksumOf(twin.runner.session.match));
});

test("a pilot is rewound and traced, and a save plays on from there with its state", async () => {
  const game = play([walker(1), walker(0, "", "foe")]);
  game.run(10);
  game.input({ pilot: true });
  game.run(600);
  game.runner.follow(OWN);
  for (const tick of [500, 499, 30, 600]) {
    game.runner.seek(tick);
    const { files, isExact } = await game.runner.trace(OWN);
    const line = files[0].lines.find(({ values }) => values.includes(`count = ${tick - 10}`));
    expect([ticksOf(game), line?.runs, isExact]).toEqual([tick - 10, 1, true]);
    expect(game.last("seeked").telemetry.at(-1).plots).toEqual([["ticks", tick - 10]]);
  }
  expect(game.last("timeline").timeline.marks).toContainEqual({ type: "handover", tick: 10 });

  // The mouse moves while the past is shown, and again while the change plays.
  game.input({ pilot: true, aimX: 5 });
  game.runner.seek(Number.POSITIVE_INFINITY);
  game.run(1);
  expect(ticksOf(game)).toBe(601);
  game.runner.seek(300);
  game.save(walker(-1));
  game.input({ pilot: true, aimX: 9 });
  game.run(50);
  expect([ticksOf(game), game.frame().seats[0].vy < 0, game.runner.session.retryTick]).toEqual([340, true, 300]);
  game.input({ moveX: 1 });
  game.run(50);
  expect([game.frame().pilots.length, game.frame().seats[0].vx > 0]).toEqual([1, true]);
  expect(verifyReplay(engine, game.replay(), compileMod).result).toBe("verified");
});

test("a replay has every pilot that drove, fired or not, and can be looked into and taken over", async () => {
  const game = play([walker("count % 50 - 25"), walker(1, "", "foe"), walker(1, "", "other"), walker(1, "", "undone")]);
  game.input({ pilot: true });
  game.run(30);
  // Choosing another pilot and coming back, all within one tick, starts the first afresh.
  for (const mod of ["other", "test"]) game.input({ pilot: true, mod });
  game.run(100);
  game.input({ pilot: true, mod: "undone" });
  game.run(10);
  game.runner.seek(120);
  game.input({});
  game.runner.takeOver();
  game.run(10);
  expect(game.replay().script.sources.map(({ id }) => id)).toEqual(["test", "foe"]);

  game.runner.openReplay("r", game.runner.saveReplay().bytes);
  await game.runner.lookIntoReplay();
  game.runner.follow(OWN);
  game.runner.seek(100);
  expect([game.last("problem"), ticksOf(game)]).toEqual([undefined, 70]);
  game.runner.takeOver();
  game.input({ moveX: -1 });
  game.run(30);
  expect([game.frame().pilots.map(({ mod }) => mod), game.frame().seats[0].vx < 0]).toEqual([["foe"], true]);
});

test("re-fly leaves a pilot's shots alone, and returns with the person's next", () => {
  const game = play([walker(0, "player.fire();")]);
  game.input({ pilot: true });
  game.run(20);
  game.input({});
  game.run(200);
  game.save(walker(1));
  expect(game.last("refly")).toBeUndefined();
  game.input({ fire: true });
  game.run(5);
  game.save(walker(-1));
  expect(game.last("refly").request.shot.launchTick).toBe(220);
});

test("a range names the pilot under test, counts its trials, and plays a save on from its past", () => {
  const players = [
    { name: "Foe", position: [400, 0] },
    { name: "Own", position: [0, 0], health: 50, behaviour: { type: "pilot" } },
  ];
  const scenario = parseScenario({
    format: 1,
    duration: 1.5,
    players,
    shots: [{ by: "Foe", aimAt: "Own", mod: "dumbfire" }],
  });
  const game = play([walker(0), shipped.dumbfire]);
  game.runner.openRange({ name: "dodge", scenario }, "classic", "test");
  game.runner.follow(game.last("arena").arena.mode.pilot);
  game.run(100);
  expect(game.last("range").mode).toMatchObject({ trials: 1, successes: 0 });
  game.runner.seek(5);
  game.save(walker(1));
  game.run(150);
  expect([game.last("range").mode, ticksOf(game)]).toMatchObject([{ trials: 1, successes: 1 }, 155]);
});

test.for([
  ["classic", undefined],
  ["standoff", "sparring"],
])("under %s a fighter is driven by its pilot from the save that adds it, and otherwise by %s", ([ruleset, lent]) => {
  const options = { mode: "spectate", ruleset, skill: "normal", bots: 2, fragLimit: 0, minutes: 0 };
  const plain = modOf(guidance(""));
  const setup = setupFor(options, MAPS.canyon, ["test", "sparring"], 2 ** 53 - 1, ["sparring"]);
  const game = play([plain, shipped.sparring], setup, options);
  const driverAfter = (change) => {
    game.runner.changeMods([change.source ? { type: "changed", mod: change } : change]);
    game.run(30);
    return game.frame().pilots.find(({ seat }) => seat === 0)?.mod;
  };
  const changes = [plain, walker(1), modOf("let ("), { type: "removed", id: "test" }, plain];
  expect(changes.map(driverAfter)).toEqual([lent, "test", "test", "test", lent]);
  expect(game.last("reseated")).toMatchObject({ mod: "test", pilot: lent });
  game.runner.seek(10);
  expect(driverAfter(walker(-1))).toBe("test");
  expect(verifyReplay(engine, game.replay(), compileMod).result).toBe("verified");
});

test.for(MODES)("under standoff, %s has two sides and no built-in bot", (mode) => {
  const options = { mode, ruleset: "standoff", skill: "normal", bots: 5, fragLimit: 0, minutes: 0 };
  const { seats } = setupFor(options, MAPS.canyon, ["lead", "sparring"], 1);
  expect([new Set(seats.map(({ team }) => team)).size, seats.some(({ control }) => control.type === "bot")]).toEqual([
    2,
    false,
  ]);
});
