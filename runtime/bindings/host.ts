/**
 * Joins one mod to the host functions in `functions/`.
 *
 * This is the boundary: arguments may be anything at all, and are checked here and trusted afterwards.
 * Each function charges the caller about an op for every 10 ns that it takes, so that no loop around
 * one can hold the game up for longer than a loop of bytecodes could.
 */
import type { Random } from "../common/hash.ts";
import type { Handle } from "../quickjs/api.ts";
import { Crossing } from "../quickjs/host-call.ts";
import type { Seat } from "../quickjs/instance-pool.ts";
import type { Host } from "../quickjs/wasm-instance.ts";
import type { ModuleLoader } from "../sandbox/module-loader.ts";
import type { Rocket } from "../world/types.ts";
import type { Luggage } from "./buffer-store.ts";
import { rocketFunctions } from "./calls/rocket.ts";
import { serviceFunctions } from "./calls/services.ts";
import { vectorFunctions } from "./calls/vectors.ts";
import { senseFunctions } from "./calls/world.ts";
import { Orders, type Scene } from "./command-buffer.ts";
import { HOST_FUNCTIONS, type LOG_LEVELS, type SHAPES } from "./constants.ts";
import { Contacts } from "./objects.ts";

export type LogLevel = (typeof LOG_LEVELS)[number];
export type ShapeKind = (typeof SHAPES)[number];

/** Where a mod's logs and drawings go. It applies the caps. */
export interface Output {
  log(level: LogLevel, text: string): void;
  shape(kind: ShapeKind, numbers: number[], color: string, text: string): void;
  plot(name: string, value: number): void;
}

/** Between hooks it has no scene and no rocket. */
export interface RunningHook {
  scene: Scene | undefined;
  rocket: Rocket | undefined;
  /** The meter's reading at which the rocket has had its fair share. */
  shareEndsAt: number;
}

const CROSSING_OPS = 6;
const FORWARDING_OPS = 12;

export class Bridge {
  readonly contacts = new Contacts();
  readonly hook: RunningHook = { scene: undefined, rocket: undefined, shareEndsAt: 0 };
  readonly orders = new Orders();
  readonly output: Output;
  /** Present only during a reload. */
  luggage: Luggage | undefined;
  random: Random;
  private readonly modules: ModuleLoader;

  constructor(modules: ModuleLoader, output: Output, random: Random) {
    this.modules = modules;
    this.output = output;
    this.random = random;
  }

  hostFor(seat: Seat): Host {
    const { machine, fallbacks } = seat;
    const call = new Crossing(seat);
    const byName = {
      ...vectorFunctions(seat, call),
      ...rocketFunctions(seat, call, this),
      ...senseFunctions(seat, call, this),
      ...serviceFunctions(seat, call, this),
    };
    const functions = HOST_FUNCTIONS.map((name) => byName[name]);
    return {
      callFunction: (id, count, address) => {
        machine.spend(CROSSING_OPS);
        call.count = count;
        call.address = address;
        if (functions[id]?.() !== false) return;
        machine.spend(FORWARDING_OPS);
        call.forward(fallbacks[id] as Handle);
      },
      resolveImport: (importer, specifier) => this.modules.resolve(machine, importer, specifier),
      readModule: (name) => this.modules.read(name),
    };
  }
}
