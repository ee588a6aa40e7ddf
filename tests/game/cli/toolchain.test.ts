import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { satisfies } from "semver";
import { expect, test } from "vitest";
import { typeCheck } from "../../../game/cli/typescript/type-check.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { ROOT, tempFolder } from "../../support/folders.ts";

const readJson = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8"));
const { engines } = readJson("package.json");

test.each(["20.18.3", "21.7.3", "22.11.0", "23.1.0"])(
  "the build says at once that it cannot use Node %s",
  (version) => {
    const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
    const script = join(
      tempFolder({ "game/build/ready.mjs": readFileSync(join(ROOT, "game/build/ready.js")) }),
      "game/build/ready.mjs",
    );
    const { status, stderr } = spawnSync(process.execPath, ["--import", pretend, script], { encoding: "utf8" });
    expect([status, stderr, satisfies(version, engines.node)]).toEqual([
      1,
      expect.stringContaining(`This is ${version}`),
      false,
    ]);
  },
);

test.skipIf(process.platform === "win32")("a build leaves the command executable, as `npm link` needs it", () => {
  const { bin, version } = readJson("package.json");
  expect(spawnSync(join(ROOT, bin.rocketthink), ["--version"], { encoding: "utf8" }).stdout).toContain(version);
});

test.each(["20.19.0", "22.12.0", "24.0.0"])("every dependency supports Node %s, as `engines` says", (version) => {
  const packages = Object.entries(readJson("package-lock.json").packages);
  const unsupported = packages.filter(
    ([, { engines, optional }]) => !optional && !satisfies(version, engines?.node ?? "*"),
  );
  expect(unsupported.map(([path]) => path)).toEqual([]);
});

test.runIf(process.platform === "linux")("a type check that times out leaves no compiler running", async () => {
  // Each line takes the compiler to its limit of five million instantiations.
  const slowLines = Array.from({ length: 200 }, (_, index) => `export const v${index}: Tree<[${index}]> = 0;`);
  const slowType = "type Tree<T extends unknown[]> = T['length'] extends 40 ? 0 : Tree<[...T, 0]> | Tree<[...T, 1]>;";
  const mod = compileMod({ id: "slow", files: { "slow.ts": [slowType, ...slowLines].join("\n") } });
  const [{ message }] = await typeCheck(mod, () => [], 1000);
  expect(message).toContain("did not finish");
  // A compiler that outlived its parent would still have the check's folder as its working directory.
  const { stdout } = spawnSync("sh", ["-c", "readlink /proc/[0-9]*/cwd"], { encoding: "utf8" });
  expect(stdout).toContain(process.cwd());
  expect(stdout).not.toMatch(/rocketthink-check-.*\(deleted\)/);
});
