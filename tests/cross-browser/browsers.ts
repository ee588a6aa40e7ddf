import { afterAll, beforeAll, describe, expect, inject, onTestFinished } from "vitest";
import { drawCheaply, GamePage, launchBrowser } from "../support/page.ts";
import { launchFirefox } from "./firefox.ts";
import { launchWebKit } from "./webkit.ts";

const VIEWPORT = { width: 1200, height: 650 };
/** Generous, because it only catches hangs, and these browsers share their cores with another test file. */
const TIMEOUT_MS = 120_000;

export const eventually = (read) => expect.poll(read, { timeout: TIMEOUT_MS, interval: 100 });

async function launchChromium(viewport) {
  const browser = await launchBrowser(inject("browser"));
  const context = await browser.newContext({ viewport });
  return { newPage: () => context.newPage(), close: () => browser.close() };
}

const LAUNCHERS = {
  Chromium: launchChromium,
  Firefox: launchFirefox,
  ...(process.platform === "linux" && { WebKit: launchWebKit }),
};

/** A page that is driven with only what all three drivers have: scripts, and a real keyboard and mouse. */
class PortablePage extends GamePage {
  until(fn, argument) {
    return super.until(fn, argument, TIMEOUT_MS);
  }

  async visit(url) {
    await this.expectNoTroubles();
    await this.page.goto(url);
    await this.page.evaluate(drawCheaply, 1000);
    await this.page.evaluate(() => {
      const troubles = [];
      globalThis.troubles = troubles;
      addEventListener("securitypolicyviolation", ({ blockedURI }) => troubles.push(blockedURI));
      addEventListener("error", ({ message }) => troubles.push(message));
      // Monaco cancels its own promises by rejecting them.
      addEventListener("unhandledrejection", ({ reason }) => reason.name !== "Canceled" && troubles.push(`${reason}`));
    });
    await this.until(({ session }) => !!session.on("crash", ({ message }) => globalThis.troubles.push(message)));
    await this.ready();
  }

  async expectNoTroubles() {
    expect(await this.page.evaluate("globalThis.troubles ?? []")).toEqual([]);
  }

  /**
   * Clicks the element once it shows the text, is enabled and is uncovered. If it moves away before the click lands, it
   * is clicked again. `across` is a share of its width.
   */
  async click(selector, text = "", across = 0.5) {
    const find = (_, [selector, text, across]) => {
      for (const node of document.querySelectorAll(selector)) {
        if (node.disabled || (text && node.textContent !== text)) continue;
        const { left, top, width, height } = node.getBoundingClientRect();
        const [x, y] = [left + across * width, top + height / 2];
        if (!node.contains(document.elementFromPoint(x, y))) continue;
        globalThis.clicked = new Promise((resolve) =>
          addEventListener("mouseup", ({ target }) => resolve(node.contains(target)), { capture: true, once: true }),
        );
        return { x, y };
      }
      return false;
    };
    for (;;) {
      const { x, y } = await this.until(find, [selector, text, across]).catch(async (cause) => {
        throw new Error(`Nothing to click for ${selector} ${text} in:\n${await this.text("body")}`, { cause });
      });
      await this.page.mouse.click(x, y);
      if (await this.page.evaluate("globalThis.clicked")) return;
    }
  }

  press(name) {
    return this.click("button", name);
  }

  text(selector) {
    return this.page.evaluate((wanted) => document.querySelector(wanted)?.textContent ?? "", selector);
  }

  async shows(selector, text) {
    await eventually(() => this.text(selector)).toContain(text);
  }
}

/** Defines the same tests for each browser. Only one browser runs at a time. */
export function describeInEachBrowser(define) {
  describe.each(Object.keys(LAUNCHERS))("in %s", (name) => {
    const rig = {
      name,
      /** Opens the game. The test fails if the page or one of its workers throws. */
      async open(url) {
        const game = Object.assign(new PortablePage(), { page: await rig.browser.newPage() });
        onTestFinished(() => game.expectNoTroubles().finally(() => game.page.close()));
        await game.visit(url);
        return game;
      },
    };
    beforeAll(async () => {
      rig.browser = await LAUNCHERS[name](VIEWPORT);
    });
    afterAll(() => rig.browser?.close());
    define(rig);
  });
}
