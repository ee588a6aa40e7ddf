/** A computer opponent. It uses the same PlayerInput as a person, and skill sets only how fast and well it plays. */

import { type Body, cos, length, type Point, type Random, sin } from "#runtime";
import { run } from "../players/movement.ts";
import { detectThreat } from "../players/threats.ts";
import { GUN, toTicks } from "../rules.ts";
import type { PlayerInput, Skill } from "../setup.ts";
import type { ArenaRocket, Controller, MatchWorld, Player, Seat } from "../state.ts";
import { minesNear, steerClear, wantsTrigger } from "./bot-tactics.ts";
import { canWalk, distance, isInSight, navigatorFor } from "./navigation.ts";

interface SkillLevel {
  /** The seconds between decisions. */
  readonly reaction: number;
  /** The least number of seconds between shots. */
  readonly shotDelay: number;
  /** The largest aiming error to either side, in radians. */
  readonly aimError: number;
  /** How far the bot leads a moving target, as a fraction of the correct lead. */
  readonly lead: number;
  /** The bot's speed, as a fraction of full running speed. */
  readonly pace: number;
  /** The probability that the bot reacts to a rocket with a flare, the dash or the gun. */
  readonly reflex: number;
}

const SKILL_LEVELS: Record<Skill, SkillLevel> = {
  easy: { reaction: 0.5, shotDelay: 2.6, aimError: 0.16, lead: 0.3, pace: 0.65, reflex: 0 },
  normal: { reaction: 0.25, shotDelay: 1.5, aimError: 0.08, lead: 0.7, pace: 0.85, reflex: 0.35 },
  hard: { reaction: 0.1, shotDelay: 0.8, aimError: 0.03, lead: 1, pace: 1, reflex: 0.75 },
};

const FIGHTING_RANGE = { min: 320, max: 650 };
const FIRING_RANGE = { max: 1100, overPits: 2000 };
const NOTICE_RANGE = 520;
const COVER_RANGE = 170;
const LOW_HEALTH = 60;
const SIDESTEP_DISTANCE = 110;
/** How long before a rocket would arrive a bot drops a flare. */
const FLARE_SECONDS = 0.7;

const nearestTo = <Thing extends Point>(from: Point, things: readonly Thing[]): Thing | undefined =>
  things.reduce<Thing | undefined>(
    (best, thing) => (best && distance(from, best) <= distance(from, thing) ? best : thing),
    undefined,
  );

/** Sight is the costly test, so it is made only for an enemy who is nearer than the best so far. */
function nearestInSight(player: Player, enemies: readonly Player[], world: MatchWorld): Player | undefined {
  let nearest: Player | undefined;
  let range: number = world.pits.length > 0 ? FIRING_RANGE.overPits : FIRING_RANGE.max;
  for (const enemy of enemies) {
    const far = distance(player, enemy);
    if (far >= range || !isInSight(player, enemy, world)) continue;
    nearest = enemy;
    range = far;
  }
  return nearest;
}

interface BotMemory {
  /** The waypoint that the bot is walking to. It can be a Player object, so that the bot follows a moving player. */
  stop: Point | undefined;
  /** The random destination of a wandering bot, and the tick at which the bot gives up on it. */
  stroll: { readonly goal: Point; readonly until: number } | undefined;
  side: number;
  decideAt: number;
  fireAt: number;
  /** The id of the last threat. Reflexes are rolled once per rocket, so that more decisions give no more chances. */
  noticed: number;
  /** Whether the bot passed that roll and has yet to react. */
  isSharp: boolean;
  /** Where the bot last put its crosshair, if rockets have seekers. */
  crosshair: Point | undefined;
}

/** A bot with no mods moves and dodges, but never attacks. */
export class Bot implements Controller {
  readonly memory: BotMemory;
  private readonly level: SkillLevel;

  constructor(
    skill: Skill,
    private readonly mods: readonly string[],
    private readonly random: Random,
  ) {
    this.level = SKILL_LEVELS[skill];
    const fireAt = toTicks(random.between(1, 2));
    const places = { stop: undefined, stroll: undefined, crosshair: undefined };
    this.memory = { ...places, side: 1, decideAt: 0, fireAt, noticed: 0, isSharp: false };
  }

