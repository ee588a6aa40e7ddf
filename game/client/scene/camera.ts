/** Which part of the world is on the screen. Screen lengths here are CSS pixels. */
import { clamp, type Point } from "#runtime";
import type { Arena } from "../../session/frame.ts";
import { IS_LEAGUE } from "../state/storage.ts";

/** Below this zoom players are hard to make out, so the camera follows its focus instead of zooming out further. */
const MIN_ZOOM = 0.6;
/** A fight across a pit is at long range, and the far side has to stay in view. */
const MIN_ZOOM_OVER_PITS = { playing: 0.33, watching: 0.2 };
const MAX_ZOOM = 1.5;
/** Keeps the HUD clear of the arena's edges. */
const MARGIN_PX = { side: 16, top: 56, bottom: 72, rangeBottom: 120, replayBottom: IS_LEAGUE ? 190 : 110 };
const FOLLOW_HALF_LIFE_MS = 90;

function bottomMarginOf(mode: Arena["mode"]): number {
  if (mode.type === "range") return mode.isChallenge ? MARGIN_PX.side : MARGIN_PX.rangeBottom;
  return mode.type === "replay" ? MARGIN_PX.replayBottom : MARGIN_PX.bottom;
}

export class Camera {
  readonly centre: Point = { x: 0, y: 0 };
  zoom = 1;
  width = 1;
  height = 1;
  private isPlaced = false;

  /** Fits all of the arena's `area` on the screen if `MIN_ZOOM` allows, and otherwise shows the part around `focus`. */
  update({ area, mode, pits, you }: Arena, focus: Point | undefined, elapsedMs: number): void {
    const { side, top } = MARGIN_PX;
    const bottom = Math.min(bottomMarginOf(mode), this.height / 3);
    const fit = Math.min((this.width - 2 * side) / area.width, (this.height - top - bottom) / area.height);
    const minZoom = pits?.length ? MIN_ZOOM_OVER_PITS[you === null ? "watching" : "playing"] : MIN_ZOOM;
    this.zoom = clamp(fit, focus ? minZoom : 0.001, MAX_ZOOM);
    const centreOnAxis = (
      wanted: number,
      start: number,
      size: number,
      view: number,
      before: number,
      after: number,
    ): number => {
      const low = start + (view / 2 - before) / this.zoom;
      const high = start + size - (view / 2 - after) / this.zoom;
      return low >= high ? (low + high) / 2 : clamp(wanted, low, high);
    };
    const x = centreOnAxis(focus?.x ?? 0, area.x, area.width, this.width, side, side);
    const y = centreOnAxis(focus?.y ?? 0, area.y, area.height, this.height, top, bottom);
    const remaining = this.isPlaced ? 0.5 ** (elapsedMs / FOLLOW_HALF_LIFE_MS) : 0;
    this.centre.x = x + (this.centre.x - x) * remaining;
    this.centre.y = y + (this.centre.y - y) * remaining;
    this.isPlaced = true;
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.centre.x + (x - this.width / 2) / this.zoom,
      y: this.centre.y + (y - this.height / 2) / this.zoom,
    };
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: (x - this.centre.x) * this.zoom + this.width / 2,
      y: (y - this.centre.y) * this.zoom + this.height / 2,
    };
  }
}
