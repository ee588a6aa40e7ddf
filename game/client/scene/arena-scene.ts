/** Draws the latest frame. The scene holds no game state: it could be thrown away and made again at any time. */

import Phaser from "phaser";
import type { Point, Rect } from "#runtime";
import { type Arena, type Drawing, type Frame, ROCKET } from "../../session/frame.ts";
import { DT } from "../../sim/rules.ts";
import { following } from "../state/following.ts";
import { layout } from "../state/layout.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { type DrawContext, drawFlares, drawFollowedPilot, drawPlayers, drawRockets } from "./bodies.ts";
import type { Camera } from "./camera.ts";
import { drawDebugShapes, drawGhosts, drawOldPaths } from "./debug-draw.ts";
import { Explosions } from "./explosions.ts";
import { drawLockDetector, drawPickups, Feedback } from "./feedback.ts";
import { Labels } from "./labels.ts";
import { drawMinimap } from "./minimap.ts";
import { PALETTE, seatColors } from "./palette.ts";
import { SeekerOverlay } from "./seeker-overlay.ts";
import { ShapeLayer } from "./shape-layer.ts";
import { drawTerrain } from "./terrain.ts";
import { Trails } from "./trails.ts";

/** The floor to draw for an endless field: the camera's area with a wide margin on every side. */
const floorAround = ({ x, y, width, height }: Rect): Rect => ({
  x: x - 3000,
  y: y - 3000,
  width: width + 6000,
  height: height + 6000,
});

export interface SceneParts {
  readonly camera: Camera;
  readonly surface: HTMLElement;
  readonly labelCanvas: HTMLCanvasElement;
  readonly onDrawn: () => void;
}

class ArenaScene extends Phaser.Scene {
  private readonly labels: Labels;
  private readonly trails = new Trails();
  private readonly explosions = new Explosions();
  private readonly feedback = new Feedback();
  private readonly seekerOverlay = new SeekerOverlay();
  private drawings: readonly Drawing[] = [];
  private frameArrivedAt = 0;
  private terrain!: Phaser.GameObjects.Graphics;
  private trailLayer!: ShapeLayer;
  private graphics!: Phaser.GameObjects.Graphics;
  private topLayer!: ShapeLayer;
  private terrainDrawn: { arena: Arena; zoom: number; colors: number[] } | undefined;

  constructor(private readonly parts: SceneParts) {
    super("arena");
    this.labels = new Labels(parts.labelCanvas, parts.camera);
    const clear = (): void => {
      this.trails.clear();
      this.explosions.clear();
      this.feedback.clear();
      this.seekerOverlay.record(undefined);
      this.drawings = [];
    };
    session.on("arena", clear);
    session.on("seeked", ({ trails, telemetry }) => {
      clear();
      for (const frame of trails) this.trails.record(frame);
      for (const reading of telemetry) this.seekerOverlay.record(reading);
    });
    session.on("frame", ({ frame }) => {
      this.frameArrivedAt = performance.now();
      this.trails.record(frame);
      this.explosions.record(frame);
      this.feedback.record(frame);
      this.seekerOverlay.record(frame.telemetry);
      this.drawings = frame.drawings ?? this.drawings;
    });
  }

  create(): void {
    this.terrain = this.add.graphics();
    this.trailLayer = new ShapeLayer(this);
    this.graphics = this.add.graphics({ lineJoin: "bevel" });
    this.topLayer = new ShapeLayer(this);
  }

  /**
   * Phaser has no setting for pixel density, so the canvas is sized in device pixels and the zoom is scaled to match.
   */
  private fitCanvas(): void {
    const { surface, camera } = this.parts;
    camera.width = surface.clientWidth || 1;
    camera.height = surface.clientHeight || 1;
    const [width, height] = [Math.round(camera.width * devicePixelRatio), Math.round(camera.height * devicePixelRatio)];
    if (this.scale.width !== width || this.scale.height !== height) this.scale.resize(width, height);
    this.labels.clear(width, height);
  }

  private focus({ you }: Arena, { rockets, seats, pilots }: Frame, interpolationSeconds: number): Point | undefined {
    for (let row = 0; row < rockets.length; row += ROCKET.length) {
      if (rockets[row + ROCKET.id] === following.id)
        return { x: rockets[row + ROCKET.x] ?? 0, y: rockets[row + ROCKET.y] ?? 0 };
    }
    const seat = seats[pilots.find(({ id }) => id === following.id)?.seat ?? you ?? -1];
    return seat && { x: seat.x - seat.vx * interpolationSeconds, y: seat.y - seat.vy * interpolationSeconds };
  }

  override update(): void {
    const { camera } = this.parts;
    const { arena, frame } = session;
    if (!arena || !frame) return;
    const sinceFrame = ((performance.now() - this.frameArrivedAt) / 1000) * playback.speed;
    const interpolationSeconds = playback.isPaused ? 0 : Math.max(0, DT - sinceFrame);
    const floor = arena.bounds ?? floorAround(arena.area);
    this.fitCanvas();
    const focus = this.focus(arena, frame, interpolationSeconds);
    camera.update(arena, focus, this.game.loop.rawDelta);
    const { zoom, centre } = camera;
    const now = frame.tick - interpolationSeconds / DT;
    const isMotionReduced = layout.isMotionReduced;
    const shake = isMotionReduced || playback.isPaused ? { x: 0, y: 0 } : this.feedback.shake(arena.you, now);
    this.cameras.main.setZoom(zoom * devicePixelRatio).centerOn(centre.x + shake.x, centre.y + shake.y);
    if (this.terrainDrawn?.arena !== arena || this.terrainDrawn.zoom !== zoom) {
      this.terrainDrawn = { arena, zoom, colors: seatColors(arena) };
      drawTerrain(this.terrain, arena, floor, zoom);
    }

    const view: DrawContext = {
      graphics: this.graphics.clear(),
      shapes: this.topLayer.shapes.clear(),
      labels: this.labels,
      arena,
      frame,
      colors: this.terrainDrawn.colors,
      zoom,
      interpolationSeconds,
    };
    drawPickups(view);
    this.trails.draw(this.trailLayer.shapes.clear(), zoom);
    drawDebugShapes(view, this.drawings);
    if (following.ghosts) drawGhosts(view, following.ghosts);
    drawOldPaths(view, rewind.ghosts);
    drawPlayers(view);
    drawFollowedPilot(view);
    drawFlares(view);
    this.seekerOverlay.draw(view);
    drawRockets(view, following.id);
    this.explosions.draw(view.shapes, now, arena.rules.blastRadius, isMotionReduced);
    this.feedback.draw(view, now);
    drawLockDetector(view, isMotionReduced);
    drawMinimap(this.labels.context, view, camera, focus);
    this.trailLayer.finish();
    this.topLayer.finish();
    this.parts.onDrawn();
  }
}

export function startScene(parts: SceneParts): Phaser.Game {
  return new Phaser.Game({
    type: Phaser.AUTO,
    parent: parts.surface,
    backgroundColor: PALETTE.outside,
    scale: { mode: Phaser.Scale.NONE, width: 16, height: 16 },
    scene: new ArenaScene(parts),
    banner: false,
    autoFocus: false,
    audio: { noAudio: true },
    // Input comes from DOM events instead, so that it reaches the session without waiting for the next frame.
    input: { keyboard: false, mouse: false, touch: false },
  });
}
