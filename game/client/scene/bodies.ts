/**
 * Players and rockets. A body moves in a straight line within a tick, so stepping back along its velocity
 * by `lag` seconds is exact interpolation between the last two frames.
 */

import type Phaser from "phaser";
import { type Arena, type Frame, ROCKET } from "../../session/frame.ts";
import { PLAYER_RADIUS, SPAWN_HEALTH } from "../../sim/rules.ts";
import type { Labels } from "./labels.ts";
import { PALETTE } from "./palette.ts";
import { SHAPE, type ShapeBatch } from "./shapes.ts";

export interface DrawContext {
  readonly graphics: Phaser.GameObjects.Graphics;
  /** These shapes are drawn on top of `graphics`. */
  readonly shapes: ShapeBatch;
  readonly labels: Labels;
  readonly arena: Arena;
  readonly frame: Frame;
  /** Each seat's colour, by seat index. */
  readonly colors: readonly number[];
  readonly zoom: number;
  readonly interpolationSeconds: number;
}

const TOP_ANGLE = -Math.PI / 2;

export function drawPlayers({ graphics, labels, arena, frame, colors, zoom, interpolationSeconds }: DrawContext): void {
  for (const [index, seat] of frame.seats.entries()) {
    if (seat.health <= 0) continue;
    const color = colors[index] ?? PALETTE.white;
    const [x, y] = [seat.x - seat.vx * interpolationSeconds, seat.y - seat.vy * interpolationSeconds];
    const [cos, sin] = [Math.cos(seat.facing), Math.sin(seat.facing)];
    graphics.fillStyle(color, 0.12).fillCircle(x, y, PLAYER_RADIUS * 2);
    graphics.fillStyle(color).fillCircle(x, y, PLAYER_RADIUS);
    // Friends are hollow and round, and enemies have a cross, so that colour is never the only sign.
    const isFriend = arena.you === null || arena.seats[index]?.team === arena.seats[arena.you]?.team;
    const arm = PLAYER_RADIUS * 0.62;
    if (isFriend) graphics.fillStyle(PALETTE.ink).fillCircle(x, y, PLAYER_RADIUS * 0.55);
    else
      graphics
        .lineStyle(5, PALETTE.ink)
        .lineBetween(x - arm, y - arm, x + arm, y + arm)
        .lineBetween(x - arm, y + arm, x + arm, y - arm);
    const [near, far] = [PLAYER_RADIUS * 0.7, PLAYER_RADIUS * 1.6];
    graphics.lineStyle(7, PALETTE.white).lineBetween(x + cos * near, y + sin * near, x + cos * far, y + sin * far);
    if (seat.health < SPAWN_HEALTH) {
      const end = TOP_ANGLE + (2 * Math.PI * seat.health) / SPAWN_HEALTH;
      graphics
        .lineStyle(3, color)
        .beginPath()
        .arc(x, y, PLAYER_RADIUS * 1.45, TOP_ANGLE, end)
        .strokePath();
    }
    labels.write(arena.seats[index]?.name ?? "", { x, y }, color, PLAYER_RADIUS * 2 * zoom + 6);
  }
}

/** Rings the followed pilot's player, and shows its crosshair. */
export function drawFollowedPilot({ graphics, frame, zoom, interpolationSeconds }: DrawContext): void {
  const { telemetry, seats } = frame;
  if (telemetry?.kind !== "pilot") return;
  const seat = seats[telemetry.seat];
  if (!seat || seat.health <= 0) return;
  const { aimX, aimY } = telemetry.input;
  const arm = 7 / zoom;
  graphics
    .lineStyle(1.5 / zoom, PALETTE.white)
    .strokeCircle(seat.x - seat.vx * interpolationSeconds, seat.y - seat.vy * interpolationSeconds, PLAYER_RADIUS * 2)
    .lineBetween(aimX - arm, aimY, aimX + arm, aimY)
    .lineBetween(aimX, aimY - arm, aimX, aimY + arm);
}

function drawLock({ graphics, frame, interpolationSeconds, zoom }: DrawContext, id: number, color: number): void {
  const target = frame.seats.find((seat) => seat.id === id && seat.health > 0);
  if (!target) return;
  graphics.lineStyle(2 / zoom, color);
  for (let corner = 0; corner < 4; corner++) {
    const angle = (corner + 0.5) * (Math.PI / 2);
    graphics
      .beginPath()
      .arc(
        target.x - target.vx * interpolationSeconds,
        target.y - target.vy * interpolationSeconds,
        PLAYER_RADIUS * 2.1,
        angle - 0.35,
        angle + 0.35,
      )
      .strokePath();
  }
}

