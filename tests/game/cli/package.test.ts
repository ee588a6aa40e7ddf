import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { startCli, startServer } from "../../support/cli.ts";
import { guidance } from "../../support/fly.ts";
import { ROOT, writeFiles } from "../../support/folders.ts";
import { installPackage } from "../../support/package.ts";

let home;
let installed;
let manifest;

beforeAll(() => {
  ({ home, installed, manifest } = installPackage());
});

test("plays, and reloads mods from the folder that it is run in", async () => {
  const server = await startServer(home, ["--port", "0"], join(installed, manifest.bin.rocketthink));
  onTestFinished(() => server.stop());
  expect(await (await fetch(server.url)).text()).toContain("<title>Rocketthink</title>");
  expect(await (await fetch(`${server.url}THIRD-PARTY-NOTICES.md`)).text()).toMatch(
    /Fabrice Bellard.*## phaser.*## tweakpane/s,
  );
  const socket = new WebSocket(`ws://127.0.0.1:${server.port}/mods`);
  expect(JSON.parse((await once(socket, "message"))[0]).mods.map(({ source }) => source.id)).toContain("quake3");
  writeFiles(home, { "mods/mine.ts": guidance("") });
  expect(JSON.parse((await once(socket, "message"))[0]).changes).toMatchObject([{ mod: { source: { id: "mine" } } }]);
  socket.close();
});

test.each([
  ["embedding.md", /Hit after \d/],
  ["fights.md", /damage: quake3 blend=.*winner: \w.*end: hit/s],
])("the example in %s type-checks against it, and runs", { tags: "long" }, async (page, output) => {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs", page), "utf8"));
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    types: [],
    lib: ["es2023", "dom"],
    skipLibCheck: false,
  };
  writeFiles(home, {
    "example.ts": `${example}\nimport { vec } from "rocketthink/sdk";\nvec(1, 2).length();`,
    "tsconfig.json": { compilerOptions, files: ["example.ts"] },
  });
  const tsc = startCli(home, [], join(ROOT, "node_modules/typescript/bin/tsc"));
  expect([await tsc.exited, tsc.stdout]).toEqual([0, ""]);
  const run = startCli(home, [], join(home, "example.js"));
  expect([await run.exited, run.stderr, run.stdout]).toEqual([0, "", expect.stringMatching(output)]);
});
