// Generates modules of "use fast" functions from a seed. Each exports `run`, which calls every function with awkward
// arguments and gives a line for each: the bits of its results, of every array and of the next random number.

import { Random } from "../../runtime/common/hash.ts";

const AWKWARD = [
  ...[
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "3",
    "7",
    "-8",
    "31",
    "32",
    "33",
    "255",
    "256",
    "65535",
    "NaN",
    "Infinity",
    "-Infinity",
  ],
  ...["0.5", "-0.5", "1.5", "2.5", "-2.5", "254.5", "255.5", "0.1", "0.49999999999999994", "1e-7", "123456.789"],
  ...["2147483647", "2147483648", "-2147483648", "-2147483649", "4294967295", "4294967296", "1103515245"],
  ...["4503599627370497", "9007199254740991", "-9007199254740991", "9007199254740992", "9223372036854775808"],
  ...["-9223372036854777856", "1e21", "1.9342813113834067e25", "1e300", "5e-324", "-1e-310", "3.5e38", "1e-46"],
];
const ARRAYS = {
  f64: "Float64Array",
  f32: "Float32Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  i16: "Int16Array",
  u16: "Uint16Array",
  i8: "Int8Array",
  u8: "Uint8Array",
  clamped: "Uint8ClampedArray",
};
const ARITHMETIC = ["+", "+", "-", "-", "*", "*", "/", "%", "%", "**", "&", "|", "^", "<<", ">>", ">>>"];
const COMPARISONS = ["<", "<=", ">", ">=", "===", "!==", "==", "!="];
const EXACT = ["abs", "floor", "ceil", "trunc", "round", "sign", "sqrt", "fround", "clz32"];
const LIBRARY = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 cbrt".split(
  " ",
);
const OF_TWO = ["min", "max", "min", "max", "imul", "pow", "atan2", "hypot"];
const TESTS = ["Number.isNaN", "Number.isFinite", "Number.isInteger", "isNaN", "Boolean"];

class Writer {
  names = 0;
  /** The functions that have been written, each with the kind of its result. */
  callable = [];

  constructor(seed) {
    this.random = new Random(seed, "programs");
  }

  below = (count) => Math.floor(this.random.next() * count);
  pick = (list) => list[this.below(list.length)];
  oneOf = (...makers) => this.pick(makers)();
  literal = () => `(${this.below(3) ? this.pick(AWKWARD) : this.below(20) - 5})`;

  array = () => this.pick(this.scope.arrays);

  /** Always in range, since only the interpreter reads past the end without a fault. Every array has 8 elements. */
  index = (depth) =>
    this.oneOf(
      () => `${this.below(8)}`,
      () => `${this.number(depth)} & 7`,
      () => `Math.abs(${this.number(depth)} | 0) % 8`,
      () => `Math.floor((${this.number(depth)} >>> 0) / 536870912)`,
      () => this.pick([...this.scope.counters, "-0"]),
    );

  element = (depth) => `${this.array()}[${this.index(depth)}]`;
  target = (depth) => (this.below(3) ? this.pick(this.scope.variables) : this.element(depth));

  call(kind, depth) {
    const { name } = this.pick(this.callable.filter((one) => one.kind === kind).slice(-3)) ?? {};
    const n = () => this.number(depth);
    // A call from a loop could multiply the work without bound.
    if (!name || this.scope.counters.length > 0 || this.calls++ > 1) return undefined;
    return `${name}(${n()}, ${n()}, ${this.boolean(depth)}, ${this.vec(depth)}, list, f64)`;
  }

