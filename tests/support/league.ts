// Makes leagues' folders, and runs the command in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cli } from "./cli.ts";
import { guidance } from "./fly.ts";
import { tempFolder } from "./folders.ts";

/** A rocket that chases at this speed. Under `classic` its duels are short and cheap. */
export const chaser = (speed, more = "") =>
  guidance(`airframe: { speed: ${speed} }, thinkEvery: 0.2, think({ rocket }) { ${more}
    const target = rocket.nearest();
    if (target) rocket.steerTo(target.position);
  }`);

export const chasers = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`m${index}.ts`, chaser(400 + 20 * index)]));

export const inEntries = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`entries/${path}`, file]));

export function leagueFolder(entries, settings = {}) {
  const rules = { format: 1, name: "Club", ruleset: "classic", rounds: 1, maps: ["flats"], ...settings };
  return tempFolder({ "league.json": rules, ...inEntries(entries) });
}

/** Returns the JSON, with the command's status and what it said beside it. */
export async function runLeague(folder, ...args) {
  const { status, stdout, stderr } = await cli(folder, "league", "--json", ...args);
  if (stdout === "") throw new Error(stderr);
  return { ...JSON.parse(stdout), status, stderr };
}

/** Each result's text, by its file's name. */
export function resultsIn(folder) {
  const names = readdirSync(join(folder, "results")).filter((name) => name.endsWith(".json"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, "results", name), "utf8")]));
}
