/** The page's connection to the session's worker, and the latest state that the worker has sent. */

import { batch } from "@preact/signals";
import type { BirpcReturn } from "birpc";
import type { ModReport } from "#runtime";
import type { Roster } from "../../net/protocol.ts";
import type { Arena, Frame, RangeMode } from "../../session/frame.ts";
import { LOCAL_CAPABILITIES, type Switches } from "../../session/session.ts";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import GameWorker from "../worker/main.ts?worker";
import { connect, type WorkerName } from "../worker/rpc.ts";
import type { SessionWorker, WorkerEvent } from "../worker/session-worker.ts";
import { makeReactive, when } from "./reactive.ts";

export type PageEvent = WorkerEvent | { readonly type: "crash"; readonly message: string };
export type Listener<Type extends PageEvent["type"]> = (event: Extract<PageEvent, { type: Type }>) => void;

/** How a match ended. It has its own frame, since the page may go on to show an earlier tick. */
export type EndedMatch = Extract<PageEvent, { type: "over" }> & { readonly arena: Arena; readonly frame: Frame };

class SessionClient {
  readonly runner: BirpcReturn<SessionWorker>;
  can = LOCAL_CAPABILITIES;
  arena: Arena | undefined;
  frame: Frame | undefined;
  /** The last match to end, until it goes on from an earlier tick or the player starts another. */
  result: EndedMatch | undefined;
  /** The mods' reports, sorted by id. */
  mods: readonly ModReport[] = [];
  catalogue: readonly CatalogueEntry[] = [];
  roster: Roster | undefined;
  /** A hosted match's switches, which only its host sets. */
  switches: Switches | undefined;
  private readonly listeners = new Map<PageEvent["type"], ((event: never) => void)[]>();
  readonly modsArrived: Promise<void>;

  constructor() {
    makeReactive(this, "can", "arena", "frame", "result", "mods", "catalogue", "roster", "switches");
    this.modsArrived = when(() => this.mods.length > 0);
    const worker = this.startWorker("session");
    this.runner = connect<SessionWorker>(worker);
    // Replies to calls arrive on the same port, and have no `type`.
    worker.onmessage = ({ data }): unknown => data.type && batch(() => this.receive(data));
  }

  /** The range that is open, if one is. */
  get range(): RangeMode | undefined {
    const mode = this.arena?.mode;
    return mode?.type === "range" ? mode : undefined;
  }

  /** The ids of the host's mods that guests know nothing of. Only the host's page has any. */
  get privateMods(): string[] {
    return this.roster?.privateMods.map(({ report }) => report.id) ?? [];
  }

  get hasFlares(): boolean {
    return (this.arena?.rules.flareLifetime ?? 0) > 0;
  }

  /** Resolves once there is a report on the mod, as there is even if it failed to load. */
  whenLoaded(id: string): Promise<void> {
    return when(() => this.mods.some((mod) => mod.id === id));
  }

  startWorker(name: WorkerName): Worker {
    const worker = new GameWorker({ name });
    worker.onerror = ({ message }): void =>
      this.receive({ type: "crash", message: message ?? "Its script did not load." });
    return worker;
  }

  /** Returns a function that stops the listening. */
  on<Type extends PageEvent["type"]>(type: Type, listener: Listener<Type>): () => void {
    this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
    return () => this.listeners.set(type, this.listeners.get(type)?.filter((other) => other !== listener) ?? []);
  }

  private receive(event: PageEvent): void {
    const { arena, frame } = this;
    if (event.type === "arena" || event.type === "roster") [this.arena, this.can] = [event.arena, event.can];
    if (event.type === "roster") this.roster = event.roster;
    else if (event.type === "switches") this.switches = event.switches;
    else if (event.type === "frame") this.frame = event.frame;
    else if (event.type === "mods") this.mods = event.mods.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    else if (event.type === "catalogue") this.catalogue = event.entries;
    else if (event.type === "range") this.arena = arena && { ...arena, mode: event.mode };
    else if (event.type === "over") this.result = arena && frame && { ...event, arena, frame };
    else if (event.type === "branched" && arena?.mode.type !== "range") this.result = undefined;
    for (const listener of this.listeners.get(event.type) ?? []) listener(event as never);
  }
}

export const session = new SessionClient();
