/**
 * Joins one mod to the host functions in `functions/`.
 *
 * This is the boundary: arguments may be anything at all, and are checked here and trusted afterwards.
 * Each function charges the caller about an op for every 10 ns that it takes, so that no loop around
 * one can hold the game up for longer than a loop of bytecodes could.
 */
import type { Random } from "../world/hash.ts";
import type { Rocket } from "../world/types.ts";
import { Contacts } from "./contacts.ts";
import { Crossing } from "./crossing.ts";
import type { Seat } from "./engine.ts";
import { rocketFunctions } from "./functions/rocket.ts";
import { senseFunctions } from "./functions/senses.ts";
import { serviceFunctions } from "./functions/services.ts";
import { vectorFunctions } from "./functions/vectors.ts";
import type { Luggage } from "./luggage.ts";
import type { Host } from "./machine.ts";
import type { ModuleLoader } from "./module-loader.ts";
import { HOST_FUNCTIONS, type LOG_LEVELS, type SHAPES } from "./protocol.ts";
import { Orders, type Scene } from "./scene.ts";
import type { Handle } from "./vm.ts";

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
