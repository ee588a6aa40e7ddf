/** Copies out of a match what the page draws. Nothing here changes the match. */

import { defaultColor } from "../../../runtime/watchdog/report.ts";
import { findById } from "../../../runtime/world/senses.ts";
import { commandedAccel } from "../../../runtime/world/steering.ts";
import { extentOf } from "../../lab/output/field-view.ts";
import type { Match } from "../../sim/match.ts";
import { DT, toSeconds } from "../../sim/rules.ts";
import type { ArenaRocket, Seat } from "../../sim/state.ts";
import { type Arena, type Blast, type Drawing, ROCKET, type Sample, type SeatFrame } from "../messages.ts";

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

export function arenaOf({ setup: { walls, bounds, seats, rules } }: Match, you: number | null): Arena {
  return {
    mode: { type: "match" },
    area: bounds ?? extentOf([]),
    walls,
    bounds,
    you,
    seats: seats.map(({ name, team }) => ({ name, team })),
    maxAccel: rules.maxAccel,
    opsPerTick: rules.opsPerTick,
  };
}

export function seatFrame({ player, aim, readyAt, frags, deaths }: Seat, tick: number): SeatFrame {
  const { id, x, y, vx, vy, health } = player;
  return {
    id,
    x,
    y,
    vx,
    vy,
    health,
    facing: Math.atan2(aim.y - y, aim.x - x),
    wait: toSeconds(Math.max(0, readyAt - tick)),
    frags,
    deaths,
  };
}

export function rocketRows(rockets: readonly ArenaRocket[]): Float32Array<ArrayBuffer> {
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

export function blastsOf({ news }: Match): Blast[] {
  return news.flatMap((item) => {
    if (item.type !== "ended") return [];
    const { id, x, y } = item.rocket;
    return { rocket: id, x, y, reason: item.outcome.reason, color: colorOf(item.rocket) };
  });
}

export function drawingsOf({ mods }: Match, rockets: readonly ArenaRocket[]): Drawing[] {
  return rockets
    .map((rocket) => ({ color: colorOf(rocket), shapes: mods.shapesOf(rocket) }))
    .filter(({ shapes }) => shapes.length > 0);
}

export function sampleOf({ rockets, mods }: Match, id: number): Sample | undefined {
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
