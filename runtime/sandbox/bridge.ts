/**
 * The host functions that the kernel calls.
 *
 * This is the boundary: arguments may be anything at all, and are checked here and trusted afterwards.
 * Each function charges the caller about an op for every 10 ns that it takes, so that no loop around
 * one can hold the game up for longer than a loop of bytecodes could.
 */
import { BYTES_PER_OP, MAX_LABEL_LENGTH } from "../limits.ts";
import type { Random } from "../world/hash.ts";
import { findById, raycast, scan, type Work } from "../world/senses.ts";
import type { Rocket } from "../world/types.ts";
import { Contacts } from "./contacts.ts";
import type { Seat } from "./engine.ts";
import type { Forged } from "./forge.ts";
import { VALUE_BYTES } from "./layout.ts";
import type { Luggage } from "./luggage.ts";
import type { Host } from "./machine.ts";
import type { ModuleLoader } from "./module-loader.ts";
import {
  BLOCKED_BY,
  HOST_FUNCTIONS,
  type HostFunctionName,
  ListCode,
  LOG_LEVELS,
  SHAPES,
  SHUTTLE_BYTES,
  Slot,
} from "./protocol.ts";
import type { Scene } from "./slots.ts";
import type { Handle } from "./vm.ts";

export type LogLevel = (typeof LOG_LEVELS)[number];
export type ShapeKind = (typeof SHAPES)[number];

/** Where a mod's logs and drawings go. It applies the caps. */
export interface Output {
  log(level: LogLevel, text: string): void;
  shape(kind: ShapeKind, numbers: number[], color: string, text: string): void;
  plot(name: string, value: number): void;
}

/** The hook that is running. */
export interface Call {
  readonly scene: Scene;
  readonly rocket: Rocket;
  /** The meter's reading at which the rocket has had its fair share. */
  readonly shareEndsAt: number;
}

const CROSSING_OPS = 16;
const QUERY_OPS = 60;
const RAY_OPS = 100;
const OUTPUT_OPS = 200;
const UNDEFINED: Handle = 0;

export class Bridge {
  readonly contacts = new Contacts();
  call: Call | undefined;
  /** Present only during a reload. */
  luggage: Luggage | undefined;
  random: Random;
  private readonly modules: ModuleLoader;
  private readonly output: Output;

  constructor(modules: ModuleLoader, output: Output, random: Random) {
    this.modules = modules;
    this.output = output;
    this.random = random;
  }

  hostFor(seat: Seat): Host {
    const { machine } = seat;
    const args = new Arguments(seat);
    const byName = { ...this.senses(seat, args), ...this.services(seat, args) };
    const functions = HOST_FUNCTIONS.map((name) => byName[name]);
    return {
      callFunction: (id, count, address) => {
        machine.spend(CROSSING_OPS);
        args.count = count;
        args.address = address;
        return functions[id - 1]?.() ?? UNDEFINED;
      },
      resolveImport: (importer, specifier) => this.modules.resolve(machine, importer, specifier),
      readModule: (name) => this.modules.read(name),
    };
  }

