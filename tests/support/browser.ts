import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished } from "vitest";
import { startServer } from "./cli.ts";
import { tempFolder, writeFiles } from "./folders.ts";
import { GamePage, launchBrowser, slowFrames } from "./page.ts";

/** A `describe` whose tests share one browser, and are skipped where there is none. By default they are long tests. */
export function describeInBrowser(name, define, tags = ["long"]) {
  describe.skipIf(!inject("browser"))(name, { tags }, () => {
    const rig = {
      /** A small window, since every pixel is drawn in software. */
      async newContext({ fullFrameRate = false, ...options } = {}) {
        const context = await rig.browser.newContext({ viewport: { width: 900, height: 600 }, ...options });
        onTestFinished(() => context.close());
        if (!fullFrameRate) await slowFrames(context);
        // The ceasefire is set before the first tick, or a slow page would give the bots time to kill the player.
        await context.addInitScript(() => {
          const settings = JSON.stringify({ ceasefire: true, match: { bots: 1 } });
          if (!localStorage.getItem("rocketthink")) localStorage.setItem("rocketthink", settings);
        });
        return context;
      },
      /** Starts the real server on a folder of mods, and opens its page with the bots holding fire. */
      async play(mods = {}, { args, ...contextOptions } = {}) {
        const home = tempFolder();
        const folder = writeFiles(join(home, "mods"), mods);
        const server = await startServer(home, args);
        onTestFinished(() => server.stop());
        const context = await rig.newContext(contextOptions);
        // With this seed the bot strolls out of the way of the player's rockets for most of a minute.
        const game = await GamePage.open(context, `${server.url}?seed=15&mode=practice`);
        onTestFinished(() => expect(game.errors).toEqual([]));
        return { game, page: game.page, server, context, home, folder, save: (files) => writeFiles(folder, files) };
      },
    };
    beforeAll(async () => {
      rig.browser = await launchBrowser(inject("browser"));
    });
    afterAll(() => rig.browser.close());
    define(rig);
  });
}
