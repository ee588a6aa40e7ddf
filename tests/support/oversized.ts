// Files that are small to store or send, and would be huge to parse or to find every fault in.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { REPLAY_KIND } from "../../game/replay/format.ts";
import { CLI, startCli } from "./cli.ts";
import { guidance } from "./fly.ts";
import { ROOT, tempFolder } from "./folders.ts";
import { zipOf } from "./zips.ts";

export const SMALL_HEAP = "--max-old-space-size=256";

const fill = (item, megabytes) => item.repeat((megabytes * 1e6) / item.length).slice(0, -1);
const keys = (megabytes) => Array.from({ length: megabytes * 8e4 }, (_, index) => `"k${index}":0`).join();
const BODIES = {
  numbers: (megabytes) => `[${fill("0,", megabytes)}]`,
  objects: (megabytes) => `[${fill("{},", megabytes)}]`,
  keys: (megabytes) => `{${keys(megabytes)}}`,
  lines: (megabytes) => `${fill("\r\n", megabytes)}x`,
  spaces: (megabytes) => `${fill(" ", megabytes)}x`,
  escapes: (megabytes) => `"${fill("\\n", megabytes)}n"`,
  nesting: (megabytes) => fill("[", megabytes),
};
const inMod = (path, text) => zipOf({ "m/mod.json": '{"api":1}', "m/main.ts": guidance(""), [path]: text });
const FORMATS = {
  "scenario.json": (body) => `{"format":1,"players":${body(15)}}`,
  "smaller.json": (body) => `{"format":1,"players":${body(1.9)}}`,
  "medium.json": (body) => `{"format":1,"players":${body(2.9)}}`,
  "medium.replay": (body) => gzipSync(`{"kind":"${REPLAY_KIND}","format":1,"film":${body(6)}}`, { level: 1 }),
  "match.replay": (body) => gzipSync(`{"kind":"${REPLAY_KIND}","format":1,"film":${body(60)}}`, { level: 1 }),
  "map.zip": (body) => inMod("m/maps/m.json", `{"format":1,"walls":${body(10)}}`),
  "manifest.zip": (body) => inMod("m/mod.json", `{"api":1,"dependencies":${body(10)}}`),
  "pack.zip": (body) => inMod("pack.json", `{"format":1,"mods":${body(10)}}`),
};

/** A function that makes each file, by the file's name. */
export const OVERSIZED = Object.fromEntries([
  ...["long-list.zip", "long-list.replay"].map((name) => [
    name,
    () => readFileSync(join(ROOT, "tests/cases/inputs/too-big", name)),
  ]),
  ...Object.entries(FORMATS).flatMap(([file, make]) =>
    Object.entries(BODIES).map(([shape, body]) => [`${shape}-${file}`, () => make(body)]),
  ),
]);

export async function refuse(name) {
  const folder = tempFolder({ [name]: OVERSIZED[name]() });
  const args = { zip: ["install", name], json: ["run", name], replay: ["replay", name, "--verify"] }[
    name.split(".")[1]
  ];
  const start = performance.now();
  const running = startCli(folder, args, [SMALL_HEAP, CLI]);
  const status = await running.exited;
  return { status, output: running.stdout + running.stderr, seconds: (performance.now() - start) / 1000 };
}
