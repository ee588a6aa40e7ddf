// Each of these fails if an upgrade of QuickJS moves something that `layout.ts` relies on.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { EvalFlags, IntrinsicsFlags, JSPromiseStateEnum } from "@jitl/quickjs-ffi-types";
import { expect, test } from "vitest";
import { createContext, QuickJsApi } from "../../../runtime/quickjs/api.ts";
import { rewriteQuickJs } from "../../../runtime/quickjs/build/rewrite.ts";
import { readInstruction, WasmModule, WasmReader } from "../../../runtime/quickjs/build/wasm-binary.ts";
import { CallStack } from "../../../runtime/quickjs/call-stack.ts";
import { measureHeap } from "../../../runtime/quickjs/heap.ts";
import { HeapGraph, LAZY, pinBuiltIns } from "../../../runtime/quickjs/heap-graph.ts";
import { compileQuickJs } from "../../../runtime/quickjs/instance-pool.ts";
import * as layout from "../../../runtime/quickjs/layout.ts";
import { ObjectReader } from "../../../runtime/quickjs/object-reader.ts";
import { WasmInstance } from "../../../runtime/quickjs/wasm-instance.ts";
import { evaluate, fly, guidance } from "../../support/fly.ts";
import { tempFolder } from "../../support/folders.ts";

const wasmFile = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const loader = readFileSync(join(dirname(wasmFile), "emscripten-module.browser.mjs"), "utf8").replaceAll("\n", "");

async function inQuickJs(work) {
  const wasm = new WasmInstance(await compileQuickJs());
  const addresses = createContext(wasm);
  return work({ wasm, addresses, api: new QuickJsApi(wasm, addresses) });
}

test("the build refuses a .wasm that is not the one that these offsets describe", () => {
  const wasm = readFileSync(wasmFile);
  const installed = (bytes) =>
    tempFolder({
      [`node_modules/${layout.QUICKJS_PACKAGE}/package.json`]: { exports: { "./wasm": "./engine.wasm" } },
      [`node_modules/${layout.QUICKJS_PACKAGE}/engine.wasm`]: bytes,
      [`node_modules/${layout.QUICKJS_PACKAGE}/emscripten-module.browser.mjs`]: loader,
    });
  expect(rewriteQuickJs(installed(wasm)).exportNames).toHaveProperty("QTS_Call");
  const changed = Buffer.from(wasm).fill(wasm.at(-1) ^ 1, wasm.length - 1);
  expect(() => rewriteQuickJs(installed(changed))).toThrow(`not ${layout.WASM_SHA256}`);
});

test.each([
  ["callFunction", "function\\(.{9}\\)\\{return c.callbacks.callFunction"],
  ["shouldInterrupt", "function\\(a\\)\\{return c.callbacks.shouldInterrupt"],
  ["loadModule", "function\\(.{5}\\)\\{.{7}return c.callbacks.loadModuleSource"],
  ["normalizeModule", "function\\(.{7}\\)\\{.{14}return c.callbacks.normalizeModule"],
  ["growHeap", "a=>\\{var d=G.length"],
  ["assertFail", ".{9}=>L\\(`Assertion failed"],
  ["abort", '\\(\\)=>L\\(""\\)'],
  ["environSizes", "\\(a,d\\)=>\\{var b=pa\\(\\)"],
])("the import for %s has the name that we give it", (name, body) => {
  expect(loader).toMatch(new RegExp(`[{,]${layout.IMPORT[name]}:${body}`));
});

test("the flags are the library's", () => {
  const language = [
    "BaseObjects",
    "Eval",
    "StringNormalize",
    "RegExp",
    "RegExpCompiler",
    "JSON",
    "Proxy",
    "MapSet",
    "TypedArrays",
    "Promise",
  ];
  expect(layout.INTRINSICS).toBe(language.reduce((flags, name) => flags | IntrinsicsFlags[name], 0));
  expect(layout.EVAL_AS_MODULE).toBe(EvalFlags.JS_EVAL_TYPE_MODULE);
  expect(Object.values(layout.PROMISE)).toEqual(Object.values(JSPromiseStateEnum));
});