/** Each part of a rocket is a triangle. `base` and `tip` are offsets along the heading; `size` is the half-width. */
const FLAME = { base: -7, tip: -19, size: 3 };
const HULL = { base: -9, tip: 8, size: 6 };
/** With more rockets than this, rockets are drawn smaller, so that each can still be made out. */
const MAX_FULL_SIZE_ROCKETS = 200;
const PULSE_TICKS = 110;

function drawPart(
  { shapes, colors, frame: { rockets }, zoom, interpolationSeconds }: DrawContext,
  part: typeof HULL,
): void {
  const shrink = Math.max(0.4, Math.min(1, Math.sqrt((MAX_FULL_SIZE_ROCKETS * ROCKET.length) / rockets.length)));
  const size = Math.max(1, 0.75 / zoom) * shrink;
  for (let row = 0; row < rockets.length; row += ROCKET.length) {
    const vx = rockets[row + ROCKET.vx] as number;
    const vy = rockets[row + ROCKET.vy] as number;
    if (vx === 0 && vy === 0) continue;
    const scale = size / Math.sqrt(vx * vx + vy * vy);
    const at = shapes.add();
    const { numbers } = shapes;
    numbers[at + SHAPE.x] = (rockets[row + ROCKET.x] as number) + vx * (part.base * scale - interpolationSeconds);
    numbers[at + SHAPE.y] = (rockets[row + ROCKET.y] as number) + vy * (part.base * scale - interpolationSeconds);
    numbers[at + SHAPE.toX] = (rockets[row + ROCKET.x] as number) + vx * (part.tip * scale - interpolationSeconds);
    numbers[at + SHAPE.toY] = (rockets[row + ROCKET.y] as number) + vy * (part.tip * scale - interpolationSeconds);
    numbers[at + SHAPE.size] = part.size * size;
    numbers[at + SHAPE.toSize] = 0;
    numbers[at + SHAPE.color] =
      part === FLAME ? PALETTE.flame : (colors[(rockets[row + ROCKET.seat] as number) | 0] ?? PALETTE.white);
    numbers[at + SHAPE.alpha] = 1;
  }
}

/** A stuck rocket is a disc in its owner's colour, inside a ring that pulses so that it is noticed. */
function drawStuckRocket({ shapes, colors, frame: { rockets, tick }, zoom }: DrawContext, row: number): void {
  const [x = 0, y = 0] = rockets.subarray(row + ROCKET.x);
  const color = colors[rockets[row + ROCKET.seat] ?? 0] ?? PALETTE.white;
  const size = 7 * Math.max(1, 0.75 / zoom);
  const phase = (tick % PULSE_TICKS) / PULSE_TICKS;
  const reach = size * (1.3 + 2 * phase);
  shapes.ring(x, y, 0, size, color, 1);
  shapes.ring(x, y, 0, size * 0.45, PALETTE.flame, 1);
  shapes.ring(x, y, reach, reach + size / 4, color, 0.9 * (1 - phase));
}

export function drawFlares({ shapes, colors, frame, interpolationSeconds }: DrawContext): void {
  for (const flare of frame.flares) {
    const [x, y] = [flare.x - flare.vx * interpolationSeconds, flare.y - flare.vy * interpolationSeconds];
    shapes.stroke(x, y, x - flare.vx * 0.15, y - flare.vy * 0.15, 5, 0, PALETTE.flame, 0.5);
    shapes.ring(x, y, 0, PLAYER_RADIUS * 1.3, colors[flare.seat] ?? PALETTE.white, 0.25);
    shapes.ring(x, y, 0, 9, PALETTE.flame, 0.6);
    shapes.ring(x, y, 0, 5, PALETTE.white, 1);
  }
}

export function drawRockets(view: DrawContext, followed: number): void {
  const { shapes, zoom, interpolationSeconds } = view;
  const { rockets } = view.frame;
  drawPart(view, FLAME);
  drawPart(view, HULL);
  const locks = new Map<number, number>();
  for (let row = 0; row < rockets.length; row += ROCKET.length) {
    locks.set((rockets[row + ROCKET.lock] as number) | 0, (rockets[row + ROCKET.color] as number) | 0);
    if (rockets[row + ROCKET.vx] === 0 && rockets[row + ROCKET.vy] === 0) drawStuckRocket(view, row);
    if (rockets[row + ROCKET.id] !== followed) continue;
    const [x = 0, y = 0, vx = 0, vy = 0] = rockets.subarray(row + ROCKET.x);
    shapes.ring(
      x - vx * interpolationSeconds,
      y - vy * interpolationSeconds,
      15.25 / zoom,
      16.75 / zoom,
      PALETTE.white,
      1,
    );
  }
  for (const [id, color] of locks) drawLock(view, id, color);
}
