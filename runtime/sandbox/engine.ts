/** Starts QuickJS and the kernel once, and keeps the memory. Every sandbox begins as a copy of it. */
import * as sdk from "../../sdk/index.ts";
import {
  HOST_FUNCTIONS,
  KERNEL_EXPORTS,
  type KernelExport,
  SHORTCUTS,
  SHUTTLE_BYTES,
  TEMPLATES,
  type TemplateName,
  WORDS,
  type Word,
} from "../bindings/constants.ts";
import { MAX_OPS, STACK_BYTES } from "../common/limits.ts";
import { SDK_MODULE } from "../loader/imports.ts";
import { type Handle, SCRATCH_BYTES, Thrown, Vm, type VmAddresses } from "../quickjs/api.ts";
import {
  C_FUNCTION,
  CLASS,
  GATE,
  GC_THRESHOLD_OFFSET,
  INTRINSICS,
  OBJECT,
  SHAPE,
  VALUE_BYTES,
  WITH_MAGIC,
} from "../quickjs/layout.ts";
import { readTemplate, type Templates } from "../quickjs/object-writer.ts";
import { type Machine, type MemoryImage, NO_HOST } from "../quickjs/wasm-instance.ts";

export const KERNEL_MODULE = "rocketthink/kernel";
export const NEVER_COLLECT = -1;
/** Enough to build one stack trace in a heap that is full. */
const RESERVE_BYTES = 32_768;
/** How many objects of a shape are kept for use again: about as many as one hook has alive at once. */
const KEPT: Partial<Record<keyof Templates, number>> = {
  vec: 32,
  playerSighting: 8,
  rocketSighting: 8,
  player: 8,
  rocket: 8,
  rayHit: 4,
};

/** The addresses in it hold in every copy of the image. */
export interface Boot {
  readonly image: MemoryImage;
  readonly addresses: VmAddresses;
  readonly shuttle: number;
  readonly reserve: number;
  readonly kernel: Readonly<Record<KernelExport, Handle>>;
  /** The kernel's version of each shortcut. */
  readonly fallbacks: readonly Handle[];
  /** Each word as the name of a property, and as a string. */
  readonly atoms: Readonly<Record<Word, number>>;
  readonly strings: Readonly<Record<Word, Handle>>;
  readonly templates: Templates;
}

function recordFrom<Key extends string, Value>(keys: readonly Key[], make: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

function startQuickJs(machine: Machine): Vm {
  const { c } = machine;
  machine.allow(MAX_OPS);
  c.runConstructors();
  const runtime = c.QTS_NewRuntime();
  // The engine's own schedule cannot see buffers, and would charge a collection to whichever hook was running.
  machine.setWord(runtime + GC_THRESHOLD_OFFSET, NEVER_COLLECT);
  c.QTS_RuntimeSetMaxStackSize(runtime, STACK_BYTES);
  c.QTS_RuntimeEnableInterruptHandler(runtime);
  c.QTS_RuntimeEnableModuleLoader(runtime, 1);
  const context = c.QTS_NewContext(runtime, INTRINSICS);
  const [scratch, spareValue] = [c.malloc(SCRATCH_BYTES), c.malloc(VALUE_BYTES)];
  return new Vm(machine, { runtime, context, scratch, spareValue, undefined: c.QTS_GetUndefined() });
}

/** The library exports no way to make a function from a C pointer, so a plain object is turned into one. */
function newHostFunction(vm: Vm, id: number): Handle {
  const { machine, addresses } = vm;
  const handle = vm.temporary(vm.c.QTS_NewObject(addresses.context));
  const object = machine.word(handle);
  machine.view.setUint16(object + OBJECT.class, CLASS.cFunction, true);
  machine.setWord(object + C_FUNCTION.realm, addresses.context);
  machine.setWord(addresses.context, machine.word(addresses.context) + 1);
  machine.setWord(object + C_FUNCTION.pointer, GATE.pointer);
  machine.view.setUint8(object + C_FUNCTION.length, 0);
  machine.view.setUint8(object + C_FUNCTION.convention, WITH_MAGIC);
  machine.view.setInt16(object + C_FUNCTION.magic, id, true);
  return handle;
}

function loadKernel(vm: Vm, kernelSource: string): Omit<Boot, "image"> {
  const { c, machine, addresses } = vm;
  const link = vm.temporary(c.QTS_NewObject(addresses.context));
  const shuttle = c.malloc(SHUTTLE_BYTES);
  machine.bytes.fill(0, shuttle, shuttle + SHUTTLE_BYTES);
  vm.set(link, "shuttle", vm.temporary(c.QTS_NewArrayBuffer(addresses.context, shuttle, SHUTTLE_BYTES)));
  for (const [id, name] of HOST_FUNCTIONS.entries()) vm.set(link, name, newHostFunction(vm, id));
  vm.set(vm.temporary(c.QTS_GetGlobalObject(addresses.context)), "hostLink", link);

  const exports = vm.evalModule(KERNEL_MODULE, kernelSource) ?? addresses.undefined;
  vm.evalModule(SDK_MODULE, `export { ${Object.keys(sdk).sort()} } from "${KERNEL_MODULE}";`);
  const templates = vm.get(exports, "templates");
  const fallbacks = vm.get(exports, "fallbacks");
  const words = vm.get(exports, "words");
  const wordsShape = machine.word(machine.word(words) + OBJECT.shape);
  return {
    addresses,
    shuttle,
    reserve: c.malloc(RESERVE_BYTES),
    kernel: recordFrom(KERNEL_EXPORTS, (name) => vm.keep(vm.get(exports, name))),
    fallbacks: SHORTCUTS.map((name) => vm.keep(vm.get(fallbacks, name))),
    atoms: recordFrom(WORDS, (word) =>
      machine.word(wordsShape + SHAPE.properties + WORDS.indexOf(word) * SHAPE.propertyBytes + SHAPE.atom),
    ),
    strings: recordFrom(WORDS, (word) => vm.keep(vm.get(words, word))),
    templates: recordFrom([...(Object.keys(TEMPLATES) as TemplateName[]), "array"], (name) =>
      readTemplate(machine, vm.get(templates, name), KEPT[name] ?? 1),
    ),
  };
}

export function boot(machine: Machine, kernelSource: string): Boot {
  machine.host = { ...NO_HOST, resolveImport: (_importer, specifier) => specifier };
  const vm = startQuickJs(machine);
  try {
    const loaded = loadKernel(vm, kernelSource);
    vm.releaseTemporaries();
    return { ...loaded, image: machine.save() };
  } catch (error) {
    if (!(error instanceof Thrown)) throw error;
    throw new Error(`The sandbox's kernel did not start: ${vm.readText(vm.get(error.value, "message"))}`);
  }
}