  /** Outside a hook there is no world, and these find nothing. */
  private senses(seat: Seat, args: Arguments): Record<SenseName, HostFunction> {
    const { machine, forge, slots, vm } = seat;
    const { contacts } = this;
    let next = (): Handle => UNDEFINED;
    const answerWith = <Item>(items: readonly Item[], make: (item: Item) => Forged): Handle => {
      const { call } = this;
      let index = 0;
      next = () => {
        const item = this.call === call ? items[index++] : undefined;
        return item === undefined ? UNDEFINED : forge.toHandle(make(item));
      };
      slots[Slot.Answer] = items.length;
      return next();
    };
    const metered = <Result>(query: (work: Work) => Result): Result => {
      const allowed = machine.c.getOps();
      const work = { left: allowed - QUERY_OPS };
      const result = query(work);
      machine.spend(allowed - work.left);
      return result;
    };

    return {
      next: () => next(),
      team: () =>
        this.call && vm.c.QTS_DupValuePointer(vm.addresses.context, contacts.word(seat, this.call.rocket.team)),
      scan: () => {
        const blockedBy = BLOCKED_BY[args.number(3)];
        if (!this.call || !blockedBy) return UNDEFINED;
        const { rocket, scene } = this.call;
        const { world } = scene;
        const bodies = args.number(0) === ListCode.Rockets ? world.rockets : world.players;
        const query = { bodies, range: args.number(1), halfAngle: args.number(2), blockedBy, limit: args.number(4) };
        const seen = metered((work) => scan(world, rocket, query, work));
        return answerWith(seen, (sighting) => contacts.sighting(seat, rocket, sighting));
      },
      list: () => {
        if (!this.call) return UNDEFINED;
        const { players, rockets, walls, bounds } = this.call.scene.world;
        const code = args.number(0);
        if (code === ListCode.Walls || code === ListCode.Bounds) {
          return answerWith(code === ListCode.Walls ? walls : bounds ? [bounds] : [], (rect) =>
            contacts.rect(seat, rect),
          );
        }
        return answerWith(code === ListCode.Rockets ? rockets : players, (body) => contacts.contact(seat, body));
      },
      find: () => {
        const world = this.call?.scene.world;
        const id = args.number(0);
        const body = world && (findById(world.players, id) ?? findById(world.rockets, id));
        return body && forge.toHandle(contacts.contact(seat, body));
      },
      raycast: () => {
        const world = this.call?.scene.world;
        const blockedBy = BLOCKED_BY[args.number(5)];
        if (!world || !blockedBy) return UNDEFINED;
        const from = { x: args.number(0), y: args.number(1) };
        const to = { x: args.number(2), y: args.number(3) };
        machine.spend(RAY_OPS);
        const hit = metered((work) => raycast(world, from, to, args.number(4), blockedBy, work));
        return hit && forge.toHandle(contacts.rayHit(seat, hit));
      },
    };
  }

  private services(seat: Seat, args: Arguments): Record<Exclude<HostFunctionName, SenseName>, HostFunction> {
    const { machine, forge, slots, shuttle, vm } = seat;
    const shuttleNumbers = new Float64Array(shuttle.buffer, shuttle.byteOffset, SHUTTLE_BYTES / 8);
    return {
      vec: () => forge.toHandle(forge.vec(args.number(0), args.number(1))),
      opsLeft: () => {
        slots[Slot.Answer] = this.call ? Math.max(0, machine.c.getOps() - this.call.shareEndsAt) : 0;
      },
      random: () => {
        slots[Slot.Answer] = this.random.next();
      },
      log: () => {
        machine.spend(OUTPUT_OPS);
        this.output.log(LOG_LEVELS[args.number(0)] ?? "log", args.text(1));
      },
      shape: () => {
        const kind = SHAPES[args.number(0)];
        if (!kind || !this.call?.scene.drawing) return;
        const numbers = [...shuttleNumbers.subarray(0, args.number(1))];
        machine.spend(OUTPUT_OPS + numbers.length * 2);
        this.output.shape(kind, numbers, args.text(2), args.text(3).slice(0, MAX_LABEL_LENGTH));
      },
      plot: () => {
        machine.spend(QUERY_OPS);
        if (this.call?.scene.drawing) this.output.plot(args.text(0).slice(0, MAX_LABEL_LENGTH), args.number(1));
      },
      putBytes: () => {
        const piece = shuttle.subarray(0, args.number(0));
        machine.spend(OUTPUT_OPS + Math.ceil((piece.length * 8) / BYTES_PER_OP));
        this.luggage?.put(piece);
      },
      sealBytes: () => {
        machine.spend(OUTPUT_OPS);
        return vm.keep(vm.newText(this.luggage?.seal() ?? ""));
      },
      getBytes: () => {
        machine.spend(SHUTTLE_BYTES / BYTES_PER_OP);
        shuttle.set(this.luggage?.piece(args.text(0), args.number(1) / SHUTTLE_BYTES) ?? []);
      },
    };
  }
}

type SenseName = "next" | "team" | "scan" | "list" | "find" | "raycast";
/** Returns a value for the engine to own, or nothing for undefined. */
// biome-ignore lint/suspicious/noConfusingVoidType: half of them have nothing to return.
type HostFunction = () => Handle | undefined | void;

/** The arguments of the host function that is running. One that is missing or of the wrong type is NaN or empty. */
class Arguments {
  count = 0;
  address = 0;
  private readonly seat: Seat;

  constructor(seat: Seat) {
    this.seat = seat;
  }

  number(index: number): number {
    return index < this.count ? this.seat.vm.readNumber(this.address + index * VALUE_BYTES) : Number.NaN;
  }

  text(index: number): string {
    return index < this.count ? this.seat.vm.readText(this.address + index * VALUE_BYTES) : "";
  }
}
