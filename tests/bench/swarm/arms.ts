// Flies the same swarm in every arm (an implementation under comparison), a few ticks each in turn, and checks that all
// make the same tracks.
import { readFileSync } from "node:fs";
import { setCommand } from "../../../runtime/world/steering.ts";
import { median } from "../report.ts";
import { Field, modFrom, shippedMod, WARM_UP_TICKS } from "./field.ts";
import { inV8, luaBatched, luaEach, throughHandles } from "./rivals.ts";

const ROUNDS = 21;
const ROCKET_TICKS_PER_ROUND = 20_000;
const AIRFRAME = "airframe: { speed: 600, lifetime: 15 }";
const UNGUIDED = modFrom("unguided", `export default { ${AIRFRAME} };`);

/** The docs teach this mod, so its source is read from the docs. */
const [, LEAN] = /```ts\n(import [^`]*rocket\.nearest[^`]*)```/.exec(readFileSync("docs/performance.md", "utf8"));

/** A match whose rockets are steered from outside by the law in V8. `step` returns the law's inputs and outputs. */
class Reference {
  constructor(options) {
    this.field = new Field(UNGUIDED, options);
    this.law = inV8(this.field.match.walls);
    this.aimed = { yes: 0, all: 0 };
  }

  step() {
    const { match } = this.field;
    this.field.launch();
    const bodies = Float64Array.from(match.players.flatMap(({ x, y }) => [x, y]));
    const rockets = new Float64Array(match.rockets.length * 4);
    for (const [index, { x, y, forward }] of match.rockets.entries())
      rockets.set([x, y, forward.x, forward.y], index * 4);
    const directions = new Float64Array(rockets.length / 2);
    this.law.tick({ bodies, rockets }, directions);
    for (const [index, { command }] of match.rockets.entries()) {
      const [x, y] = [directions[index * 2], directions[index * 2 + 1]];
      this.aimed.all++;
      if (x === 0 && y === 0) continue;
      this.aimed.yes++;
      setCommand(command, "steerAlong", x, y);
    }
    this.field.advance();
    return { bodies, rockets, directions };
  }
}

/** Returns microseconds per rocket. Equal outputs for the reference's inputs mean that the tracks would be equal. */
function timeRival(name, rival, ticks) {
  const answers = ticks.map(({ directions }) => new Float64Array(directions.length));
  const start = performance.now();
  for (const [index, tick] of ticks.entries()) rival.tick(tick, answers[index]);
  const elapsed = performance.now() - start;
  if (ticks.some(({ directions }, index) => directions.some((value, at) => value !== answers[index][at])))
    throw new Error(`${name} steered differently`);
  return (elapsed * 1000) / ticks.reduce((sum, { rockets }) => sum + rockets.length / 4, 0);
}

/** Returns each arm's median in microseconds a rocket, and the share of steps that found a target. */
export async function raceArms(options) {
  const reference = new Reference(options);
  const { walls } = reference.field.match;
  const ours = {
    shipped: new Field(shippedMod("quake3"), { ...options, params: { thinkEvery: 0.01 } }),
    lean: new Field(modFrom("lean", LEAN), options),
    empty: new Field(modFrom("empty", `export default { ${AIRFRAME}, tick() {} };`), options),
    unguided: new Field(UNGUIDED, options),
  };
  const rivals = {
    handles: await throughHandles(walls),
    luaEach: await luaEach(walls),
    luaBatched: await luaBatched(walls),
    v8: inV8(walls),
  };
  for (const arm of [reference, ...Object.values(ours)]) for (let tick = 0; tick < WARM_UP_TICKS; tick++) arm.step();

  const times = Object.fromEntries(Object.keys({ ...ours, ...rivals }).map((name) => [name, []]));
  const length = Math.max(10, ROCKET_TICKS_PER_ROUND / options.rockets);
  for (let round = 0; round < ROUNDS; round++) {
    const ticks = Array.from({ length }, () => reference.step());
    for (const [name, field] of Object.entries(ours)) times[name].push(field.time(length));
    for (const [name, rival] of Object.entries(rivals)) times[name].push(timeRival(name, rival, ticks));
  }
  for (const name of ["shipped", "lean"])
    if (ours[name].match.hash !== reference.field.match.hash) throw new Error(`${name} made different tracks`);
  for (const arm of [reference.field, ...Object.values({ ...ours, ...rivals })]) arm.close();
  const medians = Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
  return { ...medians, aimed: reference.aimed.yes / reference.aimed.all };
}
