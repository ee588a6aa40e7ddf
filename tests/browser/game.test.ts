import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { startServer } from "../support/cli.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("the game", (rig) => {
  test("is played from the first screen to the end screen, on a map from a mod", async () => {
    // The walls keep the bot in a cell that rockets can enter and it cannot leave.
    const walls = [
      { x: 400, y: 0, width: 20, height: 90 },
      { x: 400, y: 110, width: 20, height: 90 },
    ];
    const map = {
      format: 1,
      bounds: { x: 0, y: 0, width: 480, height: 200 },
      walls,
      spawns: [
        [60, 100],
        [450, 100],
      ],
    };
    const mod = guidance("airframe: { speed: 600, fuse: 0 }, tick({ rocket }) { rocket.steerTo(vec(470, 100)); }");
    const server = await startServer(
      tempFolder({ "mods/a/mod.json": { api: 1 }, "mods/a/main.ts": mod, "mods/a/maps/cell.json": map }),
    );
    onTestFinished(() => server.stop());
    const game = await GamePage.open(await rig.newContext(), server.url);
    const { page } = game;
    expect(await page.locator("#menu-screen").textContent()).toMatch(/Play.*WASDmove.*Spacedash/);
    for (const [label, value] of Object.entries({ Map: "a/cell", Skill: "easy", Bots: "1", "Frag limit": "1" }))
      await page.getByLabel(label, { exact: true }).selectOption(value);
    await press(page, "Play");
    await game.until(({ session }) => session.arena.you === 0 && session.arena.bounds.width === 480);
    await page.keyboard.press("KeyH");
    await game.select("a");
    await expect.poll(() => game.read(({ camera }) => Math.round(camera.centre.x))).toBe(240);
    await game.fire(300, 0);
    await page.mouse.down();

    await page.keyboard.down("Space");
    await page.locator("#end").waitFor({ timeout: 60_000 });
    await page.mouse.up();
    await page.locator("#end button:enabled").first().waitFor();
    await page.keyboard.down("Space");
    await page.keyboard.up("Space");
    await page.keyboard.press("Space");
    expect(await page.locator("#feed").textContent()).toBe("You got Alpha with a");
    expect(await page.locator("#end").textContent()).toMatch(/You win.*You10Alpha01.*Hit rate.*a\d+%/);
    await page.keyboard.press("Escape");
    await press(page, "Last results");
    await page.locator("#end button:enabled").getByText("Save replay").waitFor();
    await page.keyboard.press("Enter");
    await game.until(({ session }) => session.frame.seats[0].frags === 0 && session.frame.tick > 0);
    expect(game.errors).toEqual([]);
  });

  test("a broken save shows on the first screen", async () => {
    const { game, page, server, save } = await rig.play({ "m.ts": guidance("") });
    await page.goto(server.url);
    await game.ready();
    save({ "m.ts": "\nlet (" });
    await page.locator("#menu-screen #fault").waitFor();
    expect(await page.locator("#fault").textContent()).toContain("m.ts:2");
    await press(page, "Play");
    await page.locator("#hud #fault").waitFor();
  });

  test("the tutorial's first rocket is still in the air when a person has made the first edit", async () => {
    const [, code] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/tutorial.md"), "utf8"));
    const { game, save } = await rig.play({ "other.ts": guidance("") });
    save({ "lesson.ts": code });
    await game.until(({ selection }) => selection.selected.id === "lesson");
    await game.fire(200, 0);
    await game.read(({ session }) =>
      session.on("frame", ({ frame: { rockets } }) => {
        const [, , , vx, vy] = rockets;
        globalThis.turn = Math.sign(globalThis.last?.vx * vy - globalThis.last?.vy * vx) || globalThis.turn;
        globalThis.last = { vx, vy };
      }),
    );
    const firedAt = await game.until(({ session }) => globalThis.turn === 1 && session.frame.tick);
    // Ten seconds is time to change windows, find the number, type a minus and save.
    await game.until(({ session }, tick) => session.frame.tick > tick, firedAt + 1000);
    save({ "lesson.ts": code.replace("1500", "-1500") });
    expect(await game.until(() => globalThis.turn === -1)).toBe(true);
  });

  test("keys are rebound and remembered, a gamepad plays, and only a hidden tab or a menu holds the match", async () => {
    const { game, page } = await rig.play();
    await page.keyboard.press("Escape");
    await press(page, "Settings");
    await page.getByLabel("Dash key").click();
    await page.keyboard.press("ControlLeft");
    expect(await page.locator("#settings").textContent()).toMatch(/DashPress a key.*Choose another key/);
    await page.keyboard.press("KeyX");
    await page.getByLabel("Sound").uncheck();
    await page.reload();
    await game.ready();
    expect(await game.read(({ settings }) => settings.current.muted)).toBe(true);
    await page.keyboard.press("KeyX");
    await game.until(({ session }) => session.frame.seats[0].dashWait > 0);

    await page.evaluate(() => {
      const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === 7 }));
      const wheel = { connected: true, mapping: "", axes: [0, -1, -1, 0], buttons: [] };
      let polls = 0;
      navigator.getGamepads = () => {
        if (polls++ < 2) throw new DOMException("Disallowed by permissions policy", "SecurityError");
        return [null, wheel, { connected: true, mapping: "standard", axes: [0, 1, 1, 0], buttons }];
      };
    });
    await game.until(
      ({ session: { frame } }) =>
        frame.seats[0].vy > 100 && Math.abs(frame.seats[0].facing) < 0.5 && frame.seats[0].wait > 0,
    );

    const setHidden = (hidden) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        window.dispatchEvent(new Event("blur"));
      }, hidden);
    await game.read(({ session }) => {
      const { runner } = session;
      globalThis.speeds = [];
      const setSpeed = (speed) => globalThis.speeds.push(speed) && runner.setSpeed(speed);
      session.runner = new Proxy(runner, { get: (_, name) => (name === "setSpeed" ? setSpeed : runner[name]) });
    });
    await setHidden(false);
    await setHidden(true);
    await setHidden(false);
    await page.keyboard.press("Escape");
    await press(page, "Resume");
    await expect.poll(() => game.read(() => globalThis.speeds)).toEqual([0, 1, 0, 1]);
  });
});
