/** All that the rest of the runtime may import from this folder. None of it exposes QuickJS's memory layout. */
export { type Atom, type QuickJsApi, Thrown } from "./api.ts";
export { HEAP_BYTES } from "./heap.ts";
export type { HeapCopier } from "./heap-copier.ts";
export { Cell, type Contents, type HeapGraph, LAZY, type Slot, type Value } from "./heap-graph.ts";
export type { CoreObjects, HostCall } from "./host-call.ts";
export { decodeDelta, encodeDelta, hashImage, type MemoryImage } from "./image.ts";
export { type Borrower, compileQuickJs, InstancePool, type PooledInstance } from "./instance-pool.ts";
export type { ObjectReader, Scalar } from "./object-reader.ts";
export type { FieldWriter, ObjectAddress, ObjectWriter, Template } from "./object-writer.ts";
export { joinFields } from "./object-writer.ts";
export { isRequest, type ProgramHost } from "./program-runner.ts";
export type { Handle } from "./values.ts";
export { NO_HOST, OutOfMemory } from "./wasm-instance.ts";