  update(seat: Seat, world: MatchWorld): void {
    const { player } = seat;
    const isFighting = !world.ceasefire && this.mods.length > 0;
    const enemies = world.players.filter(({ team }) => team !== player.team);
    const target = nearestInSight(player, enemies, world);
    const threat = world.ceasefire ? undefined : detectThreat(player, world, NOTICE_RANGE);
    const isDeciding = world.tick >= this.memory.decideAt;
    if (isDeciding || (this.memory.stop && distance(player, this.memory.stop) < 8)) {
      this.memory.decideAt = world.tick + toTicks(this.level.reaction);
      const goal =
        (threat && this.evade(player, threat, world)) ||
        (isFighting && this.fight(player, target, enemies, world)) ||
        this.wander(player, world);
      this.memory.stop = navigatorFor(world).nextWaypoint(player, goal) ?? this.wander(player, world);
      // A crosshair that stayed on the target would tell `rocket.aim` exactly what the seeker can only estimate.
      const aim = world.hasSeekers && target ? this.aimAt(player, target) : undefined;
      this.memory.crosshair = aim && { x: aim.aimX, y: aim.aimY };
    }

    const stop = this.memory.stop ?? player;
    const scale = this.level.pace / (distance(player, stop) || 1);
    const move = { x: (stop.x - player.x) * scale, y: (stop.y - player.y) * scale };
    const mines = minesNear(player, world);
    steerClear(move, player, mines, world.limits);
    const { x: aimX, y: aimY } = (world.hasSeekers ? this.memory.crosshair : target) ?? stop;
    // A bot that watched for the moment in every tick would be a perfect fuse that costs nothing.
    const trigger = isDeciding && wantsTrigger(player, enemies, world);
    const { x: moveX, y: moveY } = move;
    // biome-ignore format: a literal with no spread is much quicker, and this runs for every bot in every tick.
    const walk = {
      moveX, moveY, aimX, aimY, fire: false, dash: false, gun: false, trigger, flare: false, pilot: false, mod: "",
    };
    const action =
      (threat && this.reactToThreat(seat, threat, world, isFighting)) ||
      (isFighting && isDeciding && this.clearMine(seat, mines, world)) ||
      (isFighting && target && this.shoot(seat, target, world));
    seat.input = action ? { ...walk, ...action } : walk;
    run(player, moveX, moveY, world.limits);
  }

  /** A bot that lingers near a mine shoots it sooner or later: a hard one in about a second, an easy one in several. */
  private clearMine(seat: Seat, mines: readonly Point[], world: MatchWorld): Partial<PlayerInput> | undefined {
    const mine = nearestTo(seat.player, mines);
    if (!mine || world.tick < seat.gunAt) return undefined;
    const { reaction, reflex } = this.level;
    return this.random.next() < reaction * (0.25 + reflex)
      ? { gun: true, ...this.aimAt(seat.player, mine) }
      : undefined;
  }

  /** Returns a point to one side of a line, on whichever side has room. */
  private sidestep(
    player: Player,
    alongX: number,
    alongY: number,
    closing: number,
    world: MatchWorld,
  ): Point | undefined {
    // Two bodies at the same position define no line.
    if (alongX === 0 && alongY === 0) return undefined;
    const scale = SIDESTEP_DISTANCE / length(alongX, alongY);
    for (const side of [this.memory.side, -this.memory.side]) {
      const step = {
        x: player.x + (alongX * closing - alongY * side) * scale,
        y: player.y + (alongY * closing + alongX * side) * scale,
      };
      if (!canWalk(player, step, world)) continue;
      this.memory.side = side;
      return step;
    }
    return undefined;
  }

  private findCover(player: Player, from: Body, world: MatchWorld): Point | undefined {
    const near = navigatorFor(world).corners.filter((corner) => distance(player, corner) < COVER_RANGE);
    return nearestTo(
      player,
      near.filter((corner) => !isInSight(from, corner, world) && canWalk(player, corner, world)),
    );
  }

  private evade(player: Player, threat: ArenaRocket, world: MatchWorld): Point | undefined {
    if (!isInSight(threat, player, world)) return undefined;
    this.memory.side = threat.vx * (player.y - threat.y) - threat.vy * (player.x - threat.x) < 0 ? -1 : 1;
    return this.findCover(player, threat, world) ?? this.sidestep(player, threat.vx, threat.vy, 0, world);
  }

