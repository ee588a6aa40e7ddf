/**
 * Boots QuickJS once, and lends out wasm instances that start from a copy of some memory image.
 *
 * Browsers allow few WebAssembly memories and are slow to reclaim them, so instances are never dropped. When all
 * are in use, the least recently used borrower is parked: it keeps a copy of its memory, and resumes from that.
 */

import { deflatedWasmBase64 } from "virtual:sandbox-build";
import { fromBase64 } from "../common/bytes.ts";
import { MAX_WASM_INSTANCES } from "../common/limits.ts";
import { createContext, QuickJsApi } from "./api.ts";
import { HeapCopier, type Makers } from "./heap-copier.ts";
import { HeapGraph, pinBuiltIns } from "./heap-graph.ts";
import { type CoreObjects, HostCall } from "./host-call.ts";
import type { MemoryImage } from "./image.ts";
import { ObjectWriter } from "./object-writer.ts";
import { ProgramRunner } from "./program-runner.ts";
import { ProgramValues } from "./program-values.ts";
import { type ContextAddresses, NO_HOST, WasmInstance } from "./wasm-instance.ts";

/** A wasm instance, with all that code outside this folder may use on it. */
export interface PooledInstance<Boot> {
  readonly api: QuickJsApi;
  readonly writer: ObjectWriter;
  readonly call: HostCall;
  readonly boot: Boot;
  readonly programs: ProgramRunner;
  newGraph(): HeapGraph;
  newCopier(makers: Makers): HeapCopier;
}

export interface Borrower {
  /** A reading of `InstancePool.clock`. */
  readonly lastUsed: number;
  /** Saves the instance's memory, and gives the instance back. */
  park(): void;
}

export class InstancePool<Boot extends CoreObjects> {
  /** Handles and templates that are valid in every copy of the boot image. */
  readonly boot: Boot;
  readonly bootImage: MemoryImage;
  clock = 0;
  private readonly addresses: ContextAddresses;
  private readonly builtIns: ReadonlySet<number>;
  private readonly free: PooledInstance<Boot>[] = [];
  private readonly lent = new Map<PooledInstance<Boot>, Borrower>();

  /** @param boot Runs once in a fresh QuickJS. What it leaves in memory is the boot image. */
  constructor(
    private readonly module: WebAssembly.Module,
    boot: (api: QuickJsApi) => Boot,
  ) {
    const wasm = new WasmInstance(module);
    this.addresses = createContext(wasm);
    this.boot = boot(new QuickJsApi(wasm, this.addresses));
    this.builtIns = pinBuiltIns(wasm, this.addresses);
    this.bootImage = wasm.save();
    this.free.push(this.wrap(wasm));
  }

  /** How many WebAssembly memories exist. */
  get size(): number {
    return this.free.length + this.lent.size;
  }

  private wrap(wasm: WasmInstance): PooledInstance<Boot> {
    const { addresses, boot } = this;
    const api = new QuickJsApi(wasm, addresses);
    const writer = new ObjectWriter(wasm, addresses, boot.templates);
    return {
      api,
      writer,
      boot,
      call: new HostCall(wasm, api, addresses, boot),
      programs: new ProgramRunner(wasm, api, addresses, new ProgramValues(wasm, writer, boot)),
      newGraph: () => new HeapGraph(wasm, api, addresses, this.builtIns),
      newCopier: (makers) => new HeapCopier(wasm, api, makers),
    };
  }

  lend(borrower: Borrower, image: MemoryImage): PooledInstance<Boot> {
    if (this.lent.size >= MAX_WASM_INSTANCES) {
      [...this.lent.values()].reduce((oldest, other) => (other.lastUsed < oldest.lastUsed ? other : oldest)).park();
    }
    const instance = this.free.pop() ?? this.wrap(new WasmInstance(this.module));
    instance.api.restore(image);
    this.lent.set(instance, borrower);
    return instance;
  }

  giveBack(instance: PooledInstance<Boot>): void {
    instance.api.setHost(NO_HOST);
    this.lent.delete(instance);
    this.free.push(instance);
  }
}

/**
 * The `.wasm` is embedded in the JavaScript, so that no bundler, worker or static site has to locate it. It is deflated
 * first, because a server's gzip finds few of its repeats once it is base64.
 */
export async function compileQuickJs(): Promise<WebAssembly.Module> {
  const deflated = fromBase64(deflatedWasmBase64);
  const reader = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  // A `Response` could gather the chunks, but making one loads Node's whole HTTP client.
  const chunks = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  return WebAssembly.compile(await new Blob(chunks).arrayBuffer());
}
