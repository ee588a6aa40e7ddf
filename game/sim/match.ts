/**
 * The whole game, with no screen and no clock. Every front end calls `step`.
 *
 * Nothing here may use `Math.sin`, `Math.hypot`, `**` or `Math.random`: a match must give the same hash in
 * every JavaScript engine, and those differ between them.
 */

import {
  type Airframe,
  atan2,
  type Engine,
  Hash,
  type LogLine,
  ModRuntime,
  type ParamValues,
  type Point,
  type Random,
  type Rect,
  type Router,
} from "#runtime";
import { createController } from "./controllers/controllers.ts";
import { useCountermeasures } from "./controllers/countermeasures.ts";
import { navigatorFor } from "./controllers/navigation.ts";
import { assignPilot, runPilots, shotParamsOf } from "./controllers/pilots.ts";
import { applyMovement, collectPickups, fireGun, isDown, showReadiness } from "./players/abilities.ts";
import { dropFlare, moveFlares, planFlares } from "./players/flares.ts";
import { createPlayer } from "./players/player.ts";
import { chooseSide, pickAnySpawn, pickFarSpawn } from "./players/spawns.ts";
import { randomFor, streamOfMod } from "./random-streams.ts";
import { type GrantedAirframe, grantAirframe } from "./rockets/airframe.ts";
import { relayControls } from "./rockets/remote-control.ts";
import { stepRockets } from "./rockets/rocket-step.ts";
import { createSalvo, launchEvent } from "./rockets/salvo.ts";
import {
  DT,
  REFIRE_SECONDS,
  RESPAWN_SECONDS,
  type Rules,
  SPAWN_HEALTH,
  seekerOf,
  sensorOf,
  toSeconds,
  toTicks,
} from "./rules.ts";
import { hasReachedLimit } from "./scoring.ts";
import {
  BUTTONS,
  type MatchInput,
  type MatchSetup,
  NO_INPUT,
  type PlayerInput,
  type SeatSetup,
  type Shot,
} from "./setup.ts";
import { sidesOf } from "./sides.ts";
import type { ArenaRocket, Flare, MatchWorld, Pickup, Player, Seat, SimEvent } from "./state.ts";

export class Match implements MatchWorld {
  readonly dt = DT;
  readonly limits: Rules;
  readonly walls: readonly Rect[];
  readonly pits: readonly Rect[];
  readonly bounds: Rect | null;
  readonly hasSeekers: boolean;
  readonly mods: ModRuntime;
  readonly seats: Seat[] = [];
  readonly pickups: readonly Pickup[];
  players: Player[] = [];
  rockets: ArenaRocket[] = [];
  flares: Flare[] = [];
  /** What happened in the last step. */
  events: SimEvent[] = [];
  tick = 0;
  ceasefire = false;
  /** Whether the match has reached its frag or time limit. It should then be stepped no further. */
  isOver = false;
  /** Called with every input, before the input takes effect. */
  onInput: ((input: MatchInput) => void) | undefined;
  /** Called before the mods are unloaded, while their faults can still be read. */
  onClose: (() => void) | undefined;
  lastId = 0;
  readonly runningHash = new Hash();
  readonly random: Random;
  /** False only if relaying the controls would change nothing. That saves a pass over thousands of rockets. */
  private mayNeedRelay = true;
  private readonly sides: readonly (readonly Point[])[];
  private readonly airframes = new WeakMap<Airframe, GrantedAirframe>();

  constructor(
    engine: Engine,
    readonly setup: MatchSetup,
    onLog?: (line: LogLine) => void,
  ) {
    const { rules } = setup;
    this.limits = rules;
    this.walls = setup.walls;
    this.pits = setup.pits ?? [];
    this.sides = sidesOf(setup);
    this.bounds = setup.bounds;
    this.pickups = (setup.pickups ?? []).map(({ x, y }) => ({ x, y, readyAt: 0 }));
    this.random = randomFor(setup, "/spawns");
    const seeker = seekerOf(rules);
    this.hasSeekers = seeker !== undefined;
    this.mods = new ModRuntime(
      engine,
      { budget: rules, onLog },
      {
        seekers: seeker && { pilot: sensorOf(rules, seeker), rocket: seeker },
        randomFor: (stream): Random => randomFor(setup, stream),
        streamOfMod: (id): string => streamOfMod(setup, id),
      },
    );
    for (const [index, seat] of setup.seats.entries()) this.seats.push(this.createSeat(seat, index));
  }

