/** Draws the field from above, to scale, inside a rectangle of an SVG picture. */
import type { Point, Rect, Terrain } from "#runtime";
import { PLAYER_RADIUS } from "../../sim/rules.ts";
import { type Attributes, axisTicks, COLORS, type Content, type Markup, round, tag } from "./markup.ts";

const PADDING = 90;

/** Returns the padded bounding box of the paths, each of which is a flat array of x, y pairs. */
export function extentOf(paths: readonly (readonly number[])[], padding = PADDING): Rect {
  let [left, top, right, bottom] = [1 / 0, 1 / 0, -1 / 0, -1 / 0];
  for (const path of paths) {
    for (let index = 0; index < path.length; index += 2) {
      const [x = 0, y = 0] = [path[index], path[index + 1]];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
  }
  if (left > right) [left, top, right, bottom] = [0, 0, 0, 0];
  return { x: left - padding, y: top - padding, width: right - left + 2 * padding, height: bottom - top + 2 * padding };
}

export const cornersOf = ({ x, y, width, height }: Rect): number[] => [x, y, x + width, y + height];

export class FieldView {
  private readonly scale: number;
  private readonly origin: Point;

  /** @param subject The area of the field that must be in view. */
  constructor(
    private readonly box: Rect,
    subject: Rect,
  ) {
    this.scale = Math.min(box.width / subject.width, box.height / subject.height);
    this.origin = {
      x: subject.x + subject.width / 2 - box.width / 2 / this.scale,
      y: subject.y + subject.height / 2 - box.height / 2 / this.scale,
    };
  }

  at(x: number, y: number): Point {
    return { x: (x - this.origin.x) * this.scale, y: (y - this.origin.y) * this.scale };
  }

  rect({ x, y, width, height }: Rect, attributes: Attributes): Markup {
    return tag("rect", {
      ...this.at(x, y),
      width: Math.max(1, width * this.scale),
      height: Math.max(1, height * this.scale),
      ...attributes,
    });
  }

  path(numbers: readonly number[], attributes: Attributes): Markup {
    const points = Array.from({ length: numbers.length / 2 }, (_, index) =>
      this.at(numbers[2 * index] ?? 0, numbers[2 * index + 1] ?? 0),
    );
    return tag("polyline", {
      points: points.map(({ x, y }) => `${round(x)},${round(y)}`).join(" "),
      fill: "none",
      "stroke-linejoin": "round",
      ...attributes,
    });
  }

  dot({ x, y }: Point, r: number, attributes: Attributes): Markup {
    const centre = this.at(x, y);
    return tag("circle", { cx: centre.x, cy: centre.y, r, ...attributes });
  }

  player(position: Point, attributes: Attributes): Markup {
    return this.dot(position, Math.max(2.5, PLAYER_RADIUS * this.scale), attributes);
  }

  label({ x, y }: Point, rise: number, text: string, fill: string): Markup {
    const at = this.at(x, y);
    const halo = { stroke: "#fff", "stroke-width": 3, "paint-order": "stroke" };
    const clear = Math.sign(rise) * PLAYER_RADIUS * this.scale;
    return tag("text", { x: at.x, y: at.y - rise - clear, fill, "text-anchor": "middle", ...halo }, text);
  }

  /** The grid, the pits and the walls with `content` on top, all clipped to the box. */
  draw({ walls, pits = [], bounds }: Terrain, ...content: Content[]): Markup {
    const { box, origin, scale } = this;
    const count = Math.max(5, box.width / 90);
    const across = axisTicks(origin.x, origin.x + box.width / scale, count);
    const down = axisTicks(origin.y, origin.y + box.height / scale, (count * box.height) / box.width);
    const number = { fill: COLORS.quiet, "font-size": 10 };
    return tag(
      "svg",
      { ...box },
      tag("rect", { width: box.width, height: box.height, fill: COLORS.field }),
      across.map((x) => tag("path", { d: `M${round(this.at(x, 0).x)} 0v${box.height}`, stroke: COLORS.grid })),
      down.map((y) => tag("path", { d: `M0 ${round(this.at(0, y).y)}h${box.width}`, stroke: COLORS.grid })),
      pits.map((pit) => this.rect(pit, { fill: COLORS.pit, opacity: 0.18 })),
      walls.map((wall) => this.rect(wall, { fill: COLORS.wall })),
      bounds ? this.rect(bounds, { fill: "none", stroke: COLORS.wall, "stroke-width": 2 }) : undefined,
      content,
      across.map(
        (x) => this.at(x, 0).x > 30 && tag("text", { ...number, x: this.at(x, 0).x + 3, y: box.height - 4 }, String(x)),
      ),
      down.map(
        (y) => this.at(0, y).y < box.height - 14 && tag("text", { ...number, x: 4, y: this.at(0, y).y - 3 }, String(y)),
      ),
      tag("rect", { width: box.width, height: box.height, fill: "none", stroke: COLORS.wall }),
    );
  }
}
