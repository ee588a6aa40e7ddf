// A bootstrap particle filter over [x, y, vx, vy], with a mixture likelihood for flares. Its loops are compiled.
import { clamp, type Contact, defineGuidance, vec } from "rocketthink/sdk";

function gauss() {
  "use fast";
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(6.2831853 * Math.random());
}

function scatter(p: Float64Array, c: Contact) {
  "use fast";
  for (let i = 0; i < p.length; i += 4) {
    p[i] = c.position.x + gauss() * c.noise.position; p[i + 1] = c.position.y + gauss() * c.noise.position;
    p[i + 2] = gauss() * 200; p[i + 3] = gauss() * 200;
  }
}

function update(p: Float64Array, b: Float64Array, w: Float64Array, z: number[], n: number, q: number, dt: number) {
  "use fast";
  let sum = 0;
  for (let i = 0, k = 0; k < n; i += 4, k++) {
    const vx = (p[i + 2] += gauss() * q), vy = (p[i + 3] += gauss() * q);
    const x = (p[i] += vx * dt + gauss() * 2), y = (p[i + 1] += vy * dt + gauss() * 2);
    let l = 1e-6;
    for (let j = 0; j < z.length; j += 6) {
      const a = x - z[j], c = y - z[j + 1], d = vx - z[j + 2], e = vy - z[j + 3];
      l += Math.exp(-(a * a + c * c) * z[j + 4] - (d * d + e * e) * z[j + 5]);
    }
    w[k] = sum += l;
  }
  let u = (Math.random() * sum) / n, j = 0, mx = 0, my = 0, mvx = 0, mvy = 0;
  for (let i = 0; i < 4 * n; i += 4, u += sum / n) {
    while (j < n - 1 && w[j] < u) j++;
    mx += b[i] = p[4 * j]; my += b[i + 1] = p[4 * j + 1]; mvx += b[i + 2] = p[4 * j + 2]; mvy += b[i + 3] = p[4 * j + 3];
  }
  return [mx / n, my / n, mvx / n, mvy / n];
}

export default defineGuidance({
  params: { n: { default: 5000, min: 50, max: 8000, step: 50 }, q: { default: 6, min: 0, max: 100, step: 1 }, salvo: { default: 1, min: 1, max: 8, step: 1 } },
  airframe: ({ salvo }) => ({ speed: 600, lifetime: 6, salvo }),
  state: () => ({ p: null as Float64Array | null, b: null as Float64Array | null, w: null as Float64Array | null, t: 0, m: [0, 0, 0, 0] }),
  thinkEvery: 0.05,
  think({ rocket, world, state, params: { n, q } }) {
    const seen = rocket.scan({ limit: 6 });
    if (!state.p) {
      const c = seen[0];
      if (!c) return;
      state.p = new Float64Array(4 * n); state.b = new Float64Array(4 * n); state.w = new Float64Array(n); state.t = c.seenAt;
      scatter(state.p, c);
    }
    const p = state.p, b = state.b!, w = state.w!, now = seen[0]?.seenAt ?? world.time, dt = now - state.t;
    state.t = now;
    const z = seen.flatMap((c) => [c.position.x, c.position.y, c.velocity.x, c.velocity.y, 0.5 / (c.noise.position ** 2 + 1), 0.5 / (c.noise.velocity ** 2 + 1)]);
    state.m = update(p, b, w, z, n, q, dt);
    state.p = b; state.b = p;
  },
  tick({ rocket, world, state }) {
    if (!state.p) return rocket.coast();
    const v = vec(state.m[2], state.m[3]), rel = vec(state.m[0], state.m[1]).addScaled(v, world.time - state.t).sub(rocket.position);
    const rv = v.sub(rocket.velocity), d = rel.length(), closing = -rel.dot(rv) / d;
    if (closing <= 0 && d < 60) return rocket.detonate();
    if (closing < 100) return rocket.steerAlong(rel);
    const t = clamp(d / closing, 0.02, 3), { lag } = rocket.limits, drift = lag ? lag * (t - lag * (1 - Math.exp(-t / lag))) : 0;
    rocket.turn((4 * rel.addScaled(rv, t).addScaled(rocket.acceleration, -drift).dot(rel.unit().perp())) / (t * t));
  },
});
