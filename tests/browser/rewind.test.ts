import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { hostDuel } from "../support/duel.ts";
import { GamePage } from "../support/page.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

const MISTAKEN = `import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 600 },
  launch() {
    console.log("away");
  },
  tick({ rocket }) {
    const target = rocket.nearest();
    if (!target) return rocket.coast();
    const seconds = target.distance * rocket.speed;
    rocket.steerTo(target.position.addScaled(target.velocity, seconds));
  },
});
`;

describeInBrowser("rewinding", (rig) => {
  test("a shot misses, its author rewinds and reads the wrong value beside its line, mends it, and that shot hits", async () => {
    const { game, page } = await rig.play({ "m.ts": MISTAKEN }, { viewport: { width: 1700, height: 650 } });
    await game.select("m");
    const code = await CodeEditor.open(game);
    await page.keyboard.press("F4");
    await game.pause();
    await page.getByLabel("Practice range").selectOption("crossing");
    await game.until(({ session }) => session.arena.mode.type === "range");
    await game.read(async ({ playback, session }) => {
      playback.setPaused(true);
      await session.runner.holdSeed(1);
      globalThis.ends = [];
      session.on("frame", ({ frame }) => globalThis.ends.push(...frame.blasts.map(({ reason }) => reason)));
      for (let tick = 0; tick < 250; tick++) await session.runner.step();
    });
    const present = await game.read(({ session }) => session.frame.rockets[1]);
    expect(await game.read(() => globalThis.ends)).toEqual([]);

    await page.locator("#console .lines").getByText("away").last().click();
    await game.until(({ session }) => session.frame.tick === 1);
    await page.getByRole("button", { name: "Now", exact: true }).click();
    await game.until(({ session }, x) => session.frame.tick === 250 && session.frame.rockets[1] === x, present);
    await page.getByLabel("Timeline").fill("10");
    await game.until(({ session }) => session.frame.tick === 10);
    // The camera takes a few of the slow frames to settle on the range.
    await expect
      .poll(async () => {
        await game.pointAt(await game.read(({ session: { frame } }) => ({ x: frame.rockets[1], y: frame.rockets[2] })));
        await page.mouse.down();
        await page.mouse.up();
        return game.read(({ following }) => following.id);
      })
      .toBe(3);
    const shownSeconds = async () => Number(/seconds = (\d+)/.exec(await code.notes())?.[1]);
    await expect.poll(shownSeconds).toBeGreaterThan(100_000);
    const dimmed = async () => (await page.locator(".trace-skipped").allTextContents()).join("");
    await expect.poll(dimmed).toMatch(/^return\srocket\.coast\(\);$/);
    const before = await shownSeconds();
    await page.getByRole("button", { name: "Back a tick" }).click();
    await expect.poll(shownSeconds).toBeGreaterThan(before);

    await code.replace("distance *", "distance /");
    await code.save();
    await game.until(() => globalThis.ends.includes("hit"));
    expect(await game.read(({ session }) => session.arena.mode.seed)).toBe(1);
    await page.locator("#session-bar").getByText("1 of 1 hit since the last change").waitFor();
  });

  /** Plays a match to its first frag, as fast as it can be stepped, and returns its last tick. */
  async function playToTheEnd(game) {
    await game.read(({ settings }) =>
      settings.update(({ match }) => ({ match: { ...match, bots: 3, skill: "hard", fragLimit: 1, minutes: 1 } })),
    );
    await game.page.goto(`${game.page.url().split("?")[0]}?seed=15&mode=deathmatch`);
    await game.ready();
    return game.read(async ({ session, playback }) => {
      playback.setPaused(true);
      await session.runner.setSpeed(0);
      let isOver = false;
      session.on("over", () => (isOver = true));
      while (!isOver) await session.runner.step();
      return session.frame.tick;
    });
  }

  test("after each seek the HUD has that tick's health, score and clock", async () => {
    const { game, page } = await rig.play();
    const end = await playToTheEnd(game);
    await page.locator("#end").getByRole("button", { name: "Menu" }).click();
    await page.locator("#menu-screen").waitFor();
    await page.keyboard.press("Escape");
    for (const tick of [1, end, 102, end - 1, 203, end - 101]) {
      await page.getByLabel("Timeline").fill(String(tick));
      const { seats } = await game.until(({ session: { frame } }, wanted) => frame.tick === wanted && frame, tick);
      const clock = Math.ceil(60 - tick / 100);
      const frags = Math.max(...seats.slice(1).map(({ frags }) => frags));
      expect(await page.locator("#vitals .name").textContent()).toMatch(
        new RegExp(`^${clock === 60 ? "1:00" : `0:${clock}`} · You ${seats[0].frags} · \\S+ ${frags} `),
      );
      expect(await page.getByLabel("Health").evaluate(({ value }) => value)).toBe(
        Math.max(0, Math.ceil(seats[0].health)),
      );
      expect(await page.locator("#feed p").count()).toBe(seats.reduce((sum, { deaths }) => sum + deaths, 0));
    }
  });

  test("a finished match keeps its result while rewound, and once taken over is a match to resume", async () => {
    const { game, page } = await rig.play();
    await playToTheEnd(game);
    const verdict = await page.locator("#end h1").textContent();
    const offers = () => page.locator("#menu-screen .start button").allTextContents();
    expect(verdict).toMatch(/ wins$/);
    await page.locator("#end").getByRole("button", { name: "Menu" }).click();
    await expect.poll(offers).toEqual(["Play", "Challenges", "Last results"]);
    await page.keyboard.press("Escape");

    await page.getByLabel("Timeline").fill("1");
    await game.until(({ rewind }) => rewind.timeline.isRewound);
    await press(page, "Menu");
    await press(page, "Last results");
    expect(await page.locator("#end h1").textContent()).toBe(verdict);
    await page.locator("#end").getByRole("button", { name: "Menu" }).click();
    await press(page, "Resume");

    await game.read(({ settings }) => settings.toggle("ceasefire"));
    await press(page, "Take over");
    await game.until(({ session }) => session.frame.tick > 1);
    await press(page, "Menu");
    expect(await offers()).toEqual(["Resume", "New match", "Challenges"]);
  });

  test("the host alone saves a hosted match, whose replay verifies and can be traced elsewhere", async () => {
    const server = await hostDuel(["--bots", "2", "--frags", "0"]);
    const host = await GamePage.open(await rig.newContext(), server.hostUrl);
    await host.page.getByLabel("Your name").fill("Hal");
    await host.join();
    await host.select("duel");
    await host.until(({ session }) => session.frame.seats[session.arena.you]?.health > 0);
    await host.page.keyboard.down("KeyW");
    await host.page.mouse.move(500, 200);
    await host.page.mouse.down();
    const { tick, id } = await host.until(({ session: { frame, arena } }) => {
      // The bot that had the seat may have left a rocket in the air. Only `duel` flies at 300.
      const isDuel = (at) => Math.round(Math.hypot(frame.rockets[at - 2], frame.rockets[at - 1])) === 300;
      const row = frame.rockets.findIndex((seat, at) => at % 8 === 5 && seat === arena.you && isDuel(at));
      return row >= 0 && { tick: frame.tick, id: frame.rockets[row - 5] };
    });
    await host.page.mouse.up();
    await host.page.keyboard.press("Escape");
    const [download] = await Promise.all([host.page.waitForEvent("download"), press(host.page, "Save replay")]);
    const file = join(server.home, "m.replay");
    await download.saveAs(file);
    await host.page.close();
    expect((await cli(server.home, "replay", file, "--verify")).stdout).toContain("is verified");
    const origin = `http://127.0.0.1:${server.port}`;
    const headers = { Origin: origin, Authorization: `Bearer ${new URL(server.guestUrl).hash.slice(1)}` };
    expect((await fetch(`${origin}/replay`, { method: "POST", headers })).status).toBe(403);
    await server.stop();

    const { game, page } = await rig.play({}, { viewport: { width: 1300, height: 650 } });
    await game.drop(file);
    await game.until(({ session }) => session.arena.seats.some(({ name }) => name === "Hal"));
    await press(page, "Look inside");
    await game.until(({ session }) => session.arena.mode.isRerun);
    await page.getByLabel("Timeline").fill(String(tick));
    await game.read(({ following }, rocket) => following.follow(rocket), id);
    const code = await CodeEditor.open(game);
    await press(page, "duel/main.ts");
    await expect.poll(() => code.notes()).toContain("turn ← 2000");
    await press(page, "Back to the match");
    await expect.poll(() => page.locator(".view-lines").innerText()).not.toContain("params.pull");
  });
});
