// The arguments that make each call do the most work for what it is charged.

const product = (rows, inner, columns, options = {}, of = "undefined") => ({
  top: `const a = filled(${options.transposeA ? [inner, rows] : [rows, inner]}, ${of});
    const b = filled(${options.transposeB ? [columns, inner] : [inner, columns]}, ${of});
    const out = matrix(${rows}, ${columns}), options = ${JSON.stringify(options)};`,
  call: "linalg.multiply(out, a, b, options);",
  times: rows * inner * columns < 1000 ? 200 : 1,
});

const system = (size, width, of = "undefined") => ({
  top: `const a = filled(${size}, ${size}, ${of}), b = filled(${size}, ${width}), out = matrix(${size}, ${width});`,
  call: "linalg.solve(out, a, b);",
  times: size * width < 100 ? 200 : 1,
});

const onVector = (size, call, of = "undefined") => ({
  top: `const a = filled(${size}, 1, ${of}), out = matrix(${size}, 1);`,
  call,
  times: size < 100 ? 200 : 1,
});

/** Half are flushed to 0, at random, so that the processor cannot predict which. */
const PARTLY_SUBNORMAL = "() => Math.random() < 0.5 ? 1e-310 : 1e-99";

const flights = (
  sequences,
  commands,
  seconds,
  options = {},
  field = {},
  of = "() => (Math.random() - 0.5) * 3000",
) => ({
  top: `const commands = new Float64Array(${sequences * commands * (options.command ? 2 : 1)}).map(${of});
    const durations = new Float64Array(${commands}).fill(${seconds});`,
  call: `rocket.predict(commands, { durations, target, ...${JSON.stringify(options)} });`,
  times: sequences === 1 ? 100 : 1,
  ...field,
});

const box = (half) => ({ bounds: { x: -half, y: -half, width: 2 * half, height: 2 * half } });
const specks = Array.from({ length: 1000 }, (_, i) => ({
  x: (i % 32) * 40 - 613,
  y: (i >> 5) * 40 - 611,
  width: 0.01,
  height: 0.01,
}));

export const WORST_CALLS = {
  "multiply, 1 × 1": product(1, 1, 1),
  "multiply, 4 × 4": product(4, 4, 4),
  "multiply, 160 × 160": product(160, 160, 160),
  "multiply, 256 × 256 by a vector": product(256, 256, 1),
  "multiply, the same transposed": product(256, 256, 1, { transposeA: true }),
  "multiply, a row by 256 × 256": product(1, 256, 256),
  "multiply, an outer product": product(256, 1, 256),
  "multiply, an inner size of 3": product(256, 3, 256),
  "multiply, a long row by 1 × 1": product(1, 1, 65_536),
  "multiply, partly subnormal": product(256, 256, 1, {}, PARTLY_SUBNORMAL),
  "solve, 1 × 1": system(1, 1),
  "solve, 4 × 4": system(4, 4),
  "solve, 32 × 32": system(32, 1),
  "solve, 200 × 200": system(200, 1),
  "solve, an inverse of 128 × 128": system(128, 128),
  "solve, 2 × 2 for 32,768 columns": system(2, 32_768),
  "solve, sparse": system(128, 1, "() => Math.random() < 0.9 ? 0 : Math.random()"),
  "add, 1": onVector(1, "linalg.add(out, a, a, 2);"),
  "add, partly subnormal": onVector(65_536, "linalg.add(out, a, a, 2);", PARTLY_SUBNORMAL),
  "dot, partly subnormal": onVector(65_536, "linalg.dot(a, a);", PARTLY_SUBNORMAL),
  "activate, relu": onVector(65_536, 'linalg.activate(out, a, "relu");'),
  "activate, sigmoid": onVector(65_536, 'linalg.activate(out, a, "sigmoid");'),
  "linalg, refused": onVector(4, "try { linalg.add(out, a, a, NaN); } catch {}"),
  "predict, one tick": flights(1, 1, 0.01),
  "predict, 4,096 of no length": flights(4096, 1, 0),
  "predict, 256 commands of no length": flights(64, 256, 0, { command: "steerAlong" }),
  "predict, a long turn": flights(16, 1, 30),
  "predict, a new turn in every tick": flights(64, 256, 0.01),
  "predict, subnormal turns": flights(64, 256, 0.01, {}, {}, "() => 1e-310"),
  "predict, accelerate": flights(16, 8, 1, { command: "accelerate" }),
  "predict, accelerate with lag": flights(16, 8, 1, { command: "accelerate" }, { lag: 0.1 }),
  "predict, steerAlong in long steps": flights(64, 64, 0.3, { command: "steerAlong", step: 0.3 }),
  "predict, steerTo in long steps": flights(64, 1, 30, { command: "steerTo", step: 0.2 }),
  "predict, steerTo with lag": flights(16, 8, 1, { command: "steerTo" }, { lag: 0.1 }),
  "predict, with paths": flights(16, 1, 2, { path: true }),
  "predict, among 1,000 walls": flights(16, 4, 0.5, {}, { walls: specks }),
  "predict, the same in long steps": flights(16, 4, 2, { step: 0.5 }, { walls: specks }),
  "predict, among 64 walls": flights(16, 4, 0.5, {}, { walls: specks.filter((_, i) => i % 16 === 15) }),
  "predict, along a wall": flights(
    16,
    1,
    2,
    {},
    { walls: [{ x: -1e4, y: -1, width: 2e4, height: 0.5 }], heading: 0 },
    "() => 0",
  ),
  "predict, into 1,000 walls at once": flights(
    64,
    1,
    1,
    { step: 1 },
    { walls: specks.map((_, i) => ({ x: 5, y: -999 - i, width: 9, height: 5000 })) },
  ),
  "predict, bouncing among 1,000 walls": flights(
    16,
    4,
    2,
    { step: 0.5 },
    { walls: specks.map((wall) => ({ ...wall, width: 10, height: 10 })), onWall: "bounce" },
  ),
  "predict, turning with lag": flights(16, 8, 1, {}, { lag: 0.1 }),
  "predict, bouncing in a tight box": flights(16, 1, 1, {}, { ...box(1), onWall: "bounce" }),
  "predict, sticking at once": flights(1024, 1, 1, {}, { ...box(1), onWall: "stick" }),
  "predict, refused": { call: "try { rocket.predict([NaN], { durations: [1] }); } catch {}", times: 100 },
};
