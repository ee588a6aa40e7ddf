import { type Rect, type Vec, vec, type World } from "rocketthink/sdk";

/** The point's mirror image in each side of a rectangle. */
function imagesIn({ x, y, width, height }: Rect, point: Vec): Vec[] {
  return [
    vec(2 * x - point.x, point.y),
    vec(2 * (x + width) - point.x, point.y),
    vec(point.x, 2 * y - point.y),
    vec(point.x, 2 * (y + height) - point.y),
  ];
}

/** The mirror images of the goal that can be flown at from here, so as to reach it after one bounce. */
export function bankShots(world: World, from: Vec, goal: Vec): Vec[] {
  const rectangles = world.bounds ? [world.bounds, ...world.walls.slice(0, 24)] : world.walls.slice(0, 24);
  const range = from.distanceTo(goal);
  return rectangles
    .flatMap((rectangle) => imagesIn(rectangle, goal))
    .filter((image) => {
      // An image that is nearer than the goal is on this side of its mirror.
      const hit = from.distanceTo(image) > range && world.raycast(from, image);
      if (!hit) return false;
      // Every point of a mirror is as far from the image as from the goal. Any other wall is just in the way.
      const isMirror = Math.abs(hit.point.distanceTo(image) - hit.point.distanceTo(goal)) < 0.01;
      return isMirror && !world.raycast(hit.point.add(hit.normal), goal);
    });
}
