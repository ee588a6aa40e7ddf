import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { hostDuel, VERSIONS } from "../support/duel.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { hunterAndLibrary } from "../support/sample-mods.ts";

const saying = (word) => `// A mod.\n${guidance(`\n  launch() { console.log("${word}"); }\n`)}\n`;
const folderMod = (word) => ({ "m/mod.json": { api: 1 }, "m/main.ts": saying(word) });
const WIDE = { viewport: { width: 1200, height: 600 } };

describeInBrowser("the editor under play", (rig) => {
  async function edit(mods, id = "m") {
    const playing = await rig.play(mods, WIDE);
    await playing.game.select(id);
    const code = await CodeEditor.open(playing.game);
    return { ...playing, code, onDisk: (path = "m/main.ts") => readFileSync(join(playing.folder, path), "utf8") };
  }

  test("is fetched only when opened, saves the real file with its line endings, and keeps its keys to itself", async () => {
    const windows = (word) => `\uFEFF${saying(word).replaceAll("\n", "\r\n")}`;
    const { game, page, folder } = await rig.play({ "m.ts": windows("one") }, WIDE);
    const fetched = () =>
      page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => /panel-/.test(name)));
    await game.select("m");
    expect(await fetched()).toBe(false);
    await page.keyboard.down("KeyD");
    await game.until(({ session }) => session.frame.seats[session.arena.you].vx > 0);
    const code = await CodeEditor.open(game);
    await game.until(({ session }) => Math.abs(session.frame.seats[session.arena.you].vx) < 1);
    await page.keyboard.down("KeyD");
    await page.keyboard.up("KeyD");
    expect(await fetched()).toBe(true);

    await code.select("one");
    await page.keyboard.type("p 2 h");
    expect(
      await game.read(({ playback, selection, settings }) => [
        playback.isPaused,
        selection.selected.id,
        settings.current.ceasefire,
      ]),
    ).toEqual([false, "m", true]);
    await code.saveAndWait();
    expect(readFileSync(join(folder, "m.ts"), "utf8")).toBe(windows("p 2 h"));
    await page.keyboard.press("F4");
    await game.fire(100, 0);
    await expect.poll(() => game.logs()).toContain("p 2 h");
    await page.keyboard.press("KeyP");
    expect([await game.read(({ playback }) => playback.isPaused), await code.text()]).toEqual([true, saying("p 2 h")]);
  });

  test("marks each line of a compiled function that is outside the subset, and flies it once mended", async () => {
    const body = ['"use fast";', "console.log(x);", "x += [x].indexOf(x);", "return 2 * x;"].join("\n");
    const { game, code } = await edit({
      "m.ts": `function f(x: number) {\n${body}\n}\n${guidance("launch() { console.log(f(21)); }")}`,
    });
    await expect.poll(() => code.errors()).toEqual(["console.log(x);", "x += [x].indexOf(x);"]);
    for (const line of await code.errors()) await code.replace(line, " ");
    await code.saveAndWait();
    await expect.poll(() => code.errors()).toEqual([]);
    await game.page.keyboard.press("F4");
    await game.fire(100, 0);
    await expect.poll(() => game.logs()).toContain("42");
  });

  test("colours a file as it is shown, though the page is never idle", async () => {
    const { page, code } = await edit({ ...folderMod("one"), "m/other.ts": 'export const other = "text";\n' });
    await code.showing("m/main.ts");
    const tokens = () => page.locator("#editor .view-line span > span").allTextContents();
    await expect.poll(tokens).toContain('"one"');
    await page.evaluate(() => {
      window.requestIdleCallback = () => 0;
    });
    await page.getByText("other.ts", { exact: true }).click();
    await expect.poll(tokens).toContain('"text"');
  });

  test("has its command list from the start", async () => {
    const { page, code } = await edit(folderMod("one"));
    await code.showing("m/main.ts");
    await page.keyboard.press("F1");
    await expect.poll(() => page.locator(".quick-input-widget").isVisible()).toBe(true);
  });

  test("says over the arena what a save could not keep", async () => {
    const { game, code, page } = await edit({
      "m.ts": guidance('state: () => ({ law: () => 1 }), launch() { console.log("one"); }'),
    });
    await page.keyboard.press("F4");
    await game.pause();
    await game.fire(100, 0);
    await game.step(3);
    await code.replace("one", "two");
    await code.save();
    const notice = page.locator("#notices", { hasText: "m: state.law is reset on a reload: it holds a function" });
    await expect.poll(() => notice.isVisible()).toBe(true);
  });

  test("shows an outside edit, and asks before either side of a conflict is lost", async () => {
    const { code, page, save, onDisk } = await edit({ ...folderMod("one"), "m/README.md": "old" });
    save({ "m/main.ts": saying("outside") });
    await expect.poll(() => code.text()).toBe(saying("outside"));

    await code.replace("outside", "mine");
    save({ "m/main.ts": saying("theirs") });
    await page.getByText("Both you and something else have changed main.ts").waitFor();
    await code.save();
    await code.press("Decide later");
    expect([onDisk(), await code.text()]).toEqual([saying("theirs"), saying("mine")]);
    await code.press("Compare");
    await code.press("Keep mine");
    await expect.poll(onDisk).toBe(saying("mine"));
    const keptText = async (what) => {
      const [, number] = /m@(\d+)/.exec(await page.getByText(`${what} is kept in Versions`).textContent());
      return code.textAt("m", Number(number));
    };
    expect(await keptText("The old m/main.ts")).toBe(saying("theirs"));

    await code.replace("mine", "dropped");
    save({ "m/main.ts": saying("taken") });
    await code.save();
    await page.locator("#conflict").getByText("taken").first().waitFor();
    await code.press("Take theirs");
    await expect.poll(() => code.text()).toBe(saying("taken"));
    expect([onDisk(), await keptText("Your unsaved text")]).toEqual([saying("taken"), saying("dropped")]);

    await code.press("README.md");
    save({ "m/README.md": "new" });
    await expect.poll(() => code.text()).toBe("new");
    await code.select("new");
    await page.keyboard.press("ControlOrMeta+f");
    await page.locator("#editor .find-widget.visible").waitFor();

    await code.choose("Delete this file…");
    await code.press("Delete");
    await page.getByText(/The old m.README\.md is kept in/).waitFor();
    await code.press("Versions");
    await code.press("Restore this file");
    await code.showing("m/README.md");
    expect(onDisk("m/README.md")).toBe("new");
  });

  test("brings back a mod that is deleted outside while it has unsaved text", async () => {
    const inCp1251 = (word) => Buffer.from(`${saying(word)}// \xce\xf1\xe0\n`, "latin1");
    const { code, page, folder, onDisk } = await edit({ ...folderMod(), "m/main.ts": inCp1251("one") });
    await code.replace("one", "two");
    rmSync(join(folder, "m"), { recursive: true });
    await page.getByText("m was deleted or renamed outside this editor").waitFor();
    await code.saveAndWait();
    expect([readFileSync(join(folder, "m/main.ts")), JSON.parse(onDisk("m/mod.json"))]).toEqual([
      inCp1251("two"),
      { api: 1 },
    ]);
  });

  test("knows the SDK, the sandbox's globals, libraries and the schemas", async () => {
    const mods = Object.entries(hunterAndLibrary()).map(([path, content]) => [path.slice("mods/".length), content]);
    const { code, page } = await edit(Object.fromEntries(mods), "hunter");
    await code.replace('console.log("hunting")', "ahead(1, new Date()); document; [1].toSorted()");
    await expect.poll(async () => (await code.errors()).sort()).toEqual(["1", "Date", "document"]);
    await code.select("scan");
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.press("ControlOrMeta+i");
    await page.locator(".monaco-hover").getByText("nearest first").first().waitFor();

    for (const [file, old, text, error] of [
      ["mod.json", '"Rocketthink"', "7", "7"],
      ["scenarios/post.json", "expect", "expcet", '"expcet"'],
      ["maps/field.json", "4000", "true", "true"],
    ]) {
      await code.press(file);
      await code.showing(`hunter/${file}`);
      await code.replace(old, text);
      await expect.poll(() => code.errors()).toEqual([error]);
    }
  });

  test("a click on a fault opens its file at its line, where it is marked until it is mended", async () => {
    const main = guidance("launch() { boom(); }", 'import { boom } from "./parts.ts";');
    const parts = '// Parts.\n\nexport function boom() {\n  throw new Error("<b>no</b>");\n}\n';
    const { game, page } = await rig.play({ "m/mod.json": { api: 1 }, "m/main.ts": main, "m/parts.ts": parts }, WIDE);
    await game.select("m");
    await game.fire(100, 0);
    await page.locator("#fault").getByRole("button", { name: "m/parts.ts:4" }).click();
    await page.locator(".fault-message", { hasText: "<b>no</b>" }).waitFor();
    const code = new CodeEditor(game);
    await code.showing("m/parts.ts");
    expect(await game.read(({ editor }) => editor().view.editor.getPosition().lineNumber)).toBe(4);
    await code.replace("throw ", "void ");
    await code.saveAndWait();
    await page.locator(".fault-line").waitFor({ state: "detached" });
  });

  test("copies a shipped mod on saving, and makes, renames and deletes mods and files", async () => {
    const shippedFile = join(ROOT, "mods/quake3/main.ts");
    const shipped = readFileSync(shippedFile, "utf8");
    const { code, game, page, folder, onDisk } = await edit({}, "quake3");
    await code.replace("768", "900");
    await code.save();
    await code.showing("my-quake3/main.ts");
    expect([onDisk("my-quake3/main.ts"), readFileSync(shippedFile, "utf8")]).toEqual([
      shipped.replace("768", "900"),
      shipped,
    ]);
    await game.until(({ selection }) => selection.selected.id === "my-quake3");
    const line = () => game.read(({ editor }) => editor().view.editor.getPosition().lineNumber);
    const before = await line();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    expect(await line()).toBeGreaterThan(before);
    await page.keyboard.press("ControlOrMeta+z");
    expect(await code.text()).toBe(shipped);

    await code.press("New");
    await page.locator("#prompt").getByRole("textbox").fill("../up");
    await page.keyboard.press("Enter");
    await page.locator("#prompt").getByText("has a character that Windows forbids").waitFor();
    await code.answer("wasp", "Create");
    await code.showing("wasp/main.ts");
    await code.choose("New file…");
    await code.answer("lib/aim.ts", "Create");
    await code.showing("wasp/lib/aim.ts");
    await page.keyboard.insertText("export {};");
    await code.choose("Rename this mod…");
    await code.answer("hornet", "Rename");
    await game.until(({ selection }) => selection.selected.id === "hornet");
    expect([existsSync(join(folder, "wasp")), onDisk("hornet/lib/aim.ts")]).toEqual([false, "export {};"]);

    await code.choose("Delete this mod…");
    await code.press("Delete");
    await page.getByText("The old hornet is kept in").waitFor();
    await expect.poll(() => game.mod("hornet")).toBeUndefined();
    await code.bringBack("hornet");
    await code.showing("hornet/main.ts");
    expect(onDisk("hornet/lib/aim.ts")).toBe("export {};");
  });

  test("does not write to a linked mod, and loses nothing when the server is away", async () => {
    const outside = tempFolder(folderMod("outside"));
    const { code, game, page, folder, server } = await edit({ "own.ts": saying("one") }, "own");
    symlinkSync(join(outside, "m"), join(folder, "m"), "junction");
    await game.until(({ session }) => session.catalogue.some(({ id }) => id === "m"));
    await page.getByLabel("Mod to edit").selectOption("m");
    await page.getByText("is a link, and the page does not write through links").waitFor();
    await code.replace('"outside"', '"inside"');
    expect(await code.text()).toBe(saying("outside"));

    await page.getByLabel("Mod to edit").selectOption("own");
    await code.showing("own.ts");
    await code.replace("one", "two");
    await server.stop();
    await code.save();
    await page.getByText("Nothing was saved. The game's server is not answering").waitFor();
    expect(await code.text()).toBe(saying("two"));
  });

  test("in a hosted match the host edits, and a guest reads each version", async () => {
    const server = await hostDuel(["--bots", "0"]);
    const editors = [];
    for (const url of [server.hostUrl, server.guestUrl]) {
      const game = await GamePage.open(await rig.newContext(WIDE), url);
      await game.join();
      await game.select("duel");
      editors.push(await CodeEditor.open(game));
    }
    const [host, guest] = editors;
    await guest.replace("300", "301");
    await host.replace("300", "400");
    await host.saveAndWait();
    const changed = VERSIONS.circling.replace("300", "400");
    expect(readFileSync(join(server.home, "mods/duel/main.ts"), "utf8")).toBe(changed);
    await expect.poll(() => guest.text()).toBe(changed);
    expect([
      await guest.page.getByRole("button", { name: "Save" }).count(),
      ...host.game.errors,
      ...guest.game.errors,
    ]).toEqual([0]);
  });
});
