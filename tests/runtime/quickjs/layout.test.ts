// Each of these fails if an upgrade of QuickJS moves something that `layout.ts` relies on.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { EvalFlags, IntrinsicsFlags, JSPromiseStateEnum } from "@jitl/quickjs-ffi-types";
import { expect, test } from "vitest";
import { readInstruction, WasmReader } from "../../../runtime/quickjs/build/wasm-binary.ts";
import { measureHeap } from "../../../runtime/quickjs/heap.ts";
import { compileQuickJs } from "../../../runtime/quickjs/instance-pool.ts";
import * as layout from "../../../runtime/quickjs/layout.ts";
import { Machine, NO_HOST } from "../../../runtime/quickjs/wasm-instance.ts";
import { Sandbox } from "../../../runtime/sandbox/sandbox.ts";
import { engine, evaluate, fly, guidance } from "../../support/fly.ts";

const wasmFile = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
const loader = readFileSync(join(dirname(wasmFile), "emscripten-module.browser.mjs"), "utf8").replaceAll("\n", "");

function inSandbox(work) {
  const sandbox = new Sandbox(engine, () => NO_HOST);
  const result = sandbox.attempt(1e8, work);
  sandbox.close();
  return result;
}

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

test("the heap, the stack and the collector's threshold are where we look for them", async () => {
  const machine = new Machine(await compileQuickJs());
  expect(machine.heapEnd).toBe(layout.HEAP_BASE);
  expect(layout.HEAP_BASE - layout.STATIC_END).toBe(5 * 2 ** 20);
  machine.c.setOps(1e8);
  machine.c.runConstructors();
  expect(machine.word(machine.c.QTS_NewRuntime() + layout.GC_THRESHOLD_OFFSET)).toBe(256 * 1024);
});

test("the poll counter counts branches", () => {
  const branches = inSandbox(({ vm, machine }) => {
    const address = vm.addresses.context + layout.POLL_COUNTER_OFFSET;
    machine.setWord(address, 5000);
    vm.evalModule("loop", "for (let i = 0; i < 500; i++);");
    return 5000 - machine.word(address);
  });
  expect(branches).toBeGreaterThanOrEqual(1000);
  expect(branches).toBeLessThan(1020);
});

test("the heap's measure follows malloc and free to the byte", () => {
  const [before, during, after] = inSandbox(({ machine }) => {
    const used = [measureHeap(machine).usedBytes];
    const blocks = Array.from({ length: 600 }, (_, index) => machine.c.malloc(12 + ((index * 37) % 90) * 16));
    for (const block of blocks.filter((_, index) => index % 2)) machine.c.free(block);
    const kept = blocks.filter((_, index) => index % 2 === 0);
    used.push(measureHeap(machine).usedBytes - kept.reduce((sum, block) => sum + (machine.word(block - 4) & ~7), 0));
    for (const block of kept) machine.c.free(block);
    return [...used, measureHeap(machine).usedBytes];
  });
  expect([during, after]).toEqual([before, before]);
});

test("values have the tags that we read and write", () => {
  const values = inSandbox(({ vm }) => {
    const exports = vm.evalModule(
      "values",
      'export const string = "s", rope = "a".repeat(9999) + "b".repeat(9999), object = {}, int = 7, float = -1.5; const n = null; export { n as null };',
    );
    const tags = ["string", "rope", "object", "int", "null", "undefined"].map(
      (name) => vm.tagOf(vm.get(exports, name)) === layout.TAG[name],
    );
    return [...tags, vm.readNumber(vm.get(exports, "float")), vm.readText(vm.get(exports, "rope")).length];
  });
  expect(values).toEqual([true, true, true, true, true, true, -1.5, 19_998]);
});

test("functions, arrays, shapes and weak keys are laid out as we read and write them", () => {
  const { ARRAY, CLASS, C_FUNCTION, OBJECT, SHAPE } = layout;
  const found = inSandbox(({ vm, machine }) => {
    const source =
      "export const { max } = Math, list = [7, 8, 9], key = { a: 1, get b() {} }, weak = new WeakSet([key]);";
    const exports = vm.evalModule("layouts", source);
    const [max, list, key] = ["max", "list", "key"].map((name) => machine.word(vm.get(exports, name)));
    const { view } = machine;
    const shape = machine.word(key + OBJECT.shape);
    const type = (index) =>
      machine.word(shape + SHAPE.properties + index * SHAPE.propertyBytes) >>> layout.PROPERTY_TYPE_SHIFT;
    return {
      classes: [key, max].map((object) => view.getUint16(object + OBJECT.class, true)),
      max: [C_FUNCTION.length, C_FUNCTION.convention, C_FUNCTION.magic].map((field) => view.getUint8(max + field)),
      realm: machine.word(max + C_FUNCTION.realm) === vm.addresses.context,
      list: [
        machine.word(list + ARRAY.capacity),
        machine.word(list + ARRAY.count),
        machine.word(machine.word(list + ARRAY.values)),
      ],
      key: [machine.word(key + OBJECT.weakReferences), machine.word(shape + SHAPE.count), type(0), type(1)],
      prototype: machine.word(shape + SHAPE.prototype) === machine.word(vm.get(vm.get(exports, "key"), "__proto__")),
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

test("forged objects are ordinary frozen objects", () => {
  expect(
    evaluate("[Object.isFrozen(vec(1, 2)), Object.keys(vec(1, 2)), Object.getOwnPropertyDescriptor(vec(1, 2), 'y')]"),
  ).toEqual([true, ["x", "y"], { value: 2, writable: false, enumerable: true, configurable: false }]);
});

test("forged objects survive collections, weak maps and private fields, and are freed", () => {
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
