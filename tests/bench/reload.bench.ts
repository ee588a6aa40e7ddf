import { join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { startCli } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";
import { median, now, percentile, printReport } from "./report.ts";

const SAVES = 60;
const ROCKETS = 50;
/** Long enough for the type check, the re-fly and the terminal's log that follow an edit or a save. */
const PAUSE_MS = 1500;

/** A mod whose rockets circle for their whole life. The first `reloaded` hook to run logs the version's number. */
const version = (number) =>
  guidance(
    `airframe: { speed: 300, salvo: 5, lifetime: 15 }, state: () => ({ ticks: 0 }), tick({ rocket, state }) { state.ticks++; rocket.turn(2000); },
    reloaded() { if (!said) console.log("version ${number}"); said = true; }`,
    "let said = false;",
  );

async function keepFiring(game) {
  await game.select("m");
  await game.read(({ session }) => {
    globalThis.heard = {};
    session.on("logs", ({ lines }) =>
      globalThis.heard[lines.at(-1).text]?.({ at: session.frame.at, rockets: session.frame.rockets.length / 8 }),
    );
  });
  await game.fire(200, 0);
  await game.page.mouse.down();
}

async function playWithRockets(rig, options) {
  const playing = await rig.play({ "m.ts": version(0) }, options);
  await keepFiring(playing.game);
  return playing;
}

function printTimes(title, times, browser) {
  const rows = Object.entries(times).map(([name, ms]) => [
    name,
    median(ms).toFixed(1),
    percentile(ms, 0.95).toFixed(1),
    (median(ms) / median(times.Vite)).toFixed(2),
  ]);
  printReport(title, ["", "Median ms", "95th percentile ms", "Ratio to Vite"], rows, browser);
}

async function listenFor(game, number) {
  await game.read(
    (_, text) =>
      Object.assign(globalThis, {
        next: new Promise((resolve) => Object.assign(globalThis.heard, { [text]: resolve })),
      }) && 0,
    `version ${number}`,
  );
}

/** Resolves with the time of the first tick under the new version. */
async function timeSave({ game, save }, number) {
  await listenFor(game, number);
  const start = now();
  save({ "m.ts": version(number) });
  const { at, rockets } = await game.read(() => globalThis.next);
  return { ms: at - start, rockets };
}

/** The time is counted from the key's own time stamp. */
async function timeCtrlS({ game, code }, number) {
  await listenFor(game, number);
  await code.replace(`version ${number - 1}`, `version ${number}`);
  // A person pauses between the last keystroke and Ctrl-S, while the type check runs.
  await wait(PAUSE_MS);
  await game.read(() => {
    const note = ({ timeStamp }) => Object.assign(globalThis, { pressedAt: performance.timeOrigin + timeStamp });
    window.addEventListener("keydown", (event) => event.code === "KeyS" && note(event), { capture: true });
  });
  await code.save();
  return game.read(async () => (await globalThis.next).at - globalThis.pressedAt);
}

async function startVite(context) {
  const module = (number) =>
    `globalThis.updated?.(performance.timeOrigin + performance.now(), ${number}); import.meta.hot.accept();`;
  const folder = tempFolder({ "index.html": '<script type="module" src="/line.js"></script>', "line.js": module(0) });
  const vite = startCli(folder, ["--host", "127.0.0.1", "--port", "0"], join(ROOT, "node_modules/vite/bin/vite.js"));
  onTestFinished(() => vite.stop());
  const [, port] = await vite.waitFor(/127\.0\.0\.1:\D*?(\d{4,5})/);
  const page = await context.newPage();
  await page.goto(`http://127.0.0.1:${port}/`);
  await wait(1000);
  return async (number) => {
    await page.evaluate(
      () => Object.assign(globalThis, { next: new Promise((updated) => Object.assign(globalThis, { updated })) }) && 0,
    );
    const start = now();
    writeFiles(folder, { "line.js": module(number) });
    return (await page.evaluate(() => globalThis.next)) - start;
  };
}

/** The JavaScript heaps of the page and its workers, with their array buffers, after a collection. */
async function heapMiB(browser) {
  const root = await browser.newBrowserCDPSession();
  const { targetInfos } = await root.send("Target.getTargets");
  let bytes = 0;
  let calls = 0;
  for (const { targetId } of targetInfos.filter(
    ({ type, url }) => ["page", "worker"].includes(type) && url.startsWith("http"),
  )) {
    const { sessionId } = await root.send("Target.attachToTarget", { targetId });
    const call = (method) =>
      new Promise((resolve) => {
        const id = ++calls;
        root.on(
          "Target.receivedMessageFromTarget",
          ({ message }) => JSON.parse(message).id === id && resolve(JSON.parse(message).result),
        );
        root.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id, method }) });
      });
    await call("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await call("Runtime.getHeapUsage");
    bytes += usedSize + backingStorageSize;
  }
  await root.detach();
  return (bytes / 2 ** 20).toFixed(1);
}

