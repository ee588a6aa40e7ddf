/**
 * A page's copy of a hosted match. It runs the host's ticks in lockstep, a little behind the host, and compares
 * checksums to detect a desync.
 */

import { type Engine, hashImage, type LogLine } from "#runtime";
import { teamOfSeat } from "../../sim/game-modes.ts";
import type { Match } from "../../sim/match.ts";
import type { ModSetting } from "../../sim/mod-registry.ts";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { PlayerInput } from "../../sim/setup.ts";
import { checksumOf, restoreMatch } from "../../sim/snapshot.ts";
import type { Seat } from "../../sim/state.ts";
import { fromInputFrame } from "../input-frame.ts";
import { JitterBuffer, MAX_QUEUE_LENGTH } from "../jitter-buffer.ts";
import {
  type ControlMessage,
  type JoinRequest,
  type ListedMod,
  type Roster,
  registerModId,
  type SnapshotMessage,
  TICKS_PER_MESSAGE,
} from "../protocol.ts";
import { BaseImages } from "../snapshot-delta.ts";
import type { Tick } from "../tick-codec.ts";
import { type ConnectOptions, HostConnection } from "./connection.ts";
import { InputSampler } from "./input-sampler.ts";
import { predict, Smoother } from "./prediction.ts";

export type ConnectionProblem =
  | { readonly type: "disconnected" }
  | { readonly type: "refused"; readonly reason: string }
  | { readonly type: "mismatch" | "slow"; readonly tick: number };

export interface GuestListener {
  /** Called after the control message has taken effect. */
  onMessage(message: ControlMessage): void;
  /** @param hasStepped False when only the prediction has moved. */
  onFrame(hasStepped: boolean): void;
  /** The next `snapshot` message ends any problem except a refusal. */
  onProblem(problem: ConnectionProblem): void;
  onLog(line: LogLine): void;
}

/** With more unacknowledged input frames than this, the connection has stalled, so the predicted player stops. */
const MAX_PREDICTED_TICKS = 60;
/** The time limit on catching up in one tick, so that input and messages are still handled. */
const MAX_BURST_MS = 20;
/** If the backlog of ticks grows this far beyond its minimum, the page asks for a snapshot instead of catching up. */
const MAX_TICKS_BEHIND = 5 * TICKS_PER_SECOND;

export class Guest {
  /** Undefined until the first snapshot. */
  match: Match | undefined;
  roster: Roster | undefined;
  /** The guest's own seat as it should be drawn, and the tick that it has been predicted to. */
  predicted: { readonly seat: Seat; readonly tick: number } | undefined;
  isInSync = false;
  modIds: string[] = [];
  /** The host's mods that the match has not loaded, by id. */
  unused = new Map<string, ListedMod>();
  private readonly baseImages: BaseImages;
  private readonly connection: HostConnection;
  private readonly sampler = new InputSampler();
  private readonly jitterBuffer = new JitterBuffer();
  private readonly smoother = new Smoother();
  private queue: (Tick | ControlMessage)[] = [];
  private waitingTicks = 0;
  private minWaitingTicks = Number.POSITIVE_INFINITY;
  /** The join request is sent again on each new connection, in case the host has not kept the seat. */
  private joinRequest: JoinRequest | undefined;
  /** Unsent settings, keyed by type and mod id, so that dragging a slider sends only the latest value. */
  private readonly pendingSettings = new Map<string, ModSetting>();
  /** The input with which the host fired a private mod or handed over to it, until that mod arrives in the match. */
  private awaited: PlayerInput | undefined;
  private ticks = 0;

  constructor(
    private readonly engine: Engine,
    invitation: ConnectOptions,
    private readonly listener: GuestListener,
  ) {
    this.baseImages = new BaseImages(engine);
    this.connection = new HostConnection(invitation, hashImage(engine.bootImage), {
      opened: () => {
        this.sampler.restart();
        if (this.joinRequest) this.connection.request(this.joinRequest);
      },
      received: (item) => this.receive(item),
      lost: (reason) => this.loseSync(reason === undefined ? { type: "disconnected" } : { type: "refused", reason }),
    });
  }

