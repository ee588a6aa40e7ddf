// Each kind of recursion, as an expression that nests `n` deep. `nest` wraps a value `n` times.

const NEST = "const nest = (n, value, wrap) => { while (n-- > 0) value = wrap(value); return value; }; const bind = (f) => (delete f.name, f.bind());";

export const RECURSIONS = {
  plain: "(function f(n) { return n ? 1 + f(n - 1) : 0; })(n)",
  method: "({ f(n) { return n ? 1 + this.f(n - 1) : 0; } }).f(n)",
  constructor: "new (class A { constructor(n) { if (n) new A(n - 1); } })(n)",
  superclass: "new (nest(n, class {}, (Base) => class extends Base {}))()",
  getter: "({ get x() { return n-- ? 1 + this.x : 0; } }).x",
  valueOf: "+{ valueOf() { return n-- ? 1 + this : 0; } }",
  apply: "(function f(n) { return n ? 1 + f.apply(null, [n - 1]) : 0; })(n)",
  map: "(function f(n) { return n ? [n - 1].map(f)[0] : 0; })(n)",
  sort: "(function f() { [1, 2].sort(() => (n-- ? f() : 0)); })()",
  typedSort: "(function f() { Float64Array.of(1, 2).sort(() => (n-- ? f() : 0)); })()",
  replace: "(function f() { return n-- ? 'a'.replace(/a/, f) : ''; })()",
  generator: "[...(function* f(n) { if (n) yield* f(n - 1); })(n)]",
  spread: "[...{ [Symbol.iterator]() { return (n-- ? [...this] : []).values(); } }]",
  eval: "(function f(n) { return n ? 1 + eval('f(n - 1)') : 0; })(n)",
  hostCall: "Vec.zero.add({ y: 0, get x() { return n-- > 0 ? Vec.zero.add(this).x : 0; } })",
  bound: "nest(n, () => 0, bind)()",
  boundNew: "new (nest(n, class {}, bind))()",
  boundInstanceof: "({}) instanceof nest(n, class {}, bind)",
  proxy: "nest(n, {}, (target) => new Proxy(target, {})).x",
  proxyCall: "nest(n, () => 0, (target) => new Proxy(target, {}))()",
  proxyKeys: "Object.keys(nest(n, {}, (target) => new Proxy(target, {})))",
  iteratorHelpers: "nest(n, [1].values(), (inner) => inner.drop(0)).next()",
  flat: "nest(n, [], (inner) => [inner]).flat(Infinity)",
  join: "String(nest(n, [], (inner) => [inner]))",
  stringify: "JSON.stringify(nest(n, [], (inner) => [inner]))",
  parse: "JSON.parse('['.repeat(n) + ']'.repeat(n))",
  reviver: "JSON.parse('['.repeat(n) + ']'.repeat(n), (key, value) => value)",
  regex: "new RegExp('(?:'.repeat(n) + ')'.repeat(n))",
  regexClass: "new RegExp('['.repeat(n) + ']'.repeat(n), 'v')",
  unary: "eval('!'.repeat(n) + 0)",
  parentheses: "eval('('.repeat(n) + 0 + ')'.repeat(n))",
  blocks: "eval('{'.repeat(n) + '}'.repeat(n))",
  elseIf: "eval('if (0); else '.repeat(n) + ';')",
  arrows: "eval('a => '.repeat(n) + 0)",
  templates: "eval('`$'.concat('{').repeat(n) + 0 + '}`'.repeat(n))",
  pattern: "eval('(' + '['.repeat(n) + 'a' + ']'.repeat(n) + ') => 0')",
};

/** A mod whose `launch` goes as deep as its `depth` param says. */
export const recursionMod = (expression) => `import { defineGuidance, Vec } from "rocketthink/sdk"; ${NEST}
export default defineGuidance({ params: { depth: { default: 6000 } }, launch({ params: { depth: n } }) { ${expression}; } });`;
