import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { guidance } from "../support/fly.ts";

const tunable = (initial) =>
  guidance(`airframe: { speed: 300, lifetime: 1 }, params: { turn: { default: ${initial}, min: -2000, max: 2000 }, loud: false }, presets: { hard: { turn: 1500 } },
    state: () => ({ ticks: 0 }), tick({ rocket, state, params, draw }) { state.ticks++; rocket.turn(params.turn); draw.circle(rocket.position, 9); draw.plot("my plot", 42); }`);

describeInBrowser("the workbench", (rig) => {
  async function fireWhilePaused() {
    const playing = await rig.play({ "m.ts": tunable(0) });
    await playing.page.keyboard.press("KeyB");
    await playing.game.pause();
    await playing.game.select("m");
    await playing.game.fire(200, 0);
    await playing.game.step(20);
    return playing;
  }

  test("a save or a param flies the last shot again under old and new, and leaves the match alone", async () => {
    const { game, page, save } = await fireWhilePaused();
    const live = await game.rockets();
    const ends = async () => {
      const { before, after } = await game.until(({ following }) => following.ghosts);
      await page.keyboard.press("Escape");
      return [before, after].map(({ paths: [path] }) => Math.round((path.at(-1) - path[1]) / 20));
    };
    save({ "m.ts": tunable(-300) });
    await expect.poll(() => page.locator("#refly").textContent()).toMatch(/before.* u.* s.*after.* u.* s/);
    expect(await ends()).toEqual([0, -7]);
    await page.getByRole("button", { name: "hard" }).click();
    await expect
      .poll(() => page.locator("#refly").textContent())
      .toMatch(/before.*turn 0.*after.*turn 1500.*in the air/);
    const card = await page.locator("#refly table").boundingBox();
    expect(
      await page.evaluate(({ x, y }) => document.elementFromPoint(x + 9, y + 9).closest("#surface") !== null, card),
    ).toBe(true);
    expect(await ends()).toEqual([0, 2]);
    expect(await game.rockets()).toEqual(live);
  });

  test("controls apply in flight and are remembered, and untuned params follow the file", async () => {
    const { game, page, save } = await fireWhilePaused();
    const field = page.locator("#params input[type=text]");
    await field.fill("750");
    await field.press("Enter");
    await game.step(10);
    expect((await game.rockets())[0].vy).toBeGreaterThan(60);

    await page.reload();
    await game.ready();
    await expect.poll(() => field.inputValue()).toBe("750");
    expect((await game.mod("m")).values).toEqual({ turn: 750, loud: false });
    await page.getByRole("button", { name: "defaults" }).click();
    save({ "m.ts": tunable(5) });
    await expect.poll(() => field.inputValue()).toBe("5");
  });

  test("a used control gives the keys back, and a value that the mod no longer allows is not shown as tuned", async () => {
    const { game, page, save } = await fireWhilePaused();
    const field = page.locator("#params input[type=text]");
    await page.locator(".tp-sldv_t").click();
    const dragged = await field.inputValue();
    await page.waitForFunction(() => document.activeElement === document.body, null, { polling: 20 });
    await page.keyboard.press("ArrowRight");
    await field.fill("9");
    await field.press("Escape");
    expect(await field.inputValue()).toBe(dragged);
    await field.fill("750");
    await field.press("Enter");
    await page.keyboard.press("KeyW");
    expect([await field.inputValue(), await page.locator("#params .tuned").count()]).toEqual(["750", 1]);

    await field.fill("15deg");
    await field.press("Enter");
    await page.getByText('"15deg" is not a number, so turn is still 750.').waitFor();

    save({ "m.ts": tunable(0).replace("max: 2000", "max: 500").replace("1500", "400") });
    await page.getByText("no longer allows your turn of 750").waitFor();
    expect([await field.inputValue(), await page.locator("#params .tuned").count()]).toEqual(["0", 0]);
    expect((await game.mod("m")).values.turn).toBe(0);
  });

  test("clicking a rocket follows it, and shows its state, acceleration, ops, plots and drawing", async () => {
    const { game, page } = await fireWhilePaused();
    await page.getByRole("button", { name: "hard" }).click();
    await game.pointAt((await game.rockets())[0]);
    await page.mouse.down();
    await page.mouse.up();
    await game.step(2);
    await expect
      .poll(() => page.locator("#inspector").textContent())
      .toMatch(/state\.ticks22.*commanded 1,500.*achieved 1,500.*Ops \d.*my plot 42/);
    expect(await game.read(({ session }) => session.frame.drawings[0].shapes)).toMatchObject([{ kind: "circle" }]);
  });
});
