// The Quake 3 law with its sight test, for an engine that has no SDK: flat arrays, and no objects made.
// V8 and QuickJS both run this text. `law.lua` is the same, line for line.
export function createLaw() {
  const [RANGE_SQUARED, CONE_SQUARED, BLEND, RADIUS_SQUARED] = [768 * 768, 0.9 * 0.9, 0.05, 16 * 16];
  const { sqrt } = Math;
  // The first body is the shooter, who blocks sight and is no target.
  const [xs, ys] = [[], []];
  const [lefts, tops, rights, bottoms] = [[], [], [], []];
  const direction = [0, 0];

  function isClear(x, y, dx, dy, target) {
    const minX = dx < 0 ? x + dx : x;
    const maxX = dx < 0 ? x : x + dx;
    const minY = dy < 0 ? y + dy : y;
    const maxY = dy < 0 ? y : y + dy;
    for (let wall = 0, count = lefts.length; wall < count; wall++) {
      if (lefts[wall] > maxX || rights[wall] < minX || tops[wall] > maxY || bottoms[wall] < minY) continue;
      const first = dx * ((dx * dy > 0 ? bottoms[wall] : tops[wall]) - y) - dy * (lefts[wall] - x);
      const second = dx * ((dx * dy > 0 ? tops[wall] : bottoms[wall]) - y) - dy * (rights[wall] - x);
      if (first * second <= 0) return false;
    }
    const lengthSquared = dx * dx + dy * dy;
    for (let body = 0, count = xs.length; body < count; body++) {
      const bx = xs[body] - x;
      const by = ys[body] - y;
      const along = bx * dx + by * dy;
      if (along <= 0 || body === target) continue;
      const outside = bx * bx + by * by - RADIUS_SQUARED;
      const discriminant = along * along - lengthSquared * outside;
      if (outside > 0 && discriminant >= 0 && outside <= along + sqrt(discriminant)) return false;
    }
    return true;
  }

  /** Returns the direction to steer along, or undefined. */
  function steer(x, y, forwardX, forwardY) {
    for (let hidden = 0; ; ) {
      let best = RANGE_SQUARED;
      let target = 0;
      for (let body = 1, count = xs.length; body < count; body++) {
        const dx = xs[body] - x;
        const dy = ys[body] - y;
        const ahead = dx * forwardX + dy * forwardY;
        if (ahead <= 0) continue;
        const squared = dx * dx + dy * dy;
        if (squared >= best || ahead * ahead < CONE_SQUARED * squared || squared <= hidden) continue;
        best = squared;
        target = body;
      }
      if (target === 0) return undefined;
      const dx = xs[target] - x;
      const dy = ys[target] - y;
      if (isClear(x, y, dx, dy, target)) {
        const distance = sqrt(best);
        direction[0] = forwardX + (dx / distance) * BLEND;
        direction[1] = forwardY + (dy / distance) * BLEND;
        return direction;
      }
      hidden = best;
    }
  }

  function setBody(body, x, y) {
    xs[body] = x;
    ys[body] = y;
  }

  function addWall(x, y, width, height) {
    lefts.push(x);
    tops.push(y);
    rights.push(x + width);
    bottoms.push(y + height);
  }

  return { steer, setBody, addWall };
}