describeInBrowser("reloading", (rig) => {
  test.each([
    ["drawing held to 2.5 frames a second, which leaves the cores as free as a GPU would", false],
    ["drawing flat out", true],
  ])("from the write to the first tick under new code, %s", async (title, fullFrameRate) => {
    const playing = await playWithRockets(rig, { fullFrameRate });
    const timeVite = await startVite(playing.context);
    const times = { Rocketthink: [], Vite: [] };
    for (let number = 1; times.Rocketthink.length < SAVES; number++) {
      await playing.game.until(({ session }, least) => session.frame.rockets.length / 8 >= least, ROCKETS);
      const { ms, rockets } = await timeSave(playing, number);
      if (rockets >= ROCKETS) times.Rocketthink.push(ms);
      await wait(150);
      times.Vite.push(await timeVite(number));
      await wait(150);
    }
    const dropped = await playing.game.read(({ session }) => session.frame.droppedTicks);
    printTimes(
      `${SAVES} saves with ${ROCKETS} or more rockets, ${title}; ${dropped} ticks dropped`,
      times,
      rig.browser,
    );
    expect(playing.game.errors).toEqual([]);
  });

  test.each(["play", "an exported site"])(
    "from Ctrl-S in the page to the first tick under new code, under %s",
    async (where) => {
      let game;
      if (where === "play") ({ game } = await playWithRockets(rig));
      else {
        const { url } = await serveSite();
        game = await GamePage.open(await rig.newContext(), `${url}?seed=15&mode=practice`);
        await game.drop(join(tempFolder({ "m.ts": version(0) }), "m.ts"));
        await game.page.getByRole("button", { name: "Install", exact: true }).click();
        await keepFiring(game);
      }
      const code = await CodeEditor.open(game);
      const timeVite = await startVite(game.page.context());
      const times = { Rocketthink: [], Vite: [] };
      for (let number = 1; number <= 30; number++) {
        times.Rocketthink.push(await timeCtrlS({ game, code }, number));
        await wait(PAUSE_MS);
        times.Vite.push(await timeVite(number));
      }
      const rockets = await game.read(({ session }) => session.frame.rockets.length / 8);
      printTimes(`30 saves from the editor under ${where}, with ${rockets} rockets`, times, rig.browser);
      expect(game.errors).toEqual([]);
    },
  );

  test("1,000 reloads in one tab, a tenth of them broken", async () => {
    const playing = await playWithRockets(rig);
    const { game, save } = playing;
    const rows = [];
    for (let number = 1; number <= 1000; number++) {
      await game.until(({ session }) => session.frame.rockets.length > 0);
      if (number % 10 === 5) {
        save({ "m.ts": `throw new Error("broken ${number}");` });
        await game.until(({ session }) => session.mods.some(({ faults }) => faults.length > 0));
      } else await timeSave(playing, number);
      if (number % 200 === 0)
        rows.push([number, await heapMiB(rig.browser), ((await game.mod("m")).memoryBytes / 2 ** 20).toFixed(2)]);
    }
    expect(await game.mod("m")).toMatchObject({ status: "running", faults: [] });
    expect((await game.logs()).at(-1)).toBe("version 1000");
    printReport(
      "Memory over 1,000 reloads",
      ["Reloads", "Page and workers, MiB", "The mod's heap, MiB"],
      rows,
      rig.browser,
    );
  });
});
