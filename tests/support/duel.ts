// A small hosted match that real pages can play to its end.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startHost } from "./cli.ts";
import { guidance } from "./fly.ts";
import { tempFolder, writeFiles } from "./folders.ts";

const duellist = (members, top) =>
  guidance(
    `airframe: { speed: 300, lifetime: 15 }, params: { pull: { default: 2000, min: 0, max: 2000 } }, ${members}`,
    top,
  );

export const VERSIONS = {
  circling: duellist("tick({ rocket, params }) { rocket.turn(params.pull); }"),
  announcing: duellist(`reloaded({ world }) { console.log("swapped at " + world.time); },
    tick({ rocket, params }) { rocket.turn(-params.pull); }`),
  runaway: duellist("tick() { while (true); }"),
  homing: duellist(
    "tick({ rocket }) { const target = rocket.nearest(); if (target) rocket.steerAlong(sight(rocket.position, target.position)); }",
    'function sight(from: Vec, to: Vec) { "use fast"; return to.sub(from); }',
  ),
};

const RING = {
  format: 1,
  bounds: { x: 0, y: 0, width: 1100, height: 600 },
  spawns: [
    [250, 300],
    [850, 300],
  ],
};

export async function hostDuel(args) {
  const home = tempFolder({
    "mods/duel/mod.json": { api: 1 },
    "mods/duel/main.ts": VERSIONS.circling,
    "mods/duel/maps/ring.json": RING,
  });
  const server = await startHost(home, ["duel", "--map", "duel/ring", "--frags", "1", "--seed", "1", ...args]);
  onTestFinished(() => server.stop());
  return Object.assign(server, { home, save: (text) => writeFiles(join(home, "mods/duel"), { "main.ts": text }) });
}
