import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { writeFiles } from "../support/folders.ts";
import { leagueFolder, resultsIn, runLeague } from "../support/league.ts";
import { MeasuringPanel } from "../support/measuring-panel.ts";
import { GamePage } from "../support/page.ts";
import { serveFolder } from "../support/static-host.ts";

/** Stands still, so that it loses to any entry that shoots, on any seed. */
const IDLE = guidance("pilot: { tick() {} }");
const CHAMPION = {
  "champ/mod.json": { api: 1, author: "First author", dependencies: { aim: "*" } },
  "champ/README.md": "<b>Plain</b> text",
  "champ/main.ts": `import { goalOf } from "aim";\n${guidance(`tick({ rocket }) {
    const target = rocket.nearest();
    if (target) rocket.steerTo(goalOf(target));
  }`)}`,
  "aim/mod.json": { api: 1 },
  "aim/main.ts": "export const goalOf = (target) => target.position;",
};

async function serveLeague(entries = { ...CHAMPION, "idle.ts": IDLE, "idler.ts": IDLE }) {
  const settings = { ruleset: "standoff", maps: ["canyon"], instructions: "Put it in the <box>." };
  const folder = leagueFolder(entries, settings);
  await runLeague(folder, "--site", "www/some/club");
  return { folder, site: join(folder, "www/some/club"), url: `${await serveFolder(join(folder, "www"))}/some/club/` };
}

const press = (page, name) => page.locator("dialog:last-of-type").getByRole("button", { name, exact: true }).click();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();

describeInBrowser("a league's site", (rig) => {
  test("a visitor watches a duel, forks the champion, changes it, tries it and hands it in", async () => {
    const { folder, url } = await serveLeague();
    const game = await GamePage.open(
      await rig.newContext({ viewport: { width: 1280, height: 720 } }),
      `${url}play.html`,
    );
    const { page } = game;
    await page.goto(url);
    expect(await page.locator(".standings tr").nth(1).textContent()).toMatch(/^1champFirst author100%/);
    await follow(page, "champ");
    expect(await page.locator(".prose").textContent()).toBe("<b>Plain</b> text\n");

    await follow(page, "Watch");
    await page.getByText("Matches the record").waitFor();
    await page.getByLabel("Duel").selectOption({ index: 1 });
    await page.getByText(/Watching champ against idler?, duel 2/).waitFor();
    await page.reload();
    await page.getByText("Matches the record").waitFor();
    await game.until(({ session }) => session.can.inspect && session.arena.mode.name.endsWith("duel 2"));

    await follow(page, "champ");
    await follow(page, "Fork");
    await press(page, "Fork");
    const code = new CodeEditor(game);
    await code.showing("my-champ/main.ts");
    await code.replace("tick(", "airframe: { speed: 700 }, tick(");
    await code.saveAndWait();
    expect(await new MeasuringPanel(page).root.getByLabel("Working towards").inputValue()).toBe("fight champ");
    await new MeasuringPanel(page).choose("Working towards", "nothing");
    await page.reload();
    await code.showing("my-champ/main.ts");

    await page.getByRole("button", { name: "Try mine" }).click();
    await page.getByText(/^my-champ would place [12] of 4\./).waitFor({ timeout: 90_000 });
    expect(await page.getByRole("row", { name: /idler/ }).textContent()).toContain("2–0–0");
    await press(page, "Watch it fight idle");
    await game.until(({ session }) => session.can.inspect && session.arena.mode.name === "my-champ against idle");
    await page.getByRole("button", { name: "Try mine" }).click();
    await press(page, "Enter it…");
    await page.getByText("Put it in the <box>.").waitFor();
    await page.getByLabel("Entry's id").fill("rival");
    await page.getByLabel("Your name").fill("Second author");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download the file")]);
    expect(game.errors).toEqual([]);

    const before = resultsIn(folder);
    cpSync(await download.path(), join(folder, "entries", download.suggestedFilename()));
    expect(await runLeague(folder, "--site", "www/some/club")).toMatchObject({ played: 2 * 3, refused: [] });
    expect(resultsIn(folder)).toMatchObject(before);
    await page.goto(`${url}entries/rival.html`);
    const text = await page.locator("main").textContent();
    expect(text).toContain("by Second author, First author · forked from champ");
    expect(text).toContain("speed: 700");
  });

  test("a phone shows every page within its width, and says when a duel differs from the record", async () => {
    const { url, site } = await serveLeague();
    const [pair, ...rest] = JSON.parse(readFileSync(join(site, "entries/champ.json"), "utf8"));
    pair.duels[0].points = 0.5;
    writeFiles(site, { "entries/champ.json": [pair, ...rest] });
    const context = await rig.newContext({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });
    const page = await context.newPage();
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - 390);
    for (const path of ["", "grid.html", "entries/champ.html"]) {
      await page.goto(url + path);
      expect(await overflow()).toBe(0);
    }
    await page.goto(`${url}play.html#watch=champ&against=${pair.against}`);
    await page.getByText(/This differs from the record: here it was champ won/).waitFor();
    const { x, width } = await page.locator("#league-card").boundingBox();
    expect([x >= 0, x + width <= 390]).toEqual([true, true]);

    await page.goto(`${url}play.html#fork=champ`);
    await press(page, "Fork");
    await page.locator(".view-line").first().waitFor();
    await page.reload();
    await page.locator(".view-line").nth(3).waitFor();
    for (const isOpen of [true, false]) {
      await page.getByRole("button", { name: "Workbench" }).tap();
      await page.locator(isOpen ? "#workbench" : "#editor").waitFor();
    }
    await page.getByRole("button", { name: "Enter", exact: true }).tap();
    await page.getByText("Put it in the <box>.").waitFor();
  });

  test("an address or a file that is gone is named, and a mod that the league would refuse is not handed in", async () => {
    const { url, site } = await serveLeague();
    rmSync(join(site, "entries/idle.zip"));
    const game = await GamePage.open(await rig.newContext(), `${url}play.html#watch=nobody&against=idle`);
    const { page } = game;
    await page.getByText('This league has no entry "nobody"').waitFor();
    for (const [fragment, message] of [
      ["watch=champ&against=idler&duel=9", "so there is no duel 9"],
      ["watch=champ&against=idle", "entries/idle.zip is missing from this site"],
      ["league=enter", "You have no mod here yet"],
    ]) {
      await page.goto(`${url}play.html#${fragment}`);
      await page.getByText(message).waitFor();
    }
    await game.drop(join(writeFiles(site, { "spin.ts": guidance("tick() { for (;;); }") }), "spin.ts"));
    await press(page, "Install");
    await press(page, "Download the file");
    await page.getByText(/The league would refuse it\. It faults in a test flight/).waitFor();
    expect(game.errors).toEqual([]);
  });

  test("a shared link to the site's root opens in the game", async () => {
    const { url } = await serveLeague({});
    const [payload] = /#pack=\S+/.exec(readFileSync(new URL("../samples/link-2.txt", import.meta.url), "utf8"));
    const page = await (await rig.newContext()).newPage();
    await page.goto(url + payload);
    await page.getByText("A link to").waitFor();
    expect(page.url()).toContain("/some/club/play.html#pack=");
  });
});
