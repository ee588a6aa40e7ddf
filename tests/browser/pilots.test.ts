import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";

const WALKER = guidance(`pilot: {
  state: () => ({ ticks: 0 }),
  tick({ player, state }) {
    const count = ++state.ticks;
    player.move({ x: 0, y: count % 40 < 20 ? 1 : -1 });
  },
}`);

const pilotsOf = (game) => game.read(({ session }) => session.frame.pilots.map(({ mod }) => mod).join());

describeInBrowser("pilots", (rig) => {
  test("a person hands over, follows their pilot, is told when it has gone, and takes back by moving", async () => {
    const { game, page, save } = await rig.play({ "walker.ts": WALKER }, { viewport: { width: 1200, height: 600 } });
    const status = (text) => page.locator("#notices .status", { hasText: text });
    await game.select("walker");
    await status("You are driving").getByRole("button", { name: "Hand over to walker" }).click();
    await status("walker's pilot is driving you").getByRole("button", { name: "Follow" }).click();
    await page.locator("#inspector", { hasText: /Your pilot · walker.*dashready.*state\.ticks/ }).waitFor();

    save({ "walker.ts": guidance("") });
    await status("You are driving, since walker has no pilot").waitFor();
    save({ "walker.ts": WALKER });
    await expect.poll(() => pilotsOf(game)).toBe("walker");
    await page.keyboard.press("KeyD");
    await expect.poll(() => pilotsOf(game)).toBe("");
    await page.keyboard.press("KeyY");
    await expect.poll(() => pilotsOf(game)).toBe("walker");

    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await page.getByLabel("Rules").selectOption("standoff");
    await page.getByLabel("Against").selectOption("sparring");
    expect(await page.getByLabel("Map").locator("option").allTextContents()).not.toContain("courtyard");
    await page.getByRole("button", { name: "New match" }).click();
    await expect.poll(() => pilotsOf(game)).toBe("walker,sparring");
  });

  test("a new mod with a pilot fights sparring at once, is completed and traced, and keeps its state on a save", async () => {
    const { game, page, server } = await rig.play({}, { viewport: { width: 1700, height: 900 } });
    await page.goto(server.url);
    await game.ready();
    await page.locator("#menu-screen").getByRole("button", { name: "Code" }).click();
    const code = await CodeEditor.open(game);
    await code.press("New");
    await page.getByLabel("With a pilot").check();
    await code.answer("ace", "Create");
    await expect.poll(() => pilotsOf(game)).toBe("ace,sparring");
    await page.reload();
    await game.ready();
    await expect.poll(() => pilotsOf(game)).toBe("ace,sparring");
    await game.until(({ editor }) => editor()?.view.place?.file === "ace/main.ts");
    // Otherwise a slow computer would reach the end of the match.
    await page.getByLabel("Bots hold fire").check();
    const saveAndLoad = async () => {
      const { hash } = await game.mod("ace");
      await code.save();
      await expect.poll(async () => (await game.mod("ace")).hash).not.toBe(hash);
      await page.keyboard.press("F4");
    };

    await game.read(({ editor }, text) => editor().view.editor.setValue(text), WALKER.replace("move", "mvoe"));
    await expect.poll(() => code.errors()).toEqual(["mvoe"]);
    await code.replace("mvoe", "");
    await page.keyboard.type("mo");
    await page.locator(".suggest-widget").getByText("move", { exact: true }).first().waitFor();
    await page.keyboard.press("Enter");
    await saveAndLoad();
    await game.pause();
    await game.until(async ({ session }) => {
      await session.runner.step();
      return session.frame.seats[0].health > 0;
    });
    // The camera takes a few of the slow frames to settle.
    await expect
      .poll(async () => {
        await game.pointAt(await game.read(({ session }) => session.frame.seats[0]));
        await page.mouse.down();
        await page.mouse.up();
        return page.locator("#inspector").textContent();
      })
      .toContain("Pilot · ace");
    const count = async () => Number(/count = (\d+)/.exec(await code.notes())?.[1]);
    await expect.poll(count).toBeGreaterThan(0);
    const before = await count();
    await code.replace("++state.ticks", "state.ticks += 1000");
    await saveAndLoad();
    await game.step();
    await expect.poll(count).toBe(before + 1000);

    // A pilot that only thinks runs in few ticks, and the trace leads back to the last of them.
    await code.replace("  tick", "  thinkEvery: 0.3, think");
    await saveAndLoad();
    await game.until(
      async ({ session }, wanted) => {
        await session.runner.step();
        return (await session.runner.trace(wanted)).files.length > 0;
      },
      await game.read(({ session }) => session.frame.pilots.find(({ mod }) => mod === "ace").id),
    );
    await game.step(4);
    await page.getByRole("button", { name: "Go back to when it did" }).click();
    await expect.poll(count).toBe(before + 2000);
  });
});
