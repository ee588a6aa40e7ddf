// @module-tag long
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/cli.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { guidance } from "../support/fly.ts";
import { tempFolder } from "../support/folders.ts";
import { GamePage } from "../support/page.ts";
import { launchFirefox } from "./firefox.ts";

test("the editor checks types, completes and saves in Firefox, within the page's content policy", async () => {
  const source = guidance("tick({ rocket }) { rocket.mistake(); }");
  const home = tempFolder({ "mods/m.ts": source });
  const [server, firefox] = await Promise.all([startServer(home), launchFirefox()]);
  onTestFinished(() => Promise.all([server.stop(), firefox.close()]));
  const game = Object.assign(new GamePage(), { page: await firefox.newPage() });
  await game.page.goto(`${server.url}?mode=practice`);
  await game.ready();
  await game.read(({ selection }) => {
    selection.select("m");
    globalThis.troubles = [];
    document.addEventListener("securitypolicyviolation", ({ blockedURI }) => globalThis.troubles.push(blockedURI));
    window.addEventListener("error", ({ message }) => globalThis.troubles.push(message));
  });

  const code = await CodeEditor.open(game);
  await expect.poll(() => code.errors()).toEqual(["mistake"]);
  await code.replace(".mistake", ".coas");
  await game.until(() => document.querySelector(".suggest-widget.visible .focused")?.textContent.includes("coast"));
  await game.page.keyboard.press("Tab");
  await code.saveAndWait();
  expect(readFileSync(join(home, "mods/m.ts"), "utf8")).toBe(source.replace("mistake", "coast"));
  expect(await game.read(() => globalThis.troubles)).toEqual([]);
});
