/** A page's copy of a hosted match. It runs what the host sends, a little behind it, and checks that it agrees. */

import type { LogLine } from "../../../runtime/diagnostics/fault-log.ts";
import type { Engine } from "../../../runtime/quickjs/instance-pool.ts";
import { teamOfSeat } from "../../sim/game-modes.ts";
import type { Match } from "../../sim/match.ts";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { Input } from "../../sim/setup.ts";
import { checksumOf, restoreMatch } from "../../sim/snapshot.ts";
import type { Seat } from "../../sim/state.ts";
import { inputOf } from "../input-frame.ts";
import { MOST_WAITING, Pacer } from "../jitter-buffer.ts";
import { type HostRequest, type Letter, noteModId, type Roster, TICKS_PER_MESSAGE, type Wish } from "../protocol.ts";
import type { Tick } from "../tick-codec.ts";
import { type Invitation, Link } from "./connection.ts";
import { Sampler } from "./input-sampler.ts";
import { predict, Smoother } from "./prediction.ts";

export type Trouble =
  | { readonly type: "cut" }
  | { readonly type: "refused"; readonly reason: string }
  | { readonly type: "mismatch" | "slow"; readonly tick: number };

export interface GuestListener {
  /** Told once the letter has taken effect. */
  onLetter(letter: Letter): void;
  /** @param hasStepped False when only the prediction has moved. */
  onFrame(hasStepped: boolean): void;
  /** A `state` letter ends any trouble but a refusal. */
  onTrouble(trouble: Trouble): void;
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
  isInStep = false;
  private readonly engine: Engine;
  private readonly listener: GuestListener;
  private readonly link: Link;
  private readonly sampler = new Sampler();
  private readonly pacer = new Pacer();
  private readonly smoother = new Smoother();
  private modIds: string[] = [];
  private queue: (Tick | Letter)[] = [];
  private waitingTicks = 0;
  private fewestWaiting = Number.POSITIVE_INFINITY;
  /** Asked for on each new connection, in case the place has not been kept. */
  private wish: Wish | undefined;
  /** By subject, so that dragging a slider sends only the latest value. */
  private readonly orders = new Map<string, HostRequest>();
  private ticks = 0;

  constructor(engine: Engine, invitation: Invitation, listener: GuestListener) {
    this.engine = engine;
    this.listener = listener;
    this.link = new Link(invitation, {
      opened: () => {
        this.sampler.restart();
        if (this.wish) this.link.request(this.wish);
      },
      received: (item) => this.receive(item),
      lost: (reason) => this.fallOut(reason === undefined ? { type: "cut" } : { type: "refused", reason }),
    });
  }

  setInput(input: Input): void {
    this.sampler.set(input);
  }

  askFor(wish: Wish): void {
    this.wish = wish;
    this.link.request(wish);
  }

  /** It is sent only if this turns out to be the host's page. */
  order(request: HostRequest): void {
    this.orders.set(`${request.type} ${"id" in request ? request.id : ""}`, request);
  }

  close(): void {
    this.link.close();
    this.match?.close();
  }

  private fallOut(trouble: Trouble): void {
    this.isInStep = false;
    this.queue = [];
    this.waitingTicks = 0;
    this.fewestWaiting = Number.POSITIVE_INFINITY;
    if ("tick" in trouble) this.link.request({ type: "resync", because: trouble.type });
    this.listener.onTrouble(trouble);
  }

  private receive(item: Tick | Letter): void {
    if ("type" in item && item.type === "state") {
      this.match?.close();
      this.match = restoreMatch(this.engine, item.snapshot, (line) => this.listener.onLog(line));
      this.modIds = [...item.modIds];
      this.queue = [];
      this.waitingTicks = 0;
      this.predicted = undefined;
      this.isInStep = true;
      this.listener.onLetter(item);
    } else if (this.isInStep) {
      this.queue.push(item);
      if (!("type" in item)) this.waitingTicks++;
    }
  }

  /** Call it a hundred times a second. */
  tick(): void {
    const { link, match, sampler } = this;
    link.tick();
    if (match && this.isInStep && this.ownSeat(match) && !match.isOver) link.sendRow(sampler.sample(this.modIds));
    else sampler.forgetPresses();
    if (!match || !this.isInStep) return;
    if (++this.ticks % TICKS_PER_MESSAGE === 0) this.sendOrder();
    this.advance(match);
  }

  private advance(match: Match): void {
    this.readLetters(match);
    const deadline = performance.now() + LONGEST_BURST_MS;
    let hasStepped = false;
    for (let due = this.pacer.due(this.waitingTicks); due > 0 && this.isInStep; due--) {
      if (hasStepped && performance.now() > deadline) break;
      // Each tick has its own blasts and sounds, but nobody wants those of a long catch-up.
      if (hasStepped && due < MOST_WAITING / 2) this.listener.onFrame(true);
      this.readLetters(match);
      this.step(match, this.queue.shift() as Tick);
      hasStepped = true;
    }
    if (this.lookAhead(match) || hasStepped) this.listener.onFrame(hasStepped);

    this.fewestWaiting = Math.min(this.fewestWaiting, this.waitingTicks);
    if (this.waitingTicks > this.fewestWaiting + MOST_TICKS_LOST) this.fallOut({ type: "slow", tick: match.tick });
  }

  private sendOrder(): void {
    const [first] = this.orders;
    if (first && this.roster?.isHost && this.link.request(first[1])) this.orders.delete(first[0]);
  }

  private ownSeat(match: Match): Seat | undefined {
    return match.seats[this.roster?.you ?? -1];
  }

  private noteRoster(roster: Roster): void {
    const { you, name, hasTeams } = roster;
    this.roster = roster;
    // After a cut it wants the place that it had, whatever it may once have asked for.
    const as = you === null ? "spectator" : hasTeams ? teamOfSeat(you) : "player";
    if (name !== "") this.wish = { type: "place", name, as };
  }

  private readLetters(match: Match): void {
    for (let [letter] = this.queue; letter && "type" in letter; [letter] = this.queue) {
      this.queue.shift();
      if (letter.type === "roster") this.noteRoster(letter.roster);
      for (const event of letter.type === "events" ? letter.events : []) {
        noteModId(this.modIds, event);
        match.apply(event);
      }
      this.listener.onLetter(letter);
    }
  }

  private step(match: Match, { moves, checksum, heard }: Tick): void {
    this.waitingTicks--;
    this.sampler.confirm(heard);
    match.step(moves.map(([seat, row]) => ({ type: "input", seat, input: inputOf(row, this.modIds) })));
    if (checksum !== undefined && checksum !== checksumOf(match)) this.fallOut({ type: "mismatch", tick: match.tick });
  }

  /** Returns whether there is a new prediction. */
  private lookAhead(match: Match): boolean {
    const own = this.ownSeat(match);
    const { unheard, input } = this.sampler;
    if (!own || match.isOver) {
      this.predicted = undefined;
      return false;
    }
    const inputs = unheard.slice(0, MOST_PREDICTED_TICKS).map((row) => inputOf(row, this.modIds));
    const seat = predict(match, own, inputs);
    const shown = { ...seat, player: this.smoother.ease(seat.player), aim: { x: input.aimX, y: input.aimY } };
    this.predicted = { seat: shown, tick: match.tick + inputs.length };
    return unheard.length <= MOST_PREDICTED_TICKS;
  }
}
