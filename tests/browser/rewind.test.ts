import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";

const MISTAKEN = `import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 600 },
  launch() {
    console.log("away");
  },
  tick({ rocket }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    const seconds = target.distance * rocket.speed;
    rocket.steerTo(target.position.addScaled(target.velocity, seconds));
  },
});
`;

describeInBrowser("rewinding", (rig) => {
  test("a shot misses, its author rewinds and reads the wrong value beside its line, mends it, and that shot hits", async () => {
    const { game, page } = await rig.play({ "m.ts": MISTAKEN }, { viewport: { width: 1700, height: 650 } });
    await game.select("m");
    const code = await CodeEditor.open(game);
    await page.keyboard.press("F4");
    await game.pause();
    await page.getByLabel("Practice range").selectOption("crossing");
    await game.until(({ session }) => session.arena.mode.type === "range");
    await game.read(async ({ playback, session }) => {
      playback.setPaused(true);
      await session.runner.holdSeed(1);
      globalThis.ends = [];
      session.on("frame", ({ frame }) => globalThis.ends.push(...frame.blasts.map(({ reason }) => reason)));
      for (let tick = 0; tick < 250; tick++) await session.runner.step();
    });
    const present = await game.read(({ session }) => session.frame.rockets[1]);
    expect(await game.read(() => globalThis.ends)).toEqual([]);

    await page.locator("#console .lines").getByText("away").last().click();
    await game.until(({ session }) => session.frame.tick === 1);
    await page.getByRole("button", { name: "Now", exact: true }).click();
    await game.until(({ session }, x) => session.frame.tick === 250 && session.frame.rockets[1] === x, present);
    await page.getByLabel("Timeline").fill("10");
    await game.until(({ session }) => session.frame.tick === 10);
    await game.pointAt(await game.read(({ session: { frame } }) => ({ x: frame.rockets[1], y: frame.rockets[2] })));
    await page.mouse.down();
    await page.mouse.up();
    const shownSeconds = async () => {
      const notes = await page.locator(".view-lines").textContent();
      return Number(/seconds\s=\s(\d+)/.exec(notes)?.[1]);
    };
    await expect.poll(shownSeconds).toBeGreaterThan(100_000);
    expect((await page.locator(".trace-skipped").allTextContents()).join("")).toMatch(/^return\srocket\.coast\(\);$/);
    const before = await shownSeconds();
    await page.getByRole("button", { name: "Back a tick" }).click();
    await expect.poll(shownSeconds).toBeGreaterThan(before);

    await code.replace("distance *", "distance /");
    await code.save();
    await game.until(() => globalThis.ends.includes("hit"));
    expect(await game.read(({ session }) => session.arena.mode.seed)).toBe(1);
  });
});
