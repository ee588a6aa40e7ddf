// A turret shoots down drones. The game moves everything, and a mod steers each rocket.
import Phaser from "phaser";
import { type Body, createRocket, createRuntime, type Outcome, type Rocket, steer } from "rocketthink/runtime";
import { loadMods } from "rocketthink/vite/mods";

const MOD = "homer";
const [WIDTH, HEIGHT] = [800, 480];
const TURRET = { x: WIDTH / 2, y: HEIGHT - 20 };
const status = document.querySelector("#status") as HTMLElement;
const faults = document.querySelector("#faults") as HTMLElement;

const runtime = await createRuntime({
  // Faults hold a mod's own text, so they go in textContent and never in innerHTML.
  onFault: ({ mod, file, line, message }) => faults.append(`${file ? `${file}:${line}` : mod}: ${message}\n`),
});
loadMods(runtime, () => {
  if (runtime.mods().every((mod) => mod.faults.length === 0)) faults.textContent = "";
});
runtime.setDrawing(true);

const world = {
  time: 0,
  dt: 1 / 60,
  limits: { maxAccel: 900, minSpeed: 10, maxSpeed: 600 },
  walls: [],
  bounds: null,
  players: [] as Body[],
  rockets: [] as Rocket[],
};
// The turret's id is 1. Ids are never reused, and both lists stay in id order.
let lastId = 1;
let score = 0;

function fire(aim: { x: number; y: number }): void {
  const heading = Math.atan2(aim.y - TURRET.y, aim.x - TURRET.x);
  const { speed } = runtime.airframe(MOD);
  const rocket = createRocket({ id: ++lastId, owner: 1, team: "turret", position: TURRET, heading, speed });
  world.rockets.push(rocket);
  runtime.launch(MOD, rocket);
}

function outcomeOf(rocket: Rocket): Outcome | undefined {
  const victim = world.players.find(({ x, y, radius }) => Math.hypot(x - rocket.x, y - rocket.y) < radius);
  if (victim) return { reason: "hit", victim };
  return rocket.age > runtime.airframe(MOD).lifetime ? { reason: "expired", victim: null } : undefined;
}

function tick(): void {
  if (world.players.length < 3) {
    const [y, vx] = [Phaser.Math.Between(30, 200), Phaser.Math.Between(40, 110)];
    world.players.push({ id: ++lastId, team: "drones", x: 0, y, vx, vy: 0, radius: 14, health: 1 });
  }
  runtime.guide(world);
  for (const rocket of world.rockets) {
    steer(rocket, world.limits, world.dt);
    rocket.age += world.dt;
  }
  for (const body of [...world.players, ...world.rockets]) {
    body.x += body.vx * world.dt;
    body.y += body.vy * world.dt;
  }
  world.time += world.dt;
  world.rockets = world.rockets.filter((rocket) => {
    const outcome = outcomeOf(rocket);
    if (outcome) runtime.end(rocket, outcome);
    if (outcome?.victim) score++;
    world.players = world.players.filter((drone) => drone !== outcome?.victim);
    return !outcome;
  });
  world.players = world.players.filter(({ x }) => x < WIDTH);
  runtime.finish(world);
}

function describe(rocket: Rocket): string {
  const heading = Math.round(Phaser.Math.RadToDeg(Math.atan2(rocket.vy, rocket.vx)));
  const state = runtime.stateOf(rocket).map(([path, value]) => `, ${path} ${value}`);
  return `Rocket ${rocket.id}: heading ${heading}°${state.join("")}`;
}

class Sky extends Phaser.Scene {
  private pen!: Phaser.GameObjects.Graphics;
  private unspent = 0;

  create(): void {
    this.pen = this.add.graphics();
    this.input.on("pointerdown", fire);
  }

  override update(_now: number, milliseconds: number): void {
    for (this.unspent += milliseconds / 1000; this.unspent >= world.dt; this.unspent -= world.dt) tick();
    const pen = this.pen.clear().lineStyle(1, 0x3fb950);
    pen.fillStyle(0x8b949e).fillCircle(TURRET.x, TURRET.y, 12);
    for (const { x, y, radius } of world.players) pen.fillStyle(0xff7b72).fillCircle(x, y, radius);
    for (const rocket of world.rockets) {
      pen.fillStyle(0xffd866).fillCircle(rocket.x, rocket.y, 4);
      for (const { kind, numbers } of runtime.shapesOf(rocket)) {
        const [x = 0, y = 0, toX = x, toY = y] = numbers;
        if (kind === "path") pen.lineBetween(x, y, toX, toY);
      }
    }
    status.textContent = [`Score ${score}`, ...world.rockets.map(describe)].join("\n");
  }
}

new Phaser.Game({ parent: "game", width: WIDTH, height: HEIGHT, backgroundColor: "#161b22", scene: Sky });
