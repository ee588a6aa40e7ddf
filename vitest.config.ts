import { defineConfig } from "vitest/config";
import { sandboxPlugin } from "./runtime/build/sandbox-plugin.ts";
import { fastImportsPlugin } from "./tests/support/fast-imports.ts";
import { SlowFirstSequencer } from "./tests/support/sequencer.ts";

const FILES: Record<string, string> = {
  bench: "tests/bench/*.bench.ts",
  wine: "tests/wine/*.wine.ts",
  picture: "tests/picture/*.picture.ts",
};

export default defineConfig(({ mode }) => ({
  plugins: [sandboxPlugin(import.meta.dirname), fastImportsPlugin(import.meta.dirname)],
  test: {
    include: [FILES[mode] ?? "tests/**/*.test.ts"],
    tags: [
      {
        name: "long",
        description: "Browser and soak tests, which `npm run test:long` runs",
        timeout: 300_000,
      },
    ],
    globalSetup: "tests/browser/find-browser.ts",
    // Generous, because they only catch hangs: no test asserts how long anything takes.
    testTimeout: mode in FILES ? 1_800_000 : 120_000,
    hookTimeout: mode === "wine" ? 1_800_000 : 120_000,
    expect: { poll: { timeout: 30_000, interval: 20 }, requireAssertions: true },
    // One more than the two cores that the suite is sized for, since a test often waits for a timer or another process.
    maxWorkers: mode === "bench" ? 1 : 3,
    sequence: { sequencer: SlowFirstSequencer },
    disableConsoleIntercept: mode === "bench",
    // Files share a worker's modules, so QuickJS is compiled and warmed up once a worker.
    isolate: false,
  },
}));