  setInput(input: PlayerInput): void {
    this.sampler.set(input);
    const { match } = this;
    const isUsing = (input.fire || input.pilot) && match && this.ownSeat(match) && !match.isOver;
    if (!isUsing || this.awaited?.mod === input.mod) return;
    // Merely selecting a private mod does not add it, since the mouse wheel passes over every mod on the bar.
    if (this.privateMods.some(({ report }) => report.id === input.mod) && this.addMod(input.mod)) this.awaited = input;
  }

  /** The mods that only the host's own pages know of. */
  get privateMods(): ListedMod[] {
    return this.roster?.privateMods.filter(({ report }) => !this.modIds.includes(report.id)) ?? [];
  }

  /** Asks to put a private mod in the match, and returns whether the request was sent. */
  addMod(id: string): boolean {
    return this.connection.request({ type: "add", id });
  }

  /** The click that added a mod is usually over by the time that the mod arrives, so it is made again. */
  private fireIfAwaited(id: string): void {
    const { awaited } = this;
    if (id !== awaited?.mod) return;
    this.awaited = undefined;
    const { input } = this.sampler;
    if (awaited.fire && input.mod === id) for (const fire of [true, input.fire]) this.sampler.set({ ...input, fire });
  }

  requestSeat(joinRequest: JoinRequest): void {
    this.joinRequest = joinRequest;
    this.connection.request(joinRequest);
  }

  /** Asks for the place that another tab of this browser has. */
  movePlaceHere(): void {
    this.connection.request({ type: "move" });
  }

  /** Asks the host to load an unused mod. A request that is lost with the connection is not sent again. */
  requestMod(id: string): void {
    this.connection.request({ type: "use", id });
  }

  /** Queues a setting, which is sent only if the roster says that this is the host's page. */
  configure(setting: ModSetting): void {
    this.pendingSettings.set(`${setting.type} ${"id" in setting ? setting.id : ""}`, setting);
  }

  close(): void {
    this.connection.close();
    this.match?.close();
  }

  private loseSync(problem: ConnectionProblem): void {
    this.isInSync = false;
    this.queue = [];
    this.waitingTicks = 0;
    this.minWaitingTicks = Number.POSITIVE_INFINITY;
    if ("tick" in problem) this.connection.request({ type: "resync", because: problem.type });
    this.listener.onProblem(problem);
  }

  private receive(item: Tick | ControlMessage): void {
    if ("type" in item && item.type === "snapshot") this.restore(item);
    else if (this.isInSync) {
      this.queue.push(item);
      if (!("type" in item)) this.waitingTicks++;
    }
  }

  private restore(message: SnapshotMessage): void {
    const { snapshot, baseHash } = message.baseHash === undefined ? message : this.baseImages.decode(message.snapshot);
    this.queue = [];
    this.waitingTicks = 0;
    this.isInSync = baseHash === message.baseHash;
    if (!this.isInSync) {
      this.connection.request({ type: "resync", because: "base" });
      return;
    }
    this.match?.close();
    this.match = restoreMatch(this.engine, snapshot, (line) => this.listener.onLog(line));
    this.modIds = [...message.modIds];
    this.unused = new Map(message.unused.map((mod) => [mod.report.id, mod]));
    this.predicted = this.awaited = undefined;
    this.listener.onMessage(message);
  }

  /** Call a hundred times a second. */
  tick(): void {
    const { connection, match, sampler } = this;
    connection.tick();
    if (match && this.isInSync && this.ownSeat(match) && !match.isOver)
      connection.sendInput(sampler.sample(this.modIds));
    else sampler.forgetPresses();
    if (!match || !this.isInSync) return;
    if (++this.ticks % TICKS_PER_MESSAGE === 0) this.sendSetting();
    this.advance(match);
  }

