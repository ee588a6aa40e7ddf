// The field that every arm flies in: a shooter in the middle, and eight targets that nothing can move or kill.

import { join } from "node:path";
import { Match } from "../../../game/sim/match.ts";
import { RULESETS } from "../../../game/sim/rules.ts";
import { Random } from "../../../runtime/common/hash.ts";
import { compileMod } from "../../../runtime/loader/compile.ts";
import { listMods, readMod } from "../../../runtime/node/read-mods.ts";
import { loadEngine } from "../../../runtime/sandbox/engine.ts";

const engine = await loadEngine();
const BOUNDS = { x: -1000, y: -800, width: 2000, height: 1600 };
const OWN_RULES = { maxRockets: 1e9, opsPerTick: 1e12, opsPerCall: 1e9, knockback: 0, maxFuse: 0 };
const TOTAL_WALL_LENGTH = 1800;
/** Long enough for rockets of every age to be in the air. */
export const WARM_UP_TICKS = 300;

export const shippedMod = (id) => readMod(listMods(join(process.cwd(), "mods")).get(id));
export const modFrom = (id, text) => compileMod({ id, files: { "main.ts": text } });

/** The walls have the same total length whatever their count, so that they end about as many flights. */
function scatterWalls(count) {
  const random = new Random(1, "walls");
  return Array.from({ length: count }, (_, index) => {
    const [angle, far] = [random.between(0, 2 * Math.PI), random.between(250, 780)];
    const [long, short] = [TOTAL_WALL_LENGTH / count, TOTAL_WALL_LENGTH / count / 4];
    const [width, height] = index % 2 ? [long, short] : [short, long];
    return { x: Math.cos(angle) * far, y: Math.sin(angle) * far, width, height };
  });
}

const targets = Array.from({ length: 8 }, (_, index) => {
  const [cos, sin] = [Math.cos((index * Math.PI) / 4), Math.sin((index * Math.PI) / 4)];
  // No two targets are equally far, because each arm would break a tie by its own rounding.
  const far = 640 + index * 7;
  const motion = { position: { x: cos * far, y: sin * far }, velocity: { x: -sin * 200, y: cos * 200 } };
  return { name: `target ${index}`, team: "blue", health: 1e12, ...motion, control: { type: "circle", radius: 90 } };
});
const shooter = { name: "shooter", team: "red", health: 1e12, position: { x: 0, y: 0 }, control: { type: "straight" } };

const battery = (name, x) => ({ ...shooter, name, team: name, position: { x, y: 750 } });

/** A match in which a rocket is launched for each one that ends. */
export class Field {
  /**
   * @param options With `answer`, a second mod, there are no targets: two batteries each fire half of the
   * rockets up the field. Fuses are off, or the first interceptors would leave nothing to scan for.
   */
  constructor(mod, { rockets, walls = 0, params = {}, answer, ruleset = "classic" }) {
    const seats = answer ? [battery("red", -500), battery("blue", 500)] : [shooter, ...targets];
    const setup = { seed: 1, rules: { ...RULESETS[ruleset], ...OWN_RULES }, bounds: BOUNDS, spawns: [], seats };
    this.match = new Match(engine, { ...setup, walls: scatterWalls(walls) });
    this.rockets = rockets;
    this.spread = answer ? 0.6 : Math.PI;
    this.random = new Random(1, "headings");
    this.ids = [mod, answer].flatMap((each) => each?.source.id ?? []);
    for (const each of [mod, answer]) if (each) this.match.apply({ type: "load", mod: each });
    this.match.apply({ type: "params", id: this.ids[0], values: params });
    this.flying = this.ids.map(() => 0);
  }

  /** Few at a time, so that launches are spread evenly and rockets do not all end together. */
  launch() {
    const { match, rockets, random, ids, flying, spread } = this;
    const wanted = rockets / ids.length;
    for (const [seat, mod] of ids.entries()) {
      const due = Math.min(wanted - flying[seat], wanted / (match.tick < 150 ? 150 : 50));
      for (let shot = 0; shot < due; shot++) {
        match.apply({ type: "shot", seat, mod, heading: random.between(-spread, spread) - Math.PI / 2 });
        flying[seat]++;
      }
    }
  }

  step() {
    this.launch();
    this.advance();
  }

  advance() {
    this.match.step();
    for (const item of this.match.events) if (item.type === "ended") this.flying[item.rocket.seat]--;
  }

  /** Returns microseconds a rocket. */
  time(ticks) {
    let flown = 0;
    const start = performance.now();
    for (let tick = 0; tick < ticks; tick++) {
      this.launch();
      flown += this.match.rockets.length;
      this.advance();
    }
    return ((performance.now() - start) * 1000) / flown;
  }

  close() {
    const faulty = this.match.mods.mods().find(({ faults, usage }) => faults.length > 0 || usage.throttledTicks > 0);
    if (faulty) throw new Error(`${faulty.id} did not fly cleanly: ${JSON.stringify(faulty.faults)}`);
    this.match.close();
  }
}