  private createSeat(setup: SeatSetup, index: number): Seat {
    const random = randomFor(this.setup, `/seat/${index}`);
    const side = chooseSide(setup, this.seats, this.sides);
    const seat: Seat = {
      index,
      side,
      setup,
      random,
      controller: createController(setup, random),
      player: this.spawn(index, setup, setup.position ?? this.pickSpawn({ index, setup, side, deaths: 0 })),
      pilot: undefined,
      input: NO_INPUT,
      pressed: new Set(),
      aim: { x: 0, y: 0 },
      readyAt: 0,
      dashAt: 0,
      gunAt: 0,
      flareAt: 0,
      isTriggering: false,
      frags: 0,
      deaths: 0,
    };
    if (setup.control.type === "vacant") this.remove(seat.player);
    assignPilot(seat, setup.control, this.mods);
    return seat;
  }

  get router(): Router {
    return navigatorFor(this);
  }

  get time(): number {
    return toSeconds(this.tick);
  }

  /** A running hash of every body's position and every player's health, over all the ticks so far. */
  get hash(): string {
    return this.runningHash.toString();
  }

  step(inputs: readonly MatchInput[] = []): void {
    this.events = [];
    for (const input of inputs) this.apply(input);
    if (this.flares.length > 0) this.flares = this.flares.filter(({ endTick }) => this.tick < endTick);
    runPilots(this.seats, this, this.mods);
    for (const seat of this.seats) {
      if (seat.setup.control.type !== "vacant") {
        this.stepSeat(seat);
        planFlares(this.flares, seat, this);
      }
      if (seat.pressed.size > 0) seat.pressed.clear();
    }
    collectPickups(this, this.events);
    if (this.mayNeedRelay) this.mayNeedRelay = relayControls(this.rockets, this.seats, this.tick);
    stepRockets(this);
    moveFlares(this.flares);
    this.tick++;
    this.recordKills();
    this.mods.finish(this);
    this.isOver = hasReachedLimit(this.setup, this.seats, this.tick);
  }

  /** Any input but a shot may also be applied between steps, with the same effect as giving it to the next step. */
  apply(input: MatchInput): void {
    this.onInput?.(input);
    if (input.type === "shot") this.fire(input);
    else if (input.type === "load") this.mods.load(input.mod);
    else if (input.type === "unload") this.mods.unload(input.id);
    else if (input.type === "params") this.mods.setParams(input.id, input.values);
    else if (input.type === "drawing") this.mods.setDrawing(input.enabled);
    else if (input.type === "ceasefire") this.ceasefire = input.enabled;
    else if (input.type === "seat") this.reassign(this.seat(input.seat), input.setup);
    else this.setInput(this.seat(input.seat), input.input);
  }

  private setInput(seat: Seat, input: PlayerInput): void {
    if (seat.setup.control.type === "input")
      assignPilot(seat, input.pilot ? { type: "pilot", mod: input.mod } : seat.setup.control, this.mods);
    if (seat.pilot) return;
    seat.input = input;
    for (const button of BUTTONS) if (input[button]) seat.pressed.add(button);
  }

  private reassign(seat: Seat, setup: SeatSetup): void {
    const isSameTeam = setup.team === seat.setup.team;
    if (!isSameTeam || setup.control.type === "vacant") {
      this.remove(seat.player);
      this.flares = this.flares.filter((flare) => flare.seat !== seat.index);
    }
    if (!isSameTeam) seat.frags = seat.deaths = 0;
    if (!isSameTeam || seat.setup.control.type === "vacant")
      seat.side = chooseSide(setup, this.seats.toSpliced(seat.index, 1), this.sides);
    seat.setup = setup;
    seat.controller = createController(setup, seat.random);
    assignPilot(seat, setup.control, this.mods);
    seat.input = NO_INPUT;
    seat.isTriggering = false;
    seat.pressed.clear();
    this.mods.keepTeams(this.seats.map(({ setup: { team } }) => team));
  }

  private remove(player: Player): void {
    player.health = Math.min(player.health, 0);
    this.players = this.players.filter((other) => other !== player);
  }

  close(): void {
    this.onClose?.();
    this.mods.close();
  }

  seat(index: number): Seat {
    const seat = this.seats[index];
    if (!seat) throw new RangeError(`The match has no seat ${index}`);
    return seat;
  }

