/** Copies out of a match what the page draws. Nothing here changes the match. */

import { defaultColor } from "../../runtime/scheduler/report.ts";
import { findById } from "../../runtime/world/raycast.ts";
import { commandedAccel } from "../../runtime/world/steering.ts";
import { extentOf } from "../lab/output/field-view.ts";
import type { Match } from "../sim/match.ts";
import { DT, toSeconds } from "../sim/rules.ts";
import type { ArenaRocket, Seat } from "../sim/state.ts";
import { detectThreat } from "../sim/threats.ts";
import {
  type Arena,
  type Blast,
  type Cue,
  type Drawing,
  type Frame,
  ROCKET,
  type Sample,
  type SeatFrame,
} from "./frame.ts";
import type { Gaze, Picture } from "./session.ts";

export const colorNumber = (css: string): number => Number.parseInt(css.slice(1), 16);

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
  const { walls, bounds, rules, pickups = [], fragLimit, timeLimit } = setup;
  return {
    mode: { type: "match", fragLimit, timeLimit },
    area: bounds ?? extentOf([]),
    walls,
    bounds,
    pickups,
    you,
    seats: seats.map(({ setup: { name, team } }) => ({ name, team })),
    maxAccel: rules.maxAccel,
    opsPerTick: rules.opsPerTick,
  };
}

export function seatFrame({ player, aim, readyAt, dashAt, gunAt, frags, deaths }: Seat, tick: number): SeatFrame {
  const { id, x, y, vx, vy, health } = player;
  const until = (ready: number): number => toSeconds(Math.max(0, ready - tick));
  const waits = { wait: until(readyAt), dashWait: until(dashAt), gunWait: until(gunAt) };
  return { id, x, y, vx, vy, health, facing: Math.atan2(aim.y - y, aim.x - x), ...waits, frags, deaths };
}

function cuesOf({ news }: Match): Cue[] {
  return news.flatMap((item): Cue | [] => {
    if (item.type === "launched") return item.rocket.salvo.index === 0 ? { type: "launch", ...item.from } : [];
    if (item.type === "burst") return { type: "burst", ...item.from, to: item.to };
    if (!("player" in item)) return [];
    const place = { x: item.player.x, y: item.player.y, seat: item.player.seat };
    if (item.type === "hurt") return { type: "hurt", ...place, by: item.by.seat, damage: item.damage };
    if (item.type === "killed") return { type: "kill", ...place, by: item.by.seat, mod: item.by.mod };
    return { type: item.type === "dashed" ? "dash" : "heal", ...place };
  });
}

function threatTo(match: Match, seat: number | null): Frame["threat"] {
  const player = seat === null ? undefined : match.seat(seat).player;
  const rocket = player && player.health > 0 ? detectThreat(player, match) : undefined;
  if (!player || !rocket) return undefined;
  const [x, y] = [rocket.x - player.x, rocket.y - player.y];
  return { bearing: Math.atan2(y, x), distance: Math.hypot(x, y) };
}

function rocketRows(rockets: readonly ArenaRocket[]): Float32Array<ArrayBuffer> {
  const rows = new Float32Array(rockets.length * ROCKET.length);
  let row = 0;
  for (const rocket of rockets) {
    rows[row + ROCKET.id] = rocket.id;
    rows[row + ROCKET.x] = rocket.x;
    rows[row + ROCKET.y] = rocket.y;
    rows[row + ROCKET.vx] = rocket.vx;
    rows[row + ROCKET.vy] = rocket.vy;
    rows[row + ROCKET.seat] = rocket.seat;
    rows[row + ROCKET.color] = colorOf(rocket);
    rows[row + ROCKET.lock] = rocket.lock;
    row += ROCKET.length;
  }
  return rows;
}

function blastsOf({ news }: Match): Blast[] {
  return news.flatMap((item) => {
    if (item.type !== "ended") return [];
    const { id, x, y } = item.rocket;
    return { rocket: id, x, y, reason: item.outcome.reason, color: colorOf(item.rocket) };
  });
}

function drawingsOf({ mods }: Match, rockets: readonly ArenaRocket[]): Drawing[] {
  return rockets
    .map((rocket) => ({ color: colorOf(rocket), shapes: mods.shapesOf(rocket) }))
    .filter(({ shapes }) => shapes.length > 0);
}

function sampleOf({ rockets, mods }: Match, id: number): Sample | undefined {
  const rocket = findById(rockets, id);
  if (!rocket) return undefined;
  const { mod, age, speed, command, acceleration } = rocket;
  // The command was weighed before the rocket turned and moved, so both are undone to weigh it the same way.
  const [vx, vy] = [rocket.vx - acceleration.x * DT, rocket.vy - acceleration.y * DT];
  const earlierSpeed = Math.hypot(vx, vy) || 1;
  const earlier = {
    ...rocket,
    x: rocket.x - rocket.vx * DT,
    y: rocket.y - rocket.vy * DT,
    forward: { x: vx / earlierSpeed, y: vy / earlierSpeed },
  };
  return {
    rocket: id,
    mod,
    age,
    speed,
    command: command.kind,
    commanded: commandedAccel(earlier, DT),
    achieved: Math.hypot(acceleration.x, acceleration.y),
    ops: mods.opsOf(rocket),
    plots: mods.plotsOf(rocket),
  };
}

export function pictureOf(match: Match, you: number | null, { followed, wantsDrawings }: Gaze): Picture {
  const drawn = wantsDrawings
    ? match.rockets.filter(({ id, seat }) => you === null || seat === you || id === followed)
    : undefined;
  return {
    tick: match.tick,
    seats: match.seats.map((seat) => seatFrame(seat, match.tick)),
    rockets: rocketRows(match.rockets),
    blasts: blastsOf(match),
    cues: cuesOf(match),
    pickups: match.pickups.map(({ readyAt }) => readyAt <= match.tick),
    threat: threatTo(match, you),
    drawings: drawn && drawingsOf(match, drawn),
    sample: sampleOf(match, followed),
  };
}
