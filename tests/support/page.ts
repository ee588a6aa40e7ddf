// Drives the real page. Software rendering manages only a few frames a second, so everything waits on conditions.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { chromium } from "playwright-core";

const DISABLED_FEATURES = [
  // Each new window would start a renderer for the address bar's menus, and a spare one.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "SpareRendererForSitePerProcess",
  // This list replaces Playwright's. These of its entries keep the browser off the network, or affect driving it.
  "AimEnabled",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
];

/** A benchmark measures the browser as users have it. A test has no use for work that only pays off later. */
const THRIFTY_FLAGS =
  import.meta.env.MODE === "bench"
    ? []
    : [
        "--disable-gpu-rasterization",
        `--disable-features=${DISABLED_FEATURES}`,
        "--js-flags=--wasm-tiering-budget=100000000",
      ];

export function launchBrowser(executablePath, args = []) {
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", ...THRIFTY_FLAGS, ...args],
  });
}

/**
 * Runs in the page. Without a GPU, each of the arena's frames takes a core for a fifth of a second, so it gets fewer
 * frames, a hundredth of the pixels and no antialiasing. The layout and every draw call stay as they are.
 */
export function drawCheaply(arenaFrameMs) {
  globalThis.devicePixelRatio = 0.1;
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, antialias: false });
  };
  // The arena's loop is the callback that requests itself.
  let running;
  const call = (draw) => {
    running = draw;
    draw(performance.now());
    running = undefined;
  };
  globalThis.requestAnimationFrame = (draw) => setTimeout(call, draw === running ? arenaFrameMs : 50, draw);
  globalThis.cancelAnimationFrame = clearTimeout;
}

export const slowFrames = (context) => context.addInitScript(drawCheaply, 400);

export class GamePage {
  errors = [];

  static async open(context, url) {
    const game = new GamePage();
    game.page = await context.newPage();
    game.page.on("pageerror", (error) => game.errors.push(error.message));
    game.page.on(
      "console",
      (message) =>
        message.type() === "error" &&
        !/WebSocket|Failed to load resource/.test(message.text()) &&
        game.errors.push(message.text()),
    );
    await game.page.goto(url);
    await game.ready();
    return game;
  }

  async ready() {
    await this.until(({ session, camera }) => session.frame && session.mods.length > 0 && camera.width > 1);
    await this.read(({ session }) => {
      globalThis.logs = [];
      session.on("logs", ({ lines }) => globalThis.logs.push(...lines.map(({ text }) => text)));
    });
  }

  /** Calls a function in the page with its debugging handle. */
  read(fn, argument) {
    return this.page.evaluate(`(${fn})(globalThis.rocketthinkDebug, ${JSON.stringify(argument)})`);
  }

  async until(fn, argument, timeout = 40_000) {
    const deadline = Date.now() + timeout;
    for (;;) {
      const result = await this.page.evaluate(
        `globalThis.rocketthinkDebug && (${fn})(rocketthinkDebug, ${JSON.stringify(argument)})`,
      );
      if (result) return result;
      if (Date.now() > deadline) throw new Error(`Never true: ${fn}\n${this.errors.join("\n")}`);
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }

  logs() {
    return this.read(() => globalThis.logs);
  }

  mod(id) {
    return this.read(({ session }, wanted) => session.mods.find((mod) => mod.id === wanted), id);
  }

  me() {
    return this.read(({ session }) => session.frame.seats[session.arena.you]);
  }

  /** The player's rockets in flight. */
  rockets() {
    return this.read(({ session: { frame, arena } }) => {
      const rows = Array.from({ length: frame.rockets.length / 8 }, (_, row) =>
        frame.rockets.slice(row * 8, row * 8 + 8),
      );
      return rows.filter((row) => row[5] === arena.you).map(([id, x, y, vx, vy]) => ({ id, x, y, vx, vy }));
    });
  }

  async pointAt(point) {
    const { x, y } = await this.read(({ camera }, at) => camera.toScreen(at), point);
    await this.page.mouse.move(x, y);
  }

  /** The dialog stays until the host has answered, and the game's keys do nothing until then. */
  async join() {
    const button = this.page.getByRole("button", { name: "Join", exact: true });
    await button.click();
    await button.waitFor({ state: "hidden" });
  }

  /** Selects a mod with the number keys, after turning to the mod's page if need be. */
  async select(id) {
    await this.until(({ selection }, wanted) => selection.weapons.some((mod) => mod.id === wanted), id);
    const index = await this.read(({ selection }, wanted) => {
      while (!selection.page.some((mod) => mod.id === wanted)) selection.selectNext(1);
      return selection.page.findIndex((mod) => mod.id === wanted);
    }, id);
    await this.page.keyboard.press(`Digit${index + 1}`);
  }

  async pause() {
    await this.page.keyboard.press("KeyP");
    await this.step();
  }

  /** Runs ticks one key press at a time, which keeps a test exact however slow the computer is. */
  async step(ticks = 1) {
    const before = await this.read(({ session }) => session.frame.tick);
    for (let tick = 0; tick < ticks; tick++) await this.page.keyboard.press("Period");
    await this.until(({ session }, wanted) => session.frame.tick >= wanted, before + ticks);
  }

  /** Drops a file on the window. */
  drop(file) {
    return this.page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [basename(file), [...readFileSync(file)]],
    );
  }

  /** Clicks at an offset from the player. */
  async fire(dx, dy) {
    const me = await this.me();
    await this.pointAt({ x: me.x + dx, y: me.y + dy });
    await this.page.mouse.down();
    await this.page.mouse.up();
  }
}