  private fight(
    player: Player,
    target: Player | undefined,
    enemies: readonly Player[],
    world: MatchWorld,
  ): Point | undefined {
    const canReach = (goal: Point): boolean =>
      world.pits.length === 0 || navigatorFor(world).nextWaypoint(player, goal) !== undefined;
    const pickup =
      player.health < LOW_HEALTH &&
      nearestTo(
        player,
        world.pickups.filter((pickup) => pickup.readyAt <= world.tick && canReach(pickup)),
      );
    if (pickup) return pickup;
    if (!target) return nearestTo(player, enemies);
    if (this.random.next() < this.level.reaction / 1.5) this.memory.side = -this.memory.side;
    const range = distance(player, target);
    const closing = range > FIGHTING_RANGE.max ? 1 : range < FIGHTING_RANGE.min ? -1 : 0;
    const [x, y] = [target.x - player.x, target.y - player.y];
    const step = this.sidestep(player, x, y, closing, world);
    // At the edge of a pit the bot cannot close, and strafes along the edge instead.
    return step || world.pits.length === 0 ? step : this.sidestep(player, x, y, 0, world);
  }

  private wander(player: Player, world: MatchWorld): Point {
    const { random } = this;
    const { stroll } = this.memory;
    if (
      stroll &&
      world.tick < stroll.until &&
      distance(player, stroll.goal) > player.radius &&
      canWalk(player, stroll.goal, world)
    )
      return stroll.goal;
    for (let far = 600; far > 40; far *= 0.8) {
      const heading = random.between(0, 2 * Math.PI);
      const goal = { x: player.x + cos(heading) * far, y: player.y + sin(heading) * far };
      if (!canWalk(player, goal, world)) continue;
      this.memory.stroll = { goal, until: world.tick + toTicks(3) };
      return goal;
    }
    return { x: player.x, y: player.y };
  }

  private aimAt(from: Point, { x, y }: Point): Pick<PlayerInput, "aimX" | "aimY"> {
    const error = this.random.between(-1, 1) * this.level.aimError;
    return { aimX: x - (y - from.y) * error, aimY: y + (x - from.x) * error };
  }

  private reactToThreat(
    seat: Seat,
    threat: ArenaRocket,
    world: MatchWorld,
    isArmed: boolean,
  ): Partial<PlayerInput> | undefined {
    const { memory } = this;
    if (memory.noticed !== threat.id) memory.isSharp = this.random.next() < this.level.reflex;
    memory.noticed = threat.id;
    const range = distance(seat.player, threat);
    if (!memory.isSharp || !isInSight(seat.player, threat, world)) return undefined;
    // The bot reacts only once to each rocket, with the first that is ready of a flare, the dash and the gun.
    const canFlare = world.limits.flareLifetime > 0 && world.tick >= seat.flareAt;
    if (canFlare && range < threat.speed * FLARE_SECONDS) {
      memory.isSharp = false;
      return { flare: true };
    }
    const canDash = world.tick >= seat.dashAt;
    const canShoot = !canDash && isArmed && world.tick >= seat.gunAt;
    if (!(canDash && range < threat.speed * 0.28) && !(canShoot && range < GUN.range * 0.8)) return undefined;
    memory.isSharp = false;
    return canDash ? { dash: true } : { gun: true, ...this.aimAt(seat.player, threat) };
  }

  private shoot({ player, readyAt }: Seat, target: Player, world: MatchWorld): Partial<PlayerInput> | undefined {
    const range = distance(player, target);
    if (world.tick < Math.max(this.memory.fireAt, readyAt)) return undefined;
    this.memory.fireAt = world.tick + toTicks(this.level.shotDelay * this.random.between(1, 1.4));
    if (range < world.limits.blastRadius) return { gun: true, ...this.aimAt(player, target) };
    const mod = this.mods[Math.floor(this.random.next() * this.mods.length)] ?? "";
    const seconds = (this.level.lead * range) / (world.airframeOf(mod).speed || 1);
    const ahead = { x: target.x + target.vx * seconds, y: target.y + target.vy * seconds };
    return { fire: true, mod, ...this.aimAt(player, isInSight(player, ahead, world) ? ahead : target) };
  }
}
