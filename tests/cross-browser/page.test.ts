// @module-tag long
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../support/folders.ts";
import { chasers, leagueFolder, runLeague } from "../support/league.ts";
import { serveFolder, serveSite } from "../support/static-host.ts";
import { describeInEachBrowser, eventually } from "./browsers.ts";

const [, CHASER] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "README.md"), "utf8"));

async function openedEditor(game) {
  await game.until(({ editor }) => editor()?.view.editor.getModel() && editor().view.editor.hasTextFocus());
  return new CodeEditor(game);
}

const sharedLink = (game) => game.until(() => document.querySelector("#share input")?.value);

async function openFirstChallenge(game) {
  await game.press("Challenges");
  await game.click("#ladder .entries button");
  await game.shows("#challenge [role=status]", "no medal yet");
}

/** Opens a site whose own mod is the README's, on a range that is paused at its start. */
async function openRange(rig) {
  const { url } = await serveSite({ "mods/chaser.ts": CHASER });
  const game = await rig.open(`${url}?range=crossing`);
  await game.until(({ session }) => session.arena.mode.type === "range" && session.frame.tick > 0);
  await game.page.keyboard.press("KeyP");
  await game.until(({ playback }) => playback.isPaused);
  await game.read(({ session }) => session.runner.holdSeed(1));
  return game;
}

const run = (game, ticks) =>
  game.read(({ session }, length) => Promise.all(Array.from({ length }, () => session.runner.step())), ticks);

describeInEachBrowser((rig) => {
  test("the README's first steps work", async () => {
    const home = tempFolder();
    const server = await startServer(home);
    onTestFinished(() => server.stop());
    const game = await rig.open(server.url);
    const { keyboard } = game.page;
    await game.press("Play");
    await game.until(({ session }) => session.arena.you !== null && session.frame.tick > 0);
    await game.read(({ settings }) => settings.toggle("ceasefire"));
    await game.until(
      ({ session: { frame, arena } }) => frame.rockets.length === 0 && frame.seats[arena.you].health > 0,
    );
    await game.pause();

    const start = await game.me();
    await keyboard.down("KeyD");
    await run(game, 2);
    await keyboard.up("KeyD");
    expect((await game.me()).vx).toBeGreaterThan(start.vx);

    writeFiles(home, { "mods/chaser.ts": CHASER });
    await game.select("chaser");
    await game.click("#surface");
    await game.step(2);
    const { hash, rockets } = await game.mod("chaser");
    expect(rockets).toBe(1);
    writeFiles(home, { "mods/chaser.ts": CHASER.replace("const [target]", 'console.log("edited");\n$&') });
    await eventually(async () => (await game.mod("chaser")).hash).not.toBe(hash);
    await game.step();
    await eventually(() => game.logs()).toEqual(["edited"]);

    await game.press("Code");
    const code = await openedEditor(game);
    await code.showing("chaser.ts");
    await code.replace("500", "650");
    await code.saveAndWait();
    expect(readFileSync(join(home, "mods/chaser.ts"), "utf8")).toContain("speed: 650");
    await eventually(async () => (await game.mod("chaser")).airframe.speed).toBe(650);

    await game.press("Share");
    await game.press("Make the link");
    await game.shows("#share [role=status]", "The link is copied");
    const link = await sharedLink(game);
    await game.press("Close");
    await openedEditor(game);
    await keyboard.press("ControlOrMeta+v");
    await eventually(() => code.text()).toContain(link);

    await game.press("Menu");
    await openFirstChallenge(game);
  });

  // tests/browser has the rest for Chromium.
  if (rig.name === "Chromium") return;

  test("a site's editor checks types and completes, what it saves is kept, and its link flies", async () => {
    const source = guidance("launch() { console.log(1234); }, tick({ rocket }) { rocket.mistake(); }");
    const { url } = await serveSite({ "mods/m.ts": source });
    const game = await rig.open(`${url}?mode=practice`);
    const code = await CodeEditor.open(game);
    await eventually(() => code.errors()).toEqual(["mistake"]);
    await code.select(".mistake");
    await game.page.keyboard.type(".coas");
    await game.shows(".suggest-widget.visible .focused", "coast");
    await game.page.keyboard.press("Tab");
    await code.saveAndWait();
    await code.showing("my-m/main.ts");
    await game.press("Share");
    await game.shows("#share [role=status]", "The link is copied");
    // The status reads the same after a second copy, so the browser's answer to that copy is watched.
    await game.read(() => {
      const write = navigator.clipboard.write.bind(navigator.clipboard);
      navigator.clipboard.write = (items) => write(items).then(() => (globalThis.isCopied = true));
    });
    await game.click("#share button", "Copy");
    await game.until(() => globalThis.isCopied);
    const link = await sharedLink(game);

    await game.visit(`${url}?range=crossing`);
    await game.until(({ session }) => session.mods.some(({ id }) => id === "my-m"));

    // Another port is another origin, with none of the author's storage.
    const other = await serveSite();
    await game.visit(other.url + new URL(link).hash);
    await game.press("Fly it");
    await game.until(({ selection, session }) => selection.selected.id === "my-m" && session.arena.you !== null);
    await game.press("Edit it");
    await game.until(() => globalThis.logs.includes("1234"));
    expect(await (await openedEditor(game)).text()).toBe(source.replace("mistake", "coast"));
  });

  test("a league's duel goes as Node recorded it, and an entry is forked and tried", async () => {
    const folder = leagueFolder(chasers(2), { ruleset: "standoff", maps: ["canyon"] });
    await runLeague(folder, "--site", "site");
    const game = await rig.open(`${await serveFolder(join(folder, "site"))}/play.html#watch=m0&against=m1`);
    await game.shows("#league-card [role=status]", "Matches the record");
    await game.read(() => location.assign("#fork=m1"));
    await game.click("dialog button", "Fork");
    await (await openedEditor(game)).showing("my-m1/main.ts");
    await game.press("Try mine");
    await game.shows("#league .placing", "my-m1 would place");
  });

  test("a site's challenge opens, and a save in it earns a medal", async () => {
    const game = await rig.open((await serveSite()).url);
    await openFirstChallenge(game);
    await game.until(({ editor }) => editor()?.view.editor.getValue());
    const code = new CodeEditor(game);
    await code.replace("500", "angle * 1000");
    await code.save();
    await game.shows("#challenge [role=status]", "bronze");
  });

  test("a site's range rewinds, traces a line, and goes on from the past under a save", async () => {
    const game = await openRange(rig);
    await run(game, 100);
    await game.click("#timeline input", "", 0.2);
    const tick = await game.until(({ rewind, session }) => rewind.timeline.isRewound && session.frame.tick);
    expect(tick).toBeLessThan(30);
    await game.read(({ following, session }) => following.follow(session.frame.rockets[0]));
    const code = await CodeEditor.open(game);
    await eventually(() => code.notes()).toContain("target = ");
    await code.replace("500", "600");
    await code.save();
    await game.until(({ session }) => session.arena.mode.hits > 0);
  });
});
