import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";

const WIDE = { viewport: { width: 1200, height: 600 } };
const WASP = { "mods/wasp.ts": guidance('launch() { console.log("one"); }') };
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

async function downloaded(page, name, path) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return strFromU8(unzipSync(readFileSync(await download.path()))[path]);
}

describeInBrowser("a site's storage", (rig) => {
  async function saveCopy(context, url) {
    const game = await GamePage.open(context, `${url}?mode=practice`);
    const code = await CodeEditor.open(game);
    await code.replace("one", "two");
    await code.saveAndWait();
    await code.showing("my-wasp/main.ts");
    return code;
  }

  test("is asked to persist at the first save, and the author is told that only the browser has their work", async () => {
    const context = await rig.newContext(WIDE);
    await context.addInitScript(() => {
      const persist = navigator.storage.persist.bind(navigator.storage);
      globalThis.requests = 0;
      navigator.storage.persist = () => ++globalThis.requests && persist();
    });
    const code = await saveCopy(context, (await serveSite(WASP)).url);
    const { page, game } = code;
    await code.replace("two", "three");
    await code.saveAndWait();
    await page.locator("#editor").getByText("Your work on my-wasp is saved only in this browser").waitFor();
    expect(await page.evaluate(() => globalThis.requests)).toBe(1);
    expect(await downloaded(page, "Download a copy", "mods/my-wasp/main.ts")).toContain("three");

    await page.reload();
    await game.ready();
    await code.showing("my-wasp/main.ts");
    await code.choose("Delete this mod…");
    await code.press("Delete");
    await expect.poll(() => game.mod("my-wasp")).toBeUndefined();
    await code.press("Versions");
    await page.getByLabel("Deleted mods").selectOption("my-wasp");
    await code.press("Forget…");
    await code.press("Forget");
    await expect.poll(() => game.read(({ editor }) => editor().parts.sources.deletedMods())).toEqual([]);
    expect([await page.evaluate(() => globalThis.requests), ...game.errors]).toEqual([1]);
  });

  test("when it is full, a removed mod can be brought back, and the mod is still stored", async () => {
    const { url, folder } = await serveSite(WASP);
    const code = await saveCopy(await rig.newContext(WIDE), url);
    const { page, game } = code;
    // An init script does not reach workers, so the failure is put in front of the worker's own script.
    const name = readdirSync(join(folder, "assets")).find((file) => /^main-.*\.js$/.test(file));
    const fill = 'IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };';
    writeFileSync(join(folder, "assets", name), fill + readFileSync(join(folder, "assets", name)));
    await page.reload();
    await game.ready();
    await press(page, "Mods");
    await press(page, "Remove my-wasp");
    await press(page, "Remove");
    await page.getByText("The old my-wasp is kept in Versions").waitFor();
    await press(page, "Close");
    await code.bringBack("my-wasp");
    await code.showing("my-wasp/main.ts");
    expect(await code.text()).toContain("two");
    const later = await GamePage.open(page.context(), url);
    await expect.poll(() => later.mod("my-wasp")).toBeDefined();
  });
});
