/** Records a player's last shot with each mod, and how other bodies moved meanwhile, so that it can be re-flown. */

import type { CompiledMod, ParamValues, Sample } from "#runtime";
import { type Point, recordFrom } from "#runtime";
import type { Match } from "../../sim/match.ts";
import { DT, toSeconds, toTicks } from "../../sim/rules.ts";
import type { MatchSetup } from "../../sim/setup.ts";
import type { ArenaBody, Player, PlayerLike, SimEvent } from "../../sim/state.ts";
import type { MovingBody } from "../trials/approach.ts";
import { FlightRecorder } from "../trials/flight-recorder.ts";
import type { Ghost } from "./ghost.ts";
import { ghostOf } from "./ghost.ts";

/** A row is one body at the start of a tick. `owner` is a rocket's owner, or one of the two values below. */
const MOTION_COLUMNS = ["id", "seat", "owner", "x", "y", "vx", "vy", "health"] as const;
const PLAYER_COLUMNS = ["contactId", "facingX", "facingY", "isGunReady", "isDashReady"] as const;
const COLUMNS = [...MOTION_COLUMNS, ...PLAYER_COLUMNS];
export const NO_OWNER = { player: 0, flare: -1 } as const;
export type RecordedBody = Record<(typeof COLUMNS)[number], number>;

/** Enough rockets to give an interceptor targets, and few enough that a recording can be copied between two ticks. */
const MAX_RECORDED_ROCKETS = 16;
const LONGEST_RECORDING_SECONDS = 15;

export interface RecordedShot {
  readonly setup: MatchSetup;
  readonly id: number;
  readonly owner: Player;
  readonly heading: number;
  readonly launchTick: number;
  /** The version of the mod that fired the shot, and the values of all its params. */
  readonly fired: { readonly mod: CompiledMod; readonly params: ParamValues };
  /** The state of the mod's `Math.random` as the shot was fired. */
  readonly randomCounter: number | undefined;
  /** The seekers' sample as the shot was fired, if rockets have seekers. */
  readonly sample: Sample | undefined;
  /** What happened. Undefined if the mod or its params changed while the shot was in the air. */
  readonly actual: Ghost | undefined;
  /** For each tick: the x and y of the owner's crosshair, the number of bodies, and a row for each body. */
  readonly ticks: Float64Array;
  /** For each tick, whether the owner held the trigger. */
  readonly trigger: readonly boolean[];
  /** Maps the id of each body that the shot hurt or destroyed to the last tick whose row the shot had not affected. */
  readonly disturbed: ReadonlyMap<number, number>;
}

interface Recording extends Omit<RecordedShot, "ticks" | "actual"> {
  /** Undefined once the shot has been changed in the air. Only the trigger is recorded from then on. */
  flights: FlightRecorder | undefined;
  readonly numbers: number[];
  readonly trigger: boolean[];
  readonly disturbed: Map<number, number>;
}

export interface RecordedTick {
  readonly aim: Point;
  readonly bodies: RecordedBody[];
}

export function* readTicks({ ticks }: RecordedShot): Generator<RecordedTick, undefined> {
  let at = 0;
  const next = (): number => ticks[at++] ?? 0;
  while (at < ticks.length)
    yield {
      aim: { x: next(), y: next() },
      bodies: Array.from({ length: next() }, () => recordFrom(COLUMNS, next)),
    };
}

export class ShotRecorder {
  /** Keyed by mod id. */
  private readonly recordings = new Map<string, Recording>();
  /** The state of each mod's `Math.random` before the next step. */
  private randomCounters = new Map<string, number | undefined>();

  constructor(
    private readonly match: Match,
    private readonly seat: number,
  ) {}

