// What the page says of its own state, and what a reload returns to.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli, startHost, startServer } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";

const PHONE = { viewport: { width: 390, height: 740 }, isMobile: true, hasTouch: true };
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const statuses = (page) => page.locator("#notices .status").allTextContents();

/** Describes each two of the HUD's buttons, texts and tables that overlap, and each that leaves the window. */
function overlaps(page) {
  return page.evaluate(() => {
    const all = [...document.querySelectorAll("#hud :is(button, p, table, h2, .pip, .score, .budget)")];
    const boxes = all.map((node) => ({ node, box: node.getBoundingClientRect() })).filter(({ box }) => box.height > 0);
    const cross = (a, b) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
    return boxes.flatMap(({ node, box }, index) => [
      ...(box.left < 0 || box.right > innerWidth || box.bottom > innerHeight ? [`${node.textContent} is outside`] : []),
      ...boxes
        .slice(index + 1)
        .filter((other) => !node.contains(other.node) && cross(box, other.box))
        .map((other) => `${node.textContent} overlaps ${other.node.textContent}`),
    ]);
  });
}

describeInBrowser("the page's state", (rig) => {
  async function visit(files = {}, contextOptions = {}) {
    const home = tempFolder(files);
    const server = await startServer(home);
    onTestFinished(() => server.stop());
    const game = await GamePage.open(await rig.newContext(contextOptions), server.url);
    onTestFinished(() => expect(game.errors).toEqual([]));
    return { game, page: game.page, home, server };
  }

  test("a reload returns to the challenge and the editor, and a deleted answer starts again", async () => {
    const { game, page, home, server } = await visit({}, { viewport: { width: 1100, height: 600 } });
    const code = new CodeEditor(game);
    const verdict = page.locator("#challenge [role=status]");
    const place = () => game.read(({ editor }) => [editor().view.place, editor().view.editor.hasTextFocus()]);
    await press(page, "Challenges");
    await page.getByRole("button", { name: "1. A first turn" }).click();
    await page.getByRole("button", { name: /^Seed 17:/ }).click();
    await game.until(({ editor, session }) => editor()?.view.editor.getModel() && session.range.isHeld);
    const starter = await code.text();
    await code.replace("turn(500)", "turn(angle * 1000)");
    await code.saveAndWait();
    await page.keyboard.insertText(" ");
    const [before, text] = [await place(), await code.text()];
    expect(before).toEqual([expect.objectContaining({ file: "my-first-turn/main.ts" }), true]);

    // The second reload comes before the first has restored anything.
    await page.reload({ waitUntil: "domcontentloaded" });
    await page.reload();
    await verdict.getByText("bronze").waitFor();
    await game.until(({ editor, session }) => editor()?.view.place && session.range.isHeld);
    await expect.poll(place).toEqual(before);
    expect([await code.text(), await game.read(({ session }) => session.range.seed)]).toEqual([text, 17]);
    expect(await page.locator("dialog").count()).toBe(0);

    await code.choose("Delete this mod…");
    await code.press("Delete");
    await expect.poll(() => verdict.textContent()).toMatch(/^my-first-turn: no medal yet/);
    await expect.poll(() => code.text()).toBe(starter);
    expect(await overlaps(page)).toEqual([]);
    await press(page, "OK");
    expect((await place())[1]).toBe(true);
    await page.locator(".view-lines").click({ button: "right" });
    const menu = page.locator(".monaco-scrollable-element:has(> .monaco-menu)");
    expect(await menu.evaluate((node) => getComputedStyle(node).backgroundColor)).toMatch(/^rgb\(/);
    await page.keyboard.press("Escape");

    // A folder that is deleted outside the page is made again only when the player asks.
    rmSync(join(home, "mods/my-first-turn"), { recursive: true });
    await press(page, "Start from the starter");
    await expect.poll(() => readdirSync(join(home, "mods"))).toContain("my-first-turn");

    await page.goto(`${server.url}?`);
    await page.locator("#menu-screen").waitFor();
    expect(await page.locator("#editor").isVisible()).toBe(false);
  });

  test("each state is named with a way on, a new match starts afresh, and a mended error goes", async () => {
    const scenario = { format: 1, duration: 5, players: [{ name: "a", position: [0, 0] }], shots: [{ by: "a" }] };
    const { game, page, home } = await visit({
      "mods/m.ts": guidance(""),
      "bad.json": "{ oops",
      "good.json": scenario,
    });
    await page.getByLabel("Mode").selectOption("teams");
    await page.keyboard.press("Escape");
    await expect.poll(() => statuses(page)).toContainEqual(expect.stringMatching(/not begun a match.*Play/));
    await press(page, "Play");
    await page.locator("#vitals").getByText("You are on Blue").waitFor();
    for (const key of ["KeyM", "KeyH", "BracketLeft", "KeyP"]) await page.keyboard.press(key);
    await expect
      .poll(() => statuses(page))
      .toEqual(
        [/^Paused.*P$/, /^Speed ×0.5/, /^Bots hold fire.*H$/, /^Muted.*M$/].map((text) => expect.stringMatching(text)),
      );
    await game.drop(join(home, "bad.json"));
    await page.locator("#notices .bad").getByText("bad.json:1").waitFor();
    expect(await overlaps(page)).toEqual([]);
    await page.getByRole("button", { name: "Unmute" }).click();

    // The errors are read as the range opens, so that their own time limit cannot be what took this one down.
    await game.read(({ session }) =>
      session.on("arena", () => (globalThis.errors ??= document.querySelectorAll("#notices .bad").length)),
    );
    await game.drop(join(home, "good.json"));
    await page.getByText("Range: good.json").waitFor();
    expect(await game.read(() => globalThis.errors)).toBe(0);
    await page.getByLabel("Range rules").selectOption("advanced");
    await game.until(({ session }) => session.range.ruleset === "advanced");
    await page.reload();
    await page.getByText("Range: good.json").waitFor();
    expect(await page.getByLabel("Range rules").inputValue()).toBe("advanced");

    await game.select("m");
    await page.keyboard.press("BracketLeft");
    await press(page, "Leave the range");
    await page.keyboard.press("Escape");
    await page.keyboard.press("BracketLeft");
    await press(page, "Menu");
    await page.getByLabel("Mode").selectOption("spectate");
    await page.locator(".fighters").getByText("lead").click();
    await press(page, "Play");
    await expect.poll(() => statuses(page)).toEqual([expect.stringContaining("watching mods fight")]);
    await expect.poll(() => page.locator(".budget .name").allTextContents()).toEqual(["lead"]);
  });

  test("the replay of a duel has the score and rules, and ends with the fault that decided it", async () => {
    const faulty = guidance('tick({ world }) { if (world.time > 4) throw new Error("<b>late</b>"); }');
    const { game, page, home } = await visit({ "mods/faulty.ts": faulty });
    await cli(home, "fight", "faulty", "dumbfire", "--rounds", "1", "--replays", "duels");
    await game.drop(join(home, "duels", readdirSync(join(home, "duels"))[0]));
    await expect
      .poll(() => page.locator("#vitals").textContent())
      .toMatch(/\d:\d\d · \w+ -?\d · \w+ -?\d .*classic rules/);
    const timeline = page.getByLabel("Timeline");
    await timeline.fill(await timeline.getAttribute("max"));
    expect(await page.locator("#replay-result").textContent()).toMatch(
      /^dumbfire wins by a fault.*faulty faulted at 0:0.*faulty\.ts:\d+: Error: <b>late<\/b>.*Hit rate.*faulty\d+\d+%/,
    );
    expect(await overlaps(page)).toEqual([]);
    await timeline.fill("0");
    await page.locator("#replay-result").waitFor({ state: "hidden" });
    expect(await page.getByText("Back to the match").count()).toBe(0);
    await press(page, "Leave the replay");
    await page.locator("#menu-screen .primary").getByText("Play").waitFor();
  });

  test("in a hosted match a second tab takes the place, and a phone watches with all the scores", async () => {
    const server = await startHost(tempFolder(), ["--bots", "8"]);
    onTestFinished(() => server.stop());
    const context = await rig.newContext();
    const first = await GamePage.open(context, server.guestUrl);
    await first.page.getByLabel("Your name").fill("Annabel Lee Longname");
    await first.join();
    const { you } = await first.until(({ session }) => session.roster.you !== null && session.roster);
    const second = await GamePage.open(context, server.guestUrl);
    await second.page.getByText("You are playing as Annabel Lee Longname in another tab").waitFor();
    await press(second.page, "Play in this tab");
    await second.until(({ session }, seat) => session.roster.you === seat, you);
    await first.page.getByText("You are playing in another tab").waitFor();
    await first.page.close();
    await press(second.page, "Menu");
    await press(second.page, "Watch");
    await second.page.getByText("Watching, with your place kept").waitFor();
    await press(second.page, "Rejoin");
    await second.until(({ session }, seat) => session.roster.you === seat, you);

    const { page, errors } = await GamePage.open(await rig.newContext(PHONE), server.guestUrl);
    await expect.poll(() => page.locator("#menu-screen .start .primary").textContent()).toBe("Watch");
    await press(page, "Watch");
    await press(page, "Scores");
    await expect.poll(() => page.locator("#scores td strong").count()).toBe(8);
    expect(await overlaps(page)).toEqual([]);
    expect([errors, second.errors]).toEqual([[], []]);
  });

  test("copy, cut and paste work after the conflict dialog, whichever side had the focus", async () => {
    const text = (word) => guidance(`/* ${word} */`);
    const { game, page, save, context } = await rig.play({ "m.ts": text("one") });
    await context.grantPermissions(["clipboard-read", "clipboard-write"]);
    await game.select("m");
    const code = await CodeEditor.open(game);
    await code.showing("m.ts");
    await code.replace("one", "mine");
    save({ "m.ts": text("theirs") });
    await page.getByText("Both you and something else").waitFor();
    for (const [side, leave] of [
      [".modified", () => page.keyboard.press("Escape")],
      [".original", () => code.press("Decide later")],
      [undefined, () => code.press("Keep mine")],
    ]) {
      await code.save();
      await page.locator("#conflict button:enabled").getByText("Keep mine").waitFor();
      if (side) await page.locator(`#conflict .editor${side} .view-lines`).first().click();
      await leave();
      await page.locator("#conflict").waitFor({ state: "hidden" });
      for (const key of ["c", "x"]) {
        await page.evaluate(() => navigator.clipboard.writeText("stale"));
        await code.select(key === "c" ? "mine" : "minemine");
        await page.keyboard.press(`ControlOrMeta+${key}`);
        if (key === "c") await page.keyboard.press("ArrowRight");
        await page.keyboard.press("ControlOrMeta+v");
        await expect.poll(() => code.text(), { timeout: 5000 }).toBe(text("minemine"));
      }
      await code.replace("minemine", "mine");
    }
  });
});
