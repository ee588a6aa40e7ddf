import fc from "fast-check";
import { expect, test } from "vitest";
import { diagonal, linalg, matrix } from "../../sdk/index.ts";
import { arena, fly, guidance } from "../support/fly.ts";

const TOP = 'import { diagonal, linalg, matrix } from "rocketthink/sdk";';
const inHook = (code) => fly(guidance(`tick() { ${code} }`, TOP));

/** Runs a function's text in the sandbox, and returns its result by way of JSON. */
function inSandbox(work, ...args) {
  const { said, faults } = inHook(`console.log(JSON.stringify((${work})(...${JSON.stringify(args)})));`);
  expect(faults).toEqual([]);
  return JSON.parse(said[0]);
}

const side = fc.integer({ min: 1, max: 6 });
const numbers = fc.array(
  fc.integer({ min: -99_999, max: 99_999 }).map((value) => value / 997),
  { minLength: 72, maxLength: 72 },
);
const SEEDED = { seed: 21, numRuns: 60 };

test("multiply gives the textbook product, transposed or not, and the same bits in the sandbox as outside", () => {
  const work = `(m, k, n, values, options) => {
    const a = matrix(...(options.transposeA ? [k, m] : [m, k]), values.slice(0, m * k));
    const b = matrix(...(options.transposeB ? [n, k] : [k, n]), values.slice(36, 36 + k * n));
    const out = matrix(m, n);
    linalg.multiply(out, a, b, options);
    return [...out.data];
  }`;
  const outside = new Function("linalg", "matrix", `return ${work}`)(linalg, matrix);
  const options = fc.record({ transposeA: fc.boolean(), transposeB: fc.boolean() });
  const holds = (m, k, n, values, { transposeA, transposeB }) => {
    const args = [m, k, n, values, { transposeA, transposeB }];
    const product = inSandbox(work, ...args);
    expect(product).toEqual(outside(...args));
    for (const [at, value] of product.entries()) {
      const [row, column] = [Math.floor(at / n), at % n];
      let sum = 0;
      for (let i = 0; i < k; i++)
        sum +=
          values[transposeA ? i * m + row : row * k + i] * values[36 + (transposeB ? column * k + i : i * n + column)];
      expect(value).toBeCloseTo(sum, 9);
    }
  };
  fc.assert(fc.property(side, side, side, numbers, options, holds), SEEDED);
});

test("solve finds what multiply undoes, whatever the scale of each row", () => {
  const holds = (size, width, values, power) => {
    const scales = diagonal(Array.from({ length: size }, (_, row) => 10 ** (row % 2 ? power : 0)));
    const [a, x] = [
      matrix(size, size, values.slice(0, size * size)),
      matrix(size, width, values.slice(36, 36 + size * width)),
    ];
    // The largest number of each row is off the diagonal, so rows have to be swapped.
    for (let row = 0; row < size; row++) a.data[row * size + ((row + 1) % size)] = 1000;
    const [b, found] = [matrix(size, width), matrix(size, width)];
    linalg.multiply(a, scales, a);
    linalg.multiply(b, a, x);
    expect(linalg.solve(found, a, b)).toBe(true);
    expect([...found.data]).toEqual([...x.data].map((value) => expect.closeTo(value, 4)));
  };
  fc.assert(fc.property(side, side, numbers, fc.integer({ min: -20, max: 20 }), holds), SEEDED);
});

test.each([
  ["zeros", [0, 0, 0, 0, 0, 0, 0, 0, 0]],
  ["rows that differ by rounding alone", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]],
  ["a solution that overflows", [1e-90, 1, 0, 0, 1e-90, 1, 0, 0, 1e-90]],
])("solve returns false for %s, and leaves out alone", (_, values) => {
  const work =
    "(values) => { const out = Float64Array.of(7, 8, 9); return [linalg.solve(out, matrix(3, 3, values), out), ...out]; }";
  expect(inSandbox(work, values)).toEqual([false, 7, 8, 9]);
});

test("add, dot and the activations", () => {
  const inputs = [-1e9, -19, -3, -0.4, 0, 1e-9, 0.7, 5, 30];
  const work = `(inputs) => ["relu", "tanh", "sigmoid"].map((name) => {
    const layer = new Float64Array(inputs);
    linalg.activate(layer, layer, name);
    return [...layer];
  })`;
  const expected = [(x) => Math.max(0, x), Math.tanh, (x) => 1 / (1 + Math.exp(-x))];
  expect(inSandbox(work, inputs)).toEqual(expected.map((of) => inputs.map((x) => expect.closeTo(of(x), 14))));
  const sums = `() => {
    const [a, b] = [Float64Array.of(1, 2, 3), matrix(3, 1, [10, 20, 1e-310])];
    linalg.add(a, a, b);
    linalg.add(b, b, a, -2);
    return [...a, ...b.data, linalg.dot(a, b)];
  }`;
  expect(inSandbox(sums)).toEqual([11, 22, 3, -12, -24, -6, -678]);
});

test("views that overlap in any way give what separate buffers give, and nothing beside out is written", () => {
  const work = `(values, starts, method) => {
    const square = (data) => ({ rows: 3, columns: 3, data });
    const all = new Float64Array(values.slice(0, 20));
    const views = starts.map((start) => all.subarray(start, start + 9));
    const [copies, expected] = [views.map((view) => view.slice()), all.slice()];
    linalg[method](...copies.map(square));
    expected.set(copies[0], starts[0]);
    linalg[method](...views.map(square));
    return all.every((value, at) => value === expected[at]);
  }`;
  const starts = fc.array(fc.integer({ min: 0, max: 11 }), { minLength: 3, maxLength: 3 });
  const methods = fc.constantFrom("multiply", "add", "solve");
  fc.assert(
    fc.property(numbers, starts, methods, (...args) => void expect(inSandbox(work, ...args)).toBe(true)),
    SEEDED,
  );
});

