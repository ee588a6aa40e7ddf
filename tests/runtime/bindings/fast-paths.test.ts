// The host answers the SDK's commonest calls on fast paths, and pools their objects. No mod may be able to tell.

import { preludeSource } from "virtual:sandbox-build";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { VEC_METHODS } from "../../../runtime/bindings/calls/vectors.ts";
import { createEngine } from "../../../runtime/sandbox/engine.ts";
import { vec } from "../../../sdk/index.ts";
import { arena, enemy, evaluate, fly, guidance } from "../../support/fly.ts";

const others = [enemy("near", 300, 40, { velocity: [0, 50] }), enemy("far", 600, -90)];
const said = (members, top, scenario) => {
  const flight = fly(guidance(members, top), { others, duration: 0.4, ...scenario });
  expect(flight.faults).toEqual([]);
  return flight.said;
};

test("each vector method gives the bits that the SDK's own code does, whatever it is passed", () => {
  const number = fc
    .oneof(fc.double(), fc.integer({ min: -3, max: 3 }), fc.double({ min: -9, max: 9 }))
    .map((value) => (Object.is(value, -0) ? "-0" : String(value)));
  const point = fc
    .tuple(number, number, fc.nat(5))
    .map(
      ([x, y, form]) =>
        [
          `vec(${x}, ${y})`,
          `({ x: ${x}, y: ${y} })`,
          `({ name: "p", y: ${y}, x: ${x} })`,
          `({ get x() { return ${x}; }, y: ${y} })`,
          `Object.create({ x: ${x}, y: ${y} })`,
          `new Proxy({ x: 1, y: ${y} }, { get: (own, key) => key === "x" ? ${x} : own[key] })`,
        ][form],
    );
  const call = fc
    .tuple(
      fc.constantFrom(...Object.keys(VEC_METHODS)),
      number,
      number,
      point,
      fc.oneof(number, fc.constantFrom('"2"', "undefined")),
    )
    .map(
      ([method, x, y, other, factor]) =>
        `vec(${x}, ${y}).${method}(${method === "scale" ? factor : `${other}, ${factor}`})`,
    );
  const show =
    '(value) => (typeof value === "number" ? [value] : [value.x, value.y]).map((n) => Object.is(n, -0) ? "-0" : String(n))';
  const property = fc.property(fc.array(call, { minLength: 12, maxLength: 12 }), (calls) => {
    const expression = `[${calls}].map(${show})`;
    expect(evaluate(expression)).toEqual(new Function("vec", `return ${expression}`)(vec));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a fallback is given every argument of the call", async () => {
  const replaced = preludeSource.replace(/(\.vec\[\w+\],)[^)]+/, "$1(...given) => given.join()");
  const { load, fire, step, said } = arena({}, await createEngine(replaced));
  load(guidance('tick() { console.log(vec(1, 2).add("a", "b", "c", 4, 5, 6, 7, 8)); }'));
  fire();
  step();
  expect(said).toEqual(["a,b,c,4,5,6,7,8"]);
});

describe("what a mod keeps never changes", () => {
  test.each([
    "rocket.position",
    "rocket.forward.addScaled(rocket.position, 2)",
    "rocket.nearest()",
    "rocket.nearest().direction",
    "rocket.scan()",
    "world.find(2).position",
    "world.raycast(rocket.position, vec(900, 140), { blockedBy: 'bodies', radius: 30 })",
    "context",
  ])("%s", (expression) => {
    const show = "const show = (value) => JSON.stringify(value.rocket ? [value.elapsed, value.state] : value);";
    const tick = `tick(context) { const { rocket, world, shared } = context; rocket.turn(300); context.state.id = rocket.id;
      for (let made = 0; made < 40; made++) ${expression};
      const value = ${expression}; shared.kept.push([value, show(value)]);
      if (world.time === 0.3) console.log(shared.kept.length > 30, shared.kept.every(([kept, text]) => show(kept) === text)); }`;
    const shots = [{ by: "shooter" }, { by: "shooter", at: 0.05, headingDeg: 2 }];
    expect(said(`airframe: { speed: 300 }, shared: () => ({ kept: [] }), ${tick}`, show, { shots })).toEqual([
      "true true",
      "true true",
    ]);
  });

  test("a context keeps its state alive after the rocket has ended", () => {
    const members = `airframe: { lifetime: 0.02 }, state: () => ({ name: "state " + made++ }),
      tick(context) { kept ??= context; if (context.world.time === 0.3) console.log(kept.state.name === (first ??= "")); first ??= context.state.name; }`;
    const shots = [{ by: "shooter", count: 16, every: 0.02 }];
    expect(said(members, "let kept, first, made = 0;", { shots })).toEqual(["true"]);
  });
});

test("an object that was a weak key or was given a private field is not met again", () => {
  const top =
    "class Back { constructor(o) { return o; } } class Mark extends Back { #mark; } const seen = new WeakSet();";
  const tick = `tick(context) { const { rocket, world } = context;
    for (const object of [context, rocket.position, rocket.nearest(), vec(1, 2)]) {
      if (seen.has(object)) throw new Error("met again");
      if (world.time < 0.2) seen.add(object); else new Mark(object);
    } if (world.time === 0.39) console.log("done"); }`;
  expect(said(`airframe: { speed: 300 }, ${tick}`, top)).toEqual(["done"]);
});

test.each([
  "list.push(1, 2, 3, 4, 5, 6, 7, 8, 9)",
  "list.push({})",
  "list.push(list)",
  "list.length = 0",
  "list.length = 4e9",
  "list[50] = 1",
  "delete list[0]",
  "list.extra = 1",
  "list.extra = 1; delete list.extra",
  "Object.preventExtensions(list)",
  "Object.freeze(list)",
  "Object.setPrototypeOf(list, null)",
  'Object.defineProperty(list, "length", { writable: false })',
  "Object.defineProperty(list, 0, { get: () => 1 })",
  "seen.add(list)",
])("a scan's list is like new, after %s was done to the last one", (change) => {
  const describe = `(list) => JSON.stringify([Object.getOwnPropertyDescriptors(list), Object.isExtensible(list),
    list instanceof Array, seen.has(list)])`;
  const expression = `((seen) => [1, 0, 9].every((limit) => {
    const [describe, spoil] = [${describe}, (list) => { ${change}; }];
    const kept = rocket.scan({ limit }), fresh = describe(kept);
    spoil(rocket.scan({ limit }));
    return describe(rocket.scan({ limit })) === fresh && describe(kept) === fresh;
  }))(new WeakSet())`;
  expect(evaluate(expression, { others })).toBe(true);
});

test("a scan's list is an ordinary array", () => {
  const expression =
    "((list) => [list.push(7), list.shift().id, (list.length = 9), Array.isArray(list), rocket.scan({ limit: 0 }).concat(1)])(rocket.scan())";
  expect(evaluate(expression, { others })).toEqual([3, 2, 9, true, [1]]);
});

test.each([
  ["undefined", 2],
  ["{ range: 200 }", null],
  ["{ halfAngle: 0.14, limit: 5 }", 2],
  ["{ limit: 0 }", null],
  ["{ kind: 'rocket' }", null],
  ["{ range: undefined, blockedBy: ['no', 'thing'].join('') }", 2],
  ["Object.create({ range: 200 })", null],
  ["{ get range() { return 200; } }", null],
])("nearest(%s) is the first of that scan", (options, id) => {
  const [nearest, first] = evaluate(`[rocket.nearest(${options}), rocket.scan(${options})[0]]`, { others });
  expect([nearest?.id ?? null, nearest]).toEqual([id, first]);
});

test("a mistake in nearest is reported at its own line", () => {
  expect(fly(guidance("tick({ rocket }) {\nrocket.nearest({ halfAngle: 30 }); }")).faults).toMatchObject([
    { kind: "command", line: 3, message: expect.stringContaining("rocket.nearest needs a halfAngle in radians") },
  ]);
});
