import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli, startServer } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { serveFolder, serveSite } from "../support/static-host.ts";

const WIDE = { viewport: { width: 1200, height: 650 } };
const PROGRESS = "mods/.rocketthink/progress.json";
const SOLUTION = readFileSync(join(ROOT, "tests/solutions/first-turn.ts"), "utf8");
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const verdictOf = (page) => page.locator("#challenge [role=status]");
const answer = (id, code = SOLUTION) => ({
  [`mods/${id}/mod.json`]: { api: 1, challenge: "first-turn" },
  [`mods/${id}/main.ts`]: code,
});

const target = { damage: { min: 90 } };
const dare = (title) => ({
  "mods/dare/mod.json": { api: 1 },
  "mods/dare/main.ts": guidance(""),
  "mods/dare/scenarios/still.json": {
    format: 1,
    extends: "snapshot",
    trials: 4,
    challenge: {
      title,
      brief: "",
      starter: guidance("tick({ rocket }) { rocket.turn(900); }"),
      medals: { bronze: target, silver: target, gold: target },
    },
  },
});

async function fragmentOf(files, id) {
  const home = tempFolder(files);
  await cli(home, "pack", id, "-o", "p.zip");
  return `#pack=${readFileSync(join(home, "p.zip")).toString("base64url")}`;
}

async function play(home = tempFolder()) {
  const server = await startServer(home);
  onTestFinished(() => server.stop());
  return server;
}

async function reload(game) {
  await game.page.reload();
  await game.ready();
}

async function choose(page, name, opener = "Challenges") {
  await press(page, opener);
  await page.locator("#ladder").getByRole("button", { name }).click();
}

