import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli } from "../support/cli.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { hunterAndLibrary } from "../support/sample-mods.ts";
import { serveFolder } from "../support/static-host.ts";
import { zipOf } from "../support/zips.ts";

const SAMPLE = join(ROOT, "tests/samples/pack-1.zip");
const HUNTER = Object.fromEntries(
  Object.entries(hunterAndLibrary()).map(([path, content]) => [path.slice("mods/".length), content]),
);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function expectToFire(game, id, said) {
  await game.until(({ selection }, wanted) => selection.selected?.id === wanted, id);
  await game.fire(200, 0);
  await expect.poll(() => game.logs()).toContain(said);
}

describeInBrowser("packs in the game", (rig) => {
  test("a dropped source file installs, the notice of what it replaced stays, and errors show inside the open dialog", async () => {
    const { game, page, server } = await rig.play({ "own.ts": guidance("") });
    const files = tempFolder({ "own.ts": guidance('launch() { console.log("new"); }'), "a.png": "PNG" });
    const { hash } = await game.mod("own");
    await game.drop(join(files, "own.ts"));
    await press(page, "Install anyway");
    // The install's reply selects the mod, and may come before the watcher has sent the new version.
    await expect.poll(async () => (await game.mod("own")).hash).not.toBe(hash);
    await expectToFire(game, "own", "new");
    expect(await page.locator("#notices").textContent()).toContain("The old own.ts is kept in");

    await press(page, "Mods");
    await game.drop(join(files, "a.png"));
    await page.locator("#mods-screen").getByText("a.png is not a mod").waitFor();
    await server.stop();
    await game.drop(join(files, "own.ts"));
    await page.locator("#mods-screen").getByText("server is not answering").waitFor();
  });

  test("sites on one host remember their own mod, and a site says what it lacks", async () => {
    const home = tempFolder(hunterAndLibrary());
    for (const site of ["www/a", "www/b"]) await cli(home, "export", site);
    const [url, context] = [await serveFolder(join(home, "www")), await rig.newContext()];
    const game = await GamePage.open(context, `${url}/a/?mode=practice`);
    await game.select("lead");
    const selectedAt = async (site) => {
      await game.page.goto(`${url}/${site}/`);
      await game.ready();
      return game.read(({ selection }) => selection.selected.id);
    };
    expect([await selectedAt("b"), await selectedAt("a")]).toEqual(["hunter", "lead"]);

    rmSync(join(home, "www/b/site.zip"));
    await game.page.goto(`${url}/b/`);
    await game.page.getByText("site.zip is missing from this site").waitFor();
  });

  test("a site that is denied storage opens without an error, and explains when a pack is dropped", async () => {
    const home = tempFolder({ "wasp.ts": guidance("") });
    await cli(home, "export", "www");
    // An init script does not reach workers, so the denial is put in front of the worker's own script.
    const worker = join(
      home,
      "www/assets",
      readdirSync(join(home, "www/assets")).find((name) => /^main-.*\.js$/.test(name)),
    );
    writeFileSync(
      worker,
      `indexedDB.open = () => { throw new DOMException("denied", "SecurityError"); };${readFileSync(worker)}`,
    );
    const game = await GamePage.open(await rig.newContext(), await serveFolder(join(home, "www")));
    expect(await game.page.locator("#notices").textContent()).toBe("");
    await game.drop(join(home, "wasp.ts"));
    await press(game.page, "Install");
    await game.page.getByText("denied to the page").waitFor();
  });

  test("a pack exported from one game and dropped on another is fired at once, and flies to the same hash", async () => {
    const author = await rig.play(HUNTER);
    await press(author.page, "Mods");
    const row = author.page.getByRole("row", { name: /hunter/ });
    expect(await row.textContent()).toMatch(/Leads its target\.Rocketthink1\.0\.0running/);
    await author.page.getByLabel("hunter is on").uncheck();
    await expect.poll(() => author.game.mod("hunter")).toBeUndefined();
    await author.page.getByLabel("hunter is on").check();
    await expect.poll(() => row.textContent()).toContain("running");
    await author.page.getByLabel("Pack hunter").check();
    const [download] = await Promise.all([
      author.page.waitForEvent("download"),
      press(author.page, "Export as a pack"),
    ]);
    const zip = join(author.home, download.suggestedFilename());
    await download.saveAs(zip);
    await author.context.close();

    const { game, page, home, folder } = await rig.play();
    await game.drop(zip);
    await press(page, "Cancel");
    expect(existsSync(folder)).toBe(false);
    await game.drop(zip);
    await press(page, "Install");
    await expectToFire(game, "hunter", "hunting");
    const hashIn = async (where) =>
      JSON.parse((await cli(where, "run", "crossing", "--mod", "hunter", "--json")).stdout).hash;
    expect(await hashIn(home)).toBe(await hashIn(author.home));
  });

  test("a zip copied into the folder gets the same offer, and saving a library reloads its dependant", async () => {
    const { game, page, folder, save } = await rig.play({ "own.ts": guidance("") });
    copyFileSync(SAMPLE, join(folder, "from a friend.zip"));
    await press(page, "Install");
    await game.until(({ selection }) => selection.selected.id === "hunter");
    const { hash } = await game.mod("hunter");
    save({ "aiming/main.ts": "export const ahead = (target) => target.position;" });
    await expect.poll(async () => (await game.mod("hunter")).hash).not.toBe(hash);
  });

  test("an exported site plays from a sub-path of a plain file server, and keeps the packs dropped on it", async () => {
    const wasp = zipOf({ "wasp.ts": guidance('launch() { console.log("buzz"); }') });
    const home = tempFolder({ ...hunterAndLibrary(), "wasp.zip": wasp, "cut.zip": wasp.subarray(0, 60) });
    expect((await cli(home, "export", "www/some/where", "hunter")).status).toBe(0);
    const url = await serveFolder(join(home, "www"));
    const game = await GamePage.open(await rig.newContext(), `${url}/some/where/?mode=practice&seed=1`);
    await expectToFire(game, "hunter", "hunting");
    await game.drop(join(home, "cut.zip"));
    await game.page.getByText("cut.zip: The zip is truncated").waitFor();
    await game.drop(join(home, "wasp.zip"));
    await press(game.page, "Install");
    await game.until(({ selection }) => selection.selected.id === "wasp");
    await game.page.reload();
    await game.ready();
    await expectToFire(game, "wasp", "buzz");
    const second = await GamePage.open(game.page.context(), `${url}/some/where/`);
    await second.drop(join(home, "wasp.zip"));
    await second.page.getByText("All of wasp.zip is installed already.").waitFor();
    await press(second.page, "Mods");
    await press(second.page, "Remove wasp");
    await expect.poll(() => game.mod("wasp")).toBeUndefined();
    expect(game.errors).toEqual([]);
  });
});
