/** What the followed rocket's seeker or pilot's sensor believes, drawn beside what is true. */

import type { Point } from "#runtime";
import type { SeekerTelemetry, Telemetry } from "../../session/frame.ts";
import type { DrawContext } from "./bodies.ts";
import { drawCone } from "./debug-draw.ts";
import { PALETTE } from "./palette.ts";

/** Earlier measurements stay as dots for this many samples, which shows how widely they scatter. */
const SAMPLES_KEPT = 16;
/** A measured velocity is drawn as the distance that it covers in this time. */
const VELOCITY_SECONDS = 0.15;

export class SeekerOverlay {
  private seeker: SeekerTelemetry | undefined;
  private earlier: (readonly Point[])[] = [];

  record(telemetry: Telemetry | undefined): void {
    const { seeker: last } = this;
    this.seeker = telemetry?.seeker;
    if (!this.seeker) this.earlier = [];
    else if (last && last.seenAt !== this.seeker.seenAt)
      this.earlier = [last.beliefs, ...this.earlier].slice(0, SAMPLES_KEPT);
  }

  draw(view: DrawContext): void {
    if (!this.seeker) return;
    const { graphics, labels, zoom } = view;
    const { apex, forward, range, halfAngle, beliefs } = this.seeker;
    const color = PALETTE.belief;
    if (halfAngle < Math.PI)
      drawCone(view, [apex.x, apex.y, forward.x, forward.y, Math.min(range, 1e5), halfAngle], color);
    for (const [age, points] of this.earlier.entries())
      for (const { x, y } of points)
        graphics.fillStyle(color, 0.6 * (1 - age / SAMPLES_KEPT)).fillCircle(x, y, 2 / zoom);
    for (const { x, y, vx, vy, noise, isFlare, isRocket, truth } of beliefs) {
      if (truth) graphics.lineStyle(1 / zoom, PALETTE.white, 0.5).lineBetween(x, y, truth.x, truth.y);
      graphics.lineStyle(1.5 / zoom, color, 0.9).strokeCircle(x, y, noise);
      graphics.lineBetween(x, y, x + vx * VELOCITY_SECONDS, y + vy * VELOCITY_SECONDS);
      graphics.fillStyle(color).fillCircle(x, y, 3.5 / zoom);
      labels.write(
        isFlare ? "seen: a flare" : isRocket ? "seen: a rocket" : "seen",
        { x, y },
        color,
        -noise * zoom - 9,
      );
    }
  }
}
