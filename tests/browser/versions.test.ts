import { readFileSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { zipInLink } from "../../game/store/link-format.ts";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";

const WIDE = { viewport: { width: 1200, height: 600 } };
const saying = (word) => guidance(`launch() { console.log("${word}"); }`);
const textsIn = (zip) =>
  Object.values(unzipSync(zip))
    .map((bytes) => strFromU8(bytes))
    .join();

describeInBrowser("the editor's versions", (rig) => {
  test("on a site, a version is shown, named and restored, no unsaved text is lost, and none is shared", async () => {
    const { url } = await serveSite({ "mods/wasp.ts": saying("first-word") });
    const game = await GamePage.open(await rig.newContext(WIDE), `${url}?mode=practice`);
    const { page } = game;
    const code = await CodeEditor.open(game);
    const row = (number) => page.getByRole("button", { name: `Version ${number}`, exact: true });
    await code.replace("first-word", "second-word");
    await code.saveAndWait();
    await code.showing("my-wasp/main.ts");
    await code.replace("second-word", "unsaved-word");
    await code.press("Versions");
    await row(1).click();
    await page.locator(".versions .line-delete", { hasText: "first-word" }).waitFor();
    await code.press("Name…");
    await code.answer("<b>good", "Name");
    await row(1).getByText("<b>good").waitFor();
    await code.press("Restore");
    await expect.poll(() => code.text()).toBe(saying("first-word"));
    await game.until(({ editor }) => editor().view.editor.hasTextFocus());

    await page.reload();
    await game.ready();
    await code.press("Versions");
    await row(3).getByText("set aside").click();
    await page.locator(".versions .line-delete", { hasText: "unsaved-word" }).waitFor();
    await row(4).getByText("current").waitFor();

    const [download] = await Promise.all([page.waitForEvent("download"), code.choose("Download as a pack")]);
    await code.press("Share");
    const link = await page.getByLabel("Link").inputValue();
    for (const zip of [readFileSync(await download.path()), zipInLink(link)])
      expect(textsIn(zip).match(/\w+-word/g)).toEqual(["first-word"]);
    expect(game.errors).toEqual([]);
  });
});
