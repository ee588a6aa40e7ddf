/** An opponent. It plays through the same Input as a person, and skill is only how soon and how well it reacts. */

import { type Body, cos, length, type Point, type Random, sin } from "#runtime";
import { run } from "./movement.ts";
import { canWalk, distance, isInSight, navigatorFor } from "./navigation.ts";
import { BLAST_RADIUS, GUN, toTicks } from "./rules.ts";
import { NO_INPUT, type PlayerInput, type Skill } from "./setup.ts";
import type { ArenaRocket, Controller, MatchView, Player, Seat } from "./state.ts";
import { detectThreat } from "./threats.ts";

interface SkillLevel {
  /** Seconds between decisions, and the least between shots. */
  readonly reaction: number;
  readonly patience: number;
  /** In radians, either way. */
  readonly aimError: number;
  /** How much of the true lead it takes. */
  readonly lead: number;
  readonly pace: number;
  /** The chance of answering a rocket with the dash and the gun. */
  readonly reflex: number;
}

const SKILL_LEVELS: Record<Skill, SkillLevel> = {
  easy: { reaction: 0.5, patience: 2.6, aimError: 0.16, lead: 0.3, pace: 0.65, reflex: 0 },
  normal: { reaction: 0.25, patience: 1.5, aimError: 0.08, lead: 0.7, pace: 0.85, reflex: 0.35 },
  hard: { reaction: 0.1, patience: 0.8, aimError: 0.03, lead: 1, pace: 1, reflex: 0.75 },
};

const FIGHTING_RANGE = { min: 320, max: 650 };
const FIRING_RANGE = { min: BLAST_RADIUS, max: 1100 };
const NOTICE_RANGE = 520;
const COVER_RANGE = 170;
const LOW_HEALTH = 60;
const STRIDE = 110;

const nearestTo = <Thing extends Point>(from: Point, things: readonly Thing[]): Thing | undefined =>
  things.reduce<Thing | undefined>(
    (best, thing) => (best && distance(from, best) <= distance(from, thing) ? best : thing),
    undefined,
  );

interface BotMemory {
  /** It can be a player, who is then followed as they move. */
  stop: Point | undefined;
  stroll: { readonly goal: Point; readonly until: number } | undefined;
  side: number;
  decideAt: number;
  fireAt: number;
  /** The last rocket that it noticed. Each gets one roll, or a bot with more decisions would get more chances. */
  noticed: number;
  isSharp: boolean;
}

