// The example in docs/example, built from the package's tarball by its own Vite config.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { gzipSync } from "node:zlib";
import { beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { cli, startCli } from "../support/cli.ts";
import { guidance } from "../support/fly.ts";
import { ROOT, writeFiles } from "../support/folders.ts";
import { installPackage } from "../support/package.ts";
import { drawCheaply } from "../support/page.ts";

const slow = (members) => guidance(`airframe: { speed: 10, lifetime: 1000 }, state: () => ({ ticks: 0 }), ${members}`);
const STRAIGHT = slow("tick({ state }) { state.ticks++; }");
const TURNING = slow("tick({ rocket, state }) { state.ticks++; rocket.steerAlong({ x: 1, y: 0 }); }");

describeInBrowser("another game", (rig) => {
  let home;
  let installed;
  beforeAll(() => {
    ({ home, installed } = installPackage(["vite", "phaser"]));
  });
  beforeEach(() => {
    for (const name of ["mods", "dist"]) rmSync(join(home, name), { recursive: true, force: true });
    cpSync(join(installed, "docs/example"), home, { recursive: true });
  });

  const vite = (...args) => startCli(home, args, join(ROOT, "node_modules/vite/bin/vite.js"));
  async function build(...args) {
    const running = vite("build", ...args);
    return { status: await running.exited, output: stripVTControlCharacters(running.stdout + running.stderr) };
  }
  async function open(command) {
    const server = vite(command, "--host", "127.0.0.1", "--port", "0");
    onTestFinished(() => server.stop());
    await server.waitFor(/Local.*\n/);
    const [url] = /http:\S+/.exec(stripVTControlCharacters(server.stdout));
    const page = await (await rig.newContext({ fullFrameRate: true })).newPage();
    // This game's ticks run in its frames, so it needs more of them than the arena does.
    await page.addInitScript(drawCheaply, 50);
    const errors = [];
    page.on("pageerror", ({ message }) => errors.push(message));
    onTestFinished(() => expect(errors).toEqual([]));
    const shows = (id, pattern) => expect.poll(() => page.textContent(id), { timeout: 30_000 }).toMatch(pattern);
    await page.goto(url);
    await shows("#status", /Score/);
    /** Straight up from the turret. */
    const fire = () => page.click("canvas", { position: { x: 400, y: 100 } });
    return { server, page, shows, fire };
  }

  test("a save turns the rocket in the air and keeps its state, and a broken save says why", async () => {
    writeFiles(home, { "mods/homer.ts": STRAIGHT });
    const { server, page, shows, fire } = await open("dev");
    await fire();
    await shows("#status", /heading -90°, ticks \d\d/);
    const [, id, ticks] = /Rocket (\d+).*ticks (\d+)/.exec(await page.textContent("#status"));

    writeFiles(home, { "mods/homer.ts": "// \u001b[2J\nexport default {" });
    await shows("#faults", /^homer\.ts:2: /);
    await server.waitFor(/mods.homer\.ts:2: .*\n.*\\u001b\[2J/, "stderr");

    writeFiles(home, { "mods/homer.ts": TURNING });
    await shows("#status", new RegExp(`Rocket ${id}: heading 0°`));
    expect(Number(/ticks (\d+)/.exec(await page.textContent("#status"))[1])).toBeGreaterThan(Number(ticks));
    await shows("#faults", /^$/);

    await page.reload();
    await shows("#status", /Score/);
    await fire();
    await shows("#status", /heading 0°/);
  });

  test("saving a mod in quarantine unchanged lifts the quarantine, and a removed mod is unloaded", async () => {
    const runaway = slow("tick() { for (;;); }");
    writeFiles(home, { "mods/homer.ts": runaway });
    const { page, shows, fire } = await open("dev");
    await fire();
    await shows("#faults", /^(homer\.ts:\d+: Stopped after.*\n){2}$/);
    await page.evaluate(() => document.querySelector("#faults").append("before"));
    writeFiles(home, { "mods/homer.ts": runaway });
    await shows("#faults", /^(homer\.ts:\d+: Stopped after.*\n){2}$/);
    rmSync(join(home, "mods/homer.ts"));
    await shows("#faults", /^$/);
  });

  test("a server made from code sees a save after a restart, and lets its process end once closed", async () => {
    writeFiles(home, {
      "serve.js": `import { writeFileSync } from "node:fs";
        import { rocketthink } from "rocketthink/vite";
        import { createLogger, createServer } from "vite";
        const customLogger = { ...createLogger(), info: (text) => text === "Loaded late" && server.close().then(() => console.log(text)) };
        const options = { configFile: false, customLogger, optimizeDeps: { noDiscovery: true }, server: { host: "127.0.0.1", port: 0 } };
        const server = await (await createServer({ ...options, plugins: [rocketthink()] })).listen();
        await server.restart();
        writeFileSync("mods/late.ts", "export default {};");`,
    });
    const run = startCli(home, [], join(home, "serve.js"));
    onTestFinished(() => run.stop());
    expect([await run.exited, run.stdout]).toEqual([0, "Loaded late\n"]);
  });

  test("a server loads the mods through Vite's SSR, in development with each save, and from a build", async () => {
    writeFiles(home, {
      "mods/homer.ts": STRAIGHT,
      "server.js": `import { createRuntime } from "rocketthink/runtime";
        import { loadMods } from "rocketthink/vite/mods";
        const runtime = await createRuntime();
        const ids = () => runtime.mods().map(({ id }) => id).join();
        export const changed = new Promise((resolve) => loadMods(runtime, () => resolve(ids())));
        console.log(ids());`,
      "serve.js": `import { writeFileSync } from "node:fs";
        import { createServer } from "vite";
        const server = await createServer({ logLevel: "error", server: { middlewareMode: true, ws: false } });
        const { changed } = await server.environments.ssr.runner.import("/server.js");
        writeFileSync("mods/late.ts", "export default {};");
        console.log(await changed);
        await server.close();`,
    });
    const outputOf = async (file) => {
      const run = startCli(home, [], join(home, file));
      onTestFinished(() => run.stop());
      return [await run.exited, run.stdout.split("\n").filter((line) => line.includes("homer"))];
    };
    expect(await outputOf("serve.js")).toEqual([0, ["homer", "homer,late"]]);
    expect((await build("--ssr", "server.js")).status).toBe(0);
    expect(await outputOf("dist/server.js")).toEqual([0, ["homer,late"]]);
  });

  test("it type-checks and builds, and the built game's rocket hits a drone", async () => {
    const tsc = startCli(home, [], join(ROOT, "node_modules/typescript/bin/tsc"));
    expect([await tsc.exited, tsc.stdout]).toEqual([0, ""]);
    expect((await build()).status).toBe(0);
    const { page, fire } = await open("preview");
    await expect
      .poll(() => fire().then(() => page.textContent("#status")), { timeout: 60_000, interval: 1000 })
      .toMatch(/Score [1-9]/);
  });

  test("without Phaser the build is under 300 kB compressed, and holds no compiler", async () => {
    writeFiles(home, {
      "measure.config.js": `import config from "./vite.config.ts";
        export default { ...config, build: { sourcemap: true, rolldownOptions: { external: ["phaser"] } } };`,
    });
    expect((await build("--config", "measure.config.js")).status).toBe(0);
    const assets = (ending) =>
      readdirSync(join(home, "dist/assets")).flatMap((name) =>
        name.endsWith(ending) ? readFileSync(join(home, "dist/assets", name)) : [],
      );
    const sources = assets(".map").flatMap((map) => JSON.parse(map).sources);
    expect(sources.filter((path) => /valibot/.test(path))).not.toEqual([]);
    expect(sources.filter((path) => /babel|sucrase|jsonc|semver|zip\.js|\/compiler?-/.test(path))).toEqual([]);
    const bytes = assets(".js").reduce((sum, code) => sum + gzipSync(code).length, 0);
    expect(bytes).toBeLessThan(300_000);
  });

  test("a build leaves out a mod's file that nothing imports", async () => {
    writeFiles(home, {
      "mods/ace/main.ts": 'import "./used"; export default {};',
      "mods/ace/mod.json": { api: 1 },
      "mods/ace/used.ts": "// In use",
      "mods/ace/old.ts": "// An old attempt",
    });
    expect((await build()).status).toBe(0);
    const built = readdirSync(join(home, "dist/assets"))
      .map((name) => readFileSync(join(home, "dist/assets", name)))
      .join();
    expect(["In use", "An old attempt"].map((text) => built.includes(text))).toEqual([true, false]);
  });

  test("a build fails on a mod that does not load, or on a missing folder, and says where", async () => {
    writeFiles(home, { "mods/other.ts": 'import { nope } from "rocketthink/sdk";\nexport default nope;' });
    expect(await build()).toMatchObject({ status: 1, output: expect.stringMatching(/mods.other\.ts:1: .*'nope'/) });
    rmSync(join(home, "mods"), { recursive: true });
    expect(await build()).toMatchObject({ status: 1, output: expect.stringContaining("There is no folder of mods") });
  });

  test("a built game opens a pack, and fetches the parsers only then, and the compiler only for a mod that asks", async () => {
    for (const id of ["tracker", "evader"])
      expect((await cli(home, "pack", id, "--output", `${id}.zip`)).status).toBe(0);
    writeFiles(home, {
      "main.ts": `import { createRuntime, openPack } from "rocketthink/runtime";
        const runtime = await createRuntime();
        Object.assign(globalThis, { runtime, openPack });
        document.querySelector("#status").textContent = "Score";`,
    });
    expect((await build()).status).toBe(0);
    const { page } = await open("preview");
    const fetched = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    const load = (id) =>
      page.evaluate(
        async (bytes) => {
          for (const mod of (await globalThis.openPack(Uint8Array.from(bytes))).mods) globalThis.runtime.load(mod);
          return globalThis.runtime.mods().map(({ id, status }) => `${id} ${status}`);
        },
        [...readFileSync(join(home, `${id}.zip`))],
      );
    const hasFetched = async () => {
      const scripts = (await fetched()).filter((url) => url.endsWith(".js"));
      const code = scripts.map((url) => readFileSync(join(home, "dist", new URL(url).pathname))).join();
      const marks = { parsers: "Unterminated template", compiler: "is not compiled", sdk: "export class Vec " };
      return Object.keys(marks).filter((name) => code.includes(marks[name]));
    };
    expect(await hasFetched()).toEqual([]);
    expect([await load("tracker"), await hasFetched()]).toEqual([["tracker running"], ["parsers"]]);
    expect(await load("evader")).toContain("evader running");
    expect(await hasFetched()).toEqual(["parsers", "compiler", "sdk"]);
  });
});
