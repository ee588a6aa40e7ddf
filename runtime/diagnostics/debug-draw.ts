/** What a mod has drawn. A hook's drawing stays until that hook next runs, so `think` does not flicker. */

import type { ShapeKind } from "../bindings/constants.ts";
import { DRAW_POINTS_PER_CALL, DRAW_POINTS_PER_MOD, PLOTS_PER_SUBJECT } from "../common/limits.ts";
import { COLOR_PATTERN } from "../sandbox/description.ts";
import type { HookId } from "../sandbox/subjects.ts";

export interface Shape {
  readonly kind: ShapeKind;
  /**
   * A path's points, as x and y in turn; a circle's centre and radius; a cone's apex, direction, range and half-angle;
   * or the position of a text label.
   */
  readonly numbers: readonly number[];
  readonly color: string | null;
  readonly text: string;
}

/** What one hook drew for one subject. */
interface Layer {
  readonly shapes: Shape[];
  points: number;
}

interface Drawing {
  readonly layers: Partial<Record<HookId, Layer>>;
  /** Each series' value in this tick, keyed by name. The value is NaN if the series has not been plotted this tick. */
  readonly plots: Map<string, number>;
}

const TEXT_POINTS = 20;
/** Coordinates are clamped to this. It is far outside any arena, and small enough for a renderer's arithmetic. */
const MAX_COORD = 1e7;
const ARITY: Record<ShapeKind, number> = { path: 2, circle: 3, cone: 6, text: 2 };

export class DebugDraw {
  private readonly drawings = new Map<number, Drawing>();
  private current: Drawing | undefined;
  private layer: Layer = { shapes: [], points: 0 };
  private points = 0;

  constructor(private readonly warn: (text: string) => void) {}

  nextTick(): void {
    if (this.drawings.size === 0) return;
    for (const { plots } of this.drawings.values()) for (const name of plots.keys()) plots.set(name, Number.NaN);
  }

  begin(subjectId: number, hook: HookId): void {
    this.current = this.drawings.get(subjectId) ?? { layers: {}, plots: new Map() };
    this.drawings.set(subjectId, this.current);
    this.points -= this.current.layers[hook]?.points ?? 0;
    this.layer = { shapes: [], points: 0 };
    this.current.layers[hook] = this.layer;
  }

  shape(kind: ShapeKind, numbers: number[], color: string, text: string): void {
    const points = Math.ceil(numbers.length / 2) + (kind === "text" ? TEXT_POINTS : 0);
    const isValid = kind === "path" ? numbers.length > 0 && numbers.length % 2 === 0 : numbers.length === ARITY[kind];
    if (!isValid || numbers.some(Number.isNaN)) {
      this.warn(
        `A drawing was skipped: a ${kind === "path" ? "line or path" : kind} had a value that is not a number.`,
      );
    } else if (this.layer.points + points > DRAW_POINTS_PER_CALL || this.points + points > DRAW_POINTS_PER_MOD) {
      this.warn(
        `Drawing was cut: a call may draw ${DRAW_POINTS_PER_CALL} points, and all of a mod's rockets and pilots ${DRAW_POINTS_PER_MOD}.`,
      );
    } else {
      const isColor = COLOR_PATTERN.test(color);
      if (color && !isColor) this.warn('A colour was ignored: write it as "#rrggbb".');
      const bounded = numbers.map((number) => Math.max(-MAX_COORD, Math.min(number, MAX_COORD)));
      this.layer.shapes.push({ kind, numbers: bounded, color: isColor ? color : null, text });
      this.layer.points += points;
      this.points += points;
    }
  }

  plot(name: string, value: number): void {
    const plots = this.current?.plots;
    if (!plots || !Number.isFinite(value)) return;
    if (plots.has(name) || plots.size < PLOTS_PER_SUBJECT) plots.set(name, value);
    else this.warn(`Plots were cut: a rocket or a pilot may have ${PLOTS_PER_SUBJECT} series.`);
  }

  erase(subjectId: number): void {
    for (const layer of Object.values(this.drawings.get(subjectId)?.layers ?? {})) this.points -= layer.points;
    this.drawings.delete(subjectId);
  }

  clear(): void {
    this.drawings.clear();
    this.points = 0;
  }

  shapesOf(subjectId: number): Shape[] {
    return Object.values(this.drawings.get(subjectId)?.layers ?? {}).flatMap(({ shapes }) => shapes);
  }

  /** The values plotted in this tick. */
  plotsOf(subjectId: number): [name: string, value: number][] {
    return [...(this.drawings.get(subjectId)?.plots ?? [])].filter(([, value]) => !Number.isNaN(value));
  }
}
