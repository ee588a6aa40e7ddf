/**
 * A uniform grid that finds the first wall in the way of a move without testing every wall. The grid only rules walls
 * out, so each result is the same as a linear search would give.
 */
import { MISS, sweepBounds, sweepRect } from "./geometry.ts";
import type { Rect, Terrain } from "./types.ts";

/** With no more walls than this, a linear search is faster than the grid. */
const FEW_WALLS = 6;
const FEW_WALLS_FOR_ANY_HIT = 24;
const CELLS_PER_WALL = 4;
/** A wall that covers more cells is left out of the grid and tested on every sweep. This bounds the grid's memory. */
const MAX_CELLS_PER_WALL = 256;
/** Within this distance of the origin, rounding errors are far smaller than the padding. */
const MAX_EXTENT = 1e9;
const PADDING = 1e-3;

const extentOf = ({ x, y, width, height }: Rect): number =>
  Math.abs(x) + Math.abs(y) + Math.abs(width) + Math.abs(height);

export class WallGrid {
  readonly count: number;
  /** The index of the wall that the last sweep struck, or −1. The lowest index wins a tie. */
  hitIndex = -1;
  /** How many cells and walls the last sweep looked at. */
  work = 0;
  private earlierWork = 0;
  private readonly walls: readonly Rect[];
  private readonly offGrid: number[] = [];
  /** The indices of the walls that touch each cell, row by row. */
  private readonly cells: (number[] | undefined)[];
  private readonly left: number;
  private readonly top: number;
  private readonly size: number;
  private readonly perUnit: number;
  private readonly columns: number;
  private readonly rows: number;
  private first = MISS;

  constructor(walls: readonly Rect[]) {
    // The walls are copied so that they all have one V8 hidden class, whatever objects the game uses.
    this.walls = walls.map(({ x, y, width, height }) => ({ x, y, width, height }));
    this.count = walls.length;
    const fits = (wall: Rect): boolean =>
      walls.length > FEW_WALLS && extentOf(wall) < MAX_EXTENT && wall.width >= 0 && wall.height >= 0;
    const gridded = walls.filter(fits);
    const minOf = (of: (wall: Rect) => number): number =>
      gridded.reduce((low, wall) => Math.min(low, of(wall)), MAX_EXTENT);
    this.left = minOf(({ x }) => x);
    this.top = minOf(({ y }) => y);
    const width = Math.max(0, -minOf((wall) => -wall.x - wall.width) - this.left);
    const height = Math.max(0, -minOf((wall) => -wall.y - wall.height) - this.top);
    const wanted = Math.max(1, gridded.length * CELLS_PER_WALL);
    this.size = Math.max(Math.sqrt((width * height) / wanted), (width + height) / wanted, PADDING);
    this.perUnit = 1 / this.size;
    this.columns = gridded.length === 0 ? 0 : Math.floor(width * this.perUnit) + 1;
    this.rows = gridded.length === 0 ? 0 : Math.floor(height * this.perUnit) + 1;
    this.cells = Array.from({ length: this.columns * this.rows });
    for (const [index, wall] of walls.entries()) if (!(fits(wall) && this.place(index, wall))) this.offGrid.push(index);
  }

  /** Returns the work of all the sweeps since the last call, for a caller that does not make each of them itself. */
  takeWork(): number {
    const work = this.earlierWork + this.work;
    this.earlierWork = this.work = 0;
    return work;
  }

  private place(index: number, { x, y, width, height }: Rect): boolean {
    const [firstColumn, lastColumn] = [this.column(x), Math.min(this.column(x + width), this.columns - 1)];
    const [firstRow, lastRow] = [this.row(y), Math.min(this.row(y + height), this.rows - 1)];
    if ((lastColumn - firstColumn + 1) * (lastRow - firstRow + 1) > MAX_CELLS_PER_WALL) return false;
    for (let row = firstRow; row <= lastRow; row++) {
      for (let cell = row * this.columns + firstColumn; cell <= row * this.columns + lastColumn; cell++) {
        this.cells[cell] ??= [];
        this.cells[cell]?.push(index);
      }
    }
    return true;
  }

