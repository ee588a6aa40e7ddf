/**
 * The whole game, with no screen and no clock. Every front end calls `step`.
 *
 * Nothing here may use `Math.sin`, `Math.hypot`, `**` or `Math.random`: a match must give the same hash in
 * every JavaScript engine, and those differ between them.
 */

import { Hash, Random } from "../../runtime/common/hash.ts";
import { atan2, length } from "../../runtime/common/math.ts";
import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { ParamValues } from "../../runtime/loader/params.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import type { Airframe } from "../../runtime/sandbox/description.ts";
import { ModHost } from "../../runtime/scheduler/mod-runtime.ts";
import type { Body, Point, Rect } from "../../runtime/world/types.ts";
import { collectPickups, dash, fireGun } from "./abilities.ts";
import { type Ending, resolveImpacts } from "./blasts.ts";
import { Crowd } from "./broad-phase.ts";
import { steerAndCollide } from "./collisions.ts";
import { createPilot } from "./controllers.ts";
import { planMove } from "./movement.ts";
import {
  clampAirframe,
  DT,
  PLAYER_RADIUS,
  REFIRE_SECONDS,
  RESPAWN_SECONDS,
  type Rules,
  SPAWN_HEALTH,
  toSeconds,
  toTicks,
} from "./rules.ts";
import { createSalvo } from "./salvo.ts";
import { hasReachedLimit } from "./scoring.ts";
import { BUTTONS, type MatchEvent, type MatchSetup, NO_INPUT, type SeatSetup, type Shot } from "./setup.ts";
import type { ArenaRocket, ArenaView, News, Pickup, Player, Seat } from "./state.ts";

export class Match implements ArenaView {
  readonly dt = DT;
  readonly setup: MatchSetup;
  readonly limits: Rules;
  readonly walls: readonly Rect[];
  readonly bounds: Rect | null;
  readonly mods: ModHost;
  readonly seats: readonly Seat[];
  readonly pickups: readonly Pickup[];
  players: Player[] = [];
  rockets: ArenaRocket[] = [];
  /** What happened in the last step. */
  news: News[] = [];
  tick = 0;
  ceasefire = false;
  /** It has reached its frag or time limit, and should be stepped no further. */
  isOver = false;
  /** Told of every event, before it takes effect. */
  onEvent: ((event: MatchEvent) => void) | undefined;
  lastId = 0;
  readonly history = new Hash();
  readonly random: Random;
  private readonly airframes = new WeakMap<Airframe, Airframe>();

  constructor(engine: Engine, setup: MatchSetup, onLog?: (line: LogLine) => void) {
    const { seed, rules } = setup;
    this.setup = setup;
    this.limits = rules;
    this.walls = setup.walls;
    this.bounds = setup.bounds;
    this.pickups = (setup.pickups ?? []).map(({ x, y }) => ({ x, y, readyAt: 0 }));
    this.random = new Random(seed, "/spawns");
    this.mods = new ModHost(engine, { seed, budget: rules, onLog });
    this.seats = setup.seats.map((seat, index) => this.createSeat(seat, index));
  }

  private createSeat(setup: SeatSetup, index: number): Seat {
    const random = new Random(this.setup.seed, `/seat/${index}`);
    const seat: Seat = {
      index,
      setup,
      random,
      pilot: createPilot(setup, random),
      player: this.spawn(index, setup, setup.position ?? this.pickSpawn()),
      input: NO_INPUT,
      pressed: new Set(),
      aim: { x: 0, y: 0 },
      readyAt: 0,
      dashAt: 0,
      gunAt: 0,
      frags: 0,
      deaths: 0,
    };
    if (setup.control.type === "vacant") this.remove(seat.player);
    return seat;
  }

  get time(): number {
    return toSeconds(this.tick);
  }

  /** Of every body's position and health at every tick so far. */
  get hash(): string {
    return this.history.toString();
  }

  step(events: readonly MatchEvent[] = []): void {
    this.news = [];
    for (const event of events) this.apply(event);
    for (const seat of this.seats) {
      this.play(seat);
      if (seat.pressed.size > 0) seat.pressed.clear();
    }
    collectPickups(this, this.news);
    this.mods.guide(this);
    this.advance();
    this.buryTheDead();
    this.mods.finish(this);
    this.isOver = hasReachedLimit(this.setup, this.seats, this.tick);
  }

  /** Events other than shots may also be applied between steps, which comes to the same as giving them to the next. */
  apply(event: MatchEvent): void {
    this.onEvent?.(event);
    if (event.type === "shot") this.launch(event);
    else if (event.type === "load") this.mods.load(event.mod);
    else if (event.type === "unload") this.mods.unload(event.id);
    else if (event.type === "params") this.mods.setParams(event.id, event.values);
    else if (event.type === "drawing") this.mods.setDrawing(event.enabled);
    else if (event.type === "ceasefire") this.ceasefire = event.enabled;
    else if (event.type === "seat") this.handOver(this.seat(event.seat), event.setup);
    else {
      const seat = this.seat(event.seat);
      seat.input = event.input;
      for (const button of BUTTONS) if (event.input[button]) seat.pressed.add(button);
    }
  }

  private handOver(seat: Seat, setup: SeatSetup): void {
    const isSameTeam = setup.team === seat.setup.team;
    if (!isSameTeam || setup.control.type === "vacant") this.remove(seat.player);
    if (!isSameTeam) seat.frags = seat.deaths = 0;
    seat.setup = setup;
    seat.pilot = createPilot(setup, seat.random);
    seat.input = NO_INPUT;
    seat.pressed.clear();
    this.mods.keepTeams(this.seats.map(({ setup: { team } }) => team));
  }

  private remove(player: Player): void {
    player.health = Math.min(player.health, 0);
    this.players = this.players.filter((other) => other !== player);
  }