/** With no mods it moves and dodges, and never attacks. */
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
    this.memory = { stop: undefined, stroll: undefined, side: 1, decideAt: 0, fireAt, noticed: 0, isSharp: false };
  }

  play(seat: Seat, view: MatchView): void {
    const { player } = seat;
    const isFighting = !view.ceasefire && this.mods.length > 0;
    const enemies = view.players.filter(({ team }) => team !== player.team);
    const target = nearestTo(
      player,
      enemies.filter((enemy) => distance(player, enemy) < FIRING_RANGE.max && isInSight(player, enemy, view)),
    );
    const threat = view.ceasefire ? undefined : detectThreat(player, view, NOTICE_RANGE);
    if (view.tick >= this.memory.decideAt || (this.memory.stop && distance(player, this.memory.stop) < 8)) {
      this.memory.decideAt = view.tick + toTicks(this.level.reaction);
      const goal =
        (threat && this.evade(player, threat, view)) ||
        (isFighting && this.fight(player, target, enemies, view)) ||
        this.wander(player, view);
      this.memory.stop = navigatorFor(view).nextStop(player, goal) ?? this.wander(player, view);
    }

    const stop = this.memory.stop ?? player;
    const scale = this.level.pace / (distance(player, stop) || 1);
    const { x: aimX, y: aimY } = target ?? stop;
    const walk = { ...NO_INPUT, moveX: (stop.x - player.x) * scale, moveY: (stop.y - player.y) * scale, aimX, aimY };
    const reflex = threat && this.answerThreat(seat, threat, view, isFighting);
    seat.input = { ...walk, ...(reflex || (isFighting && target && this.shoot(seat, target, view))) };
    run(player, walk.moveX, walk.moveY);
  }

  /** A step to one side of a line, on whichever side there is room. */
  private sidestep(
    player: Player,
    alongX: number,
    alongY: number,
    closing: number,
    view: MatchView,
  ): Point | undefined {
    // Two who share a spot have no line between them.
    if (alongX === 0 && alongY === 0) return undefined;
    const scale = STRIDE / length(alongX, alongY);
    for (const side of [this.memory.side, -this.memory.side]) {
      const step = {
        x: player.x + (alongX * closing - alongY * side) * scale,
        y: player.y + (alongY * closing + alongX * side) * scale,
      };
      if (!canWalk(player, step, view)) continue;
      this.memory.side = side;
      return step;
    }
    return undefined;
  }

  private cover(player: Player, from: Body, view: MatchView): Point | undefined {
    const near = navigatorFor(view).corners.filter((corner) => distance(player, corner) < COVER_RANGE);
    return nearestTo(
      player,
      near.filter((corner) => !isInSight(from, corner, view) && canWalk(player, corner, view)),
    );
  }

  private evade(player: Player, threat: ArenaRocket, view: MatchView): Point | undefined {
    if (!isInSight(threat, player, view)) return undefined;
    this.memory.side = threat.vx * (player.y - threat.y) - threat.vy * (player.x - threat.x) < 0 ? -1 : 1;
    return this.cover(player, threat, view) ?? this.sidestep(player, threat.vx, threat.vy, 0, view);
  }

  private fight(
    player: Player,
    target: Player | undefined,
    enemies: readonly Player[],
    view: MatchView,
  ): Point | undefined {
    const pickup =
      player.health < LOW_HEALTH &&
      nearestTo(
        player,
        view.pickups.filter(({ readyAt }) => readyAt <= view.tick),
      );
    if (pickup) return pickup;
    if (!target) return nearestTo(player, enemies);
    if (this.random.next() < this.level.reaction / 1.5) this.memory.side = -this.memory.side;
    const range = distance(player, target);
    const closing = range > FIGHTING_RANGE.max ? 1 : range < FIGHTING_RANGE.min ? -1 : 0;
    return this.sidestep(player, target.x - player.x, target.y - player.y, closing, view);
  }

  private wander(player: Player, view: MatchView): Point {
    const { random } = this;
    const { stroll } = this.memory;
    if (
      stroll &&
      view.tick < stroll.until &&
      distance(player, stroll.goal) > player.radius &&
      canWalk(player, stroll.goal, view)
    )
      return stroll.goal;
    for (let far = 600; far > 40; far *= 0.8) {
      const heading = random.between(0, 2 * Math.PI);
      const goal = { x: player.x + cos(heading) * far, y: player.y + sin(heading) * far };
      if (!canWalk(player, goal, view)) continue;
      this.memory.stroll = { goal, until: view.tick + toTicks(3) };
      return goal;
    }
    return { x: player.x, y: player.y };
  }

  private aimAt(from: Point, { x, y }: Point): Pick<PlayerInput, "aimX" | "aimY"> {
    const error = this.random.between(-1, 1) * this.level.aimError;
    return { aimX: x - (y - from.y) * error, aimY: y + (x - from.x) * error };
  }

  private answerThreat(
    seat: Seat,
    threat: ArenaRocket,
    view: MatchView,
    isArmed: boolean,
  ): Partial<PlayerInput> | undefined {
    const { memory } = this;
    if (memory.noticed !== threat.id) memory.isSharp = this.random.next() < this.level.reflex;
    memory.noticed = threat.id;
    const range = distance(seat.player, threat);
    if (!memory.isSharp || !isInSight(seat.player, threat, view)) return undefined;
    // It has one answer to each rocket.
    const canDash = view.tick >= seat.dashAt;
    const canShoot = !canDash && isArmed && view.tick >= seat.gunAt;
    if (!(canDash && range < threat.speed * 0.28) && !(canShoot && range < GUN.range * 0.8)) return undefined;
    memory.isSharp = false;
    return canDash ? { dash: true } : { gun: true, ...this.aimAt(seat.player, threat) };
  }

  private shoot({ player, readyAt }: Seat, target: Player, view: MatchView): Partial<PlayerInput> | undefined {
    const range = distance(player, target);
    if (view.tick < Math.max(this.memory.fireAt, readyAt)) return undefined;
    this.memory.fireAt = view.tick + toTicks(this.level.patience * this.random.between(1, 1.4));
    if (range < FIRING_RANGE.min) return { gun: true, ...this.aimAt(player, target) };
    const mod = this.mods[Math.floor(this.random.next() * this.mods.length)] ?? "";
    const seconds = (this.level.lead * range) / (view.airframeOf(mod).speed || 1);
    const ahead = { x: target.x + target.vx * seconds, y: target.y + target.vy * seconds };
    return { fire: true, mod, ...this.aimAt(player, isInSight(player, ahead, view) ? ahead : target) };
  }
}
