/**
 * Players and rockets. A body moves in a straight line within a tick, so stepping back along its velocity
 * by `lag` seconds is exact interpolation between the last two frames.
 */
import type Phaser from "phaser";
import { PLAYER_RADIUS, SPAWN_HEALTH } from "../../sim/rules.ts";
import { type Arena, type Frame, ROCKET } from "../messages.ts";
import type { Labels } from "./labels.ts";
import { PALETTE } from "./palette.ts";

export interface View {
  readonly graphics: Phaser.GameObjects.Graphics;
  readonly labels: Labels;
  readonly arena: Arena;
  readonly frame: Frame;
  /** By seat. */
  readonly colors: readonly number[];
  readonly zoom: number;
  readonly lag: number;
}

const TOP = -Math.PI / 2;

export function drawPlayers({ graphics, labels, arena, frame, colors, zoom, lag }: View): void {
  for (const [index, seat] of frame.seats.entries()) {
    if (seat.health <= 0) continue;
    const color = colors[index] ?? PALETTE.white;
    const [x, y] = [seat.x - seat.vx * lag, seat.y - seat.vy * lag];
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
      const end = TOP + (2 * Math.PI * seat.health) / SPAWN_HEALTH;
      graphics
        .lineStyle(3, color)
        .beginPath()
        .arc(x, y, PLAYER_RADIUS * 1.45, TOP, end)
        .strokePath();
    }
    labels.write(arena.seats[index]?.name ?? "", { x, y }, color, PLAYER_RADIUS * 2 * zoom + 6);
  }
}

function drawLock({ graphics, frame, lag, zoom }: View, id: number, color: number): void {
  const target = frame.seats.find((seat) => seat.id === id && seat.health > 0);
  if (!target) return;
  graphics.lineStyle(2 / zoom, color);
  for (let corner = 0; corner < 4; corner++) {
    const angle = (corner + 0.5) * (Math.PI / 2);
    graphics
      .beginPath()
      .arc(target.x - target.vx * lag, target.y - target.vy * lag, PLAYER_RADIUS * 2.1, angle - 0.35, angle + 0.35)
      .strokePath();
  }
}

export function drawRockets(view: View, followed: number): void {
  const { graphics, colors, zoom, lag } = view;
  const { rockets } = view.frame;
  const size = Math.max(1, 0.75 / zoom);
  const locks = new Map<number, number>();
  for (let row = 0; row < rockets.length; row += ROCKET.length) {
    const vx = rockets[row + ROCKET.vx] ?? 0;
    const vy = rockets[row + ROCKET.vy] ?? 0;
    const x = (rockets[row + ROCKET.x] ?? 0) - vx * lag;
    const y = (rockets[row + ROCKET.y] ?? 0) - vy * lag;
    const scale = size / (Math.sqrt(vx * vx + vy * vy) || 1);
    const dx = vx * scale;
    const dy = vy * scale;
    graphics
      .fillStyle(PALETTE.flame)
      .fillTriangle(
        x - dx * 19,
        y - dy * 19,
        x - dx * 7 - dy * 3,
        y - dy * 7 + dx * 3,
        x - dx * 7 + dy * 3,
        y - dy * 7 - dx * 3,
      );
    graphics.fillStyle(colors[rockets[row + ROCKET.seat] ?? 0] ?? PALETTE.white);
    graphics.fillTriangle(
      x + dx * 8,
      y + dy * 8,
      x - dx * 9 - dy * 6,
      y - dy * 9 + dx * 6,
      x - dx * 9 + dy * 6,
      y - dy * 9 - dx * 6,
    );
    locks.set(rockets[row + ROCKET.lock] ?? 0, rockets[row + ROCKET.color] ?? 0);
    if (rockets[row + ROCKET.id] === followed)
      graphics.lineStyle(1.5 / zoom, PALETTE.white).strokeCircle(x, y, 16 / zoom);
  }
  for (const [id, color] of locks) drawLock(view, id, color);
}
