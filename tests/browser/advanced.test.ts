import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { guidance } from "../support/fly.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const BURSTER = guidance(`airframe: { speed: 300, lifetime: 15, onWall: "bounce" },
  tick({ rocket }) { if (rocket.trigger && rocket.fragment.generation === 0) rocket.split(3); }`);

describeInBrowser("the new kinds of rocket and the advanced rules", (rig) => {
  test("the first screen chooses the rules, which are remembered, and only advanced has flares", async () => {
    const { game, page } = await rig.play();
    const flareKey = page.locator("#menu-screen").getByText("drop a flare");
    await page.keyboard.down("KeyC");
    await game.pause();
    await game.step(3);
    await page.keyboard.up("KeyC");
    expect(await game.read(({ session }) => session.frame.flares)).toEqual([]);
    await page.keyboard.press("Escape");
    expect(await flareKey.count()).toBe(0);
    await page.getByLabel("Rules", { exact: true }).selectOption("advanced");
    await flareKey.waitFor();

    await page.reload();
    await game.ready();
    expect(await game.read(({ session }) => session.arena.rules.lag)).toBe(0.1);
    await game.pause();
    await page.keyboard.press("KeyC");
    await game.step(3);
    expect(await game.read(({ session }) => session.frame.flares)).toMatchObject([{ seat: 0 }]);
  });

  test("a tap of the trigger splits a rocket, and following goes on with a fragment", async () => {
    const { game, page } = await rig.play({ "m.ts": BURSTER });
    await game.pause();
    await game.select("m");
    await page.keyboard.press("KeyF");
    await game.fire(200, 0);
    await game.step(5);
    const [whole] = await game.rockets();
    await game.until(({ following }, id) => following.id === id, whole.id);
    await page.keyboard.press("KeyR");
    await game.step(3);
    const fragments = await game.rockets();
    expect(fragments).toHaveLength(3);
    await game.until(({ following }, id) => following.id === id, fragments[1].id);
  });

  test("a gamepad has the trigger and the flare", async () => {
    const { game, page, server } = await rig.play({ "m.ts": BURSTER });
    await page.goto(`${server.url}?seed=15&mode=practice&ruleset=advanced`);
    await game.ready();
    await game.select("m");
    await game.fire(200, 0);
    await expect.poll(() => game.rockets()).toHaveLength(1);
    await page.evaluate(() => {
      const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === 1 || index === 2 }));
      navigator.getGamepads = () => [{ connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons }];
    });
    await expect.poll(() => game.rockets()).toHaveLength(3);
    await game.until(({ session }) => session.frame.seats[0].flareWait > 0);
  });

  test("the mod bar has the user's own mods first and starred, and 0 turns its page", async () => {
    const { game, page } = await rig.play({ "zed.ts": guidance(""), "wire.ts": guidance("") });
    const names = (selector) => () => page.locator(`#mod-bar ${selector} .name`).allTextContents();
    await game.select("zed");
    await expect.poll(names(".own")).toEqual(["wire", "zed"]);
    const first = await names(".mod")();
    expect(first.slice(0, 3)).toEqual(["wire", "zed", "quake3"]);
    await page.keyboard.press("Digit0");
    await expect.poll(names(".mod")).toContain("dumbfire");
    await page.keyboard.press("Digit7");
    await game.until(({ selection }) => selection.selected.id === "dumbfire");
    await press(page, "0 11 more");
    await expect.poll(names(".mod")).toEqual(["evader", "veteran"]);
    await press(page, "0 18 more");
    await expect.poll(names(".mod")).toEqual(first);
  });

  test("a mod's own range chooses that mod, and a save leaves the menu open over it", async () => {
    const { game, page, save } = await rig.play({ "m.ts": guidance("") });
    await page.keyboard.press("KeyB");
    await game.select("tracker");
    await page.getByLabel("Practice range").hover();
    await page.getByLabel("Practice range").selectOption("mine/by-hand");
    await game.until(
      ({ session, selection }) => session.arena.mode.type === "range" && selection.selected.id === "mine",
    );
    await press(page, "Menu");
    await game.read(({ session }) => session.on("arena", () => Object.assign(globalThis, { hasRestarted: true })));
    save({ "m.ts": guidance("tick() {}") });
    await game.until(() => globalThis.hasRestarted);
    expect(await page.locator("#menu-screen[open]").count()).toBe(1);
  });

  test("a range changes its rules, the workbench shows the price, and the seeker's beliefs are sent", async () => {
    const costly = guidance("airframe: { speed: 9000, salvo: 4, fuse: 50, lifetime: 5 }");
    const { game, page } = await rig.play({ "m.ts": costly });
    await page.keyboard.press("KeyB");
    await game.select("m");
    const summary = () => page.locator("#airframe").textContent();
    await expect.poll(summary).toMatch(/Warhead: 100Agility: 2,000 u\/s²Tightest.*speed is 9000, .* 1500/);
    await page.keyboard.press("KeyF");
    await page.getByLabel("Practice range").selectOption("snapshot");
    await page.getByLabel("Range rules").selectOption("advanced");
    await expect.poll(summary).toMatch(/Warhead: 46 .*for speed.*for fuse.*Agility: 1,000 .*for salvo/);
    const [belief] = await game.until(({ session }) => {
      const beliefs = session.frame.telemetry?.seeker?.beliefs;
      return beliefs?.length > 0 && beliefs;
    });
    const error = Math.hypot(belief.x - belief.truth.x, belief.y - belief.truth.y);
    expect([error > 0, error < 6 * belief.noise]).toEqual([true, true]);
  });
});
