import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { startServer } from "../support/cli.ts";
import { guidance, readCase } from "../support/fly.ts";
import { GamePage } from "../support/page.ts";

const turning = (accel, more = "") =>
  guidance(`airframe: { speed: 300, lifetime: 15 }, tick({ rocket }) { rocket.turn(${accel}); }, ${more}`);
const whenFlying = (game, id, hashBefore) =>
  game.until(
    ({ session }, [wanted, old]) => session.mods.some((mod) => mod.id === wanted && mod.hash && mod.hash !== old),
    [id, hashBefore],
  );

const mainJob = (rig) => {
  test("keys move, the mouse aims and fires, and a save bends a rocket in flight with no page reload", async () => {
    const { game, page, save } = await rig.play({ "bend.ts": turning(0) });
    const start = await game.me();
    await page.keyboard.down("KeyD");
    await game.until(({ session }, x) => session.frame.seats[0].x > x + 5, start.x);
    await page.keyboard.up("KeyD");
    await game.until(({ session }) => session.frame.seats[0].vx === 0);
    await page.keyboard.press("BracketLeft");
    await page.keyboard.press("BracketLeft");
    await page.keyboard.press("BracketLeft");

    await game.select("bend");
    await game.fire(0, -200);
    await expect.poll(() => game.rockets()).toHaveLength(1);
    const [fired] = await game.rockets();
    expect(fired.vy).toBeCloseTo(-300, 0);
    await page.evaluate(() => Object.assign(globalThis, { samePage: true }));
    save({ "bend.ts": turning(2000) });
    await expect
      .poll(async () => (await game.rockets()).find(({ id }) => id === fired.id)?.vx)
      .toBeGreaterThan(fired.vx + 30);
    expect(await page.evaluate(() => globalThis.samePage)).toBe(true);

    const chosen = () => game.read(({ selection }) => selection.selected.id);
    await page.mouse.wheel(0, 100);
    await expect.poll(chosen).not.toBe("bend");
  });
};

describeInBrowser("the main job", mainJob, []);

describeInBrowser("playing", (rig) => {
  test("a broken save shows file, line and code as text, while the last version and its state fly on", async () => {
    const counter = (label) =>
      turning(
        2000,
        `state: () => ({ ticks: 0 }), think({ state }) { state.ticks++; }, reloaded({ state }) { console.log("${label}", state.ticks); }`,
      );
    const { game, page, server, save } = await rig.play({ "m.ts": counter("first") });
    await game.pause();
    await game.select("m");
    await game.fire(200, 0);
    await game.step(3);

    save({ "m.ts": '\nthrow new Error("<img src=x onerror=alert(1)>");' });
    const overlay = page.locator("#fault");
    await overlay.waitFor();
    expect(await overlay.textContent()).toMatch(/last good version.*m\.ts:2 Error: <img src=x.*> 2 \| throw/s);
    expect(await page.locator("img").count()).toBe(0);
    await server.waitFor(/m\.ts:2: load fault/);
    await game.step(2);

    save({ "m.ts": counter("<b>second</b>") });
    await overlay.waitFor({ state: "hidden" });
    await game.step();
    await page.keyboard.press("KeyB");
    await expect.poll(() => page.locator("#console .lines").textContent()).toContain("<b>second</b> 5");
  });

  test("a runaway is quarantined and the HUD says why; a click or an unchanged save lifts it", async () => {
    const spin = readCase("runaway-mods/spin.js");
    const { game, page, save } = await rig.play({ "spin.js": spin });
    await game.pause();
    await game.select("spin");
    await game.fire(200, 0);
    await game.step(2);
    await expect.poll(() => page.locator("#budgets").textContent()).toMatch(/spin.*peak 40\d%.*MiB.*throttled/);
    for (const lift of [
      () => page.getByRole("button", { name: "Lift quarantine" }).click(),
      () => save({ "spin.js": spin }),
    ]) {
      await game.step(10);
      await expect
        .poll(() => page.locator(".quarantine").allTextContents())
        .toEqual([expect.stringContaining("overran its budget 3 times")]);
      await lift();
      await expect.poll(async () => (await game.mod("spin")).status).toBe("running");
    }
  });

  test("two tabs follow saves, added and removed mods, and a restart of the server", async () => {
    const { game, server, context, home, folder, save } = await rig.play({ "a.ts": turning(1), "broken.ts": "(" });
    const tabs = [game, await GamePage.open(context, `${server.url}?mode=practice`)];
    const { hash } = await game.mod("a");
    save({ "b.ts": turning(2) });
    for (const tab of tabs) await whenFlying(tab, "b");

    await server.stop();
    await tabs[1].page.getByText("Waiting for the server").waitFor();
    save({ "a.ts": turning(3) });
    rmSync(join(folder, "b.ts"));
    const again = await startServer(home, ["--port", String(server.port)]);
    onTestFinished(() => again.stop());
    for (const tab of tabs) {
      await whenFlying(tab, "a", hash);
      expect(await tab.mod("b")).toBeUndefined();
    }
  });

  test("a folder of 200 mods starts, and the last of them flies", async () => {
    const { game, page } = await rig.play(
      Object.fromEntries(
        Array.from({ length: 200 }, (_, index) => [
          `z${100 + index}.ts`,
          turning(0, `launch() { console.log(${index}); }`),
        ]),
      ),
    );
    await game.select("quake3");
    await game.pointAt(await game.me());
    await page.mouse.wheel(0, -100);
    await game.until(({ selection }) => selection.selected.id === "z299");
    await game.fire(200, 0);
    await expect.poll(() => game.logs()).toContain("199");
  });
});
