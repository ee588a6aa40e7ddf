/** Records a match's tracks by sampling every body's position. Tracks can be played without the game's rules. */

import { atan2, defaultColor, type Point } from "#runtime";
import type { Match } from "../sim/match.ts";
import type { ArenaRocket, Flare } from "../sim/state.ts";
import { deltaEncode, STEPS_PER_UNIT, TICKS_PER_SAMPLE, type Tracks } from "./format.ts";

/** Adding 0 turns −0, which JSON cannot write, into 0. */
const toInteger = (value: number): number => Math.round(value) + 0;

/** A rocket's other fields take as much room as this many positions. */
const ROCKET_OVERHEAD_SAMPLES = 25;

const samplesBetween = (start: number, tick: number): number => Math.floor((tick - start) / TICKS_PER_SAMPLE) + 1;

class Path {
  private readonly x: number[] = [];
  private readonly y: number[] = [];

  add({ x, y }: Point): void {
    this.x.push(toInteger(x * STEPS_PER_UNIT));
    this.y.push(toInteger(y * STEPS_PER_UNIT));
  }

  /** Keeps the samples up to a tick, of a path that was first sampled at `start`. */
  truncate(start: number, tick: number): void {
    this.x.length = this.y.length = Math.min(this.x.length, samplesBetween(start, tick));
  }

  encode(): { x: number[]; y: number[] } {
    return { x: deltaEncode(deltaEncode(this.x)), y: deltaEncode(deltaEncode(this.y)) };
  }
}

type RocketEntry = Tracks["rockets"][number];

export class TrackRecorder {
  /** The number of positions recorded, which serves as a measure of the recording's size. */
  samples = 0;
  private readonly seats: { name: string; team: string; path: Path; facingDeg: number[]; health: number[] }[];
  private readonly flying = new Map<ArenaRocket, Path>();
  private ended: { readonly id: number; readonly path: Path; readonly entry: RocketEntry }[] = [];
  /** Keyed by the flare's id. */
  private readonly flares = new Map<number, { seat: number; launch: number; path: Path }>();
  private kills: Tracks["kills"] = [];
  private bursts: Tracks["bursts"] = [];
  private readonly pickups: Tracks["pickups"];

  constructor(private match: Match) {
    this.seats = match.seats.map(({ setup: { name, team } }) => ({
      name,
      team,
      path: new Path(),
      facingDeg: [],
      health: [],
    }));
    this.pickups = match.pickups.map(({ x, y }) => ({ x, y, gone: [] }));
    this.sampleSeats();
  }

  private sampleSeats(): void {
    for (const [index, seat] of this.seats.entries()) {
      const { path, facingDeg, health } = seat;
      const { player, aim, setup } = this.match.seat(index);
      // A seat in a hosted match can change hands. It is shown under the name of the last person who had it.
      if (setup.control.type === "input" || (seat.name === "" && setup.name !== ""))
        Object.assign(seat, { name: setup.name, team: setup.team });
      path.add(player);
      facingDeg.push(toInteger((atan2(aim.y - player.y, aim.x - player.x) * 180) / Math.PI));
      health.push(Math.ceil(player.health));
      this.samples++;
    }
  }

  /** Call after each step. */
  observe(): void {
    const { tick, events } = this.match;
    for (const event of events) {
      if (event.type === "launched") {
        const path = new Path();
        path.add(event.from);
        this.flying.set(event.rocket, path);
        this.samples += ROCKET_OVERHEAD_SAMPLES;
      } else if (event.type === "ended") {
        const path = this.flying.get(event.rocket) ?? new Path();
        this.ended.push({ id: event.rocket.id, path, entry: this.entry(event.rocket, event.outcome.reason) });
        this.flying.delete(event.rocket);
      } else if (event.type === "burst") {
        this.bursts.push({ tick, line: [event.from.x, event.from.y, event.to.x, event.to.y].map(toInteger) });
      } else if (event.type === "killed")
        this.kills.push({ tick, killer: event.by.seat, victim: event.player.seat, mod: event.by.mod });
    }
    for (const [rocket, path] of this.flying) {
      if ((tick - rocket.launchTick) % TICKS_PER_SAMPLE !== 0) continue;
      path.add(rocket);
      this.samples++;
    }
    for (const flare of this.match.flares) this.sampleFlare(flare);
    for (const [index, { gone }] of this.pickups.entries()) {
      const readyAt = this.match.pickups[index]?.readyAt ?? 0;
      if (readyAt !== (gone.at(-1) ?? 0)) gone.push(tick, readyAt);
    }
    if (tick % TICKS_PER_SAMPLE === 0) this.sampleSeats();
  }

