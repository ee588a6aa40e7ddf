/** Builds frames by copying what the page draws out of a match. Nothing here changes the match. */

import { defaultColor } from "#runtime";
import { extentOf } from "../lab/output/field-view.ts";
import type { Match } from "../sim/match.ts";
import { detectThreat } from "../sim/players/threats.ts";
import { toSeconds } from "../sim/rules.ts";
import type { ArenaRocket, Seat } from "../sim/state.ts";
import {
  type Arena,
  type Blast,
  colorNumber,
  type Drawing,
  type EffectEvent,
  type Frame,
  rocketRows,
  type SeatFrame,
  type SessionFrame,
  type TrailFrame,
  type ViewOptions,
} from "./frame.ts";
import { type ArenaSubject, isPilot, telemetryOf } from "./telemetry.ts";

const colors = new WeakMap<ArenaRocket, number>();

function colorOf(rocket: ArenaRocket): number {
  let color = colors.get(rocket);
  if (color === undefined) {
    color = colorNumber(rocket.airframe.color ?? defaultColor(rocket.mod));
    colors.set(rocket, color);
  }
  return color;
}

export function arenaOf({ setup, seats }: Match, you: number | null): Arena {
  const { walls, pits, bounds, rules, pickups = [], fragLimit, timeLimit } = setup;
  return {
    mode: { type: "match", fragLimit, timeLimit },
    area: bounds ?? extentOf([]),
    walls,
    pits,
    bounds,
    pickups,
    you,
    seats: seats.map(({ setup: { name, team } }) => ({ name, team })),
    rules,
  };
}

export function seatFrame(seat: Seat, tick: number): SeatFrame {
  const { player, aim, readyAt, dashAt, gunAt, flareAt, frags, deaths } = seat;
  const { id, x, y, vx, vy, health } = player;
  const until = (ready: number): number => toSeconds(Math.max(0, ready - tick));
  const waits = { wait: until(readyAt), dashWait: until(dashAt), gunWait: until(gunAt), flareWait: until(flareAt) };
  return { id, x, y, vx, vy, health, facing: Math.atan2(aim.y - y, aim.x - x), ...waits, frags, deaths };
}

const PLAYER_EFFECTS = { dashed: "dash", flared: "flare", healed: "heal" } as const;

export function effectsOf({ events }: Match): EffectEvent[] {
  return events.flatMap((event): EffectEvent | [] => {
    if (event.type === "fired") return { type: "launch", ...event.from };
    if (event.type === "burst") return { type: "burst", ...event.from, to: event.to };
    if (event.type === "rebounded") return { type: "rebound", ...event.at };
    if (!("player" in event)) return [];
    const place = { x: event.player.x, y: event.player.y, seat: event.player.seat };
    if (event.type === "hurt") return { type: "hurt", ...place, by: event.by.seat, damage: event.damage };
    if (event.type === "killed") return { type: "kill", ...place, by: event.by.seat, mod: event.by.mod };
    return { type: PLAYER_EFFECTS[event.type], ...place };
  });
}

function threatTo(match: Match, seat: number | null): Frame["threat"] {
  const player = seat === null ? undefined : match.seat(seat).player;
  const rocket = player && player.health > 0 ? detectThreat(player, match) : undefined;
  if (!player || !rocket) return undefined;
  const [x, y] = [rocket.x - player.x, rocket.y - player.y];
  return { bearing: Math.atan2(y, x), distance: Math.hypot(x, y) };
}

function blastsOf({ events }: Match): Blast[] {
  // A split's `launched` events come just before its `ended` event.
  const launched: number[] = [];
  return events.flatMap((event) => {
    if (event.type === "launched" && event.parent) launched.push(event.rocket.id);
    if (event.type !== "ended") return [];
    const { id, x, y } = event.rocket;
    const fragments = launched.splice(0);
    return { rocket: id, x, y, reason: event.outcome.reason, color: colorOf(event.rocket), fragments };
  });
}

/** A pilot draws in its mod's colour. Asking the match for an airframe could run the mod, so a report is asked. */
function drawingsOf({ mods }: Match, subjects: readonly ArenaSubject[]): Drawing[] {
  return subjects.flatMap((subject) => {
    const shapes = mods.shapesOf(subject);
    if (shapes.length === 0) return [];
    const { mod } = subject;
    return {
      color: isPilot(subject) ? colorNumber(mods.mod(mod)?.color ?? defaultColor(mod)) : colorOf(subject),
      shapes,
    };
  });
}

export function trailFrameOf(match: Match): TrailFrame {
  return { tick: match.tick, rockets: rocketRows(match.rockets, colorOf), blasts: blastsOf(match) };
}

export function frameOf(match: Match, you: number | null, { followed, wantsDrawings }: ViewOptions): SessionFrame {
  const pilots = match.seats.flatMap(({ pilot }) => pilot ?? []);
  const isDrawn = (subject: ArenaSubject): boolean =>
    you === null || (isPilot(subject) ? subject.body : subject).seat === you || subject.id === followed;
  const drawn = wantsDrawings ? [...pilots, ...match.rockets].filter(isDrawn) : undefined;
  return {
    tick: match.tick,
    seats: match.seats.map((seat) => seatFrame(seat, match.tick)),
    pilots: pilots.map(({ id, body, mod }) => ({ id, seat: body.seat, mod })),
    rockets: rocketRows(match.rockets, colorOf),
    flares: match.flares.map(({ seat, x, y, vx, vy }) => ({ seat, x, y, vx, vy })),
    blasts: blastsOf(match),
    effects: effectsOf(match),
    pickups: match.pickups.map(({ readyAt }) => readyAt <= match.tick),
    threat: threatTo(match, you),
    drawings: drawn && drawingsOf(match, drawn),
    telemetry: telemetryOf(match, followed),
  };
}