  number(depth) {
    const { variables, counters } = this.scope;
    if (depth <= 0 || this.below(8) === 0)
      return this.below(3)
        ? this.pick([...variables, ...counters, ...counters, "FOLDED", "READ", "SETTINGS.gain"])
        : this.literal();
    const n = () => this.number(depth - 1);
    const arithmetic = () => `(${n()} ${this.pick(ARITHMETIC)} ${n()})`;
    return this.oneOf(
      ...Array(8).fill(arithmetic),
      () => `(${n()} ** 2)`,
      () => `(${n()} ${this.pick(["| 0", ">>> 0", "& 255", ">> 24", ">>> 28"])})`,
      () => `(${this.pick(["-", "~", "+"])}${n()})`,
      () => `Math.${this.pick(EXACT)}(${n()})`,
      () => `Math.${this.pick(this.below(2) ? EXACT : LIBRARY)}(${n()})`,
      () => `Math.${this.pick(OF_TWO)}(${n()}, ${n()})`,
      () => `Math.${this.pick(["min", "max", "hypot"])}(${Array.from({ length: this.below(4) }, n)})`,
      () => this.element(depth - 1),
      () => this.element(depth - 1),
      () => `(${this.array()}[${n()}] ${this.pick(["??", "||"])} ${n()})`,
      () => `(${this.boolean(depth - 1)} ? ${n()} : ${n()})`,
      () => `(${n()} ${this.pick(["&&", "||", ","])} ${n()})`,
      () => `(${this.assignment(depth - 1)})`,
      () =>
        this.oneOf(
          () => "Math.random()",
          () => `(+${this.boolean(depth - 1)})`,
          () => `${this.array()}.length`,
          () => `clamp(${n()}, ${n()}, ${n()})`,
        ),
      () =>
        `${this.vec(depth - 1)}.${this.oneOf(
          () => this.pick(["x", "y", "length()", "heading()"]),
          () => `${this.pick(["dot", "cross", "angleTo", "distanceTo"])}(${this.vec(depth - 1)})`,
        )}`,
      () => this.call("number", depth - 1) ?? n(),
      () => (this.scope.closures.length > 0 && this.calls++ < 4 ? `${this.pick(this.scope.closures)}(${n()})` : n()),
    );
  }

  boolean(depth) {
    const [n, b] = [() => this.number(depth - 1), () => this.boolean(depth - 1)];
    const comparison = () => `(${n()} ${this.pick(COMPARISONS)} ${n()})`;
    if (depth <= 0) return this.below(3) ? comparison() : "flag";
    return this.oneOf(
      comparison,
      comparison,
      () => `(!${this.oneOf(n, b)})`,
      () => `(${b()} ${this.pick(["&&", "||", "===", "!=="])} ${b()})`,
      () => `${this.pick(TESTS)}(${n()})`,
    );
  }

  vec(depth) {
    const [n, v] = [() => this.number(depth - 1), () => this.vec(depth - 1)];
    if (depth <= 0) return this.pick(["v", "v", "v", "UP", "Vec.zero"]);
    return this.oneOf(
      () => `vec(${n()}, ${n()})`,
      () => `${v()}.${this.pick(["add", "sub", "directionTo"])}(${v()})`,
      () => `${v()}.${this.pick(["scale", "rotate", "clampLength"])}(${n()})`,
      () => `${v()}.${this.pick(["addScaled", "lerp"])}(${v()}, ${n()})`,
      () => `${v()}.${this.pick(["unit", "perp"])}()`,
      () => `(${this.boolean(depth - 1)} ? ${v()} : (v = ${v()}))`,
      () => this.call("vec", depth - 1) ?? `Vec.fromHeading(${n()})`,
    );
  }

  assignment(depth) {
    return this.oneOf(
      () => `${this.target(depth)} = ${this.number(depth)}`,
      () => `${this.target(depth)} ${this.pick([...ARITHMETIC, "||", "&&"])}= ${this.number(depth)}`,
      () =>
        `${this.pick(this.scope.variables)} ${this.pick(["+", "-"])}= ${this.oneOf(this.literal, () => this.element(0))}`,
      () =>
        this.oneOf(
          () => `${this.target(depth)}${this.pick(["++", "--"])}`,
          () => `${this.pick(["++", "--"])}${this.target(depth)}`,
        ),
    );
  }

