// @module-tag long
import { beforeAll, expect, test } from "vitest";
import { hostDuel, VERSIONS } from "../support/duel.ts";
import { shipped } from "../support/fly.ts";
import {
  ADVANCED_MODS,
  COMPILED_MODS,
  COMPILED_RUNAWAYS,
  CROWD_MODS,
  HEAVY_MODS,
  MINUTE_MODS,
  NESTED,
  RUNAWAYS,
  SHIPPED_PILOTS,
  STANDOFF_MODS,
  startTrialWorker,
} from "../support/trial-worker.ts";
import { advancedMatch, besideQuake3, crowdedMatch, minuteMatch, standoffMatch } from "../support/trials.ts";
import { describeInEachBrowser } from "./browsers.ts";

const asJson = (value) => JSON.parse(JSON.stringify(value));
/** Node's result for each test, which every browser is compared with. */
const inNode = new Map();

describeInEachBrowser((rig) => {
  let inWorker;
  beforeAll(async () => {
    inWorker = await startTrialWorker(rig.browser);
  });

  async function expectSameAsNode(name, trial, args, pick = (all) => all) {
    const inBrowser = inWorker(trial.name, ...args);
    if (!inNode.has(name)) inNode.set(name, asJson(pick(await trial(...args))));
    expect(inNode.get(name).mods[0].ops).toBeGreaterThan(0);
    expect(asJson(pick(await inBrowser))).toEqual(inNode.get(name));
  }

  test.each([
    ["a minute's match", minuteMatch, MINUTE_MODS],
    ["a minute's match of every shipped mod", minuteMatch, Object.values(shipped)],
    ["a minute's match of the host's arithmetic", minuteMatch, HEAVY_MODS],
    ["an advanced match with splits, mines and flares", advancedMatch, ADVANCED_MODS],
    ["a standoff match with pilots", standoffMatch, STANDOFF_MODS],
    ["a standoff match of every shipped pilot", standoffMatch, SHIPPED_PILOTS],
    ["an advanced match of compiled functions", advancedMatch, COMPILED_MODS],
    ["a crowded match", crowdedMatch, CROWD_MODS],
  ])("%s has the same hash and op counts as in Node", (name, trial, mods) => expectSameAsNode(name, trial, [mods]));

  test.each([...RUNAWAYS, ...COMPILED_RUNAWAYS, ...NESTED])(
    "$file has the same ops and faults as in Node",
    ({ file, mod }) => expectSameAsNode(file, besideQuake3, [shipped.quake3, mod], ({ result }) => result),
  );

  // tests/browser has hosted matches for Chromium.
  if (rig.name === "Chromium") return;

  test("two guests join a hosted match, play through a reload, and end on the server's hash", async () => {
    const server = await hostDuel(["--bots", "0"]);
    const guests = [];
    for (const name of ["Ann", "Bo"]) {
      const game = await rig.open(server.guestUrl);
      await game.read(({ session }, name) => {
        session.on("over", ({ hash }) => (globalThis.hash ??= hash));
        session.runner.requestSeat({ type: "seat", name, as: "player" });
      }, name);
      await game.until(({ session }) => session.arena.you !== null);
      guests.push(game);
    }
    const shooter = guests.at(-1);
    await shooter.read(({ selection }) => {
      selection.select("duel");
      const [clientX, clientY] = [innerWidth / 2, innerHeight / 2];
      document.querySelector("#surface").dispatchEvent(new MouseEvent("mousedown", { clientX, clientY }));
    });
    await shooter.until(({ session }) => session.frame.rockets.length > 0);
    server.save(VERSIONS.homing);
    const [, hash] = await server.waitFor(/over, with hash (\w+)/);
    expect(await Promise.all(guests.map((game) => game.until(() => globalThis.hash)))).toEqual([hash, hash]);
    expect(server.stdout).not.toContain("disagreed");
  });
});
