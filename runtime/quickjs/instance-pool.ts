/**
 * The compiled QuickJS and the machines that run it.
 *
 * Browsers allow few WebAssembly memories and are slow to reclaim them, so machines are never dropped:
 * they are lent out, and when all are in use the one that has waited longest is taken back. Its sandbox
 * keeps a copy of the memory and cannot tell.
 */
import { kernelSource, wasmBase64 } from "virtual:sandbox-build";
import { SHUTTLE_BYTES } from "../bindings/constants.ts";
import { MAX_MACHINES } from "../common/limits.ts";
import { type Boot, boot } from "../sandbox/engine.ts";
import { Vm } from "./api.ts";
import { POLL_COUNTER_OFFSET } from "./layout.ts";
import { Forge } from "./object-writer.ts";
import { Machine, type MemoryImage, NO_HOST } from "./wasm-instance.ts";

/** A machine with everything needed to work on it. */
export interface Seat extends Pick<Boot, "kernel" | "fallbacks" | "atoms" | "strings"> {
  readonly machine: Machine;
  readonly vm: Vm;
  readonly forge: Forge;
  readonly shuttle: Uint8Array<ArrayBuffer>;
}

export interface Borrower {
  /** A reading of `Engine.clock`. */
  readonly lastUsed: number;
  /** Saves what it needs from its seat, and gives the seat back. */
  park(): void;
}

export class Engine {
  readonly boot: Boot;
  clock = 0;
  private readonly module: WebAssembly.Module;
  private readonly free: Seat[] = [];
  private readonly lent = new Map<Seat, Borrower>();

  constructor(module: WebAssembly.Module, kernel: string) {
    this.module = module;
    const machine = new Machine(module);
    this.boot = boot(machine, kernel);
    this.free.push(this.seatOn(machine));
  }

  /** How many WebAssembly memories exist. */
  get machines(): number {
    return this.free.length + this.lent.size;
  }

  private seatOn(machine: Machine): Seat {
    const { addresses, templates, kernel, fallbacks, atoms, strings, shuttle } = this.boot;
    const { buffer } = machine.bytes;
    const vm = new Vm(machine, addresses);
    machine.c.setPollAddress(addresses.context + POLL_COUNTER_OFFSET);
    return {
      machine,
      vm,
      kernel,
      fallbacks,
      atoms,
      strings,
      forge: new Forge(vm, templates),
      shuttle: new Uint8Array(buffer, shuttle, SHUTTLE_BYTES),
    };
  }

  lend(borrower: Borrower, image: MemoryImage): Seat {
    if (this.lent.size >= MAX_MACHINES) {
      [...this.lent.values()].reduce((oldest, other) => (other.lastUsed < oldest.lastUsed ? other : oldest)).park();
    }
    const seat = this.free.pop() ?? this.seatOn(new Machine(this.module));
    seat.machine.restore(image);
    seat.vm.forgetTemporaries();
    this.lent.set(seat, borrower);
    return seat;
  }

  takeBack(seat: Seat): void {
    seat.machine.host = NO_HOST;
    this.lent.delete(seat);
    this.free.push(seat);
  }
}

/** The `.wasm` travels inside the JavaScript, so that no bundler, worker or static host has to find it. */
export function compileQuickJs(): Promise<WebAssembly.Module> {
  const binary = atob(wasmBase64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return WebAssembly.compile(bytes);
}

let shared: Promise<Engine> | undefined;

/** The one engine of this thread. */
export function loadEngine(): Promise<Engine> {
  shared ??= compileQuickJs().then((module) => new Engine(module, kernelSource));
  return shared;
}