  private column(x: number): number {
    return Math.floor((x - this.left) * this.perUnit);
  }

  private row(y: number): number {
    return Math.floor((y - this.top) * this.perUnit);
  }

  private testWall(index: number, x: number, y: number, dx: number, dy: number, radius: number): void {
    const fraction = sweepRect(x, y, dx, dy, this.walls[index] as Rect, radius);
    if (fraction < this.first || (fraction === this.first && index < this.hitIndex)) {
      this.first = fraction;
      this.hitIndex = index;
    }
    this.work++;
  }

  /** Whether any wall is in the way. It counts no work, so it can stop at the first wall that it finds. */
  blocks(x: number, y: number, dx: number, dy: number, radius: number): boolean {
    if (this.count > FEW_WALLS_FOR_ANY_HIT) return this.sweep(x, y, dx, dy, radius, true) !== MISS;
    for (const wall of this.walls) if (sweepRect(x, y, dx, dy, wall, radius) !== MISS) return true;
    return false;
  }

  /** Runs `sweepRect` against all the walls. With `anyHit`, it may stop at a blocking wall that is not the first. */
  sweep(x: number, y: number, dx: number, dy: number, radius: number, anyHit = false): number {
    const { cells, columns, offGrid, size, count } = this;
    this.first = MISS;
    this.hitIndex = -1;
    this.earlierWork = (this.earlierWork + this.work) | 0;
    this.work = 0;
    const reach = radius + PADDING;
    const isNear = Math.abs(x) + Math.abs(y) + Math.abs(dx) + Math.abs(dy) < MAX_EXTENT;
    if (columns === 0 || !isNear || !(radius < size * 2)) {
      for (let index = 0; index < count; index++) this.testWall(index, x, y, dx, dy, radius);
      return this.first;
    }
    for (const index of offGrid) this.testWall(index, x, y, dx, dy, radius);
    const isHorizontal = Math.abs(dy) < size / 2;
    const lastRow = Math.min(this.row(Math.max(y, y + dy) + reach), this.rows - 1);
    for (let row = Math.max(this.row(Math.min(y, y + dy) - reach), 0); row <= lastRow; row++) {
      // Clips the move to the part that is within reach of this row. A nearly horizontal move is not clipped.
      const above = this.top + row * size - reach - y;
      const from = isHorizontal ? 0 : dx * Math.max(0, Math.min(above / dy, 1));
      const to = isHorizontal ? dx : dx * Math.max(0, Math.min((above + size + 2 * reach) / dy, 1));
      const lastColumn = Math.min(this.column(x + Math.max(from, to) + reach), columns - 1);
      for (let column = Math.max(this.column(x + Math.min(from, to) - reach), 0); column <= lastColumn; column++) {
        const cell = cells[row * columns + column];
        this.work++;
        if (cell) for (const index of cell) this.testWall(index, x, y, dx, dy, radius);
      }
      if (anyHit && this.first !== MISS) break;
    }
    return this.first;
  }
}

const grids = new WeakMap<readonly Rect[], WallGrid>();
let last: { walls: readonly Rect[]; grid: WallGrid } | undefined;

/** Returns the grid for an array of walls. It is built on first use and then cached. */
export function gridOf(walls: readonly Rect[]): WallGrid {
  if (last?.walls === walls && last.grid.count === walls.length) return last.grid;
  const known = grids.get(walls);
  const grid = known?.count === walls.length ? known : new WallGrid(walls);
  grids.set(walls, grid);
  last = { walls, grid };
  return grid;
}

/** Sweeps against both the walls and the bounds. */
export function sweepTerrain(x: number, y: number, dx: number, dy: number, terrain: Terrain, radius: number): number {
  const { walls, bounds } = terrain;
  const first = bounds ? sweepBounds(x, y, dx, dy, bounds, radius) : MISS;
  return walls.length === 0 ? first : Math.min(first, gridOf(walls).sweep(x, y, dx, dy, radius));
}