  /** Forgets what came after this match's tick, and goes on recording it. It must be a copy of the match at that tick. */
  truncate(earlier: Match): void {
    const { tick } = earlier;
    const paths = new Map(this.ended.map(({ id, path }) => [id, path]));
    for (const [{ id }, path] of this.flying) paths.set(id, path);
    this.match = earlier;
    this.ended = this.ended.filter(({ entry }) => entry.last.tick <= tick);
    this.flying.clear();
    for (const rocket of earlier.rockets) {
      const path = paths.get(rocket.id) ?? new Path();
      path.truncate(rocket.launchTick, tick);
      this.flying.set(rocket, path);
    }
    for (const [id, { launch, path }] of this.flares) {
      if (launch > tick) this.flares.delete(id);
      else path.truncate(launch, tick);
    }
    for (const { path, facingDeg, health } of this.seats) {
      path.truncate(0, tick);
      facingDeg.length = health.length = samplesBetween(0, tick);
    }
    // `gone` is pairs of ticks: when the pickup was taken, and when it was back.
    for (const { gone } of this.pickups) while ((gone.at(-2) ?? 0) > tick) gone.length -= 2;
    this.kills = this.kills.filter((kill) => kill.tick <= tick);
    this.bursts = this.bursts.filter((burst) => burst.tick <= tick);
  }

  private sampleFlare(flare: Flare): void {
    const { tick } = this.match;
    const track = this.flares.get(flare.id) ?? { seat: flare.seat, launch: tick, path: new Path() };
    this.flares.set(flare.id, track);
    if ((tick - track.launch) % TICKS_PER_SAMPLE !== 0) return;
    track.path.add(flare);
    this.samples++;
  }

  private entry(rocket: ArenaRocket, end: RocketEntry["last"]["end"]): RocketEntry {
    const { seat, mod, launchTick, airframe, x, y } = rocket;
    const last = { tick: this.match.tick, x: toInteger(x * STEPS_PER_UNIT), y: toInteger(y * STEPS_PER_UNIT), end };
    return {
      seat,
      mod,
      color: airframe.color ?? defaultColor(mod),
      launch: launchTick,
      ...(this.flying.get(rocket) ?? new Path()).encode(),
      last,
    };
  }

  tracks(): Tracks {
    const { tick, walls, pits, bounds } = this.match;
    const seats = this.seats.map(({ name, team, path, facingDeg, health }) => {
      return { name, team, ...path.encode(), facingDeg: deltaEncode(facingDeg), health: deltaEncode(health) };
    });
    const rockets = [
      ...this.ended.map(({ entry }) => entry),
      ...[...this.flying.keys()].map((rocket) => this.entry(rocket, null)),
    ].sort((a, b) => a.launch - b.launch);
    return {
      ticks: tick,
      walls: [...walls],
      ...(pits.length > 0 && { pits: [...pits] }),
      bounds,
      seats,
      rockets,
      flares: [...this.flares.values()].map(({ seat, launch, path }) => ({ seat, launch, ...path.encode() })),
      bursts: [...this.bursts],
      pickups: this.pickups.map((pickup) => ({ ...pickup, gone: [...pickup.gone] })),
      kills: [...this.kills],
    };
  }
}
