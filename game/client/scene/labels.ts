/**
 * Draws the arena's text on a 2D canvas. Phaser makes a texture for each text, which is too slow for as many labels as
 * a mod can draw.
 */

import type { Point } from "#runtime";
import type { Camera } from "./camera.ts";
import { cssColor, PALETTE } from "./palette.ts";

export class Labels {
  readonly context: CanvasRenderingContext2D;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly camera: Camera,
  ) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
  }

  clear(width: number, height: number): void {
    const { canvas, context } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(width / this.camera.width, 0, 0, height / this.camera.height, 0, 0);
    context.clearRect(0, 0, this.camera.width, this.camera.height);
    Object.assign(context, { font: "600 11px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    Object.assign(context, { lineWidth: 3, lineJoin: "round", strokeStyle: cssColor(PALETTE.ink) });
  }

  write(text: string, at: Point, color: number, risePx = 0): void {
    const { x, y } = this.camera.toScreen(at);
    this.context.fillStyle = cssColor(color);
    this.context.strokeText(text, x, y - risePx);
    this.context.fillText(text, x, y - risePx);
  }
}