test("a buffer that has grown, and so moved, is read where it now is", () => {
  const work = `() => {
    const buffer = new ArrayBuffer(16, { maxByteLength: 80000 });
    const [tracking, fixed] = [new Float64Array(buffer), new Float64Array(buffer, 8, 1)];
    const inTheWay = new ArrayBuffer(64);
    buffer.resize(80000);
    tracking.fill(2);
    linalg.add(fixed, fixed, fixed);
    return [linalg.dot(tracking, tracking), inTheWay.byteLength];
  }`;
  expect(inSandbox(work)).toEqual([4 * 9999 + 16, 64]);
});

const RESIZABLE = "const buffer = new ArrayBuffer(32, { maxByteLength: 64 });";
const GONE = "is empty, or its buffer has been transferred or shrunk";

test.each([
  ["v.buffer.transfer(); linalg.add(out, v, v)", `linalg.add: a ${GONE}`],
  ["m.data.buffer.transfer(); linalg.multiply(out, m, v)", `linalg.multiply: a ${GONE}`],
  ["linalg.multiply(v, m, out, { get transposeA() { v.buffer.transfer(); } })", `out ${GONE}`],
  [`${RESIZABLE} const w = new Float64Array(buffer, 16, 2); buffer.resize(24); linalg.add(w, v, v)`, `out ${GONE}`],
  [`${RESIZABLE} const w = new Float64Array(buffer, 16); buffer.resize(8); linalg.dot(w, w)`, `a ${GONE}`],
  [
    `${RESIZABLE} const data = new Float64Array(buffer); buffer.resize(16); linalg.solve(out, { ...m, data }, v)`,
    "a is 2 × 2, but its data has 2 numbers",
  ],
  ["linalg.add({ ...m, rows: 1e9 }, m, m)", "out is 1000000000 × 2, but its data has 4 numbers"],
  ["linalg.add(m, { ...m, rows: -2, columns: -2 }, m)", "a is -2 × -2"],
  ["linalg.multiply(out, v, m)", "a 2 × 1 matrix cannot multiply a 2 × 2 one"],
  ["linalg.multiply(out, m, m)", "out should be 2 × 2, but is 2 × 1"],
  ["linalg.solve(out, v, v)", "a should be square, but is 2 × 1"],
  ["linalg.dot(v, m)", "b should be 2 × 1, but is 2 × 2"],
  ["m.data[3] = NaN; linalg.multiply(out, m, v)", "a has NaN at index 3"],
  ["v[1] = -1e200; linalg.solve(out, m, v)", "b has -1e+200 at index 1"],
  ["linalg.add(out, v, v, Infinity)", "the factor is Infinity"],
  ["linalg.add(out, v, v, '2')", 'a factor that is a number, but got "2"'],
  ["linalg.multiply(out, m, v, true)", "options such as { transposeB: true }, but got true"],
  ["linalg.activate(out, v, 'ReLU')", 'should be "relu", "tanh" or "sigmoid"'],
  ["linalg.multiply(v, v)", "b is missing. All but dot write into their first argument"],
  ["linalg.dot([1, 2], v)", "a should be a Float64Array, or a matrix"],
  ["linalg.dot(v, new Float32Array(2))", "b should be a Float64Array, or a matrix"],
  ["linalg.dot(new Proxy(v, {}), v)", "a should be a Float64Array, or a matrix"],
  ["linalg.dot(new Float64Array(65537), v)", "a has 65537 numbers, over the limit of 65536"],
  ["matrix(2, 2, [[1, 0], [0, 1]])", "needs a flat list of 4 values, but got 2"],
  ["matrix(1.5, 2)", "whole numbers of rows and columns"],
  ["diagonal(4)", "a list of values"],
])("%s names the cause, and changes nothing", (code, cause) => {
  const before = "const [m, v, out] = [matrix(2, 2, [1, 2, 3, 4]), Float64Array.of(5, 6), Float64Array.of(7, 8)];";
  const { faults, said } = inHook(`${before} try { ${code}; } finally { console.log(...out); }`);
  expect([faults, said]).toMatchObject([[{ line: 2, message: expect.stringContaining(cause) }], ["7 8"]]);
});

test("a product that the hook cannot afford is an overrun, and is not worked out", () => {
  const { load, fire, step, said, report, match } = arena();
  const tick = "console.log(big.data[0]); linalg.multiply(big, big, big);";
  load(guidance(`tick() { ${tick} }`, `${TOP} const big = matrix(256, 256); big.data[0] = 3;`));
  fire();
  step(6);
  expect([report().faults[0].kind, said.length > 1, new Set(said)]).toEqual(["budget", true, new Set(["3"])]);
  match.close();
});

test("a matrix in state survives a reload", () => {
  const { load, fire, step, said, match } = arena();
  const version = (text) =>
    guidance(`state: () => ({ m: diagonal([1, 2]) }), tick({ state: { m } }) { linalg.add(m, m, m); ${text} }`, TOP);
  load(version(""));
  fire();
  step(2);
  load(version("console.log(...m.data);"));
  step();
  expect(said).toEqual(["8 0 0 16"]);
  match.close();
});