  close(): void {
    this.mods.close();
  }

  seat(index: number): Seat {
    const seat = this.seats[index];
    if (!seat) throw new RangeError(`The match has no seat ${index}`);
    return seat;
  }

  /** Any of the half of the spawn points that are farthest from everyone, but not one that is stood on. */
  private pickSpawn(): Point {
    const room = (spawn: Point): number =>
      Math.min(Number.MAX_VALUE, ...this.players.map(({ x, y }) => length(x - spawn.x, y - spawn.y)));
    const ranked = this.setup.spawns.toSorted((a, b) => room(b) - room(a));
    const vacant = ranked.filter((spawn) => room(spawn) > 2 * PLAYER_RADIUS).length;
    return ranked[Math.floor(this.random.next() * Math.min(vacant, ranked.length / 2))] ?? { x: 0, y: 0 };
  }

  private spawn(
    seat: number,
    { team, velocity = { x: 0, y: 0 }, health = SPAWN_HEALTH }: SeatSetup,
    { x, y }: Point,
  ): Player {
    const body = { id: ++this.lastId, team, x, y, vx: velocity.x, vy: velocity.y, radius: PLAYER_RADIUS, health };
    const player = { ...body, seat, drive: { ...velocity }, shove: { x: 0, y: 0 } };
    this.players.push(player);
    return player;
  }

  private play(seat: Seat): void {
    if (seat.setup.control.type === "vacant") return;
    if (seat.player.health <= 0) {
      // One who was shot in this very tick has not been counted among the dead yet.
      if (this.tick < seat.readyAt || this.setup.spawns.length === 0 || this.players.includes(seat.player)) return;
      seat.player = this.spawn(seat.index, seat.setup, this.pickSpawn());
    }
    seat.pilot.play(seat, this);
    const { player, input, aim, pressed } = seat;
    aim.x = Math.round(input.aimX);
    aim.y = Math.round(input.aimY);
    if ((input.dash || pressed.has("dash")) && this.tick >= seat.dashAt) dash(seat, this, this.news);
    planMove(player, this);
    if ((input.gun || pressed.has("gun")) && this.tick >= seat.gunAt) fireGun(seat, this, this.news);
    if (!(input.fire || pressed.has("fire")) || this.tick < seat.readyAt) return;
    seat.readyAt = this.tick + toTicks(REFIRE_SECONDS);
    this.launch({ seat: seat.index, mod: input.mod, heading: atan2(aim.y - player.y, aim.x - player.x), aim });
  }

  /** All the rockets that have the same airframe share one object. */
  private airframe(mod: string, params?: ParamValues): Airframe {
    const asked = this.mods.airframe(mod, params);
    const airframe = this.airframes.get(asked) ?? clampAirframe(asked, this.limits);
    this.airframes.set(asked, airframe);
    return airframe;
  }

  launchSpeed(mod: string): number {
    return this.airframe(mod).speed;
  }

  private launch(shot: Shot): void {
    const { mod, params } = shot;
    const airframe = this.airframe(mod, params);
    if (this.rockets.length + airframe.salvo > this.limits.maxRockets) {
      this.news.push({ type: "refused", mod });
      return;
    }
    for (const rocket of createSalvo(shot, this.seat(shot.seat).player, airframe, this.lastId + 1, this.tick)) {
      this.lastId = rocket.id;
      this.rockets.push(rocket);
      this.mods.launch(mod, rocket, params);
      this.news.push({
        type: "launched",
        rocket,
        from: { x: rocket.x, y: rocket.y },
        heading: shot.heading,
        velocity: { x: rocket.vx, y: rocket.vy },
      });
    }
  }

  private move(body: Body, fraction: number): void {
    body.x += body.vx * DT * fraction;
    body.y += body.vy * DT * fraction;
    this.history.word(body.id).number(body.x).number(body.y);
  }

  /** Those that end go only as far as they got, and leave the list. */
  private moveRockets(endings: Ending[]): void {
    const { rockets, tick } = this;
    let ending = endings.sort((a, b) => b.rocket.id - a.rocket.id).pop();
    let kept = 0;
    for (const rocket of rockets) {
      let fraction = 1;
      if (rocket === ending?.rocket) {
        fraction = ending.fraction;
        ending = endings.pop();
      } else rockets[kept++] = rocket;
      this.move(rocket, fraction);
      rocket.age = toSeconds(tick - rocket.launchTick + fraction);
    }
    rockets.length = kept;
  }

  private advance(): void {
    const crowd = new Crowd(this);
    const impacts = steerAndCollide(this.rockets, this, crowd);
    const endings = impacts.length > 0 ? resolveImpacts(impacts, this, crowd, this.news) : undefined;
    for (const player of this.players) {
      this.move(player, 1);
      this.history.number(player.health);
    }
    this.moveRockets(endings ? [...endings.values()] : []);
    this.tick++;
    if (!endings) return;

    for (const { rocket, reason, victim, downed } of endings.values()) {
      // A copy, since `end` may have to wait for a later tick.
      const outcome = { reason, victim: victim && { ...victim } };
      this.mods.end(rocket, outcome);
      this.news.push({ type: "ended", rocket, outcome, downed });
    }
  }

  private buryTheDead(): void {
    for (const item of this.news) {
      if (item.type !== "killed") continue;
      const [victim, killer] = [this.seat(item.player.seat), this.seat(item.by.seat)];
      // A rocket can outlast its owner's stay in the seat.
      if (killer.setup.team === item.by.team) killer.frags += killer === victim ? -1 : 1;
      victim.deaths++;
      victim.readyAt = this.tick + toTicks(RESPAWN_SECONDS);
      this.remove(item.player);
    }
  }
}