  /** Writes a block, with some more names in scope. */
  block(depth, more = {}, count = 1 + this.below(2)) {
    const outer = this.scope;
    this.scope = Object.fromEntries(
      Object.entries(outer).map(([kind, names]) => [kind, [...names, ...(more[kind] ?? [])]]),
    );
    const statements = Array.from({ length: count }, () => this.statement(depth));
    if (more.last) statements.push(more.last());
    this.scope = outer;
    return `{ ${statements.join(" ")} }`;
  }

  loop(depth) {
    const [i, label] = [`k${this.names++}`, `l${this.names++}`];
    const body = (counters = [i]) => this.block(depth - 1, { counters, labels: [label] });
    const times = 1 + this.below(4);
    return this.oneOf(
      () => `${label}: for (let ${i} = 0; ${i} < ${times}; ${i}++) ${body()}`,
      () => `${label}: for (let ${i} = 7; ${i} >= 0; ${i} -= ${times + 1}) ${body()}`,
      () => `{ let ${i} = 0; ${label}: while (${i}++ < ${times} && ${this.boolean(1)}) ${body()} }`,
      () => `{ var ${i} = 0; ${label}: do ${body()} while (++${i} < ${times}); }`,
      () =>
        `${label}: for (let ${i} of ${this.array()}) ${this.block(0, { variables: [i], counters: ["0"], labels: [label] })}`,
    );
  }

  declaration() {
    const [name, n] = [`x${this.names++}`, () => this.number(2)];
    const [text, kind] = this.oneOf(
      () => [`let ${name} = ${this.literal()};`, "variables"],
      () => [`let ${name} = ${n()};`, "variables"],
      () => [`let ${name}; if (${this.boolean(1)}) ${name} = ${n()}; else ${name} = ${n()};`, "variables"],
      () => [`let { ${this.pick(["x", "y"])}: ${name} } = ${this.vec(1)};`, "variables"],
      () => [`let [, ${name}] = ${this.call("pair", 1) ?? this.array()};`, "variables"],
      () => [`const ${name} = new ${this.pick(Object.values(ARRAYS))}(${this.oneOf(() => 8, this.array)});`, "arrays"],
      () => [
        `const ${name} = ${this.call("array", 1) ?? `[${Array.from({ length: 8 }, () => this.number(0))}]`};`,
        "arrays",
      ],
      () => [`const ${name} = (a) => ${n()};`, "closures"],
    );
    this.scope[kind].push(name);
    return text;
  }

  statement(depth) {
    const n = () => this.number(2);
    const simple = () =>
      this.oneOf(
        ...Array(4).fill(() => `${this.assignment(2)};`),
        ...Array(3).fill(() => this.declaration()),
        () => `${this.element(1)} = ${n()};`,
        () => `[${this.target(0)}, ${this.target(0)}] = [${this.number(1)}, ${this.number(1)}];`,
        () =>
          this.oneOf(
            () => `v = ${this.vec(2)};`,
            () => `flag = ${this.boolean(1)};`,
          ),
        () =>
          this.oneOf(
            () => `${this.array()}.fill(${Array.from({ length: 1 + this.below(3) }, () => this.number(0))});`,
            () =>
              `${this.pick(Object.keys(ARRAYS))}.set(${this.oneOf(this.array, () => `[${n()}, 1], ${this.below(8)}`)});`,
          ),
      );
    if (depth <= 0 || this.below(2)) return simple();
    const [condition, label] = [
      () =>
        this.oneOf(
          () => this.boolean(1),
          () => `${this.number(1)} && ${this.boolean(0)}`,
        ),
      this.pick(this.scope.labels),
    ];
    const arm = (heading) => `${heading}: ${this.block(depth - 1, {}, 1)} ${this.pick(["break;", ""])}`;
    return this.oneOf(
      () => `if (${condition()}) ${this.block(depth - 1)}`,
      () => `if (${condition()}) ${this.block(depth - 1)} else ${this.block(depth - 1)}`,
      () => this.loop(depth),
      () => this.loop(depth),
      () =>
        `switch (${this.number(1)} % 3) { ${arm("case 0")} ${arm(this.pick(["default", "case 2"]))} ${arm(`case ${this.number(0)}`)} }`,
      () => `if (${condition()}) ${label ? `${this.pick(["break", "continue"])} ${label};` : this.result()}`,
      () => (this.below(6) ? simple() : `if (${condition()}) throw new RangeError(\`Bad: \${${this.number(1)}}\`);`),
    );
  }

