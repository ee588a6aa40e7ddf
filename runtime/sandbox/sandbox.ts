/**
 * One QuickJS heap, and the only way to run anything in it: `attempt`, under an allowance of ops.
 *
 * An attempt ends in one of three ways. It returns; or it fails, by an exception or by running out of
 * ops, and the sandbox lives on; or something is thrown through the engine itself, and the sandbox is dead.
 */

import {
  BYTES_PER_OP,
  ERRAND_OPS,
  HOUSEKEEPING_OPS,
  MAX_MESSAGE_LENGTH,
  STACK_BYTES,
  TRAP_MARGIN_OPS,
} from "../common/limits.ts";
import { type Handle, Thrown } from "../quickjs/api.ts";
import { HEAP_BYTES, measureHeap } from "../quickjs/heap.ts";
import type { Borrower, Engine, Seat } from "../quickjs/instance-pool.ts";
import { GC_THRESHOLD_OFFSET, HEAP_BASE } from "../quickjs/layout.ts";
import { type Host, type Machine, type MemoryImage, OutOfMemory } from "../quickjs/wasm-instance.ts";
import { NEVER_COLLECT } from "./engine.ts";
import { withHint } from "./hints.ts";
import { difference, type SandboxSnapshot } from "./snapshot.ts";

export type FailureKind = "exception" | "command" | "budget" | "memory" | "stack";

export class Failure {
  readonly kind: FailureKind;
  readonly message: string;
  /** As QuickJS prints it. It may be empty, and a mod can forge it. */
  readonly stack: string;

  constructor(kind: FailureKind, message: string, stack = "") {
    this.kind = kind;
    this.message = message.slice(0, MAX_MESSAGE_LENGTH);
    this.stack = stack;
  }
}

type Work<Result, Given> = (seat: Seat, given: Given) => Result;

const MIB = 1024 * 1024;
/** Collections are at least this much garbage apart while there is room, and at most this close when there is not. */
const USUAL_GARBAGE_BYTES = 2 * MIB;
const LEAST_GARBAGE_BYTES = MIB / 4;
const STACK_MESSAGE = "Stack overflow: calls are nested too deeply. Use a loop and a list in place of recursion.";
const MEMORY_MESSAGE = `Out of memory: a mod has ${(HEAP_BYTES / MIB).toFixed(1)} MiB in all.`;

const overrunMessage = (allowance: number): string =>
  `Stopped after ${String(allowance).replace(/\B(?=(\d{3})+$)/g, ",")} ops. Is there a loop that never ends, or too much to do at once?`;

export class Sandbox implements Borrower {
  lastUsed = 0;
  /** What the last attempt cost, with the reading of its error. */
  lastOps = 0;
  /** Why it died, if it has. */
  death: Failure | undefined;
  private readonly engine: Engine;
  private readonly host: (seat: Seat) => Host;
  private seat: Seat | undefined;
  private parked: MemoryImage | undefined;
  private parkedBytes = 0;
  private granted = 0;
  private collectAtBytes = USUAL_GARBAGE_BYTES;
  private opsUntilHeapCheck = 0;

  /** @param host Called each time the sandbox moves into a machine. */
  constructor(engine: Engine, host: (seat: Seat) => Host, image: MemoryImage = engine.boot.image) {
    this.engine = engine;
    this.host = host;
    this.parked = image;
  }

  private enter(): Seat {
    this.lastUsed = ++this.engine.clock;
    if (this.seat) return this.seat;
    if (!this.parked) throw new Error("This sandbox has been closed");
    this.seat = this.engine.lend(this, this.parked);
    this.seat.machine.host = this.host(this.seat);
    this.parked = undefined;
    return this.seat;
  }

  park(): void {
    const [image, usedBytes] = [this.save(), this.usedBytes];
    this.close();
    this.parked = image;
    this.parkedBytes = usedBytes;
  }

  close(): void {
    if (this.seat) this.engine.takeBack(this.seat);
    this.seat = undefined;
    this.parked = undefined;
    this.parkedBytes = 0;
  }

  /** A copy of its memory, in which all its handles hold. */
  save(): MemoryImage {
    return this.parked ?? this.enter().machine.save();
  }

  snapshot(): SandboxSnapshot {
    const { death, usedBytes, collectAtBytes, opsUntilHeapCheck } = this;
    const memory = death ? undefined : difference(this.save(), this.engine.boot.image);
    return { memory, death, usedBytes, collectAtBytes, opsUntilHeapCheck };
  }

  restore({ memory, death, usedBytes, collectAtBytes, opsUntilHeapCheck }: SandboxSnapshot): void {
    this.close();
    this.parked = memory && difference(memory, this.engine.boot.image);
    this.death = death && new Failure(death.kind, death.message, death.stack);
    this.parkedBytes = usedBytes;
    this.collectAtBytes = collectAtBytes;
    this.opsUntilHeapCheck = opsUntilHeapCheck;
  }

  get usedBytes(): number {
    return this.seat ? measureHeap(this.seat.machine).usedBytes : this.parkedBytes;
  }

