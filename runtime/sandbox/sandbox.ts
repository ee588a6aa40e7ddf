/**
 * One QuickJS heap. The only way to run anything in it is `attempt`, under an allowance of ops.
 *
 * An attempt ends in one of three ways. It returns a result. It fails by an exception or by running out of ops, and
 * the sandbox lives on. Or an error unwinds through QuickJS itself, such as a trap, and the sandbox is dead.
 */

import type { Host } from "../bindings/host.ts";
import { dispatch } from "../bindings/table.ts";
import { assert } from "../common/assert.ts";
import { BYTES_PER_OP, INTROSPECTION_OPS, MIB, OVERHEAD_OPS, TRAP_MARGIN_OPS } from "../common/limits.ts";
import {
  type Borrower,
  decodeDelta,
  encodeDelta,
  type Handle,
  HEAP_BYTES,
  isRequest,
  type MemoryImage,
  type ObjectReader,
  OutOfMemory,
  type QuickJsApi,
  Thrown,
} from "../quickjs/index.ts";
import type { Engine, QuickJs } from "./engine.ts";
import { Failure, failureFromCrash, failureFromReport, overrun } from "./failure.ts";
import type { ModuleLoader } from "./module-loader.ts";
import { PROBE_CALL_ID, type ProbeListener } from "./probe-listener.ts";

export interface SandboxSnapshot {
  /** A delta from the boot image. A dead sandbox has no memory. */
  readonly memory: MemoryImage | undefined;
  readonly death: Failure | undefined;
  readonly usedBytes: number;
  readonly collectAtBytes: number;
  readonly opsUntilHeapCheck: number;
}

type Task<Result, Given> = (quickJs: QuickJs, given: Given) => Result;

/** How much the heap grows between collections: at least the first while there is room, and never less than the second. */
const USUAL_GARBAGE_BYTES = 2 * MIB;
const LEAST_GARBAGE_BYTES = MIB / 4;

export class Sandbox implements Borrower {
  lastUsed = 0;
  /** What the last attempt cost, including the cost of reading its error. */
  lastOps = 0;
  /** Why the sandbox died, if it has. */
  death: Failure | undefined;
  private quickJs: QuickJs | undefined;
  /** The sandbox's memory while it has no wasm instance. */
  private parked: MemoryImage | undefined;
  private parkedBytes = 0;
  private lastSnapshot: { readonly at: number; readonly saved: SandboxSnapshot } | undefined;
  private granted = 0;
  private collectAtBytes = USUAL_GARBAGE_BYTES;
  private opsUntilHeapCheck = 0;

  constructor(
    private readonly engine: Engine,
    private readonly host: Host,
    private readonly modules: ModuleLoader,
    image = engine.bootImage,
    private readonly probes?: ProbeListener,
  ) {
    this.parked = image;
  }

  private enter(): QuickJs {
    this.lastUsed = ++this.engine.clock;
    this.quickJs ??= this.resume();
    return this.quickJs;
  }

  private resume(): QuickJs {
    const { host, modules, probes } = this;
    assert(this.parked, "A closed sandbox must not be used");
    const quickJs = this.engine.lend(this, this.parked);
    const { api, call, programs } = quickJs;
    this.parked = undefined;
    host.attach(quickJs);
    programs.link(modules.programs, host);
    const callBinding = (id: number, count: number, address: number): void => {
      call.begin(count, address);
      if (isRequest(id)) programs.answer(id, count, address);
      else dispatch(id, call, host);
    };
    const callBindingOrProbe: typeof callBinding = (id, count, address) => {
      if (id !== PROBE_CALL_ID) return callBinding(id, count, address);
      call.begin(count, address);
      probes?.onProbe(call, host);
    };
    api.setHost({
      callFunction: probes ? callBindingOrProbe : callBinding,
      resolveImport: (importer, specifier) => modules.resolve(api.meter, importer, specifier),
      readModule: (name) => modules.read(name),
    });
    return quickJs;
  }

  park(): void {
    const [image, usedBytes] = [this.save(), this.usedBytes];
    this.close();
    this.parked = image;
    this.parkedBytes = usedBytes;
  }

  close(): void {
    if (this.quickJs) this.engine.giveBack(this.quickJs);
    this.quickJs = this.parked = undefined;
    this.parkedBytes = 0;
  }

  /** Returns a copy of the sandbox's memory, in which all of its handles stay valid. */
  save(): MemoryImage {
    return this.parked ?? this.enter().api.save();
  }

  /** Undefined once the sandbox is dead. Reading costs no ops and changes nothing. */
  get reader(): ObjectReader | undefined {
    return this.death ? undefined : this.enter().api.reader;
  }

