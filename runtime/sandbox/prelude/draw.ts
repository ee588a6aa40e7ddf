/**
 * The `draw` object. Nothing here throws on a bad number. The host drops the shape and warns, so that switching
 * drawing on does not turn a working hook into a failing one.
 */

import type { Draw, DrawStyle, VecLike } from "../../../sdk/index.ts";
import { SHAPES } from "../../bindings/constants.ts";
import { MAX_LABEL_LENGTH } from "../../common/limits.ts";
import { hostWrittenFields, services, sharedBuffer } from "./host.ts";

const numbers = new Float64Array(sharedBuffer);

function send(shape: (typeof SHAPES)[number], count: number, style: DrawStyle | undefined, text = ""): void {
  services.shape(SHAPES.indexOf(shape), count, style?.color ?? "", text);
}

function putPoint(index: number, point: VecLike): void {
  numbers[index] = point?.x;
  numbers[index + 1] = point?.y;
}

const label = (text: unknown): string => String(text).slice(0, MAX_LABEL_LENGTH);

export const draw: Draw = Object.freeze({
  ...hostWrittenFields<Draw, "draw">("draw"),

  line(from: VecLike, to: VecLike, style?: DrawStyle): void {
    if (!draw.enabled) return;
    putPoint(0, from);
    putPoint(2, to);
    send("path", 4, style);
  },

  circle(centre: VecLike, radius: number, style?: DrawStyle): void {
    if (!draw.enabled) return;
    putPoint(0, centre);
    numbers[2] = radius;
    send("circle", 3, style);
  },

  cone(apex: VecLike, direction: VecLike, range: number, halfAngle: number, style?: DrawStyle): void {
    if (!draw.enabled) return;
    putPoint(0, apex);
    putPoint(2, direction);
    numbers[4] = range;
    numbers[5] = halfAngle;
    send("cone", 6, style);
  },

  path(points: readonly VecLike[], style?: DrawStyle): void {
    if (!draw.enabled) return;
    const count = Math.min(points?.length * 2, numbers.length);
    for (let index = 0; index < count; index += 2) putPoint(index, points[index / 2] as VecLike);
    if (count !== 0) send("path", count, style);
  },

  text(at: VecLike, text: string | number, style?: DrawStyle): void {
    if (!draw.enabled) return;
    const shown = label(text);
    putPoint(0, at);
    send("text", 2, style, shown);
  },

  plot(name: string, value: number): void {
    if (draw.enabled) services.plot(label(name), value);
  },
});
