import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { decodeReplay } from "../../game/replay/format.ts";
import { zipInLink } from "../../game/store/link-format.ts";
import { describeInBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder, writeFiles } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";

const SAMPLE_LINK = readFileSync(join(ROOT, "tests/samples/link-1.txt"), "utf8").trim();
const SAMPLE_FRAGMENT = new URL(SAMPLE_LINK).hash;
const WIDE = { viewport: { width: 1200, height: 600 } };
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const saying = (word) => guidance(`launch() { console.log("${word}"); }`);

/** Flies the selected mod on a range, a tick at a time, and returns the hash of the run. */
async function runHash(game) {
  await game.read(({ playback }) => playback.setPaused(true));
  const bytes = await game.read(async ({ session, selection }) => {
    const [scenario] = await (await fetch("scenarios.json"))
      .json()
      .then((all) => all.filter(({ name }) => name === "lead/crossing"));
    await session.runner.openRange(scenario, "classic", selection.selected.id);
    for (let tick = 0; tick < 100; tick++) await session.runner.step();
    return [...(await session.runner.saveReplay()).bytes];
  });
  return decodeReplay("run", Uint8Array.from(bytes)).script.hashes.at(-1);
}

function paste(page, text) {
  return page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

describeInBrowser("writing and sharing on an exported site", (rig) => {
  const visit = async (url, context) => GamePage.open(context ?? (await rig.newContext(WIDE)), url);

  async function editOwn(url, context) {
    const game = await visit(`${url}?mode=practice`, context);
    return CodeEditor.open(game);
  }

  test("a visitor copies quake3, turns a rocket in flight and shares it, and the friend's run has the same hash", async () => {
    const { url } = await serveSite();
    const context = await rig.newContext({ ...WIDE, permissions: ["clipboard-read", "clipboard-write"] });
    const game = await visit(`${url}?mode=practice&seed=15`, context);
    const { page } = game;
    const shippedHash = await runHash(game);
    await press(page, "Back to the match");
    await game.read(({ playback }) => playback.setPaused(false));
    await press(page, "Code");
    await game.until(({ editor }) => editor()?.view.editor.hasTextFocus());
    const code = new CodeEditor(game);
    await code.press("Copy");
    await code.answer("curve", "Copy");
    await code.showing("curve/main.ts");
    await code.select("rocket.lock(target);");
    // It returns early, so that the flight does not depend on whether a bot has come into view.
    await page.keyboard.type("if (rocket.age < 1) return rocket.tu");
    await page.locator(".suggest-widget .focused", { hasText: "turn" }).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.type("(0);");
    expect(await code.text()).toContain("if (rocket.age < 1) return rocket.turn(0);");
    await code.saveAndWait();

    await page.keyboard.press("F4");
    await game.pause();
    await game.fire(0, -100);
    await game.step(3);
    const [straight] = await game.rockets();
    await game.step(3);
    expect((await game.rockets())[0].vx).toBeCloseTo(straight.vx);
    const { hash } = await game.mod("curve");
    await code.replace("turn(0)", "turn(1500)");
    await code.save();
    await expect.poll(async () => (await game.mod("curve")).hash).not.toBe(hash);
    await page.keyboard.press("F4");
    await game.step(10);
    const [turned] = await game.rockets();
    expect([turned.id, Math.abs(turned.vx - straight.vx) > 50]).toEqual([straight.id, true]);

    await game.read(({ tuneParams }) => tuneParams("curve", { blend: 0.4 }));
    await code.press("Share");
    await page.getByText("The link is copied").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    expect(link.startsWith(`${url}#pack=`)).toBe(true);
    await code.press("Close");

    const friend = await visit(link);
    await press(friend.page, "Fly it");
    await friend.until(({ selection, session }) => selection.selected.id === "curve" && session.arena.you !== null);
    const [mine, theirs] = [await runHash(game), await runHash(friend)];
    expect([theirs, mine === shippedHash]).toEqual([mine, false]);
    expect([...game.errors, ...friend.errors]).toEqual([]);
  });

  test("the first load is under 1 MB compressed, and the editor adds under 3 MB", async () => {
    const { url, folder } = await serveSite();
    const context = await rig.newContext(WIDE);
    const fetched = new Set();
    context.on("request", (request) => request.url().startsWith(url) && fetched.add(request.url().slice(url.length)));
    const size = () =>
      [...fetched].reduce((sum, path) => sum + gzipSync(readFileSync(join(folder, path || "index.html"))).length, 0);
    const game = await visit(url, context);
    const first = size();
    await press(game.page, "Code");
    await game.until(
      ({ editor, session }) => editor()?.view.editor.hasTextFocus() && session.arena.mode.type === "range",
    );
    const code = new CodeEditor(game);
    await code.replace("rocket.lock", "rocket.lokc");
    await expect.poll(() => code.errors()).toEqual(["lokc"]);
    await code.press("mod.json");
    await code.replace('"MIT"', "5");
    await expect.poll(() => code.errors()).toEqual(["5"]);
    expect(first).toBeLessThan(1e6);
    expect(size() - first).toBeLessThan(3e6);
  });

  test("unsaved text survives a reload and a closed tab, and two tabs do not overwrite each other", async () => {
    const { url } = await serveSite({ "mods/wasp.ts": saying("one") });
    const first = await editOwn(url);
    await first.replace("one", "saved");
    await first.save();
    await first.showing("my-wasp/main.ts");
    const second = await editOwn(url, first.page.context());
    await second.showing("my-wasp/main.ts");
    await first.replace("saved", "first");
    await second.replace("saved", "second");

    await first.page.reload();
    await first.game.ready();
    await CodeEditor.open(first.game);
    expect(await first.text()).toBe(saying("first"));
    await first.saveAndWait();
    await second.page.getByText("Both you and something else have changed main.ts").waitFor();
    await second.page.close();

    const third = await editOwn(url, first.page.context());
    expect(await third.text()).toBe(saying("second"));
    await third.save();
    await third.press("Keep mine");
    await expect.poll(() => first.text()).toBe(saying("second"));
    const [download] = await Promise.all([third.page.waitForEvent("download"), third.choose("Download as a pack")]);
    expect(download.suggestedFilename()).toBe("my-wasp.zip");
    expect(await third.page.evaluate(() => Object.keys(localStorage))).toEqual(["rocketthink"]);
  });

  test.each([
    ["denied", 'indexedDB.open = () => { throw new DOMException("", "SecurityError"); };', true],
    ["full", 'IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };', false],
  ])("with storage %s the page says so, and a save still flies and can be shared", async (_, sabotage, saysAtOnce) => {
    const { url, folder } = await serveSite({ "mods/wasp.ts": saying("one") });
    // An init script does not reach workers, so the failure is put in front of the worker's own script.
    const worker = join(
      folder,
      "assets",
      readdirSync(join(folder, "assets")).find((name) => /^main-.*\.js$/.test(name)),
    );
    writeFileSync(worker, sabotage + readFileSync(worker));
    const code = await editOwn(url);
    const warning = code.page.locator("#editor").getByText("last only until you close it");
    expect(await warning.isVisible()).toBe(saysAtOnce);
    for (const [old, word] of [
      ["one", "two"],
      ["two", "three"],
    ]) {
      await code.replace(old, word);
      await code.saveAndWait();
      await code.showing("my-wasp/main.ts");
    }
    await warning.waitFor();
    await code.game.fire(100, 0);
    await expect.poll(() => code.game.logs()).toEqual(["three"]);
    await code.press("Share");
    expect(await code.page.getByLabel("Link").inputValue()).toContain("#pack=");
  });

  test("Keep stores a copy, which says when it hides an update, and can be removed", async () => {
    const tunable = (max) => guidance(`params: { turn: { default: 1, max: ${max} } }, presets: { hard: { turn: 5 } }`);
    const { url, home } = await serveSite({ "mods/wasp.ts": tunable(10) });
    const game = await visit(`${url}?mode=practice`);
    const { page } = game;
    await press(page, "hard");
    await press(page, "Keep");
    await page.getByText("It is kept in this browser").waitFor();
    writeFiles(home, { "mods/wasp.ts": tunable(20) });
    await cli(home, "export", "www/some/where");
    await page.reload();
    await page.getByText("This site has updated wasp, but your changed copy flies").waitFor();
    await game.ready();
    expect((await game.mod("wasp")).params.turn).toMatchObject({ default: 5, max: 10 });
    await press(page, "Mods");
    await press(page, "Remove wasp");
    await press(page, "Remove");
    await expect.poll(async () => (await game.mod("wasp")).params.turn).toMatchObject({ default: 1, max: 20 });
    await press(page, "Close");
    await (await CodeEditor.open(game)).bringBack("wasp");
    await expect.poll(async () => (await game.mod("wasp")).params.turn).toMatchObject({ default: 5, max: 10 });
  });

  test("a phone gets the link's mod flying, with its description and its code, and no match", async () => {
    const { url } = await serveSite();
    const phone = await rig.newContext({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });
    const game = await visit(url + SAMPLE_FRAGMENT, phone);
    await game.page.getByText("Leads its target.", { exact: true }).waitFor();
    await game.page.getByText('import { ahead } from "aiming"').waitFor();
    await game.until(({ session }) => session.arena.mode.shots >= 2);
    expect(await game.logs()).toContain("hunting");
    expect(await game.page.evaluate(() => [document.querySelector("dialog"), document.body.scrollWidth])).toEqual([
      null,
      390,
    ]);
    await game.page.goto(url + SAMPLE_FRAGMENT.slice(0, 900));
    await game.page.getByText("This link is cut short or damaged").waitFor();
  });
});

describeInBrowser("links under play", (rig) => {
  test("a link's pilot fights sparring under standoff", async () => {
    const home = tempFolder({ "mods/idler.ts": guidance("pilot: { tick() {} }") });
    await cli(home, "pack", "idler", "-o", "p.zip");
    const { game, page } = await rig.play({}, WIDE);
    await paste(page, `http://127.0.0.1/#pack=${readFileSync(join(home, "p.zip")).toString("base64url")}`);
    await press(page, "Fly it");
    await press(page, "Watch its pilot fight sparring");
    await game.until(({ session }) => session.frame.pilots.map(({ mod }) => mod).join() === "idler,sparring");
    expect(await page.getByText("first to 5").textContent()).toContain("standoff");
  });

  test("a pasted link flies beside a mod of the same id, fights it, and is stored only when it is changed", async () => {
    const { game, page, folder } = await rig.play({ "hunter.ts": saying("mine") }, WIDE);
    await paste(page, SAMPLE_LINK.slice(0, -40));
    await page.getByText("This link is cut short or damaged").waitFor();
    await paste(page, `Try this (${SAMPLE_LINK}).`);
    await page.getByText("here as hunter-2").waitFor();
    await press(page, "Fly it");
    await game.until(({ selection }) => selection.selected.id === "hunter-2");
    await game.fire(100, 0);
    await expect.poll(() => game.logs()).toEqual(["hunting"]);

    await press(page, "Watch it fight yours");
    await game.until(({ session }) => session.arena.you === null);
    expect(await game.read(({ session }) => session.arena.seats.map(({ name }) => name))).toEqual([
      "hunter-2",
      "hunter",
    ]);
    await press(page, "Edit it");
    await game.until(({ editor }) => editor()?.view.editor.hasTextFocus());
    expect(readdirSync(folder).sort()).toEqual([".rocketthink", "hunter.ts"]);
    const code = new CodeEditor(game);
    await code.replace("hunting", "changed");
    await code.saveAndWait();
    expect(readFileSync(join(folder, "hunter-2/main.ts"), "utf8")).toContain("changed");
    expect([readFileSync(join(folder, "hunter.ts"), "utf8"), existsSync(join(folder, "aiming"))]).toEqual([
      saying("mine"),
      true,
    ]);
  });

  test("a link that is discarded leaves nothing behind", async () => {
    const { game, page, folder, server } = await rig.play({}, WIDE);
    await page.evaluate((hash) => Object.assign(location, { hash }) && 0, SAMPLE_FRAGMENT);
    await press(page, "Fly it");
    await game.until(({ selection }) => selection.selected.id === "hunter");
    await press(page, "Discard the link's mods");
    await expect.poll(() => game.mod("hunter")).toBeUndefined();
    expect([existsSync(folder), page.url()]).toEqual([false, `${server.url}?seed=15&mode=practice`]);
  });

  test("Share and a downloaded pack leave notes out, and a link too long for Discord comes with the zip", async () => {
    const files = {
      "m/mod.json": { api: 1 },
      "m/main.ts": `// ${randomBytes(2000).toString("hex")}\n${saying("m")}`,
      "m/notes.md": "private",
    };
    const { game, page } = await rig.play(files, WIDE);
    await game.select("m");
    const code = await CodeEditor.open(game);
    const pathsFrom = async (label) => {
      const [download] = await Promise.all([page.waitForEvent("download"), code.press(label)]);
      return Object.keys(unzipSync(readFileSync(await download.path()))).sort();
    };
    const published = ["mods/m/main.ts", "mods/m/mod.json", "pack.json"];
    await code.press("Share");
    await code.answer("example.org/game/%23pack=UEsDBBQAAAAIAABgISgHmEc", "Make the link");
    await page.getByText("too long for Discord").waitFor();
    await page.getByText("It holds m/main.ts, m/mod.json. Left out: m/notes.md.").waitFor();
    const link = await page.getByLabel("Link").inputValue();
    expect([link.split("#")[0], Object.keys(unzipSync(zipInLink(link))).sort()]).toEqual([
      "https://example.org/game/",
      published,
    ]);
    expect(await pathsFrom("Download a zip")).toEqual(published);
    await code.press("Close");

    await press(page, "Mods");
    await page.getByLabel("Pack m", { exact: true }).check();
    await press(page, "Export as a pack");
    expect(await pathsFrom("Leave them out")).toEqual(published);
    await press(page, "Export as a pack");
    expect(await pathsFrom("Include them")).toContain("mods/m/notes.md");

    await press(page, "Open a link…");
    await code.answer(`[a link…](${link.replace("#", "%23")})`, "Open");
    await page.getByText("A link to m").waitFor();
  });

  test("Share asks once for a site's address, and offers a zip for a mod that is too large", async () => {
    const big = `// ${randomBytes(40_000).toString("hex")}\n${saying("big")}`;
    const { game, page } = await rig.play({ "m.ts": saying("m"), "big.ts": big }, WIDE);
    await game.select("m");
    const code = await CodeEditor.open(game);
    await code.press("Share");
    await code.answer("example.org/game/?mode=practice", "Make the link");
    expect(await page.getByLabel("Link").inputValue()).toMatch(/^https:\/\/example\.org\/game\/#pack=rtk2/);
    await code.press("Close");
    await page.getByLabel("Mod to edit").selectOption("big");
    await code.showing("big.ts");
    await code.press("Share");
    await page.getByText("It is too large for a link").waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), code.press("Download a zip")]);
    expect(download.suggestedFilename()).toBe("big.zip");
  });
});
