import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { sandboxPlugin } from "../../runtime/build/sandbox-plugin.ts";
import { compileMod } from "../../runtime/loader/compile.ts";
import { tryLoad } from "../../runtime/scheduler/try-load.ts";
import { RECURSIONS, recursionMod } from "../cases/recursions.ts";
import { engine, guidance, modOf, readCase, shipped } from "./fly.ts";
import { ROOT } from "./folders.ts";
import { randomModule } from "./random-programs.ts";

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

/** Each kind of recursion, far deeper than the sandbox's stack allows. */
export const NESTED = Object.entries(RECURSIONS).map(([file, expression]) => ({
  file,
  mod: modOf({ "test.js": recursionMod(expression) }),
}));

const wanderer =
  guidance(`airframe: { salvo: 3, fuse: 40, speed: 500 }, state: () => ({ phase: 0 }), launch({ state }) { state.phase = Math.random() * 6; },
  tick({ rocket, state }) { rocket.accelerate(Vec.fromHeading(state.phase + Math.sin(rocket.age * 3) ** 3).scale(1500)); }`);

export const ADVANCED_MODS = ["cluster", "mine", "bouncer", "wire", "tracker", "interceptor"].map((id) => shipped[id]);

/** Uses every ability. It is no shipped mod, so that tuning one of those does not move the pinned hash. */
const brawler = guidance(`airframe: { speed: 800, fuse: 25, lifetime: 3 },
  tick({ rocket }) { rocket.steerTo(rocket.nearest()?.position ?? rocket.aim); },
  pilot: { thinkEvery: 0.05, think({ player, world }) {
    const [enemy, threat] = [player.nearest(), player.nearest({ kind: "rocket", range: 250 })];
    const goal = enemy?.position ?? vec(world.bounds.width / 2, world.bounds.height / 2);
    player.move((world.route(player.position, goal) ?? goal).sub(player.position).add(vec(0, 300 * (Math.random() - 0.5))));
    player.aim(threat?.position ?? goal.add(enemy?.facing ?? Vec.zero));
    if (!threat) return player.fire();
    player.gun();
    if (Math.random() < 0.05) player.flare();
    if (Math.random() < 0.02) player.dash();
  } }`);

export const STANDOFF_MODS = [
  modOf(brawler, "brawler"),
  modOf(brawler.replace("lifetime", "salvo: 2, lifetime"), "pair"),
];

export const SHIPPED_PILOTS = Object.values(shipped).filter((mod) => tryLoad(engine, mod).hasPilot);

export const MINUTE_MODS = [
  shipped.quake3,
  shipped.ut2004,
  modOf(readCase("example-mod.ts"), "example"),
  modOf(wanderer, "wanderer"),
];
export const HEAVY_MODS = [
  shipped.planner,
  modOf(readCase("heavy/network-on-host.ts").replace('"relu"', '"tanh"'), "network"),
];
/** Steers by a hash of what generated functions give, so that one wrong bit changes the match. */
function steeredByProgram(seed) {
  const { text, functions } = randomModule(seed, 40);
  const members = `thinkEvery: 0.05, think({ rocket }) {
    const results = trial(ALL[Math.floor(Math.random() * ALL.length)]);
    rocket.turn(hash(Uint8Array.from(results.split(/\\D/).filter(Boolean), Number)) % 2000);
  }`;
  const hash = `/** @param {Uint8Array} bytes */ function hash(bytes) { "use fast"; let h = 0; for (const byte of bytes) h = (h * 31 + byte) | 0; return h; }`;
  const main = `${text}\n${hash}\nconst ALL = [${functions.map((_, index) => `fn${index}`)}];\nexport default { ${members} };`;
  return compileMod({ id: `program${seed}`, files: { [`program${seed}.js`]: main } });
}
export const COMPILED_MODS = [
  ...[1, 2, 3].map(steeredByProgram),
  modOf(readCase("compiled/particle-filter.ts").replace("default: 5000", "default: 200"), "filter"),
];
const SUMS = Array.from({ length: 40 }, (_, index) => `a${index}`);
/** The recursions begin with QuickJS's stack nearly full too, which is the most that a mod can ask of the host's. */
export const COMPILED_RUNAWAYS = Object.entries({
  "compiled spin": ["for (;;) n = (n * 1e-310) % 3 + Math.sin(n);", "f(1)"],
  "compiled recursion": ["return f(n) + 1;", "deep(50)"],
  "compiled recursion with many locals": [
    `const ${SUMS.map((name) => `${name} = n++`)}; return f(n) + ${SUMS.join(" + ")};`,
    "deep(50)",
  ],
  "compiled recursion through the interpreter": ["return f(n);", 'f("text")'],
}).map(([file, [body, call]]) => {
  const top = `function f(n) { "use fast"; ${body} } const deep = (n) => (n ? [1, 2].sort(() => deep(n - 1)) : f(1));`;
  return { file, mod: modOf(guidance(`tick() { ${call}; }`, top), "compiled") };
});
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
          globalThis.worker.onmessage = ({ data }) => resolve(data);
          globalThis.worker.onerror = (event) => reject(new Error(event.message));
          globalThis.worker.postMessage(message);
        }),
      [name, args],
    );
}
