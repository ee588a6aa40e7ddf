import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { sandboxPlugin } from "../../runtime/build/sandbox-plugin.ts";
import { compileMod } from "../../runtime/loader/compile.ts";
import { guidance, modOf, readCase, shipped } from "./fly.ts";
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

/** Code that nests too deeply for the sandbox's stack, each in a way that also uses much of the host's stack. */
export const NESTED = [
  'eval("(".repeat(5000))',
  'new RegExp("(?:".repeat(5000))',
  'eval("{".repeat(5000))',
  "Vec.zero.add({ get x() { return Vec.zero.add(this).x; } })",
  "let a = []; for (let i = 0; i < 3000; i++) a = [a]; JSON.stringify(a)",
].map((body) => ({ file: body, mod: modOf(guidance(`think() { ${body}; }, thinkEvery: 1`)) }));

const wanderer =
  guidance(`airframe: { salvo: 3, fuse: 40, speed: 500 }, state: () => ({ phase: 0 }), launch({ state }) { state.phase = Math.random() * 6; },
  tick({ rocket, state }) { rocket.accelerate(Vec.fromHeading(state.phase + Math.sin(rocket.age * 3) ** 3).scale(1500)); }`);

export const MINUTE_MODS = [
  shipped.quake3,
  shipped.ut2004,
  modOf(readCase("example-mod.ts"), "example"),
  modOf(wanderer, "wanderer"),
];
export const CROWD_MODS = ["interceptor", "lead", "pronav", "quake3", "swarm", "ut2004"].map((id) => shipped[id]);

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
