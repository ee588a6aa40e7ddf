/** Visual feedback in a fight: gunfire, dashes, damage, pickups and the lock detector. */

import type { Point } from "#runtime";
import type { EffectEvent, Frame } from "../../session/frame.ts";
import { PICKUP, PLAYER_RADIUS, toSeconds } from "../../sim/rules.ts";
import type { DrawContext } from "./bodies.ts";
import { PALETTE } from "./palette.ts";
import { secondsBetweenBeeps } from "./sound.ts";

const LIFE_TICKS = { burst: 14, dash: 30, flare: 20, rebound: 16, heal: 40, hurt: 70, kill: 60, launch: 0 } as const;
const MAX_SHOWN = 100;
const MERGE_DAMAGE_TICKS = 40;
const SHAKE = { ticks: 25, unitsPerDamage: 0.12 };

export class Feedback {
  private effects: { effect: EffectEvent; tick: number }[] = [];
  private tick = -1;

  clear(): void {
    this.effects = [];
    this.tick = -1;
  }

  record({ tick, effects }: Frame): void {
    if (tick === this.tick || this.effects.length + effects.length === 0) return;
    this.tick = tick;
    for (const effect of effects) if (!this.mergeDamage(effect)) this.effects.push({ effect, tick });
    this.effects = this.effects.filter((shown) => tick - shown.tick < LIFE_TICKS[shown.effect.type]).slice(-MAX_SHOWN);
  }

  /**
   * Adds a hit to a recent damage number with the same attacker and victim. Returns whether there was such a number.
   */
  private mergeDamage(effect: EffectEvent): boolean {
    if (effect.type !== "hurt") return false;
    for (const shown of this.effects) {
      const { effect: last } = shown;
      if (last.type !== "hurt" || last.seat !== effect.seat || last.by !== effect.by) continue;
      if (this.tick - shown.tick >= MERGE_DAMAGE_TICKS) continue;
      shown.effect = { ...last, damage: last.damage + effect.damage };
      return true;
    }
    return false;
  }

  /** The screen shake offset for the damage that this seat has just taken. */
  shake(seat: number | null, now: number): Point {
    const size = this.effects.reduce(
      (sum, { effect, tick }) =>
        effect.type === "hurt" && effect.seat === seat
          ? sum + effect.damage * Math.max(0, 1 - (now - tick) / SHAKE.ticks)
          : sum,
      0,
    );
    return {
      x: Math.sin(now * 1.7) * size * SHAKE.unitsPerDamage,
      y: Math.cos(now * 2.3) * size * SHAKE.unitsPerDamage,
    };
  }

  draw({ graphics, labels, colors, arena, zoom }: DrawContext, now: number): void {
    for (const { effect, tick } of this.effects) {
      const age = Math.max(0, now - tick) / LIFE_TICKS[effect.type];
      const { x, y } = effect;
      if (effect.type === "burst")
        graphics.lineStyle(1 + 6 * (1 - age), PALETTE.flame, 1 - age).lineBetween(x, y, effect.to.x, effect.to.y);
      else if (effect.type === "rebound")
        graphics.lineStyle(2 / zoom, PALETTE.flame, 1 - age).strokeCircle(x, y, 4 + 14 * age);
      else if (effect.type === "hurt" && (arena.you === null || effect.by === arena.you || effect.seat === arena.you)) {
        labels.write(
          `−${Math.round(effect.damage)}`,
          effect,
          effect.seat === arena.you ? PALETTE.danger : PALETTE.white,
          34 + 26 * age,
        );
      } else if (effect.type !== "hurt" && "seat" in effect) {
        const color = effect.type === "heal" ? PALETTE.health : (colors[effect.seat] ?? PALETTE.white);
        graphics
          .lineStyle(((effect.type === "kill" ? 6 : 3) * (1 - age)) / zoom, color, 1 - age)
          .strokeCircle(x, y, PLAYER_RADIUS * (1 + (effect.type === "kill" ? 5 : 2) * age));
      }
    }
  }
}

export function drawPickups({ graphics, arena, frame }: DrawContext): void {
  for (const [index, { x, y }] of arena.pickups.entries()) {
    const alpha = frame.pickups[index] ? 1 : 0.14;
    graphics.lineStyle(2, PALETTE.health, alpha).strokeCircle(x, y, PICKUP.radius + 3);
    graphics
      .fillStyle(PALETTE.health, alpha)
      .fillRect(x - 10, y - 3.5, 20, 7)
      .fillRect(x - 3.5, y - 10, 7, 20);
  }
}

/** The lock detector: an arrow beside the player that points at the threatening rocket, and blinks with the beep. */
export function drawLockDetector(
  { graphics, arena, frame, interpolationSeconds, zoom }: DrawContext,
  isMotionReduced: boolean,
): void {
  const me = frame.seats[arena.you ?? -1];
  if (!me || !frame.threat) return;
  const { bearing, distance } = frame.threat;
  const [x, y, radius] = [
    me.x - me.vx * interpolationSeconds,
    me.y - me.vy * interpolationSeconds,
    PLAYER_RADIUS + 34 / zoom,
  ];
  const isLit = isMotionReduced || toSeconds(frame.tick) % secondsBetweenBeeps(distance) < 0.06;
  const at = (angle: number, far: number): [number, number] => [
    x + Math.cos(bearing + angle) * far,
    y + Math.sin(bearing + angle) * far,
  ];
  graphics
    .lineStyle(3 / zoom, PALETTE.danger, isLit ? 1 : 0.55)
    .beginPath()
    .arc(x, y, radius, bearing - 0.5, bearing + 0.5)
    .strokePath();
  graphics
    .fillStyle(PALETTE.danger, isLit ? 1 : 0.55)
    .fillTriangle(...at(-0.16, radius * 1.08), ...at(0, radius * 1.32), ...at(0.16, radius * 1.08));
}
