import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { MeasuringPanel } from "../support/measuring-panel.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";

const WIDE = { viewport: { width: 1280, height: 720 } };
const leading = (lead, more = "") =>
  guidance(`airframe: { speed: 600 }, params: { lead: { default: ${lead}, min: -3, max: 1, step: 0.05 } },
    tick({ rocket, params }) { ${more}
      const target = rocket.nearest();
      if (target) rocket.steerTo(target.position.addScaled(target.velocity, params.lead * target.distance / 600));
    }`);

describeInBrowser("measuring", (rig) => {
  async function edit(mods, towards) {
    const played = await rig.play(mods, WIDE);
    await played.game.select("ace");
    const code = await CodeEditor.open(played.game);
    const panel = new MeasuringPanel(played.page);
    await panel.choose("Working towards", towards);
    return { ...played, code, panel };
  }

  test("on a site, a good change and a bad one are told apart, a worse seed is watched, and the good one comes back", async () => {
    const { url } = await serveSite();
    const game = await GamePage.open(await rig.newContext(WIDE), url);
    const { page } = game;
    await page.locator("#menu-screen").getByRole("button", { name: "Code" }).click();
    const code = await CodeEditor.open(game);
    await code.press("New");
    await code.answer("ace", "Create");
    await code.showing("ace/main.ts");
    const panel = new MeasuringPanel(page);
    await panel.says("Change the code and save");

    await code.replace("default: 0,", "default: 0.9,");
    await code.save();
    expect(await panel.says("against version 1")).toMatch(/^Better against version 1: time to hit −\d.* fresh seeds/);
    await code.replace("default: 60,", "default: 2,");
    await code.save();
    expect(await panel.says("against version 2")).toMatch(/^Worse against version 2: damage −\d/);
    await expect.poll(() => panel.chart()).toHaveLength(3);

    const worst = await panel.root.getByLabel("Seeds that got worse").getByRole("button").first().getAttribute("title");
    await panel.watchWorst();
    const { name, seed } = await game.until(({ session }) => session.range.isHeld && session.range);
    expect(worst).toBe(`${name}, seed ${seed}`);
    await game.until(({ rewind }) => rewind.timeline?.marks.some(({ type }) => type === "launch"));

    await panel.root.getByRole("button", { name: /^version 2:/ }).click();
    await page.getByRole("button", { name: "Restore", exact: true }).click();
    expect(await panel.says("against version 3")).toMatch(/^Better/);
    await page.reload();
    await game.ready();
    expect(await panel.says("against version 3")).toMatch(/^Better/);
    await page.getByRole("button", { name: "Stop repeating this seed" }).click();
    await game.until(({ session }) => session.range && !session.range.isHeld);

    await panel.choose("Working towards", { value: "challenge first-turn" });
    await page.getByRole("button", { name: "Leave the challenge" }).click();
    await game.until(({ session }) => session.range?.name === "crossing");
    expect(await page.locator("#menu-screen").count()).toBe(0);
    expect(game.errors).toEqual([]);
  });

  test("the chart puts a version that seldom hits below one that always does, and marks a fault", async () => {
    const { panel, save } = await edit({ "ace.ts": leading(0.2) }, "crossing");
    await panel.choose("Figure to measure by", { value: "timeToHit" });
    await panel.says("Change the code and save");
    save({ "ace.ts": leading(1, "if (rocket.age > 0.7) throw new Error('oops');") });
    await panel.says("against version 1");
    save({ "ace.ts": leading(1) });
    await panel.says("against version 2");
    await expect.poll(() => panel.chart()).toHaveLength(3);
    expect((await panel.chart()).map((title) => title.endsWith("with a fault"))).toEqual([false, true, false]);
    const points = panel.root.locator(".version-chart button");
    const [, faulty, good] = await points.evaluateAll((all) => all.map(({ style }) => Number.parseFloat(style.top)));
    expect(good).toBeLessThan(faulty);
  });

  test("Tune finds what the command finds, and Keep makes a version that is confirmed", async () => {
    const { panel, home, folder, code } = await edit({ "ace.ts": leading(-3) }, "crossing");
    await panel.says("On the 40 fixed seeds");
    await panel.press("Tune");
    await code.replace("/ 600", "/ 600.0");
    const { params, before, after } = JSON.parse(
      (await cli(home, "tune", "ace", "--scenario", "crossing", "--json")).stdout,
    );
    const found = panel.root.locator("#tuning", { hasText: "A clear gain" });
    await found.waitFor({ timeout: 90_000 });
    const [from, to] = [before, after].map(({ damage }) => Number(damage.toFixed(1)));
    expect(await found.textContent()).toContain(`lead -3 → ${params.lead}. A clear gain damage ${from} → ${to} `);
    await panel.press("Keep");
    expect(await panel.says("against version 1")).toMatch(/^Better/);
    expect(readFileSync(join(folder, "ace.ts"), "utf8")).toBe(leading(params.lead));
    // The text that was not saved has gained the new default, and saves with no conflict.
    const merged = leading(params.lead).replace("/ 600", "/ 600.0");
    await expect.poll(() => code.text()).toBe(merged);
    await code.replace("600.0", "600.0");
    await code.saveAndWait();
    expect(readFileSync(join(folder, "ace.ts"), "utf8")).toBe(merged);
  });

  test("Stop measures the best values so far, and Keep leaves a default that was edited meanwhile", async () => {
    const { panel, folder, save, page } = await edit({ "ace.ts": leading(-3) }, { value: "scenarios" });
    await panel.says("On the 40 fixed seeds");
    await panel.press("Tune");
    await panel.root.getByText("best damage").waitFor();
    await panel.press("Stop");
    save({ "ace.ts": leading(0.5) });
    await panel.says("against version 1");
    await panel.press("Keep");
    await page.getByText("You have changed lead meanwhile, and yours stays.").waitFor();
    expect(readFileSync(join(folder, "ace.ts"), "utf8")).toBe(leading(0.5));
  });

  test("the baseline is the last change that loaded, be it code, a library or a slider, or else a named version", async () => {
    const manifest = { api: 1, dependencies: { sign: "*" } };
    const main = (more = "") => `import { SIGN } from "sign";\n${leading(1, `if (SIGN < 0) return; ${more}`)}`;
    const library = (sign) => ({ "sign/main.ts": `export const SIGN = ${sign};` });
    const { game, panel, save, home } = await edit(
      { "ace/main.ts": main(), "ace/mod.json": manifest, "sign/mod.json": { api: 1 }, ...library(1) },
      "crossing",
    );
    await panel.says("Change the code and save");

    save({ "ace/main.ts": `${main()} {` });
    await panel.says("The last save did not load");
    save({ "ace/main.ts": main("// A comment.") });
    expect(await panel.says("against version 1")).toMatch(/^No (clear )?change against version 1: time to hit \+0/);
    save(library(-1));
    expect(await panel.says("against its old library")).toMatch(/^Worse/);
    save(library(1));
    await panel.says("Better against its old library");
    await game.read(({ tuneParams }) => tuneParams("ace", { lead: -3 }));
    expect(await panel.says("against its defaults")).toMatch(/^Worse.*with your tuned params/);
    await game.read(({ tuneParams }) => tuneParams("ace", {}));

    expect((await cli(home, "versions", "ace@1", "--name", "first")).status).toBe(0);
    save({ "ace/main.ts": main("throw new Error('<i>oops</i>');") });
    expect(await panel.says("Has a fault")).toContain("<i>oops</i>");
    save({ "ace/main.ts": main("// Mended.") });
    await panel.says("Better against");
    await panel.choose("Measure against", '"first"');
    await panel.says(/^No (clear )?change/);
  });

  test("a duel that got worse can be traced, and the fight is still what is measured", async () => {
    const pilot = (body) =>
      guidance(`airframe: { fuse: 30 }, tick({ rocket }) { rocket.steerTo(rocket.nearest()?.position ?? rocket.aim); },
        pilot: { tick({ player }) { ${body} } }`);
    const run = "const enemy = player.nearest(); if (enemy) { player.aim(enemy.position); player.fire(); }";
    const { game, panel, save } = await edit({ "ace.ts": pilot(run) }, "a fight against sparring");
    await panel.says("On the 6 fixed rounds");
    save({ "ace.ts": pilot("") });
    await panel.watchWorst();
    await game.until(({ session }) => session.arena.mode.isRerun);
    expect(await game.read(({ session }) => session.arena.seats.map(({ name }) => name).sort())).toEqual([
      "ace",
      "sparring",
    ]);
    expect(await panel.root.getByLabel("Working towards").inputValue()).toBe("fight sparring");
  });

  test("a worker that is still flying an old save is stopped, and the new one is measured", async () => {
    const { game, panel, save } = await edit({ "ace.ts": leading(-3) }, "a fight against dumbfire");
    await panel.says("On the 6 fixed rounds");
    // Playwright does not list a worker's own workers.
    const devtools = await rig.browser.newBrowserCDPSession();
    const workers = async () =>
      (await devtools.send("Target.getTargets")).targetInfos.flatMap((one) =>
        one.type === "worker" ? one.targetId : [],
      );
    const before = await workers();
    // A pilot that spends its whole budget in every tick makes one duel take many seconds.
    save({ "ace.ts": guidance("pilot: { tick() { for (let i = 0; i < 2e4; i++); } }") });
    await game.until(({ measurer }) => measurer().job?.baseline);
    await panel.choose("Working towards", "crossing");
    await expect.poll(workers).not.toEqual(expect.arrayContaining(before));
    expect(await panel.says("On the 40 fixed seeds")).toContain("version 1");
  });
});
