/** Starts QuickJS and the kernel once, and keeps the memory. Every sandbox begins as a copy of it. */
import * as sdk from "../../sdk/index.ts";
import { MAX_OPS, STACK_BYTES } from "../limits.ts";
import { SDK_MODULE } from "../loader/imports.ts";
import { readTemplate, type Templates } from "./forge.ts";
import { GC_THRESHOLD_OFFSET, INTRINSICS } from "./layout.ts";
import { type Machine, type MemoryImage, NO_HOST } from "./machine.ts";
import {
  HOST_FUNCTIONS,
  KERNEL_EXPORTS,
  type KernelExport,
  SHUTTLE_BYTES,
  Slot,
  TEMPLATES,
  type TemplateName,
} from "./protocol.ts";
import { type Handle, SCRATCH_BYTES, Thrown, Vm, type VmAddresses } from "./vm.ts";

export const KERNEL_MODULE = "rocketthink/kernel";
export const NEVER_COLLECT = -1;
/** Enough to build one stack trace in a heap that is full. */
const RESERVE_BYTES = 32_768;

/** The addresses in it hold in every copy of the image. */
export interface Boot {
  readonly image: MemoryImage;
  readonly addresses: VmAddresses;
  readonly slots: number;
  readonly shuttle: number;
  readonly reserve: number;
  readonly kernel: Readonly<Record<KernelExport, Handle>>;
  readonly templates: Templates;
}

function recordFrom<Key extends string, Value>(keys: readonly Key[], make: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

function startQuickJs(machine: Machine): Vm {
  const { c } = machine;
  c.setOps(MAX_OPS);
  c.runConstructors();
  const runtime = c.QTS_NewRuntime();
  // The engine's own schedule cannot see buffers, and would charge a collection to whichever hook was running.
  machine.setWord(runtime + GC_THRESHOLD_OFFSET, NEVER_COLLECT);
  c.QTS_RuntimeSetMaxStackSize(runtime, STACK_BYTES);
  c.QTS_RuntimeEnableInterruptHandler(runtime);
  c.QTS_RuntimeEnableModuleLoader(runtime, 1);
  const context = c.QTS_NewContext(runtime, INTRINSICS);
  return new Vm(machine, { runtime, context, scratch: c.malloc(SCRATCH_BYTES), undefined: c.QTS_GetUndefined() });
}

function loadKernel(vm: Vm, kernelSource: string): Omit<Boot, "image"> {
  const { c, machine, addresses } = vm;
  const link = vm.temporary(c.QTS_NewObject(addresses.context));
  const share = (name: string, bytes: number): number => {
    const address = c.malloc(bytes);
    machine.bytes.fill(0, address, address + bytes);
    vm.set(link, name, vm.temporary(c.QTS_NewArrayBuffer(addresses.context, address, bytes)));
    return address;
  };
  const slots = share("slots", Slot.Count * Float64Array.BYTES_PER_ELEMENT);
  const shuttle = share("shuttle", SHUTTLE_BYTES);
  for (const [index, name] of HOST_FUNCTIONS.entries()) {
    vm.set(link, name, vm.temporary(c.QTS_NewFunction(addresses.context, machine.writeText(name), 0, 0, index + 1)));
  }
  vm.set(vm.temporary(c.QTS_GetGlobalObject(addresses.context)), "hostLink", link);

  const exports = vm.evalModule(KERNEL_MODULE, kernelSource) ?? addresses.undefined;
  vm.evalModule(SDK_MODULE, `export { ${Object.keys(sdk).sort()} } from "${KERNEL_MODULE}";`);
  const templates = vm.get(exports, "templates");
  return {
    addresses,
    slots,
    shuttle,
    reserve: c.malloc(RESERVE_BYTES),
    kernel: recordFrom(KERNEL_EXPORTS, (name) => vm.keep(vm.get(exports, name))),
    templates: recordFrom(Object.keys(TEMPLATES) as TemplateName[], (name) =>
      readTemplate(machine, vm.get(templates, name)),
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