test("the functions that the build empties are Date's, and no other built-in's", async () => {
  const pointersOf = (roots) =>
    inQuickJs(({ wasm, addresses }) => {
      const context = wasm.c.QTS_NewContext(addresses.runtime, layout.INTRINSICS | IntrinsicsFlags.Date);
      const api = new QuickJsApi(wasm, { ...addresses, context });
      const source = `const found = new Set(${roots});
        for (const it of found) for (const key of Reflect.ownKeys(it))
          for (const value of Object.values(Object.getOwnPropertyDescriptor(it, key)))
            if (Object(value) === value && value !== Date) found.add(value);
        export const all = [...found].filter((it) => typeof it === "function");`;
      const all = wasm.word(api.get(api.evalModule("pointers", source), "all"));
      const [values, length] = [layout.ARRAY.values, layout.ARRAY.count].map((field) => wasm.word(all + field));
      const functions = Array.from({ length }, (_, index) => wasm.word(values + index * layout.VALUE_BYTES));
      return new Set(functions.map((address) => wasm.word(address + layout.C_FUNCTION.pointer)));
    });
  expect(await pointersOf("[Date]")).toEqual(new Set(layout.DATE_FUNCTIONS));
  const others = await pointersOf("[globalThis]");
  expect([others.size > 200, layout.DATE_FUNCTIONS.filter((pointer) => others.has(pointer))]).toEqual([true, []]);
});

test("the heap, the stack and the collector's threshold are where we look for them", async () => {
  const wasm = new WasmInstance(await compileQuickJs());
  expect(wasm.heapEnd).toBe(layout.HEAP_BASE);
  expect(layout.HEAP_BASE - layout.STATIC_END).toBe(5 * 2 ** 20);
  wasm.c.setOps(1e8);
  wasm.c.runConstructors();
  expect(wasm.word(wasm.c.QTS_NewRuntime() + layout.GC_THRESHOLD_OFFSET)).toBe(256 * 1024);
});

test("the poll counter counts branches", async () => {
  const branches = await inQuickJs(({ api, wasm, addresses }) => {
    const address = addresses.context + layout.POLL_COUNTER_OFFSET;
    wasm.setWord(address, 5000);
    api.evalModule("loop", "for (let i = 0; i < 500; i++);");
    return 5000 - wasm.word(address);
  });
  expect(branches).toBeGreaterThanOrEqual(1000);
  expect(branches).toBeLessThan(1020);
});

test("the heap's measure follows malloc and free to the byte", async () => {
  const [before, during, after] = await inQuickJs(({ wasm }) => {
    const used = [measureHeap(wasm).usedBytes];
    const blocks = Array.from({ length: 600 }, (_, index) => wasm.c.malloc(12 + ((index * 37) % 90) * 16));
    for (const block of blocks.filter((_, index) => index % 2)) wasm.c.free(block);
    const kept = blocks.filter((_, index) => index % 2 === 0);
    used.push(measureHeap(wasm).usedBytes - kept.reduce((sum, block) => sum + (wasm.word(block - 4) & ~7), 0));
    for (const block of kept) wasm.c.free(block);
    return [...used, measureHeap(wasm).usedBytes];
  });
  expect([during, after]).toEqual([before, before]);
});

test("values have the tags that we read and write", async () => {
  const values = await inQuickJs(({ api, wasm }) => {
    const exports = api.evalModule(
      "values",
      'export const string = "s", rope = "a".repeat(9999) + "b".repeat(9999), object = {}, int = 7, float = -1.5; const n = null; export { n as null };',
    );
    const tags = ["string", "rope", "object", "int", "null", "undefined"].map(
      (name) => wasm.values.tagOf(api.get(exports, name)) === layout.TAG[name],
    );
    return [...tags, wasm.values.readNumber(api.get(exports, "float")), api.readText(api.get(exports, "rope")).length];
  });
  expect(values).toEqual([true, true, true, true, true, true, -1.5, 19_998]);
});

test("functions, arrays, shapes and weak keys are laid out as we read and write them", async () => {
  const { ARRAY, CLASS, C_FUNCTION, OBJECT, SHAPE } = layout;
  const found = await inQuickJs(({ api, wasm, addresses }) => {
    const source =
      "export const { max } = Math, list = [7, 8, 9], key = { a: 1, get b() {} }, weak = new WeakSet([key]);";
    const exports = api.evalModule("layouts", source);
    const [max, list, key] = ["max", "list", "key"].map((name) => wasm.word(api.get(exports, name)));
    const { view } = wasm;
    const shape = wasm.word(key + OBJECT.shape);
    const type = (index) =>
      wasm.word(shape + SHAPE.properties + index * SHAPE.propertyBytes) >>> layout.PROPERTY_TYPE_SHIFT;
    return {
      classes: [key, max].map((object) => view.getUint16(object + OBJECT.class, true)),
      max: [C_FUNCTION.length, C_FUNCTION.convention, C_FUNCTION.magic].map((field) => view.getUint8(max + field)),
      realm: wasm.word(max + C_FUNCTION.realm) === addresses.context,
      list: [
        wasm.word(list + ARRAY.capacity),
        wasm.word(list + ARRAY.count),
        wasm.word(wasm.word(list + ARRAY.values)),
      ],
      key: [wasm.word(key + OBJECT.weakReferences), wasm.word(shape + SHAPE.count), type(0), type(1)],
      prototype: wasm.word(shape + SHAPE.prototype) === wasm.word(api.get(api.get(exports, "key"), "__proto__")),
    };
  });
  const classes = [CLASS.plain, CLASS.cFunction];
  expect(found).toEqual({
    classes,
    max: [2, layout.WITH_MAGIC, 1],
    realm: true,
    list: [3, 3, 7],
    key: [1, 2, 0, 1],
    prototype: true,
  });
});

