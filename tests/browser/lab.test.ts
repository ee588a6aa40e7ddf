import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeReplay } from "../../game/replay/format.ts";
import { describeInBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { guidance } from "../support/fly.ts";

const turning = (accel) =>
  guidance(
    `airframe: { speed: 300 }, tick({ rocket }) { rocket.turn(${accel}); }, launch() { console.log("turn ${accel}"); }`,
  );

describeInBrowser("the lab in the game", (rig) => {
  test("a match with a mid-flight reload is saved, verifies in Node, and is watched with seek, step and speed", async () => {
    const { game, page, home, save } = await rig.play({ "m.ts": turning(300) });
    await page.keyboard.press("KeyB");
    await game.pause();
    await game.select("m");
    await game.fire(200, 0);
    await game.step(15);
    const { hash } = await game.mod("m");
    save({ "m.ts": turning(-2000) });
    await expect.poll(async () => (await game.mod("m")).hash).not.toBe(hash);
    await game.step(17);
    const [live] = await game.rockets();
    const tick = await game.read(({ session }) => session.frame.tick);

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save replay" }).click(),
    ]);
    const file = join(home, "match.replay");
    await download.saveAs(file);
    expect(await cli(home, "replay", file, "--verify")).toMatchObject({ status: 0 });
    expect(decodeReplay(file, readFileSync(file)).script.sources.filter(({ id }) => id === "m")).toHaveLength(2);

    await game.drop(file);
    await page.getByText("Watching match.replay").waitFor();
    await page.getByText("A replay runs no mods").waitFor();
    await page.keyboard.press("BracketRight");
    await game.until(({ session, playback }, end) => playback.speed === 2 && session.frame.tick === end, tick);
    await page.keyboard.press("KeyP");
    await page.getByLabel("Timeline").fill(String(tick - 1));
    await game.until(({ session }, wanted) => session.frame.tick === wanted, tick - 1);
    await page.keyboard.press("Comma");
    await game.until(({ session }, wanted) => session.frame.tick === wanted, tick - 2);
    await game.step(2);
    const [x, y] = await game.read(({ session }) => [...session.frame.rockets.slice(-7, -5)]);
    expect(Math.hypot(x - live.x, y - live.y)).toBeLessThan(1);

    await page.getByRole("button", { name: "Back to the match" }).click();
    await game.until(({ session }) => session.arena.mode.type === "match" && session.frame.seats[0].id > 0);
    expect(await game.read(({ session, playback }) => [session.frame.tick, playback.isPaused])).toEqual([tick, true]);
  });

  test("a mod's scenario opens as a range, which loops, and restarts on a save of the mod or the scenario", async () => {
    const scenario = (name) => ({
      format: 1,
      duration: 0.2,
      players: [{ name, position: [0, 0] }],
      shots: [{ by: name }],
    });
    const { game, page, save } = await rig.play({
      "m/mod.json": { api: 1 },
      "m/main.ts": turning(1),
      "m/scenarios/short.json": scenario("first"),
    });
    await page.keyboard.press("KeyB");
    await game.select("m");
    await page.getByLabel("Practice range").selectOption("m/short");
    await game.until(({ session }) => session.arena.mode.seed >= 2);
    await game.pause();
    save({ "m/main.ts": turning(2) });
    await game.until(({ session }) => session.frame.tick === 0 && session.arena.mode.shots === 0);
    await game.step();
    await expect.poll(() => game.logs()).toContain("turn 2");
    save({ "m/scenarios/short.json": "{ oops" });
    await page.locator("#session-bar").getByText("short.json:1").waitFor();
    save({ "m/scenarios/short.json": scenario("second") });
    await game.until(({ session }) => session.arena.seats[0].name === "second");

    await page.keyboard.press("KeyP");
    for (const version of [1, 2]) {
      save({ "m/main.ts": guidance(`tick() { throw new Error("fault"); } /* ${version} */`) });
      await page.locator("#fault").getByText("Hide").click();
      const seed = await game.read(({ session }) => session.arena.mode.seed);
      await game.until(({ session }, from) => session.arena.mode.seed > from && session.frame.tick > 50, seed);
      expect(await page.locator("#fault").isHidden()).toBe(true);
    }
  });
});
