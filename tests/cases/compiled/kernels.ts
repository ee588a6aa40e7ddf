// Kernels as authors write them. Each export does one batch of work, and returns a figure that depends on all of it.
import { clamp, type Rect, type Vec, vec } from "rocketthink/sdk";

let seed = 1;
const next = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const noise = (length: number) => Float64Array.from({ length }, () => next() - 0.5);

function dense(weights: Float64Array, bias: Float64Array, input: Float64Array, output: Float64Array) {
  "use fast";
  const columns = input.length;
  for (let row = 0; row < output.length; row++) {
    let sum = bias[row];
    for (let column = 0; column < columns; column++) sum += weights[row * columns + column] * input[column];
    output[row] = Math.max(0, sum);
  }
}
const [weights, bias, input, output] = [noise(128 * 128), noise(128), noise(128), noise(128)];
export function layer() {
  dense(weights, bias, input, output);
  return output[3] + output[77];
}

const STEP = 0.04;
function rollOut(position: Vec, velocity: Vec, target: Vec, drift: Vec, turn: number): number {
  "use fast";
  let nearest = Infinity;
  for (let step = 0; step < 30; step++) {
    velocity = velocity.addScaled(velocity.unit().perp(), turn * STEP).clampLength(900);
    position = position.add(velocity.scale(STEP));
    target = target.addScaled(drift, STEP);
    nearest = Math.min(nearest, position.distanceTo(target));
  }
  return nearest;
}
function bestTurn(position: Vec, velocity: Vec, target: Vec, drift: Vec) {
  "use fast";
  let best = { turn: 0, miss: Infinity };
  for (let plan = 0; plan < 64; plan++) {
    const turn = (plan - 32) * 40;
    const miss = rollOut(position, velocity, target, drift, turn);
    if (miss < best.miss) best = { turn, miss };
  }
  return best;
}
export const rollouts = () => bestTurn(vec(0, 0), vec(800, 0), vec(700, 200), vec(-50, 120)).miss;

function gauss(): number {
  "use fast";
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(6.2831853 * Math.random());
}
function filter(p: Float64Array, b: Float64Array, w: Float64Array, z: number[], n: number, dt: number) {
  "use fast";
  let sum = 0;
  for (let i = 0, k = 0; k < n; i += 4, k++) {
    const vx = (p[i + 2] += gauss() * 6), vy = (p[i + 3] += gauss() * 6);
    const x = (p[i] += vx * dt + gauss() * 2), y = (p[i + 1] += vy * dt + gauss() * 2);
    let l = 1e-6;
    for (let j = 0; j < z.length; j += 6) {
      const a = x - z[j], c = y - z[j + 1], d = vx - z[j + 2], e = vy - z[j + 3];
      l += Math.exp(-(a * a + c * c) * z[j + 4] - (d * d + e * e) * z[j + 5]);
    }
    w[k] = sum += l;
  }
  let u = (Math.random() * sum) / n, j = 0, mx = 0, my = 0;
  for (let i = 0; i < 4 * n; i += 4, u += sum / n) {
    while (j < n - 1 && w[j] < u) j++;
    mx += b[i] = p[4 * j];
    my += b[i + 1] = p[4 * j + 1];
    b[i + 2] = p[4 * j + 2];
    b[i + 3] = p[4 * j + 3];
  }
  p.set(b);
  return [mx / n, my / n];
}
const [cloud, spare, likelihoods] = [noise(4000), noise(4000), noise(1000)];
export const particles = () => filter(cloud, spare, likelihoods, [0, 0, 0, 0, 0.005, 0.001], 1000, 0.05)[0];