test("a Float64Array has its class, and its address and count follow its buffer", async () => {
  const found = await inQuickJs(({ api, wasm }) => {
    const source = `export const whole = Float64Array.of(1, 2, 3), part = whole.subarray(1), gone = new Float64Array(4);
      gone.buffer.transfer();`;
    const exports = api.evalModule("typed", source);
    return ["whole", "part", "gone"].map((name) => {
      const object = wasm.word(api.get(exports, name));
      const [address, count] = [layout.ARRAY.values, layout.ARRAY.count].map((field) => wasm.word(object + field));
      const isFloat64 = wasm.view.getUint16(object + layout.OBJECT.class, true) === layout.CLASS.float64Array;
      return isFloat64 && [...new Float64Array(wasm.buffer, address, count)];
    });
  });
  expect(found).toEqual([[1, 2, 3], [2, 3], []]);
});

test("every kind of value is laid out as a heap graph reads it", async () => {
  const source = `let hidden = 77; class P { #x = 1; get y() {} }
    export const closure = () => hidden, p = new P(), sparse = Object.freeze([, 1]), dense = [2], re = /a/dgimsvy,
      map = new Map([[1, 2], [3, 4]]), box = Object(-(2n ** 70n)), short = Object(3n), proxy = new Proxy({}, {}),
      buffer = new ArrayBuffer(8, { maxByteLength: 16 }), tracking = new Uint16Array(buffer, 2),
      view = new DataView(buffer, 1, 3), gone = new ArrayBuffer(1), rope = Object("a".repeat(9999) + "火".repeat(9999)),
      symbols = [Symbol(), Symbol("a"), Symbol.for("b")], math = Math;
    map.entries().next(); map.delete(1); tracking[0] = 5; gone.transfer();`;
  await inQuickJs(({ api, wasm, addresses }) => {
    const builtIns = pinBuiltIns(wasm, addresses);
    api.evalModule("kinds", source);
    const graph = new HeapGraph(wasm, api, addresses, builtIns);
    const cells = Object.fromEntries(graph.modules().get("kinds"));
    const of = (name) => cells[name].contents;
    expect(graph.variablesOf(cells.closure)).toEqual(new Map([["hidden", 77]]));
    expect(of("p").slots).toMatchObject([{ label: ".#x", flags: 7, role: "value" }]);
    expect(of("p").prototype.contents.slots.map(({ role }) => role)).toEqual(["value", "get", "set"]);
    expect([of("p"), of("dense")].map(({ prototype }) => Boolean(graph.builtIn(prototype)))).toEqual([false, true]);
    expect(of("sparse")).toMatchObject({ type: "Array", isExtensible: false, parts: [2], values: [2, 1], items: [] });
    expect(of("dense")).toMatchObject({ isExtensible: true, parts: [], items: [2] });
    expect([of("re").parts, of("map").items]).toEqual([
      ["a", "gimsydv"],
      [3, 4],
    ]);
    expect([...of("box").parts, ...of("short").parts]).toEqual([-(2n ** 70n), 3n]);
    expect([of("buffer").parts, [...of("buffer").bytes]]).toEqual([
      [8, 16],
      [0, 0, 5, 0, 0, 0, 0, 0],
    ]);
    expect([of("tracking").parts.slice(1), of("view").parts.slice(1)]).toEqual([
      [2, undefined],
      [1, 3],
    ]);
    expect(of("view").parts[0]).toBe(cells.buffer);
    expect([of("gone").type, of("proxy").type, of("math").values.includes(LAZY)]).toEqual([
      "detached ArrayBuffer",
      "Proxy",
      true,
    ]);
    expect(of("symbols").items.map(({ contents }) => [contents.type, ...contents.parts])).toEqual([
      ["symbol", undefined],
      ["symbol", "a"],
      ["registered", "b"],
    ]);
    const rope = graph.valueAt(
      api.get(api.evalModule("rope", 'export const s = "a".repeat(9999) + "火".repeat(9999);'), "s"),
    );
    expect([rope, of("rope").parts[0]]).toEqual(Array(2).fill("a".repeat(9999) + "火".repeat(9999)));
    const isShareable = (name) =>
      wasm.view.getUint8(wasm.word(cells[name].address + layout.OBJECT.shape) + layout.SHAPE.isShareable);
    expect([isShareable("dense"), isShareable("sparse")]).toEqual([1, 0]);
  });
});

