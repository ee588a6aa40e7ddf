import type { Point } from "#runtime";
import { ROCKET } from "../../session/frame.ts";
import type { DrawContext } from "./bodies.ts";
import type { Camera } from "./camera.ts";
import { cssColor, PALETTE } from "./palette.ts";

const WIDTH_PX = 150;
const MAX_ROCKETS = 200;
const CORNER_PX = { left: 14, top: 68 };
/** The minimap is hidden while the player is within this distance of it. */
const CLEARANCE_PX = 40;

/** Draws the minimap, but only while some of the arena is off the screen, and never over what the camera follows. */
export function drawMinimap(
  context: CanvasRenderingContext2D,
  { arena, frame, colors }: DrawContext,
  camera: Camera,
  focus: Point | undefined,
): void {
  const { bounds, walls, pits = [], pickups } = arena;
  if (!bounds || (bounds.width * camera.zoom <= camera.width && bounds.height * camera.zoom <= camera.height)) return;
  const scale = WIDTH_PX / Math.max(bounds.width, bounds.height);
  const onScreen = focus && camera.toScreen(focus);
  const [right, bottom] = [CORNER_PX.left + bounds.width * scale, CORNER_PX.top + bounds.height * scale];
  if (onScreen && onScreen.x < right + CLEARANCE_PX && onScreen.y < bottom + CLEARANCE_PX) return;
  const box = (color: number, x: number, y: number, width: number, height: number): void => {
    context.fillStyle = cssColor(color);
    context.fillRect(x, y, width, height);
  };
  const dot = (color: number, x: number, y: number, px: number): void =>
    box(color, x - px / scale / 2, y - px / scale / 2, px / scale, px / scale);

  context.save();
  context.transform(scale, 0, 0, scale, CORNER_PX.left - bounds.x * scale, CORNER_PX.top - bounds.y * scale);
  context.beginPath();
  context.rect(bounds.x, bounds.y, bounds.width, bounds.height);
  context.clip();
  context.globalAlpha = 0.85;
  box(PALETTE.outside, bounds.x, bounds.y, bounds.width, bounds.height);
  context.globalAlpha = 0.35;
  for (const pit of pits) box(PALETTE.pitEdge, pit.x, pit.y, pit.width, pit.height);
  context.globalAlpha = 1;
  Object.assign(context, { lineWidth: 2 / scale, strokeStyle: cssColor(PALETTE.wallEdge) });
  context.stroke();
  const { x, y } = camera.toWorld({ x: 0, y: 0 });
  context.lineWidth = 1 / scale;
  context.strokeRect(x, y, camera.width / camera.zoom, camera.height / camera.zoom);
  for (const wall of walls) box(PALETTE.wallEdge, wall.x, wall.y, wall.width, wall.height);
  for (const [index, pickup] of pickups.entries()) if (frame.pickups[index]) dot(PALETTE.health, pickup.x, pickup.y, 3);
  const { rockets } = frame;
  context.fillStyle = cssColor(PALETTE.flame);
  // Draw only a sample of the rockets: the minimap is too small to show more, and each costs a canvas call.
  const step = Math.ceil(rockets.length / ROCKET.length / MAX_ROCKETS) * ROCKET.length;
  for (let row = 0; row < rockets.length; row += step)
    context.fillRect(rockets[row + ROCKET.x] ?? 0, rockets[row + ROCKET.y] ?? 0, 1.5 / scale, 1.5 / scale);
  for (const [index, seat] of frame.seats.entries())
    if (seat.health > 0) dot(colors[index] ?? PALETTE.white, seat.x, seat.y, index === arena.you ? 7 : 5);
  context.restore();
}