describeInBrowser("medals", (rig) => {
  const visit = async (url) => {
    const game = await GamePage.open(await rig.newContext(WIDE), url);
    // A score is many flights, which take a while on a busy computer.
    game.page.setDefaultTimeout(90_000);
    onTestFinished(() => expect(game.errors).toEqual([]));
    return game;
  };

  describe.each([
    ["under play", play],
    ["on an exported site", serveSite],
  ])("%s", (_, serve) => {
    test("a friend's answer that was kept earns nothing after a reload, and the starter opens in its place", async () => {
      const game = await visit((await serve()).url + (await fragmentOf(answer("my-first-turn"), "my-first-turn")));
      const { page } = game;
      await press(page, "Fly it");
      await press(page, "Keep it");
      await page.getByRole("button", { name: "Kept" }).waitFor();
      await reload(game);
      await verdictOf(page).getByText("not recorded").waitFor();
      await choose(page, "1. A first turn", "All");
      await verdictOf(page).getByText("my-first-turn-2:").waitFor();
      await game.read(({ selection }) => selection.select("my-first-turn"));
      await verdictOf(page).getByText("not recorded, since it came from the pack or link").waitFor();
      expect(await verdictOf(page).locator(".medal").textContent()).toBe("gold");
      expect(await page.locator("#challenge .best").count()).toBe(0);
    });

    test("a link's challenge is stored with its answer, and a link that changes only the scenario is stored too", async () => {
      const { url } = await serve();
      const game = await visit(url + (await fragmentOf(dare("First"), "dare")));
      const { page } = game;
      await press(page, "Take the challenge");
      await verdictOf(page).getByText("my-still:").waitFor();
      await game.until(({ editor }) => editor()?.view.editor.getModel());
      const code = new CodeEditor(game);
      await code.replace("900", "0");
      await code.save();
      await page.locator("#challenge .best").getByText("gold").waitFor();

      await page.goto(url + (await fragmentOf(dare("Second"), "dare")));
      await press(page, "Take the challenge");
      await page.locator("#challenge h2").getByText("Second").waitFor();
      await reload(game);
      await page.locator("#challenge h2").getByText("Second").waitFor();
      await press(page, "All");
      await page.locator("#ladder").waitFor();
      expect((await page.locator("#ladder .entries").last().locator("strong").allTextContents()).sort()).toEqual([
        "First (dare/still)",
        "Second (dare-2/still)",
      ]);
      await page.getByRole("button", { name: "First (dare/still) gold" }).click();
      await verdictOf(page).getByText("my-still:").waitFor();
    });
  });

  test("an answer among a site's own mods does not open in place of the starter, and earns nothing", async () => {
    const home = tempFolder(answer("boast"));
    await cli(home, "export", "www", "boast");
    const game = await visit(`${await serveFolder(join(home, "www"))}/`);
    const { page } = game;
    await choose(page, "1. A first turn");
    await verdictOf(page).getByText("my-first-turn:").waitFor();
    await game.read(({ selection }) => selection.select("boast"));
    await verdictOf(page).getByText("not recorded, since it came with this site").waitFor();
    expect(await page.locator("#challenge .best").count()).toBe(0);
  });

  test("a shipped mod that is saved with one more space earns nothing", async () => {
    const home = tempFolder();
    const game = await visit((await play(home)).url);
    const { page } = game;
    await choose(page, "Leading");
    await game.until(({ editor }) => editor()?.view.editor.getModel());
    await game.read(({ selection, editor }) => {
      selection.select("lead");
      editor().goTo({ mod: "lead" });
    });
    const code = new CodeEditor(game);
    await code.showing("lead/main.ts");
    await code.replace("export default", "export  default");
    await code.save();
    await verdictOf(page).getByText("not recorded, since it began as a copy of lead").waitFor();
    expect(await verdictOf(page).locator(".medal").textContent()).toBe("gold");
    expect(JSON.parse(readFileSync(join(home, PROGRESS), "utf8")).challenges.leading.medal).toBe(null);
  });

  test("the mods folder takes in a browser's medals as soon as the page opens, and keeps the better of each", async () => {
    const entry = (medal, value) => ({ medal, value, hints: 1, mod: "" });
    const home = tempFolder({
      [PROGRESS]: { format: 1, challenges: { orbit: entry("gold", 9), pursuit: entry("bronze", 9) } },
    });
    const challenges = { orbit: entry("bronze", 1), pursuit: entry("silver", 5), "gone/x 1f": entry("gold", 2) };
    const context = await rig.newContext(WIDE);
    await context.addInitScript(
      (stored) => localStorage.setItem("rocketthink", stored),
      JSON.stringify({ format: 1, challenges }),
    );
    await GamePage.open(context, (await play(home)).url);
    await expect
      .poll(() => JSON.parse(readFileSync(join(home, PROGRESS), "utf8")).challenges, { timeout: 40_000 })
      .toEqual({ ...challenges, orbit: entry("gold", 9) });

    const { page } = await visit((await play(home)).url);
    await press(page, "Challenges");
    await page.locator("#ladder").waitFor();
    expect((await page.locator("#ladder .medal:not(.none)").allTextContents()).sort()).toEqual(["gold", "silver"]);
  });

  test("a medal that a damaged progress file cannot take waits in the browser", async () => {
    const home = tempFolder({ ...answer("ours"), [PROGRESS]: "{" });
    const game = await visit((await play(home)).url);
    const { page } = game;
    await choose(page, "1. A first turn");
    await page.getByText(/Medals stay in this browser.*progress\.json/).waitFor();
    await game.until(({ settings }) => settings.current.challenges["first-turn"]?.medal);
    expect(readFileSync(join(home, PROGRESS), "utf8")).toBe("{");
    writeFiles(home, { [PROGRESS]: { format: 1, challenges: {} } });
    await reload(game);
    await expect.poll(() => readFileSync(join(home, PROGRESS), "utf8"), { timeout: 40_000 }).toContain("gold");
  });

  test("a save or a change of params that is made while rewound is scored", async () => {
    const home = tempFolder(answer("ours"));
    const game = await visit((await play(home)).url);
    const { page } = game;
    const rewindAndHold = async () => {
      await game.read(async ({ playback, session }) => {
        playback.setPaused(true);
        await session.runner.holdSeed(session.arena.mode.seed);
        for (let tick = 0; tick < 20; tick++) await session.runner.step();
        await session.runner.seek(5);
        // The range stays in the branched trial, so that no new trial can bring the score up to date.
        playback.setPaused = () => {};
      });
    };
    await choose(page, "1. A first turn");
    await verdictOf(page).getByText("gold").waitFor();
    await rewindAndHold();
    const steered = "params: { on: { default: 0, min: 0, max: 1 } }, tick({ params }) { if (params.on) throw 1; }";
    writeFiles(home, answer("ours", guidance(steered)));
    await verdictOf(page).getByText("no medal yet").waitFor();
    await rewindAndHold();
    await game.read(({ tuneParams }) => tuneParams("ours", { on: 1 }));
    await verdictOf(page).getByText("This version has a fault").waitFor();
    expect(await verdictOf(page).locator(".medal").count()).toBe(0);
  });
});