  /** A sandbox that has not been entered since its last snapshot gives the same one again, which saves time and memory. */
  snapshot(): SandboxSnapshot {
    if (this.lastSnapshot?.at === this.lastUsed) return this.lastSnapshot.saved;
    const { death, usedBytes, collectAtBytes, opsUntilHeapCheck } = this;
    const memory = death ? undefined : encodeDelta(this.save(), this.engine.bootImage);
    const saved = { memory, death: death && { ...death }, usedBytes, collectAtBytes, opsUntilHeapCheck };
    this.lastSnapshot = { at: this.lastUsed, saved };
    return saved;
  }

  restore({ memory, death, usedBytes, collectAtBytes, opsUntilHeapCheck }: SandboxSnapshot): void {
    this.close();
    this.parked = memory && decodeDelta(memory, this.engine.bootImage);
    this.death = death && new Failure(death.kind, death.message, death.stack);
    this.parkedBytes = usedBytes;
    this.collectAtBytes = collectAtBytes;
    this.opsUntilHeapCheck = opsUntilHeapCheck;
  }

  get usedBytes(): number {
    return this.quickJs?.api.measureHeap().usedBytes ?? this.parkedBytes;
  }

  /** @param given Passed on to `task`, so that a hook call needs no closure of its own. */
  attempt<Result, Given = void>(allowance: number, task: Task<Result, Given>, given?: Given): Result | Failure {
    this.lastOps = 0;
    if (this.death) return this.death;
    const quickJs = this.enter();
    const { api } = quickJs;
    this.granted = allowance;
    api.meter.allow(allowance);
    api.callStack.begin(allowance);
    try {
      let result: Result | Failure | Thrown = catchThrown(task, quickJs, given as Given);
      const left = api.meter.opsLeft();
      if (left >= 0 && !api.hasTemporaries) this.lastOps = allowance - left;
      else {
        if (left < 0) result = overrun(allowance, api.callStack.overrunTrace ?? "");
        else if (result instanceof Thrown) {
          this.grant(api, INTROSPECTION_OPS);
          result = readError(quickJs, result.value);
        }
        this.grant(api, OVERHEAD_OPS);
        api.releaseTemporaries();
        this.grant(api, 0);
      }
      this.opsUntilHeapCheck -= this.lastOps;
      // A thrown value is always a temporary, so the branch above has turned any Thrown into a Failure.
      return result as Result | Failure;
    } catch (error) {
      const { callStack } = api;
      const isOutOfOps = api.meter.opsLeft() < -TRAP_MARGIN_OPS && !(error instanceof OutOfMemory);
      this.grant(api, 0);
      this.death = isOutOfOps
        ? overrun(allowance, callStack.overrunTrace ?? callStack.traceOfRunaway())
        : failureFromCrash(error, callStack);
      this.close();
      return this.death;
    }
  }

  /** Adds what was used of the last allowance to `lastOps`, and starts another allowance. */
  private grant({ meter }: QuickJsApi, ops: number): void {
    this.lastOps += this.granted - Math.max(meter.opsLeft(), -TRAP_MARGIN_OPS);
    this.granted = ops;
    meter.allow(ops);
  }

  /** Filling memory costs ops, so the heap needs no check until enough have been spent to fill half of its free space. */
  get isHeapCheckDue(): boolean {
    return this.opsUntilHeapCheck <= 0 && !this.death;
  }

  /** Collects cyclic garbage if enough has built up, and returns the ops that this took. Call it between attempts. */
  collectGarbage(): number {
    let usedBytes = 0;
    this.attempt(OVERHEAD_OPS, ({ api }) => {
      const measure = (): void => {
        const heap = api.measureHeap();
        api.meter.spend(heap.chunks);
        usedBytes = heap.usedBytes;
      };
      usedBytes = api.heapHighWaterMark;
      if (usedBytes >= this.collectAtBytes) measure();
      if (usedBytes < this.collectAtBytes) return;
      api.collectCycles();
      measure();
      const room = Math.min((HEAP_BYTES - usedBytes) / 2, Math.max(usedBytes, USUAL_GARBAGE_BYTES));
      this.collectAtBytes = usedBytes + Math.max(room, LEAST_GARBAGE_BYTES);
    });
    this.opsUntilHeapCheck = (HEAP_BYTES - usedBytes) / 2 / BYTES_PER_OP;
    return this.lastOps;
  }
}

function catchThrown<Result, Given>(task: Task<Result, Given>, quickJs: QuickJs, given: Given): Result | Thrown {
  try {
    return task(quickJs, given);
  } catch (error) {
    if (error instanceof Thrown) return error;
    throw error;
  }
}

function readError(quickJs: QuickJs, error: Handle): Failure {
  const report = catchThrown(({ api, boot }) => api.readText(api.call(boot.prelude.readError, error)), quickJs, 0);
  return report instanceof Thrown
    ? new Failure("exception", "Threw a value that could not be read.")
    : failureFromReport(report);
}