  /** Call after each step. */
  observe(): void {
    const { match, seat } = this;
    const tick = match.tick - 1;
    for (const event of match.events) {
      if (event.type !== "fired" || event.shot.seat !== seat) continue;
      this.start(event, tick);
    }
    const { mods } = match;
    this.randomCounters = new Map(mods.latest.map(({ source: { id } }) => [id, mods.randomOf(id)?.counter]));
    let numbers: number[] | undefined;
    for (const { id, launchTick, disturbed, flights, trigger, numbers: recorded } of this.recordings.values()) {
      if (flights && (flights.isFlying || tick === launchTick)) flights.observe(this.enemyRockets());
      if (tick - launchTick >= toTicks(LONGEST_RECORDING_SECONDS)) continue;
      trigger.push(match.seat(seat).isTriggering);
      if (!flights) continue;
      numbers ??= this.encodeTick();
      recorded.push(...numbers);
      // A rocket that is destroyed has no row for its last tick.
      for (const body of this.disturbedBy(id))
        if (!disturbed.has(body.id)) disturbed.set(body.id, body.kind === "rocket" ? tick - 1 : tick);
    }
  }

  private start({ id, shot, from }: Extract<SimEvent, { type: "fired" }>, launchTick: number): void {
    const { match } = this;
    const mod = match.mods.running(shot.mod);
    this.recordings.delete(shot.mod);
    if (!mod) return;
    this.recordings.set(shot.mod, {
      id,
      launchTick,
      setup: match.setup,
      owner: { ...match.seat(shot.seat).player, ...from },
      heading: shot.heading,
      fired: { mod, params: match.mods.mod(shot.mod)?.values ?? {} },
      randomCounter: this.randomCounters.get(shot.mod),
      sample: match.mods.perception.seekers.rocket?.sample,
      flights: new FlightRecorder(match, { tracks: true, goal: { kind: "player" }, shot: id }),
      numbers: [],
      trigger: [],
      disturbed: new Map(),
    });
  }

  /** Each enemy rocket that flew in the last step, and where it began the step. */
  private enemyRockets(): MovingBody[] {
    const { match } = this;
    const ended = match.events.flatMap((event) => (event.type === "ended" ? event.rocket : []));
    return [...match.rockets, ...ended]
      .filter(({ team }) => team !== match.seat(this.seat).setup.team)
      .map((body) => {
        const flown = body.age - toSeconds(match.tick - 1 - body.launchTick);
        return { body, x: body.x - body.vx * flown, y: body.y - body.vy * flown };
      });
  }

  private disturbedBy(shotId: number): ArenaBody[] {
    return this.match.events.flatMap((event) => {
      if (event.type === "hurt") return event.by.kind === "rocket" && event.by.salvo.id === shotId ? event.player : [];
      return event.type === "ended" && event.rocket.salvo.id === shotId ? (event.outcome.victim ?? []) : [];
    });
  }

  private encodeTick(): number[] {
    const { match } = this;
    const { player, aim } = match.seat(this.seat);
    const killed = match.events.flatMap((event) => (event.type === "killed" ? event.player : []));
    const rockets = match.rockets.filter(({ team }) => team !== player.team).slice(0, MAX_RECORDED_ROCKETS);
    const bodies = [...match.players, ...killed, ...rockets, ...match.flares];
    const numbers = [aim.x, aim.y, bodies.length];
    for (const body of bodies) {
      const { id, seat, x, y, vx, vy, health, owner = "kind" in body ? NO_OWNER.player : NO_OWNER.flare } = body;
      const motion = { id, seat, owner, x: x - vx * DT, y: y - vy * DT, vx, vy, health };
      for (const column of MOTION_COLUMNS) numbers.push(motion[column]);
      for (const column of PLAYER_COLUMNS) numbers.push(owner > 0 ? 0 : Number((body as PlayerLike)[column]));
    }
    return numbers;
  }

  /** Call when the mod or its params have changed. */
  lastShot(mod: string): RecordedShot | undefined {
    const recording = this.recordings.get(mod);
    if (!recording) return undefined;
    if (recording.flights?.isFlying) recording.flights = undefined;
    const { numbers, flights, ...shot } = recording;
    return { ...shot, actual: flights && ghostOf(flights.records), ticks: new Float64Array(numbers) };
  }
}
