import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { guidance } from "../support/fly.ts";

const tunable = (initial) =>
  guidance(`params: { turn: { default: ${initial}, min: 0, max: 2000 } }, presets: { hard: { turn: 1500 } }`);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

describeInBrowser("tuned params and fights in the game", (rig) => {
  async function tuneToHard(initial) {
    const playing = await rig.play({ "m.ts": tunable(initial) });
    await playing.page.keyboard.press("KeyB");
    await playing.game.select("m");
    await playing.page.getByRole("button", { name: "hard" }).waitFor();
    expect(await playing.page.getByRole("button", { name: "Keep" }).isVisible()).toBe(false);
    await press(playing.page, "hard");
    return { ...playing, onDisk: () => readFileSync(join(playing.folder, "m.ts"), "utf8") };
  }

  test("Keep writes the default, and the next edit to that default flies", async () => {
    const { game, page, save, onDisk } = await tuneToHard(5);
    await press(page, "Keep");
    await game.until(({ tunedParams }) => Object.keys(tunedParams("m")).length === 0);
    expect([onDisk(), (await game.mod("m")).values]).toEqual([tunable(1500), { turn: 1500 }]);
    expect(await page.getByRole("button", { name: "Keep" }).isVisible()).toBe(false);
    save({ "m.ts": tunable(7) });
    await expect.poll(async () => (await game.mod("m")).values).toEqual({ turn: 7 });
  });

  test("Keep names a default that is not a literal, and the tuned value still flies", async () => {
    const { game, page, onDisk } = await tuneToHard("2 + 3");
    await press(page, "Keep");
    await page.getByText("is 2 + 3, which is not a literal").waitFor();
    expect([onDisk(), (await game.mod("m")).values]).toEqual([tunable("2 + 3"), { turn: 1500 }]);
  });

  test("an export offers to include the tuned params, and leaves the author's file alone", async () => {
    const { page, onDisk } = await tuneToHard(5);
    const exported = async () => {
      const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export as a pack")]);
      const files = Object.entries(unzipSync(readFileSync(await download.path())));
      return strFromU8(files.find(([path]) => path.endsWith("m.ts"))[1]);
    };
    await press(page, "Mods");
    await page.getByLabel("Pack m", { exact: true }).check();
    await page.getByText("m: turn 1500").waitFor();
    expect(await exported()).toBe(tunable(1500));
    await page.getByLabel("Include the tuned params").uncheck();
    expect([await exported(), onDisk()]).toEqual([tunable(5), tunable(5)]);
  });

  test("the fighters that are picked get one bot each", async () => {
    const { game, page } = await rig.play();
    await press(page, "Menu");
    await page.getByLabel("Mode").selectOption({ label: "Watch mods fight" });
    const fighters = ["lead", "wire", "dumbfire"];
    for (const name of fighters) await page.getByRole("group", { name: "Fighters" }).getByText(name).click();
    await press(page, "New match");
    await game.until(({ session }) => session.arena.you === null);
    expect(await game.read(({ session }) => session.arena.seats.map(({ name }) => name))).toEqual(fighters);
  });
});