  result() {
    const n = () => this.number(2);
    const makers = {
      number: n,
      boolean: () => this.boolean(2),
      vec: () => this.vec(2),
      pair: () => `[${n()}, ${n()}]`,
      array: () => `${this.below(2) ? "f64" : `new Float64Array(${this.array()})`}`,
      object: () => `{ at: ${this.vec(1)}, size: ${n()}, all: [${this.scope.variables}] }`,
    };
    return `return ${makers[this.kind]()};`;
  }

  function(name) {
    this.kind = this.pick(["number", "number", "number", "boolean", "vec", "pair", "array", "object"]);
    this.scope = {
      variables: ["a", "b"],
      arrays: ["list", ...Object.keys(ARRAYS)],
      counters: [],
      labels: [],
      closures: [],
    };
    this.calls = 0;
    const body = this.block(2, { last: () => this.result() }, this.below(5));
    this.callable.push({ name, kind: this.kind });
    const types = "@param {boolean} flag @param {Vec} v @param {number[]} list @param {Float64Array} f64";
    return `/** ${types} */ function ${name}(a, b, flag, v, list, f64) { "use fast"; ${body} }`;
  }
}

const HEADING = `import { clamp, Vec, vec } from "rocketthink/sdk";
const FOLDED = 2 ** 31 - 1, READ = Math.cos(1), SETTINGS = { name: "", gain: -3 }, UP = vec(0, -1);
const memory = new ArrayBuffer(256), words = new Int32Array(memory), bits = new DataView(new ArrayBuffer(8));
${Object.entries(ARRAYS)
  .map(([name, kind], index) => `const ${name} = new ${kind}(memory, ${24 * index}, 8);`)
  .join(" ")}
const AWKWARD = [${AWKWARD}];
const any = () => Math.random() < 0.7 ? AWKWARD[Math.floor(Math.random() * AWKWARD.length)] : (Math.random() - 0.5) * 99 / 7;
function show(value) {
  if (typeof value === "number") return bits.setFloat64(0, value), bits.getInt32(0) + ":" + bits.getInt32(4);
  return typeof value === "object" ? value.constructor.name + Object.entries(value).map(([key, part]) => key + show(part)) : String(value);
}
function trial(f) {
  const [list, v] = [[any(), any(), any(), any(), 1, 2, -0, 0.5], vec(any(), any())];
  for (let i = 0; i < 4; i++) f64[2 * i] = any(), i32[2 * i] = any(), i8[i] = any();
  let result;
  try { result = f(any(), any(), Math.random() < 0.5, v, list, f64); } catch (error) { result = String(error); }
  return [show(result), result === v, result === f64, result === Vec.zero, words.join(), list.map(show), Math.random()].join(" ");
}`;

/** The typed arrays overlap in one buffer, so a store through one is read as other bits through the next. */
export function randomModule(seed, count) {
  const writer = new Writer(seed);
  const names = Array.from({ length: count }, (_, index) => `fn${index}`);
  const functions = names.map((name) => writer.function(name));
  const run = `export const run = () => [${names}].map((f) => [f, f, f].map(trial).join(" | ")).join("\\n");`;
  return { functions, text: [HEADING, ...functions, run].join("\n") };
}