  private pickSpawn({ index, setup, side, deaths }: Pick<Seat, "index" | "setup" | "side" | "deaths">): Point {
    const spawns = this.sides[side] ?? [];
    if (this.sides.length === 1 && !this.limits.keyedRandom) return pickFarSpawn(spawns, this.players, this.random);
    const allies = this.players.filter(({ team }) => team === setup.team);
    // Each life has a stream of its own, so that an enemy's deaths do not move this player's next spawn point.
    return pickAnySpawn(spawns, allies, randomFor(this.setup, `/spawn/${index}/${deaths}`));
  }

  private spawn(
    seat: number,
    { team, velocity = { x: 0, y: 0 }, health = SPAWN_HEALTH }: SeatSetup,
    position: Point,
  ): Player {
    const player = createPlayer({ id: ++this.lastId, seat, team, health }, position, velocity);
    this.players.push(player);
    return player;
  }

  private stepSeat(seat: Seat): void {
    if (seat.player.health <= 0) {
      seat.isTriggering = false;
      // A player who was killed earlier in this tick is still in `players`, and has no respawn time yet.
      if (this.tick < seat.readyAt || this.setup.spawns.length === 0 || this.players.includes(seat.player)) return;
      seat.player = this.spawn(seat.index, seat.setup, this.pickSpawn(seat));
    }
    seat.controller.update(seat, this);
    if (seat.setup.countermeasures) useCountermeasures(seat, seat.setup.countermeasures, this);
    const { player, input, aim } = seat;
    applyMovement(seat, this.tick, this, this.events);
    if (isDown(seat, "gun") && this.tick >= seat.gunAt) fireGun(seat, this, this.events);
    showReadiness(seat, this.tick);
    this.setTrigger(seat, isDown(seat, "trigger"));
    if (this.limits.flareLifetime > 0 && isDown(seat, "flare") && this.tick >= seat.flareAt) this.flare(seat);
    if (!isDown(seat, "fire") || this.tick < seat.readyAt) return;
    seat.readyAt = this.tick + toTicks(REFIRE_SECONDS);
    const shot = { seat: seat.index, mod: input.mod, heading: atan2(aim.y - player.y, aim.x - player.x), aim };
    this.fire(seat.pilot ? { ...shot, params: shotParamsOf(seat.pilot) } : shot);
  }

  setTrigger(seat: Seat, isHeld: boolean): void {
    seat.isTriggering = isHeld;
    this.mayNeedRelay ||= isHeld;
  }

  private flare(seat: Seat): void {
    seat.flareAt = this.tick + toTicks(this.limits.flareCooldown);
    this.flares.push(dropFlare(seat.player, ++this.lastId, this));
    this.events.push({ type: "flared", player: seat.player });
  }

  /** The mod's airframe as the rules grant it. Rockets with the same airframe share one object. */
  airframeOf(mod: string, params?: ParamValues): GrantedAirframe {
    const asked = this.mods.airframe(mod, params);
    const airframe = this.airframes.get(asked) ?? grantAirframe(asked, this.limits);
    this.airframes.set(asked, airframe);
    return airframe;
  }

  private fire(shot: Shot): void {
    const { mod, params } = shot;
    const airframe = this.airframeOf(mod, params);
    if (this.rockets.length + airframe.salvo > this.limits.maxRockets) {
      this.events.push({ type: "refused", mod });
      return;
    }
    const { player } = this.seat(shot.seat);
    const [id, from] = [this.lastId + 1, { x: player.x, y: player.y }];
    this.events.push({ type: "fired", id, shot, from });
    for (const rocket of createSalvo(shot, player, airframe, id, this.tick)) {
      this.lastId = rocket.id;
      this.rockets.push(rocket);
      this.mayNeedRelay ||= rocket.script !== undefined;
      this.mods.launch(mod, rocket, params);
      this.events.push(launchEvent(rocket));
    }
  }

  private recordKills(): void {
    for (const event of this.events) {
      if (event.type !== "killed") continue;
      const [victim, killer] = [this.seat(event.player.seat), this.seat(event.by.seat)];
      // The seat may have changed team since the rocket was fired, in which case nobody scores.
      if (killer.setup.team === event.by.team) killer.frags += killer === victim ? -1 : 1;
      victim.deaths++;
      victim.readyAt = this.tick + toTicks(RESPAWN_SECONDS);
      this.remove(event.player);
    }
  }
}
