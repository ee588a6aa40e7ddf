/** The page's line to its workers, and the latest that they have said. */
import type { ModReport } from "../../../runtime/scheduler/report.ts";
import type { Roster } from "../../net/protocol.ts";
import {
  type Arena,
  type Frame,
  type FromSim,
  type ReflyRequest,
  type ReflyResult,
  type ToSim,
  WORKER_NAMES,
} from "../../session/frame.ts";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import SimWorker from "../worker/main.ts?worker";

type Message =
  | FromSim
  | { readonly type: "ghosts"; readonly result: ReflyResult }
  | { readonly type: "crash"; readonly message: string };
type Listener<Type extends Message["type"]> = (message: Extract<Message, { type: Type }>) => void;

export class SimClient {
  arena: Arena | undefined;
  frame: Frame | undefined;
  /** In id order. */
  mods: readonly ModReport[] = [];
  catalogue: readonly CatalogueEntry[] = [];
  /** The match is someone's `rocketthink host`, and this page only has a copy. */
  readonly isHosted: boolean;
  roster: Roster | undefined;
  private readonly sim: Worker;
  private reflyWorker: Worker | undefined;
  private isReflying = false;
  private nextRefly: ReflyRequest | undefined;
  private readonly listeners = new Map<Message["type"], ((message: never) => void)[]>();

  constructor(isHosted: boolean) {
    this.isHosted = isHosted;
    this.sim = this.startWorker(isHosted ? WORKER_NAMES.guest : WORKER_NAMES.sim);
    this.sim.onmessage = ({ data }: MessageEvent<FromSim>): void => {
      if (data.type === "arena") this.arena = data.arena;
      else if (data.type === "roster") [this.roster, this.arena] = [data.roster, data.arena];
      else if (data.type === "frame") this.frame = data.frame;
      else if (data.type === "mods") this.mods = data.mods.toSorted((a, b) => (a.id < b.id ? -1 : 1));
      else if (data.type === "catalogue") this.catalogue = data.entries;
      else if (data.type === "refly") this.refly(data.request);
      this.emit(data);
    };
  }

  private startWorker(name: string): Worker {
    const worker = new SimWorker({ name });
    worker.onerror = ({ message }): void =>
      this.emit({ type: "crash", message: message ?? "Its script did not load." });
    return worker;
  }

  send(message: ToSim): void {
    this.sim.postMessage(message);
  }

  on<Type extends Message["type"]>(type: Type, listener: Listener<Type>): void {
    this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
  }

  private emit(message: Message): void {
    for (const listener of this.listeners.get(message.type) ?? []) listener(message as never);
  }

  /** Starts the second worker, so that the first save after a shot does not wait for it. */
  prepareRefly(): Worker {
    this.reflyWorker ??= this.startWorker(WORKER_NAMES.refly);
    return this.reflyWorker;
  }

  /** A whole flight can take a second of a greedy mod's time, so it has its own worker, and only the newest request waits. */
  private refly(request: ReflyRequest): void {
    this.nextRefly = this.isReflying ? request : undefined;
    if (this.isReflying) return;
    this.isReflying = true;
    const worker = this.prepareRefly();
    worker.onmessage = ({ data }: MessageEvent<ReflyResult>): void => {
      this.isReflying = false;
      this.emit({ type: "ghosts", result: data });
      if (this.nextRefly) this.refly(this.nextRefly);
    };
    worker.postMessage(request, [request.shot.ticks.buffer]);
  }
}
