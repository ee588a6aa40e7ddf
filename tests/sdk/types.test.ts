import { join } from "node:path";
import { expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { ROOT } from "../support/folders.ts";

test("state, shared and params are inferred, mistakes are errors, and the example mod type-checks", async () => {
  const tsc = startCli(import.meta.dirname, ["-p", "."], join(ROOT, "node_modules/typescript/bin/tsc"));
  expect({ status: await tsc.exited, output: tsc.stdout }).toEqual({ status: 0, output: "" });
});
