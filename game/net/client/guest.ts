/** A page's copy of a hosted match. It runs what the host sends, a little behind it, and checks that it agrees. */

import { type Engine, hashImage, type LogLine } from "#runtime";
import { teamOfSeat } from "../../sim/game-modes.ts";
import type { Match } from "../../sim/match.ts";
import type { ModSetting } from "../../sim/mod-registry.ts";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { PlayerInput } from "../../sim/setup.ts";
import { checksumOf, restoreMatch } from "../../sim/snapshot.ts";
import type { Seat } from "../../sim/state.ts";
import { fromInputFrame } from "../input-frame.ts";
import { JitterBuffer, MOST_WAITING } from "../jitter-buffer.ts";
import { type ControlMessage, type JoinRequest, noteModId, type Roster, TICKS_PER_MESSAGE } from "../protocol.ts";
import type { Tick } from "../tick-codec.ts";
import { HostConnection, type Invitation } from "./connection.ts";
import { InputSampler } from "./input-sampler.ts";
import { predict, Smoother } from "./prediction.ts";

export type ConnectionProblem =
  | { readonly type: "cut" }
  | { readonly type: "refused"; readonly reason: string }
  | { readonly type: "mismatch" | "slow"; readonly tick: number };

export interface GuestListener {
  /** Told once the letter has taken effect. */
  onMessage(message: ControlMessage): void;
  /** @param hasStepped False when only the prediction has moved. */
  onFrame(hasStepped: boolean): void;
  /** A `state` letter ends any trouble but a refusal. */
  onProblem(problem: ConnectionProblem): void;
  onLog(line: LogLine): void;
}

/** With more unheard than this the line is as good as dead, and the player stands still. */
const MOST_PREDICTED_TICKS = 60;
/** Catching up leaves time for input and messages. */
const LONGEST_BURST_MS = 20;
/** A page that has lost this much ground, after its best, is sent a snapshot in place of the ticks. */
const MOST_TICKS_LOST = 5 * TICKS_PER_SECOND;

export class Guest {
  /** Undefined until the first snapshot. */
  match: Match | undefined;
  roster: Roster | undefined;
  /** The guest's own seat as it should be shown, and the tick that it stands at. */
  predicted: { readonly seat: Seat; readonly tick: number } | undefined;
  isInSync = false;
  private readonly connection: HostConnection;
  private readonly sampler = new InputSampler();
  private readonly jitterBuffer = new JitterBuffer();
  private readonly smoother = new Smoother();
  private modIds: string[] = [];
  private queue: (Tick | ControlMessage)[] = [];
  private waitingTicks = 0;
  private fewestWaiting = Number.POSITIVE_INFINITY;
  /** Asked for on each new connection, in case the place has not been kept. */
  private joinRequest: JoinRequest | undefined;
  /** By subject, so that dragging a slider sends only the latest value. */
  private readonly settings = new Map<string, ModSetting>();
  private ticks = 0;

  constructor(
    private readonly engine: Engine,
    invitation: Invitation,
    private readonly listener: GuestListener,
  ) {
    this.connection = new HostConnection(invitation, hashImage(engine.bootImage), {
      opened: () => {
        this.sampler.restart();
        if (this.joinRequest) this.connection.request(this.joinRequest);
      },
      received: (item) => this.receive(item),
      lost: (reason) => this.loseSync(reason === undefined ? { type: "cut" } : { type: "refused", reason }),
    });
  }

  setInput(input: PlayerInput): void {
    this.sampler.set(input);
  }

  requestSeat(joinRequest: JoinRequest): void {
    this.joinRequest = joinRequest;
    this.connection.request(joinRequest);
  }

  /** It is sent only if this turns out to be the host's page. */
  configure(request: ModSetting): void {
    this.settings.set(`${request.type} ${"id" in request ? request.id : ""}`, request);
  }

  close(): void {
    this.connection.close();
    this.match?.close();
  }

  private loseSync(problem: ConnectionProblem): void {
    this.isInSync = false;
    this.queue = [];
    this.waitingTicks = 0;
    this.fewestWaiting = Number.POSITIVE_INFINITY;
    if ("tick" in problem) this.connection.request({ type: "resync", because: problem.type });
    this.listener.onProblem(problem);
  }

  private receive(item: Tick | ControlMessage): void {
    if ("type" in item && item.type === "snapshot") {
      this.match?.close();
      this.match = restoreMatch(this.engine, item.snapshot, (line) => this.listener.onLog(line));
      this.modIds = [...item.modIds];
      this.queue = [];
      this.waitingTicks = 0;
      this.predicted = undefined;
      this.isInSync = true;
      this.listener.onMessage(item);
    } else if (this.isInSync) {
      this.queue.push(item);
      if (!("type" in item)) this.waitingTicks++;
    }
  }

  /** Call it a hundred times a second. */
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
    const deadline = performance.now() + LONGEST_BURST_MS;
    let hasStepped = false;
    for (let due = this.jitterBuffer.due(this.waitingTicks); due > 0 && this.isInSync; due--) {
      if (hasStepped && performance.now() > deadline) break;
      // Each tick has its own blasts and sounds, but nobody wants those of a long catch-up.
      if (hasStepped && due < MOST_WAITING / 2) this.listener.onFrame(true);
      this.applyMessages(match);
      this.step(match, this.queue.shift() as Tick);
      hasStepped = true;
    }
    if (this.updatePrediction(match) || hasStepped) this.listener.onFrame(hasStepped);

    this.fewestWaiting = Math.min(this.fewestWaiting, this.waitingTicks);
    if (this.waitingTicks > this.fewestWaiting + MOST_TICKS_LOST) this.loseSync({ type: "slow", tick: match.tick });
  }

  private sendSetting(): void {
    const [first] = this.settings;
    if (first && this.roster?.isHost && this.connection.request(first[1])) this.settings.delete(first[0]);
  }

  private ownSeat(match: Match): Seat | undefined {
    return match.seats[this.roster?.you ?? -1];
  }

  private noteRoster(roster: Roster): void {
    const { you, name, hasTeams } = roster;
    this.roster = roster;
    // After a cut it wants the place that it had, whatever it may once have asked for.
    const as = you === null ? "spectator" : hasTeams ? teamOfSeat(you) : "player";
    if (name !== "") this.joinRequest = { type: "place", name, as };
  }

  private applyMessages(match: Match): void {
    for (let [message] = this.queue; message && "type" in message; [message] = this.queue) {
      this.queue.shift();
      if (message.type === "roster") this.noteRoster(message.roster);
      for (const input of message.type === "inputs" ? message.inputs : []) {
        noteModId(this.modIds, input);
        match.apply(input);
      }
      this.listener.onMessage(message);
    }
  }

  private step(match: Match, { moves, checksum, acked }: Tick): void {
    this.waitingTicks--;
    this.sampler.confirm(acked);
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
    const inputs = unacked.slice(0, MOST_PREDICTED_TICKS).map((frame) => fromInputFrame(frame, this.modIds));
    const seat = predict(match, own, inputs);
    const shown = { ...seat, player: this.smoother.ease(seat.player), aim: { x: input.aimX, y: input.aimY } };
    this.predicted = { seat: shown, tick: match.tick + inputs.length };
    return unacked.length <= MOST_PREDICTED_TICKS;
  }
}
