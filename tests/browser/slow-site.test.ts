// Each control is used while the site's mods are still on their way.

import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { GamePage } from "../support/page.ts";
import { hunterAndLibrary } from "../support/sample-mods.ts";
import { serveSite } from "../support/static-host.ts";

const FIELD = {
  format: 1,
  bounds: { x: 0, y: 0, width: 4000, height: 4000 },
  spawns: [
    { x: 500, y: 500 },
    { x: 900, y: 900 },
  ],
};
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

describeInBrowser("before a site's mods have arrived", (rig) => {
  async function openSlowly({ settings = {}, prepare = () => {} } = {}) {
    const { url } = await serveSite({ ...hunterAndLibrary(), "mods/hunter/maps/field.json": FIELD });
    const context = await rig.newContext({ viewport: { width: 1200, height: 600 } });
    let arrive;
    const arrival = new Promise((resolve) => (arrive = resolve));
    await context.route("**/site.zip", (route) => arrival.then(() => route.continue()));
    await prepare(context);
    const game = Object.assign(new GamePage(), { page: await context.newPage() });
    await game.page.goto(url);
    await game.until(({ session }) => session.frame);
    await game.read(
      ({ settings }, { match, ...rest }) => settings.update((old) => ({ ...rest, match: { ...old.match, ...match } })),
      settings,
    );
    return { game, page: game.page, arrive };
  }

  test("Code shows the site's mod when they do, however long that takes", async () => {
    const { game, page, arrive } = await openSlowly({ prepare: (context) => context.addInitScript(hastenTimeouts) });
    await press(page, "Code");
    await page.locator("#editor").getByText("The mods have not arrived yet").waitFor();
    await page.evaluate(() => globalThis.expireLongTimeouts());
    arrive();
    await new CodeEditor(game).showing("hunter/main.ts");
    await game.until(
      ({ editor, session }) => editor().view.editor.hasTextFocus() && session.arena.mode.type === "range",
    );
    expect(await page.locator("#editor .banner").textContent()).not.toContain("not arrived");
  });

  test("Play takes the chosen map and fighters from them", async () => {
    const settings = { fighters: ["hunter", "lead"], match: { mode: "spectate", map: "hunter/field" } };
    const { game, page, arrive } = await openSlowly({ settings });
    await press(page, "Play");
    arrive();
    await expect
      .poll(() => game.read(({ session: { arena } }) => [arena.area.width, ...arena.seats.map(({ name }) => name)]))
      .toEqual([4000, "hunter", "lead"]);
  });

  test("a range that is chosen flies the site's mod, and is not replaced by Code's", async () => {
    const { game, page, arrive } = await openSlowly();
    await press(page, "Code");
    await page.getByRole("button", { name: "Close the editor" }).click();
    await press(page, "Workbench");
    await page.getByLabel("Practice range").selectOption("head-on");
    arrive();
    await game.ready();
    await expect.poll(() => game.logs()).toContain("hunting");
    expect(await game.read(({ session }) => session.arena.mode.name)).toBe("head-on");
  });

  test("Challenges opens one ladder, however often it is pressed", async () => {
    const { game, page, arrive } = await openSlowly();
    for (let count = 0; count < 3; count++) await press(page, "Challenges");
    await page.getByText("This site's mods are still downloading").waitFor();
    arrive();
    await game.ready();
    await page.locator("#ladder").first().waitFor();
    expect(await page.locator("#ladder").count()).toBe(1);
  });
});

/** Lets a test skip ahead to when the page's longest timeouts would expire. */
function hastenTimeouts() {
  const { setTimeout } = globalThis;
  const long = [];
  globalThis.setTimeout = (run, delay, ...args) => {
    if (delay >= 20_000) long.push(run);
    return setTimeout(run, delay, ...args);
  };
  globalThis.expireLongTimeouts = () => {
    for (const run of long.splice(0)) run();
  };
}
