import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { startServer } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { median, percentile, printReport } from "./report.ts";

const TICKS_PER_FRAME = 100 / 60;

/**
 * Times the drawing of each frame, and each message from the session with its decoding. There are few frames, because
 * rendering is in software.
 */
function timeThePage() {
  globalThis.times = { draws: [], messages: 0, ticks: 0 };
  globalThis.requestAnimationFrame = (draw) =>
    setTimeout(() => {
      const start = performance.now();
      draw(start);
      globalThis.times.draws.push(performance.now() - start);
    }, 150);
  globalThis.cancelAnimationFrame = clearTimeout;
  Object.defineProperty(Worker.prototype, "onmessage", {
    set(listener) {
      let start;
      this.addEventListener("message", (event) => {
        start = performance.now();
        listener(event);
      });
      // The components render in microtasks, which run between one listener and the next.
      this.addEventListener("message", (event) => {
        globalThis.times.messages += performance.now() - start;
        if (event.data.type === "frame") globalThis.times.ticks++;
      });
    },
  });
}

const bytesUnder = (node) => node.children.reduce((sum, child) => sum + bytesUnder(child), node.selfSize);

function bytesIn(node, names) {
  if (names.includes(node.callFrame.functionName)) return bytesUnder(node);
  return node.children.reduce((sum, child) => sum + bytesIn(child, names), 0);
}

describeInBrowser("the page", (rig) => {
  test("start, first load and a storm", async () => {
    const starts = [];
    let server;
    for (let round = 0; round < 9; round++) {
      await server?.stop();
      const start = performance.now();
      server = await startServer(tempFolder());
      expect((await fetch(server.url)).status).toBe(200);
      starts.push(performance.now() - start);
    }

    const context = await rig.newContext({ fullFrameRate: true, viewport: { width: 1280, height: 720 } });
    await context.addInitScript(timeThePage);
    const fetched = new Set();
    context.on("request", (request) => request.url().startsWith("http") && fetched.add(request.url()));
    const game = await GamePage.open(context, `${server.url}?range=storm`);
    const mods = await game.read(({ session }) => session.catalogue.length);
    // `play` sends the page as it is, so the files are compressed here as a site's host would.
    const sizes = await Promise.all(
      [...fetched].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
    );
    expect(mods).toBeGreaterThan(0);

    const between = async (from, to) => {
      await game.until(
        ({ session }, tick) => session.arena.mode.type === "range" && session.frame.tick >= tick,
        from,
        120_000,
      );
      await game.read(() => Object.assign(globalThis.times, { draws: [], messages: 0, ticks: 0 }));
      await game.until(({ session }, tick) => session.frame.tick >= tick, to, 120_000);
      return game.read(({ session }) => ({ ...globalThis.times, rockets: session.frame.rockets.length / 8 }));
    };
    const { draws, messages, ticks, rockets } = await between(800, 1900);
    expect(rockets).toBeGreaterThan(2000);

    // Pause, so that only drawing allocates. The cost of 2,000 rockets is the difference from a frame with a few.
    const session = await context.newCDPSession(game.page);
    const bytesPerFrame = async () => {
      await game.read(({ playback }) => playback.setPaused(true));
      const sampling = {
        samplingInterval: 256,
        includeObjectsCollectedByMajorGC: true,
        includeObjectsCollectedByMinorGC: true,
      };
      await session.send("HeapProfiler.startSampling", sampling);
      const first = await game.read(() => globalThis.times.draws.length);
      const frames =
        (await game.until(
          (_, wanted) => globalThis.times.draws.length >= wanted && globalThis.times.draws.length,
          first + 30,
        )) - first;
      const { profile } = await session.send("HeapProfiler.stopSampling");
      await game.read(({ playback }) => playback.setPaused(false));
      return bytesIn(profile.head, ["step"]) / frames;
    };
    const inStorm = await bytesPerFrame();
    const few = await game.until(({ session, playback }) => {
      const left = session.frame.rockets.length / 8;
      if (left < 200) playback.setPaused(true);
      return left < 200 && left + 1;
    });
    const afterStorm = await bytesPerFrame();
    await server.stop();

    const hearing = (messages / ticks) * TICKS_PER_FRAME;
    printReport(
      "The page",
      ["", "Measured"],
      [
        ["From starting `play` to its first answer, median", `${Math.round(median(starts))} ms`],
        ["The first load, gzipped", `${(sizes.reduce((sum, size) => sum + size) / 1e6).toFixed(2)} MB`],
        [
          `Work a frame with ${rockets.toLocaleString("en")} rockets, median`,
          `${(median(draws) + hearing).toFixed(1)} ms`,
        ],
        ["Of that, taking in the sim's ticks", `${hearing.toFixed(1)} ms`],
        ["The whole, 95th percentile", `${(percentile(draws, 0.95) + hearing).toFixed(1)} ms`],
        ["Made a frame, in the storm", `${Math.round(inStorm / 1000)} kB`],
        [`Made a frame, with ${few - 1} rockets left`, `${Math.round(afterStorm / 1000)} kB`],
      ],
      rig.browser,
    );
    expect(game.errors).toEqual([]);
  });
});
