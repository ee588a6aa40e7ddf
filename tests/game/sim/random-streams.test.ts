import { createCipheriv } from "node:crypto";
import { expect, onTestFinished, test, vi } from "vitest";
import { setupOf } from "../../../game/lab/scenarios/scenario-runner.ts";
import { decodeReplay, encodeReplay } from "../../../game/replay/format.ts";
import { ReplayRecorder } from "../../../game/replay/recorder.ts";
import { MAPS, mapNamesFor } from "../../../game/sim/map.ts";
import { Match } from "../../../game/sim/match.ts";
import { DUEL_STREAM } from "../../../game/sim/result.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { chacha, KeyedRandom } from "../../../runtime/common/keyed-random.ts";
import { engine, guidance, modOf, scenarioOf } from "../../support/fly.ts";

const draws = (random, count) => Array.from({ length: count }, () => random.next());
const map = MAPS[mapNamesFor("standoff")[0]];
const GAMBLER = guidance(`pilot: { thinkEvery: 9, think({ player }) {
  console.log(Math.random());
  player.flare();
  player.gun();
}, tick({ player }) { player.scan(); } }`);

function duel(ids, ruleset, seed = 1) {
  const seats = ids.map((mod) => ({ name: mod, team: mod, control: { type: "pilot", mod } }));
  const said = [];
  const setup = { ...map, seed, rules: RULESETS[ruleset], seats, randomStream: DUEL_STREAM };
  const match = new Match(engine, setup, ({ text }) => said.push(text));
  const recorder = new ReplayRecorder(match);
  for (const id of ids) match.apply({ type: "load", mod: modOf(GAMBLER, id) });
  while (match.tick < 60) {
    match.step();
    recorder.observe();
  }
  const replay = recorder.replay();
  match.close();
  return { said, replay };
}

test("with 20 rounds, the block function is OpenSSL's ChaCha20", () => {
  const [input, block] = [Int32Array.from({ length: 16 }, (_, at) => at * 0x9e3779b9), new Int32Array(16)];
  const bytes = Buffer.from(input.buffer);
  bytes.write("expand 32-byte k");
  chacha(input, block, 20);
  const expected = createCipheriv("chacha20", bytes.subarray(16, 48), bytes.subarray(48)).update(Buffer.alloc(64));
  expect(Buffer.from(block.buffer)).toEqual(expected);
});

test("each of a seed's 53 bits, the stream's name and each word of a place change a keyed stream", () => {
  const streams = Array.from({ length: 53 }, (_, bit) => new KeyedRandom(Number.MAX_SAFE_INTEGER - 2 ** bit, "a"));
  for (const [name, ...place] of [
    ["a", 0, 0, 0],
    ["b", 0, 0, 0],
    ["a", 1, 0, 0],
    ["a", 0, 1, 0],
    ["a", 0, 0, 1],
  ]) {
    streams.push(new KeyedRandom(Number.MAX_SAFE_INTEGER, name));
    streams.at(-1).seek(...place);
  }
  expect(new Set(streams.flatMap((random) => draws(random, 20))).size).toBe(58 * 20);
});

test("a keyed stream goes on from a copied counter, forwards or back", () => {
  const random = new KeyedRandom(5, "a");
  const all = draws(random, 40);
  random.counter = 13;
  expect(draws(random, 27)).toEqual(all.slice(13));
});

test("under standoff nothing is drawn from the generator that can be undone", () => {
  const next = vi.spyOn(Random.prototype, "next");
  onTestFinished(() => next.mockRestore());
  const players = [{ name: "shooter", position: [{ min: 0, max: 9 }, 0] }];
  const plainDraws = (ruleset) => {
    next.mockClear();
    duel(["a", "b"], ruleset);
    setupOf(scenarioOf({ ruleset, players }));
    return next.mock.calls.length;
  };
  expect([plainDraws("standoff"), plainDraws("advanced") > 0]).toEqual([0, true]);
});

test.each(["classic", "standoff"])("in a %s duel, a pilot's Math.random goes by its seat and not its id", (ruleset) => {
  const { said } = duel(["a", "b"], ruleset);
  expect([new Set(said).size, duel(["b", "c"], ruleset).said]).toEqual([2, said]);
});

test("a replay keeps all of a seed, and the pits", () => {
  const seed = Number.MAX_SAFE_INTEGER;
  const { film, script } = decodeReplay("duel", encodeReplay(duel(["a", "b"], "standoff", seed).replay));
  expect([script.setup.seed, script.setup.pits, film.pits]).toEqual([seed, map.pits, map.pits]);
  expect(scenarioOf({ seed }).seed).toBe(seed);
});
