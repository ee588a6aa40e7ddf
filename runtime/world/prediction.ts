/**
 * Flies a copy of a rocket through sequences of commands, with the steering and the wall tests of the match's own step.
 * It reads only the rocket and the terrain, both of which a mod knows exactly.
 */
import { MutablePoint } from "../common/math.ts";
import { MISS } from "./geometry.ts";
import type { Work } from "./raycast.ts";
import { RocketBody } from "./rocket.ts";
import { setCommand, steer } from "./steering.ts";
import type { Command, Limits, Point, Rect, Rocket, World } from "./types.ts";
import { leaveWalls, meetWall } from "./wall-contact.ts";
import { gridOf, sweepTerrain } from "./wall-grid.ts";

export interface PredictionQuery {
  readonly kind: Exclude<Command["kind"], "coast">;
  /** One sequence after another. They are all valid commands. */
  readonly commands: Float64Array;
  /** For how many ticks each command of a sequence stands. */
  readonly ticks: readonly number[];
  readonly ticksPerStep: number;
  readonly target: { readonly position: Point; readonly velocity: Point } | undefined;
  readonly wantsPath: boolean;
}

/** The prices of a step, by what its steering takes. Aiming may need an arctangent, and a new turn a sine and cosine. */
const STEP_OPS = { turn: 4, accelerate: 6, steerAlong: 11, steerTo: 11 } as const;
const LAG_OPS = 2;
const COMMAND_OPS = 10;
const SEQUENCE_OPS = 12;
const SWEEP_OPS = 5;
const WALL_TEST_OPS = 3;
/** For each wall that a rocket bounces off or sticks to. */
const REBOUND_OPS = 40;
/** The price of a point of a path, beyond that of the vector that the mod is given. */
const PATH_OPS = 3;
/** With more walls than this, measuring the distance to them all would cost more than the sweeps that it saves. */
const MAX_WALLS_FOR_CLEARANCE = 64;
/** Far more than the rounding errors of a whole flight. */
const CLEARANCE_MARGIN = 0.01;

/** Some processors take a hundred times longer over a subnormal product than the mod has paid for. */
const flush = (value: number): number => (Math.abs(value) < 1e-60 ? 0 : value);

class PredictedRocket extends RocketBody {
  onWall: NonNullable<Rocket["onWall"]> = "explode";
}

/** After `fly`, its public fields describe that flight. */
export class Predictor {
  readonly rocket = new PredictedRocket({
    id: 0,
    owner: 0,
    team: "",
    position: { x: 0.5, y: 0.5 },
    heading: 1,
    speed: 0.5,
  });
  hitsWall = false;
  time = Number.NaN;
  missSquared = Number.NaN;
  missTime = Number.NaN;
  path: Point[] | undefined = undefined;
  private readonly target = new MutablePoint();
  private readonly targetVelocity = new MutablePoint();
  private hasTarget = false;
  /** The length of the current step, and the part of it that the rocket flies straight. Fields save V8 boxing them. */
  private dt = Number.NaN;
  private from = Number.NaN;
  private to = Number.NaN;
  /** How far the rocket can still move on each axis without meeting a wall. */
  private clearance = Number.NaN;

  private begin(start: Rocket, { target, wantsPath }: PredictionQuery): void {
    const { rocket } = this;
    rocket.x = flush(start.x);
    rocket.y = flush(start.y);
    rocket.vx = flush(start.vx);
    rocket.vy = flush(start.vy);
    rocket.forward.x = flush(start.forward.x);
    rocket.forward.y = flush(start.forward.y);
    rocket.speed = start.speed;
    rocket.laggedAlong = start.laggedAlong ?? 0;
    rocket.laggedAcross = start.laggedAcross ?? 0;
    rocket.isStuck = this.hitsWall = start.isStuck ?? false;
    rocket.onWall = start.onWall ?? "explode";
    this.hasTarget = target !== undefined;
    if (target) {
      this.target.x = flush(target.position.x);
      this.target.y = flush(target.position.y);
      this.targetVelocity.x = flush(target.velocity.x);
      this.targetVelocity.y = flush(target.velocity.y);
    }
    this.missSquared = Number.POSITIVE_INFINITY;
    this.time = this.missTime = this.dt = this.from = this.to = this.clearance = 0;
    this.path = wantsPath ? [new MutablePoint(rocket.x, rocket.y)] : undefined;
    this.approach();
  }

  /** Records the nearest approach to the target on the straight leg between `from` and `to`. */
  private approach(): void {
    if (!this.hasTarget) return;
    const { rocket, target, targetVelocity } = this;
    const start = this.time + this.dt * this.from;
    const x = rocket.x - target.x - targetVelocity.x * start;
    const y = rocket.y - target.y - targetVelocity.y * start;
    const vx = rocket.vx - targetVelocity.x;
    const vy = rocket.vy - targetVelocity.y;
    const closing = -(x * vx + y * vy);
    const seconds = closing > 0 ? Math.min(closing / (vx * vx + vy * vy), this.dt * (this.to - this.from)) : 0;
    const squared = (x + vx * seconds) * (x + vx * seconds) + (y + vy * seconds) * (y + vy * seconds);
    if (!(squared < this.missSquared)) return;
    this.missSquared = squared;
    this.missTime = start + seconds;
  }

