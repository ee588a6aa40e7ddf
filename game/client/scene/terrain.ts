import type Phaser from "phaser";
import type { Rect, Terrain } from "#runtime";
import { PALETTE } from "./palette.ts";

/** A grid square is 100 world units wide, so that distances can be read off the floor. */
const GRID_UNITS = 100;
const MAX_GRID_LINES = 100;

/** @param floor The bounds, or as much of an endless field as is shown. */
export function drawTerrain(
  graphics: Phaser.GameObjects.Graphics,
  { walls, pits = [], bounds }: Terrain,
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

  const edge = 1.5 / zoom;
  // Outlines are drawn first, under the fills, so that rectangles which touch look like one shape.
  const drawOutlined = (rects: readonly Rect[], fill: number, outline: number): void => {
    graphics.fillStyle(outline);
    for (const rect of rects)
      graphics.fillRect(rect.x - edge, rect.y - edge, rect.width + 2 * edge, rect.height + 2 * edge);
    graphics.fillStyle(fill);
    for (const rect of rects) graphics.fillRect(rect.x, rect.y, rect.width, rect.height);
  };
  drawOutlined(pits, PALETTE.pit, PALETTE.pitEdge);
  drawOutlined(walls, PALETTE.wall, PALETTE.wallEdge);
  if (bounds) graphics.lineStyle(2 * edge, PALETTE.wallEdge).strokeRect(x, y, width, height);
}