  /** @param given Passed on to `work`, which saves making a closure for each of a tick's many calls. */
  attempt<Result, Given = void>(allowance: number, work: Work<Result, Given>, given?: Given): Result | Failure {
    this.lastOps = 0;
    if (this.death) return this.death;
    const seat = this.enter();
    const { machine, vm } = seat;
    this.granted = allowance;
    machine.allow(allowance);
    try {
      let result: Result | Failure | Thrown = catchThrown(work, seat, given as Given);
      const left = machine.opsLeft();
      if (left >= 0 && !vm.hasTemporaries) this.lastOps = allowance - left;
      else {
        if (result instanceof Thrown) {
          this.grant(machine, ERRAND_OPS);
          result = readError(seat, result.value);
        }
        if (left < 0)
          result = new Failure("budget", overrunMessage(allowance), result instanceof Failure ? result.stack : "");
        this.grant(machine, HOUSEKEEPING_OPS);
        vm.releaseTemporaries();
        this.grant(machine, 0);
      }
      this.opsUntilHeapCheck -= this.lastOps;
      // What is thrown is always a temporary, so it has been read by now.
      return result as Result | Failure;
    } catch (error) {
      const trapped = machine.opsLeft() < -TRAP_MARGIN_OPS;
      this.grant(machine, ERRAND_OPS);
      this.death = causeOfDeath(error, trapped ? allowance : undefined, this.lastWords(seat));
      this.close();
      return this.death;
    }
  }

  /** Adds what was used of the last allowance to `lastOps`, and starts another. */
  private grant(machine: Machine, ops: number): void {
    this.lastOps += this.granted - Math.max(machine.opsLeft(), -TRAP_MARGIN_OPS);
    this.granted = ops;
    machine.allow(ops);
  }

  /** The frames of the call that died are still on the engine's stack, so a new Error can list them. */
  private lastWords({ vm, kernel }: Seat): string {
    try {
      vm.c.free(this.engine.boot.reserve);
      vm.c.QTS_RuntimeSetMaxStackSize(vm.addresses.runtime, 2 * STACK_BYTES);
      return vm.readText(vm.call(kernel.readStack));
    } catch {
      return "";
    }
  }

  /** Filling memory costs ops, so the heap needs no look until enough have been spent to fill half of what was free. */
  get isUntidy(): boolean {
    return this.opsUntilHeapCheck <= 0 && !this.death;
  }

  /** Collects cyclic garbage if enough has built up. Call it between attempts; it returns the ops that it took. */
  tidy(): number {
    let usedBytes = 0;
    this.attempt(HOUSEKEEPING_OPS, ({ machine, vm }) => {
      const measure = (): void => {
        const heap = measureHeap(machine);
        machine.spend(heap.chunks);
        usedBytes = heap.usedBytes;
      };
      usedBytes = machine.heapEnd - HEAP_BASE;
      if (usedBytes >= this.collectAtBytes) measure();
      if (usedBytes < this.collectAtBytes) return;

      // No call is exported for it, but a new object starts a collection once the threshold is passed.
      const threshold = vm.addresses.runtime + GC_THRESHOLD_OFFSET;
      machine.setWord(threshold, 0);
      vm.temporary(vm.c.QTS_NewObject(vm.addresses.context));
      machine.setWord(threshold, NEVER_COLLECT);
      measure();
      const room = Math.min((HEAP_BYTES - usedBytes) / 2, Math.max(usedBytes, USUAL_GARBAGE_BYTES));
      this.collectAtBytes = usedBytes + Math.max(room, LEAST_GARBAGE_BYTES);
    });
    this.opsUntilHeapCheck = (HEAP_BYTES - usedBytes) / 2 / BYTES_PER_OP;
    return this.lastOps;
  }
}

function catchThrown<Result, Given>(work: Work<Result, Given>, seat: Seat, given: Given): Result | Thrown {
  try {
    return work(seat, given);
  } catch (error) {
    if (error instanceof Thrown) return error;
    throw error;
  }
}

function readError(seat: Seat, error: Handle): Failure {
  const report = catchThrown(({ vm, kernel }) => vm.readText(vm.call(kernel.readError, error)), seat, undefined);
  if (report instanceof Thrown) return new Failure("exception", "Threw a value that could not be read.");
  const [kind, stack = "", ...rest] = report.split("\f");
  const message = rest.join("\f");
  // JSON.parse and the parser report it as a SyntaxError.
  if (/^(Internal|Syntax)Error: stack overflow/.test(message)) return new Failure("stack", STACK_MESSAGE, stack);
  if (message === "InternalError: out of memory") return new Failure("memory", MEMORY_MESSAGE, stack);
  return new Failure(kind === "command" ? kind : "exception", withHint(message), stack);
}

function causeOfDeath(error: unknown, trappedAllowance: number | undefined, stack: string): Failure {
  if (error instanceof OutOfMemory) return new Failure("memory", MEMORY_MESSAGE, stack);
  if (trappedAllowance !== undefined) return new Failure("budget", overrunMessage(trappedAllowance), stack);
  const isHostStack = /call stack|recursion/i.test(String(error));
  return isHostStack
    ? new Failure("stack", STACK_MESSAGE, stack)
    : new Failure("exception", `The engine crashed (${error}).`, stack);
}