function multiply(out: Float64Array, a: Float64Array, b: Float64Array, n: number, m: number, p: number, transposeB = false) {
  "use fast";
  for (let i = 0; i < n; i++)
    for (let j = 0; j < p; j++) {
      let sum = 0;
      for (let k = 0; k < m; k++) sum += a[i * m + k] * (transposeB ? b[j * m + k] : b[k * p + j]);
      out[i * p + j] = sum;
    }
}
const F = new Float64Array([1, 0, 0.05, 0, 0, 1, 0, 0.05, 0, 0, 1, 0, 0, 0, 0, 1]);
const H = new Float64Array([1, 0, 0, 0, 0, 1, 0, 0]);
const T = new Float64Array(16), PHt = new Float64Array(8), S = new Float64Array(4), K = new Float64Array(8);
function kalmanStep(x: Float64Array, P: Float64Array, zx: number, zy: number) {
  "use fast";
  multiply(T, F, x, 4, 4, 1);
  for (let i = 0; i < 4; i++) x[i] = T[i];
  multiply(T, F, P, 4, 4, 4);
  multiply(P, T, F, 4, 4, 4, true);
  for (let i = 0; i < 4; i++) P[i * 5] += 2;
  multiply(PHt, P, H, 4, 4, 2, true);
  multiply(S, H, PHt, 2, 4, 2);
  const a = S[0] + 25, d = S[3] + 25, determinant = a * d - S[1] * S[2];
  [S[0], S[1], S[2], S[3]] = [d / determinant, -S[1] / determinant, -S[2] / determinant, a / determinant];
  multiply(K, PHt, S, 4, 2, 2);
  const ex = zx - x[0], ey = zy - x[1];
  for (let i = 0; i < 4; i++) x[i] += K[2 * i] * ex + K[2 * i + 1] * ey;
  multiply(T, K, PHt, 4, 2, 4, true);
  for (let i = 0; i < 16; i++) P[i] -= T[i];
}
const [estimate, covariance] = [new Float64Array(4), new Float64Array(16)];
export function kalman() {
  covariance.fill(0);
  for (let step = 0; step < 50; step++) kalmanStep(estimate, covariance, step, 2 * step);
  return estimate[2];
}

const DX = [1, -1, 0, 0], DY = [0, 0, 1, -1];
function search(walls: Uint8Array, width: number, start: number, goal: number, cost: Float64Array, heap: Int32Array, keys: Float64Array) {
  "use fast";
  const height = walls.length / width, goalX = goal % width, goalY = Math.floor(goal / width);
  let size = 0;
  const swap = (i: number, j: number) => {
    [heap[i], heap[j]] = [heap[j], heap[i]];
    [keys[i], keys[j]] = [keys[j], keys[i]];
  };
  const push = (cell: number, key: number) => {
    let i = size++;
    heap[i] = cell;
    keys[i] = key;
    while (i > 0) {
      const parent = (i - 1) >> 1;
      if (keys[parent] <= keys[i]) break;
      swap(i, parent);
      i = parent;
    }
  };
  cost.fill(Infinity);
  cost[start] = 0;
  push(start, 0);
  while (size > 0) {
    const cell = heap[0];
    swap(0, --size);
    for (let i = 0; ; ) {
      let child = 2 * i + 1;
      if (child >= size) break;
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[i] <= keys[child]) break;
      swap(i, child);
      i = child;
    }
    if (cell === goal) return cost[cell];
    const x = cell % width, y = Math.floor(cell / width);
    for (let d = 0; d < 4; d++) {
      const nx = x + DX[d], ny = y + DY[d];
      if (nx < 0 || ny < 0 || nx >= width || ny >= height) continue;
      const neighbour = ny * width + nx;
      if (walls[neighbour] || cost[cell] + 1 >= cost[neighbour]) continue;
      cost[neighbour] = cost[cell] + 1;
      push(neighbour, cost[neighbour] + Math.abs(nx - goalX) + Math.abs(ny - goalY));
    }
  }
  return -1;
}
const grid = Uint8Array.from({ length: 4096 }, (_, cell) => (cell % 65 !== 0 && cell > 2 && next() < 0.25 ? 1 : 0));
const [costs, cells, priorities] = [new Float64Array(4096), new Int32Array(16384), new Float64Array(16384)];
export const aStar = () => search(grid, 64, 0, 4095, costs, cells, priorities);

