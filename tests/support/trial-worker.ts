import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { sandboxPlugin } from "../../runtime/build/sandbox-plugin.ts";
import { compileMod } from "../../runtime/loader/compile.ts";
import { readCase } from "./fly.ts";
import { ROOT } from "./folders.ts";

export const RUNAWAYS = readdirSync(join(ROOT, "tests/cases/runaway-mods")).map((file) => {
  const text = readCase(`runaway-mods/${file}`);
  return {
    file,
    kind: /^\/\/ (\w+):/.exec(text)[1],
    mod: compileMod({ id: file.replace(".js", ""), files: { [file]: text } }),
  };
});

export async function bundleTrials() {
  const lib = { entry: join(ROOT, "tests/support/trials.ts"), formats: ["es"] };
  const [{ output }] = await build({
    configFile: false,
    logLevel: "warn",
    plugins: [sandboxPlugin(ROOT)],
    build: { write: false, lib },
  });
  return output[0].code;
}

/** Returns a function that calls one of `trials.ts`'s exports in a worker of the browser's. */
export async function startTrialWorker(browser) {
  const page = await browser.newPage();
  await page.evaluate(
    (code) => {
      globalThis.worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
    },
    (await bundleTrials()).replace(/export \{[^}]*\};?\s*$/, ""),
  );
  return (name, ...args) =>
    page.evaluate(
      (message) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = (event) => reject(new Error(event.message));
          worker.postMessage(message);
        }),
      [name, args],
    );
}
