import { expect, test } from "vitest";
import { History } from "../../game/session/history.ts";
import { Timeline } from "../../game/session/timeline.ts";
import { BOT_MODS, setupFor } from "../../game/sim/game-modes.ts";
import { MAPS } from "../../game/sim/map.ts";
import { Match } from "../../game/sim/match.ts";
import { toTicks } from "../../game/sim/rules.ts";
import { Random } from "../../runtime/common/hash.ts";
import { engine, shipped } from "../support/fly.ts";
import { median, percentile, printReport } from "./report.ts";

const MINUTES = 60;
const SEEKS = 100;

/** Eight hard bots, each with another mod, and every shipped mod loaded as in the page. */
function start(watch) {
  const options = { mode: "spectate", skill: "hard", bots: 8, fragLimit: 0, minutes: 0 };
  const match = new Match(engine, setupFor(options, MAPS.courtyard, BOT_MODS, 1));
  const watcher = watch(match);
  for (const mod of Object.values(shipped)) match.apply({ type: "load", mod });
  return { match, watcher };
}

test("keeping the history for an hour, and seeking in it", () => {
  const { match, watcher: history } = start((match) => {
    const history = new History(engine, match, null);
    match.onInput = (input) => history.record(input);
    return history;
  });
  const rows = [];
  const spent = { sim: 0, history: 0 };
  for (let tick = 1; tick <= toTicks(60 * MINUTES); tick++) {
    const began = performance.now();
    match.step();
    const stepped = performance.now();
    history.observe();
    spent.sim += stepped - began;
    spent.history += performance.now() - stepped;
    if (![1, 10, 30, MINUTES].includes(tick / toTicks(60))) continue;
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    const [kept, all] = [history.bytes, heapUsed + arrayBuffers].map((bytes) => (bytes / 1e6).toFixed(1));
    rows.push([
      tick / toTicks(60),
      ((1000 * spent.sim) / tick).toFixed(0),
      (spent.history / spent.sim).toFixed(3),
      kept,
      all,
    ]);
  }
  match.close();
  printReport(
    "The history of eight bots",
    ["Minutes", "Sim, µs a tick", "History ÷ sim", "Kept, MB", "Process, MB"],
    rows,
  );

  const { match: second, watcher: timeline } = start(
    (match) => new Timeline(engine, match, null, { emit() {}, log() {} }),
  );
  while (second.time < 60) {
    second.step();
    timeline.observe();
  }
  const random = new Random(1, "seeks");
  const times = Array.from({ length: SEEKS }, () => {
    const began = performance.now();
    timeline.seek(random.between(timeline.state.start, timeline.state.end), 0);
    return performance.now() - began;
  });
  printReport(
    `${SEEKS} seeks`,
    ["Median ms", "95th percentile ms"],
    [[median(times).toFixed(1), percentile(times, 0.95).toFixed(1)]],
  );
  expect(timeline.present.tick).toBe(6000);
  timeline.close();
});
