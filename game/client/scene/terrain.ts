import type Phaser from "phaser";
import type { Rect, Terrain } from "#runtime";
import { PALETTE } from "./palette.ts";

/** A grid square is 100 world units wide, so that distances can be read off the floor. */
const GRID_UNITS = 100;
const MAX_GRID_LINES = 100;

/** @param floor The bounds, or as much of an endless field as is shown. */
export function drawTerrain(
  graphics: Phaser.GameObjects.Graphics,
  { walls, bounds }: Terrain,
  floor: Rect,
  zoom: number,
): void {
  const { x, y, width, height } = floor;
  graphics
    .clear()
    .fillStyle(PALETTE.floor)
    .fillRect(x, y, width, height)
    .lineStyle(1 / zoom, PALETTE.grid);
  let step = GRID_UNITS;
  while (Math.max(width, height) / step > MAX_GRID_LINES) step *= 10;
  for (let line = Math.ceil(x / step) * step; line < x + width; line += step)
    graphics.lineBetween(line, y, line, y + height);
  for (let line = Math.ceil(y / step) * step; line < y + height; line += step)
    graphics.lineBetween(x, line, x + width, line);

  // Outlines are drawn first, under the fills, so that walls which touch look like one wall.
  const edge = 1.5 / zoom;
  graphics.fillStyle(PALETTE.wallEdge);
  for (const wall of walls)
    graphics.fillRect(wall.x - edge, wall.y - edge, wall.width + 2 * edge, wall.height + 2 * edge);
  graphics.fillStyle(PALETTE.wall);
  for (const wall of walls) graphics.fillRect(wall.x, wall.y, wall.width, wall.height);
  if (bounds) graphics.lineStyle(2 * edge, PALETTE.wallEdge).strokeRect(x, y, width, height);
}