  private advance(match: Match): void {
    this.applyMessages(match);
    const deadline = performance.now() + MAX_BURST_MS;
    let hasStepped = false;
    for (let due = this.jitterBuffer.takeCount(this.waitingTicks); due > 0 && this.isInSync; due--) {
      if (hasStepped && performance.now() > deadline) break;
      // Each tick is reported so that its blasts and sounds are played, except during a long catch-up.
      if (hasStepped && due < MAX_QUEUE_LENGTH / 2) this.listener.onFrame(true);
      this.applyMessages(match);
      this.step(match, this.queue.shift() as Tick);
      hasStepped = true;
    }
    if (this.updatePrediction(match) || hasStepped) this.listener.onFrame(hasStepped);

    this.minWaitingTicks = Math.min(this.minWaitingTicks, this.waitingTicks);
    if (this.waitingTicks > this.minWaitingTicks + MAX_TICKS_BEHIND) this.loseSync({ type: "slow", tick: match.tick });
  }

  private sendSetting(): void {
    const [first] = this.pendingSettings;
    if (first && this.roster?.isHost && this.connection.request(first[1])) this.pendingSettings.delete(first[0]);
  }

  private ownSeat(match: Match): Seat | undefined {
    return match.seats[this.roster?.you ?? -1];
  }

  private applyRoster(roster: Roster): void {
    const { you, name, hasTeams } = roster;
    const hasLostPlace = roster.otherTab?.wasHere && !this.roster?.otherTab?.wasHere;
    this.roster = roster;
    // After reconnecting, the guest asks for the place that it last had, and not the place that it first asked for.
    const as = you === null ? "spectator" : hasTeams ? teamOfSeat(you) : "player";
    if (name !== "") this.joinRequest = { type: "seat", name, as };
    else if (hasLostPlace) this.joinRequest = undefined;
  }

  private applyMessages(match: Match): void {
    for (let [message] = this.queue; message && "type" in message; [message] = this.queue) {
      this.queue.shift();
      if (message.type === "roster") this.applyRoster(message.roster);
      for (const input of message.type === "inputs" ? message.inputs : []) {
        registerModId(this.modIds, input);
        if (input.type === "load") {
          this.unused.delete(input.mod.source.id);
          this.fireIfAwaited(input.mod.source.id);
        } else if (input.type === "unload") this.unused.delete(input.id);
        match.apply(input);
      }
      this.listener.onMessage(message);
    }
  }

  private step(match: Match, { moves, checksum, acked }: Tick): void {
    this.waitingTicks--;
    this.sampler.acknowledge(acked);
    match.step(moves.map(([seat, frame]) => ({ type: "input", seat, input: fromInputFrame(frame, this.modIds) })));
    if (checksum !== undefined && checksum !== checksumOf(match)) this.loseSync({ type: "mismatch", tick: match.tick });
  }

  /** Returns whether there is a new prediction. */
  private updatePrediction(match: Match): boolean {
    const own = this.ownSeat(match);
    const { unacked, input } = this.sampler;
    if (!own || match.isOver) {
      this.predicted = undefined;
      return false;
    }
    const sent = unacked.slice(0, MAX_PREDICTED_TICKS).map((frame) => fromInputFrame(frame, this.modIds));
    // What a pilot will do is unknown until the match runs it, so its player is shown where the match has it.
    const isPiloted = input.pilot || sent.some(({ pilot }) => pilot);
    const inputs = isPiloted ? [] : sent;
    const seat = predict(match, own, inputs);
    const aim = isPiloted ? seat.aim : { x: input.aimX, y: input.aimY };
    const shown = { ...seat, player: this.smoother.smooth(seat.player), aim };
    this.predicted = { seat: shown, tick: match.tick + inputs.length };
    return unacked.length <= MAX_PREDICTED_TICKS;
  }
}
