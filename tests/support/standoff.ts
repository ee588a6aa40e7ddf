// What `standoff` is calibrated to. The long tests play a few duels of each contest, and the benchmark 400.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { readCase, shipped } from "./fly.ts";
import { ROOT, tempFolder } from "./folders.ts";

/** Far from the seeds that anything was tuned on. */
const SEED = 500_001;
const TRACKER = "tracker:standoff";

/** What `tune --against tracker:standoff` found for each trick, where that beat the trick's defaults. */
const TUNED = {
  hider: { flareRange: 1200 },
  squint: { perUnit: 0.19 },
};

const TRICK_IDS = readdirSync(join(ROOT, "tests/cases/tricks")).map((name) => name.replace(/\.ts$/, ""));

const folderOf = (id, files) => Object.entries(files).map(([path, text]) => [`mods/${id}/${path}`, text]);
const inFolder = (name, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]));

function tunedTrick(id) {
  const main = `import trick from "./trick.ts";
    export default { ...trick, presets: { tuned: ${JSON.stringify(TUNED[id] ?? {})} } };`;
  return folderOf(id, { "mod.json": { api: 1 }, "main.ts": main, "trick.ts": readCase(`tricks/${id}.ts`) });
}

/** `--pilot` gives both fighters one pilot. To compare pilots, a mod has to be made of `tracker` and each of them. */
function trackerWith(id, files) {
  const main = `import rocket from "./rocket/main.ts";
    import driver from "./pilot/main.ts";
    export default { ...rocket, params: { ...driver.params, ...rocket.params }, pilot: driver.pilot };`;
  const sources = { ...inFolder("rocket", shipped.tracker.source.files), ...inFolder("pilot", files) };
  return folderOf(`tracker-${id}`, { ...sources, "mod.json": { api: 1 }, "main.ts": main });
}

/** `sparring`, with no legs. It still aims, fires and drops flares. */
const statue = {
  "main.ts": shipped.sparring.source.files["main.ts"].replaceAll("player.move(", "void ("),
};

const home = tempFolder(
  Object.fromEntries([
    ...TRICK_IDS.flatMap(tunedTrick),
    ["mods/bearing.ts", readCase("bearing.ts")],
    ...trackerWith("dodger", shipped.dodger.source.files),
    ...trackerWith("statue", statue),
    ...folderOf("statue", { ...statue, "mod.json": { api: 1 } }),
  ]),
);

// The built lab, since the test runner's own module loading slows the source down.
const { openLab } = await import(/* @vite-ignore */ pathToFileURL(join(ROOT, "dist/node/lab.js")).href);
const lab = openLab({ mods: join(home, "mods") });

/** Plays `duels` duels, and returns the first fighter's record. A draw counts as half a win. */
export async function fight({ first, second, pilot }, duels) {
  const options = { ruleset: "standoff", rounds: duels / 2, seed: SEED, ...(pilot && { pilot }) };
  const { standings, pairs, pilot: lent } = await lab.fight([first, second], options);
  // A fault loses a duel, so a trick that only crashed would seem to be harmless.
  expect([...standings, lent].flatMap((record) => record?.fault ?? [])).toEqual([]);
  const [{ drawRate, medianSeconds }] = pairs;
  return { ...standings.find(({ label }) => label === first), drawRate, medianSeconds };
}

const atLeast = (rate) => ({ target: `${100 * rate}% or more`, isMet: ({ winRate }) => winRate >= rate });

/** `duels` is how many the long test plays. A contest with a thin margin has more. */
export const CONTESTS = [
  { first: "lead:standoff", second: "dumbfire", pilot: "sparring", duels: 18, ...atLeast(0.65) },
  { first: TRACKER, second: "lead:standoff", pilot: "sparring", duels: 18, ...atLeast(0.65) },
  { first: "veteran", second: TRACKER, pilot: "sparring", duels: 36, ...atLeast(0.65) },
  { first: "dodger", second: "sparring", duels: 18, ...atLeast(0.65) },
  { first: "tracker-dodger:standoff", second: TRACKER, duels: 18, ...atLeast(0.65) },
  { first: "sparring", second: "statue", duels: 18, ...atLeast(0.8) },
  { first: TRACKER, second: "tracker-statue:standoff", duels: 36, ...atLeast(0.8) },
  {
    first: "veteran",
    second: "dodger",
    duels: 30,
    target: "80% or more, under 15% drawn, under 45 s",
    isMet: ({ winRate, drawRate, medianSeconds }) => winRate >= 0.8 && drawRate < 0.15 && medianSeconds < 45,
  },
  { first: "veteran", second: "medley:tuned", duels: 150, ...atLeast(0.8) },
  { first: "veteran", second: "bearing", duels: 18, ...atLeast(0.65) },
  { first: TRACKER, second: "bearing", pilot: "sparring", duels: 36, ...atLeast(0.5) },
  ...TRICK_IDS.map((id) => ({
    first: `${id}:tuned`,
    second: TRACKER,
    duels: { medley: 36, squint: 18, zigzag: 12, hider: 12, plain: 12, churn: 2 }[id] ?? 6,
    // With its hundreds of rockets, a duel of churn takes twenty times as long as any other.
    mostDuels: id === "churn" ? 12 : undefined,
    target: "Under 40%",
    isMet: ({ winRate }) => winRate < 0.4,
  })),
];
