import { setTimeout as wait } from "node:timers/promises";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { shipped } from "../support/fly.ts";
import { RUNAWAYS, startTrialWorker } from "../support/trial-worker.ts";
import { besideQuake3 } from "../support/trials.ts";
import { median, printReport } from "./report.ts";

const ROUNDS = 7;

describeInBrowser("stalls", (rig) => {
  test("the longest tick that each runaway causes", async () => {
    const inWorker = await startTrialWorker(rig.browser);
    const times = RUNAWAYS.map(() => ({ node: [], worker: [] }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, { mod, kind }] of RUNAWAYS.entries()) {
        const { result, longestMs } = await besideQuake3(shipped.quake3, mod);
        expect(result.mods[1].faults[0].kind).toBe(kind);
        times[index].node.push(longestMs);
        times[index].worker.push((await inWorker("besideQuake3", shipped.quake3, mod)).longestMs);
      }
    }
    const cells = (values) => [median(values), Math.max(...values)].map((value) => value.toFixed(1));
    const rows = RUNAWAYS.map(({ mod, kind }, index) => [
      mod.source.id,
      kind,
      ...cells(times[index].node),
      ...cells(times[index].worker),
    ]);
    printReport(
      `Longest tick in ms, over ${ROUNDS} rounds`,
      ["Mod", "Fault", "Node median", "Node worst", "Worker median", "Worker worst"],
      rows,
      rig.browser,
    );
  });

  test("the frames, while the runaways fly in the real page", async () => {
    const { game, save } = await rig.play({}, { fullFrameRate: true, viewport: { width: 640, height: 400 } });
    await game.read(() => {
      globalThis.gaps = [];
      const frame = (last) => (time) => {
        gaps.push(time - last);
        requestAnimationFrame(frame(time));
      };
      requestAnimationFrame(frame(performance.now()));
    });
    const framesDuring = async (work) => {
      await game.read(() => gaps.splice(0));
      await work();
      return game.read(() => gaps);
    };
    const gaps = { quake3: [], runaways: [] };
    const shoot = async (id) => {
      await game.read(({ selection }, wanted) => selection.select(wanted), id);
      await game.fire(0, -200);
      await wait(1000);
    };
    for (const { mod } of RUNAWAYS) {
      gaps.quake3.push(...(await framesDuring(() => shoot("quake3"))));
      const saveAndShoot = async () => {
        save(mod.source.files);
        await expect.poll(() => game.mod(mod.source.id)).toBeDefined();
        await shoot(mod.source.id);
      };
      gaps.runaways.push(...(await framesDuring(saveAndShoot)));
    }
    const rows = Object.entries(gaps).map(([name, values]) => [
      name,
      median(values).toFixed(0),
      Math.max(...values).toFixed(0),
    ]);
    printReport(
      `Gap between drawn frames in ms; ${await game.read(({ session }) => session.frame.droppedTicks)} ticks dropped`,
      ["Firing", "Median", "Longest"],
      rows,
      rig.browser,
    );
  });
});