test("the rejection tracker is told of a promise with no handler, and of its later handler", async () => {
  const counts = await inQuickJs(({ api, wasm }) =>
    ["Promise.reject(1).catch(() => {});", "Promise.reject(2);"].map((source, index) => {
      api.evalModule(`rejects ${index}`, source);
      return wasm.rejections.size;
    }),
  );
  expect(counts).toEqual([0, 1]);
});

test("frames, bytecode, line tables and file names are laid out as we read them", async () => {
  const source = `function plain() {\n\n  0; for (;;);\n}
    function* generator() { plain(); }
    async function promised() { generator().next(); }
    async function* both() { [1].forEach(promised); }
    both().next();`;
  const traces = [];
  for (const file of ["latin-é", "wide-火"])
    await inQuickJs(({ api, wasm, addresses }) => {
      const stack = new CallStack(wasm, addresses, new ObjectReader(wasm, addresses));
      stack.begin(200_000);
      let trace;
      wasm.pollListener = { poll: () => (trace ??= stack.trace()) };
      wasm.c.setOps(200_000);
      expect(() => api.evalModule(file, source)).toThrow();
      traces.push(trace.match(/\S+:\d+/g));
    });
  expect(traces).toEqual(["latin-é", "wide-火"].map((file) => [3, 5, 6, 7, 8].map((line) => `${file}:${line}`)));
});

test("the interpreter is the module's largest function", () => {
  const functions = new WasmModule(readFileSync(wasmFile)).functions();
  const [largest] = functions.toSorted((a, b) => b.instructions.length - a.instructions.length);
  expect(largest.index).toBe(layout.INTERPRETER.function);
});

test("the function table has Math's functions where the compiler imports them, and pow squares by multiplying", () =>
  inQuickJs(({ wasm }) => {
    wasm.allow(1e9);
    const at = (name) => wasm.shared.table.get(layout.MATH_POINTERS[name]);
    for (const name of Object.keys(layout.MATH_POINTERS).filter((name) => name !== "hypot")) {
      const x = name === "acosh" ? 1.7 : 0.7;
      expect(at(name)(x, 0.3), name).toBeCloseTo(name === "fmod" ? x % 0.3 : Math[name](x, 0.3), 12);
    }
    const xs = Array.from({ length: 50_000 }, (_, index) => Math.sqrt(index));
    const pow = at("pow");
    expect(xs.filter((x) => pow(x, 2) !== x * x)).toEqual([]);
  }));

test("objects that the host writes are ordinary frozen objects", () => {
  expect(
    evaluate("[Object.isFrozen(vec(1, 2)), Object.keys(vec(1, 2)), Object.getOwnPropertyDescriptor(vec(1, 2), 'y')]"),
  ).toEqual([true, ["x", "y"], { value: 2, writable: false, enumerable: true, configurable: false }]);
});

test("objects that the host writes survive collections, weak maps and private fields, and are freed", () => {
  const top =
    "class Back { constructor(o) { return o; } } class Tag extends Back { #n = 7; static of(o) { return o.#n; } } const weak = new WeakMap();";
  const tick = `const kept = (shared.kept ??= new Tag(world.players[0]));
    for (let i = 0; i < 200; i++) { const cycle = { at: new Tag(vec(i, 1)), seen: world.find(1) }; cycle.self = cycle; weak.set(cycle.at, i); }
    if (Tag.of(kept) !== 7 || kept.team !== "red" || Object.keys(vec(1, 2)).length !== 2) throw new Error("damaged");`;
  const { faults, reports } = fly(guidance(`tick({ world, shared }) { ${tick} }`, top), { duration: 3 });
  expect(faults).toEqual([]);
  expect(reports[0].memoryBytes).toBeLessThan(4 * 2 ** 20);
});

test("the meter refuses an instruction that it does not know", () => {
  expect(() => readInstruction(new WasmReader(Uint8Array.of(0x12, 0)))).toThrow("0x12");
});