function mix(h: number): number {
  "use fast";
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}
function hashAll(bytes: Uint8Array, start: number) {
  "use fast";
  let hash = start;
  for (let i = 0; i < bytes.length; i++) hash = mix((hash << 5) - hash + bytes[i] + i);
  return hash;
}
const message = Uint8Array.from({ length: 8192 }, () => next() * 256);
export const hash = () => hashAll(message, 2166136261);

function xorshift(state: number, count: number) {
  "use fast";
  for (let i = 0; i < count; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
  }
  return state;
}
function checksum(bytes: Uint8Array, sum: number) {
  "use fast";
  for (const byte of bytes) sum = (sum * 31 + byte) | 0;
  return sum;
}
export const generator = () => xorshift(12345, 8192);
export const polynomialHash = () => checksum(message, 7);

function attract(x: number[], y: number[], ax: number[], ay: number[]) {
  "use fast";
  for (let i = 0; i < x.length; i++) {
    ax[i] = ay[i] = 0;
    for (let j = 0; j < x.length; j++) {
      const dx = x[j] - x[i], dy = y[j] - y[i], squared = dx ** 2 + dy ** 2 + 0.01;
      const pull = 1 / (squared * Math.sqrt(squared));
      ax[i] += dx * pull;
      ay[i] += dy * pull;
    }
  }
}
const flock = [0, 0, 0, 0].map(() => [...noise(64)]);
export function swarm() {
  attract(flock[0], flock[1], flock[2], flock[3]);
  return flock[2][5];
}

function sortFrom(values: Float64Array, low: number, high: number) {
  "use fast";
  if (low >= high) return;
  const pivot = values[(low + high) >> 1];
  let i = low, j = high;
  while (i <= j) {
    while (values[i] < pivot) i++;
    while (values[j] > pivot) j--;
    if (i <= j) {
      const held = values[i];
      values[i++] = values[j];
      values[j--] = held;
    }
  }
  sortFrom(values, low, j);
  sortFrom(values, i, high);
}
const [unsorted, sorted] = [noise(2000), new Float64Array(2000)];
export function quicksort() {
  sorted.set(unsorted);
  sortFrom(sorted, 0, sorted.length - 1);
  return sorted[500];
}

function diffuse(from: Float32Array, to: Float32Array, width: number, height: number) {
  "use fast";
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) {
      let sum = 0;
      for (let dy = -1; dy <= 1; dy++)
        for (let dx = -1; dx <= 1; dx++) sum += from[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
      to[y * width + x] = sum / 9;
    }
}
const [danger, blurred] = [Float32Array.from(noise(48 * 48)), new Float32Array(48 * 48)];
export function influenceMap() {
  diffuse(danger, blurred, 48, 48);
  return blurred[1000];
}

function safestHeading(at: Vec, area: Rect, rockets: Float64Array) {
  "use fast";
  let [best, bestRoom] = [0, -1];
  for (let choice = 0; choice < 32; choice++) {
    const heading = (choice / 32) * 2 * Math.PI;
    let room = Infinity;
    for (let t = 0; t < 1; t += 0.1) {
      const x = clamp(at.x + 300 * t * Math.cos(heading), area.x, area.x + area.width);
      const y = clamp(at.y + 300 * t * Math.sin(heading), area.y, area.y + area.height);
      for (let r = 0; r < rockets.length; r += 4)
        room = Math.min(room, Math.hypot(rockets[r] + rockets[r + 2] * t - x, rockets[r + 1] + rockets[r + 3] * t - y));
    }
    if (room > bestRoom) [best, bestRoom] = [heading, room];
  }
  return best;
}
const incoming = noise(24).map((value) => value * 900);
export const dodgeSearch = () => safestHeading(vec(10, 20), { x: -200, y: -200, width: 400, height: 400 }, incoming);
