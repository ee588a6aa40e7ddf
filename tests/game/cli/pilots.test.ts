import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { smokeTest } from "../../../game/lab/trials/smoke-test.ts";
import { linkTo } from "../../../game/store/link-format.ts";
import { readPack } from "../../../runtime/packs/read.ts";
import { cli } from "../../support/cli.ts";
import { engine, guidance, modOf } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

test.each([
  ["with nobody in sight", "player.nearest().position;"],
  ["when it is shot at", 'if (player.nearest({ kind: "rocket" })) throw new Error("Incoming");'],
  ["with a preset", "if (params.isOdd) throw new Error();"],
])("the smoke test finds a pilot's fault %s", (_, body) => {
  const settings = "params: { isOdd: { default: false } }, presets: { odd: { isOdd: true } }";
  const mod = modOf(guidance(`${settings}, tick() {}, pilot: { tick({ player, params }) {\n${body} } }`));
  expect(smokeTest(engine, mod).faults).toMatchObject([{ hook: "pilot.tick", file: "test.ts", line: 3 }]);
});

test("a new pilot is sound, and drives as before from its pack and its link", { tags: "long" }, async () => {
  const [home, friend] = [tempFolder(), tempFolder()];
  expect(await cli(home, "new", "ace", "--pilot")).toMatchObject({ status: 0 });
  expect(await cli(home, "check", "--ruleset", "standoff")).toMatchObject({ status: 0, stdout: "ace: ok\n" });
  await cli(home, "pack", "ace", "-o", "ace.zip");
  const link = linkTo("http://127.0.0.1/", await readPack(readFileSync(join(home, "ace.zip")), "ace.zip"));
  expect(await cli(friend, "install", link)).toMatchObject({ status: 0 });

  const run = async (folder, mod) => {
    const { hash, pilot, faults } = JSON.parse(
      (await cli(folder, "run", "ace/sparring", "--mod", mod, "--json")).stdout,
    );
    return { hash, pilot, faults };
  };
  const original = await run(home, "ace");
  expect(original).toMatchObject({ pilot: { points: expect.any(Number) }, faults: [] });
  expect([await run(home, "ace.zip"), await run(friend, "ace")]).toEqual([original, original]);
});