  /** Sets `clearance` to how far the rocket is from the nearest wall, along whichever axis that is farther. */
  private measureClearance({ walls, bounds }: World): void {
    const { x, y } = this.rocket;
    let least = bounds
      ? Math.min(x - bounds.x, bounds.x + bounds.width - x, y - bounds.y, bounds.y + bounds.height - y)
      : MISS;
    for (let index = 0; index < walls.length; index++) {
      const wall = walls[index] as Rect;
      const halfWidth = wall.width / 2;
      const halfHeight = wall.height / 2;
      const across = Math.abs(x - wall.x - halfWidth) - halfWidth;
      if (across < least) least = Math.min(least, Math.max(across, Math.abs(y - wall.y - halfHeight) - halfHeight));
    }
    this.clearance = least - CLEARANCE_MARGIN;
  }

  /** Sets `to` to the fraction of the step at which the rocket meets a wall, and returns whether it does. */
  private findWall(world: World, work: Work): boolean {
    const { rocket, dt } = this;
    const { walls } = world;
    const move = Math.max(Math.abs(rocket.vx), Math.abs(rocket.vy)) * dt;
    this.to = 1;
    // Most steps are far from any wall, and need no sweep until the rocket has used up its clearance.
    if (move >= this.clearance && walls.length <= MAX_WALLS_FOR_CLEARANCE) {
      this.measureClearance(world);
      work.left -= 1 + (walls.length >> 1);
    }
    this.clearance -= move;
    if (this.clearance > 0) return false;
    const fraction = sweepTerrain(rocket.x, rocket.y, rocket.vx * dt, rocket.vy * dt, world, 0);
    work.left -= SWEEP_OPS + WALL_TEST_OPS * gridOf(walls).takeWork();
    if (fraction !== MISS) this.to = fraction;
    return fraction !== MISS;
  }

  /** Bounces or sticks the rocket, and returns whether it flies on. */
  private rebound(world: World, work: Work): boolean {
    const { rocket, dt } = this;
    const onLeg = (from: number, to: number): boolean => {
      work.left -= REBOUND_OPS;
      this.from = from;
      this.to = to;
      this.approach();
      return false;
    };
    const fliesOn =
      meetWall(rocket, dt * this.to, world) && !rocket.isStuck && leaveWalls(rocket, this.to, dt, world, onLeg);
    this.from = 0;
    work.left -= REBOUND_OPS + WALL_TEST_OPS * gridOf(world.walls).takeWork();
    return fliesOn;
  }

  private step(world: World, limits: Limits, work: Work): void {
    const { rocket, dt } = this;
    rocket.laggedAlong = flush(rocket.laggedAlong);
    rocket.laggedAcross = flush(rocket.laggedAcross);
    steer(rocket, limits, dt);
    const meetsWall = this.findWall(world, work);
    this.approach();
    const rebounds = meetsWall && rocket.onWall !== "explode";
    this.hitsWall = meetsWall && !(rebounds && this.rebound(world, work));
    const fraction = this.hitsWall ? this.to : 1;
    this.time += dt * fraction;
    // A rebound that ends the flight has put the rocket at the wall already.
    if (!(rebounds && this.hitsWall)) {
      rocket.x += rocket.vx * dt * fraction;
      rocket.y += rocket.vy * dt * fraction;
    }
    if (!this.path) return;
    this.path.push(new MutablePoint(rocket.x, rocket.y));
    work.left -= PATH_OPS;
  }

  /** Flies the sequence whose first number is at `first`. It stops early if `work` runs out. */
  fly(start: Rocket, world: World, query: PredictionQuery, first: number, work: Work): void {
    const { kind, commands, ticks, ticksPerStep } = query;
    const limits = start.ownLimits ?? world.limits;
    const stepOps = STEP_OPS[kind] + (limits.lag ? LAG_OPS : 0);
    this.begin(start, query);
    // Sweeps that the game or another mod made are not this mod's to pay for.
    gridOf(world.walls).takeWork();
    work.left -= SEQUENCE_OPS;
    let at = first;
    let flown = 0;
    for (let index = 0; index < ticks.length && !this.hitsWall && work.left >= 0; index++) {
      const x = commands[at++] as number;
      const y = kind === "turn" ? 0 : (commands[at++] as number);
      const { command } = this.rocket;
      setCommand(command, kind, x, y);
      command.x = flush(command.x);
      command.y = flush(command.y);
      work.left -= COMMAND_OPS;
      for (let left = ticks[index] as number; left > 0 && !this.hitsWall && work.left >= 0; left -= ticksPerStep) {
        const stepTicks = Math.min(left, ticksPerStep);
        this.dt = stepTicks * world.dt;
        this.step(world, limits, work);
        flown += stepTicks;
        work.left -= stepOps;
      }
    }
    // Dividing gives 0.07 for seven ticks of 0.01, where adding them up does not.
    if (!this.hitsWall) this.time = flown / (1 / world.dt);
  }
}
