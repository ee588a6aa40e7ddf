/**
 * A hosted match. It puts everyone's input and the host's changes in one order, runs that, and passes it on.
 * Input takes effect on any tick. All else waits for the gap between two messages.
 */
import type { WebSocket } from "ws";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import type { Engine } from "../../../runtime/quickjs/instance-pool.ts";
import type { ModChange } from "../../server/feed-protocol.ts";
import type { Match } from "../../sim/match.ts";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { MatchSetup } from "../../sim/setup.ts";
import { saveMatch } from "../../sim/snapshot.ts";
import type { Row } from "../input-frame.ts";
import {
  CLOSE,
  type GuestRequest,
  type Hello,
  type HostRequest,
  INTERVAL_SECONDS,
  type Letter,
  MAX_PAGES,
  TICKS_PER_MESSAGE,
} from "../protocol.ts";
import { Line, type LineOwner } from "./connection.ts";
import { hangUp } from "./handshake.ts";
import { Rounds } from "./match-rotation.ts";
import { Post } from "./message-encoder.ts";
import { Seating, type SeatingPlan } from "./seating.ts";

export interface RoomOptions extends SeatingPlan {
  readonly engine: Engine;
  readonly setup: Omit<MatchSetup, "seats">;
  readonly mods: readonly CompiledMod[];
  /** The links for friends, which the host's own page shows. */
  readonly invitations: readonly string[];
  /** Told of comings and goings. The lines have guests' names in them. */
  readonly report: (line: string) => void;
}

/** A snapshot holds up the match for longer the bigger it is, so guests who keep asking wait, and share one. */
const SNAPSHOT_PAUSE = { leastTicks: 40, bytesPerTick: 100_000 } as const;

export class Room implements LineOwner {
  private readonly report: (line: string) => void;
  private readonly invitations: readonly string[];
  private readonly post = new Post();
  private readonly seating: Seating;
  private readonly rounds: Rounds;
  /** By ticket. */
  private readonly lines = new Map<string, Line>();
  private readonly chores: (() => void)[] = [];
  /** It goes on between matches. */
  private clock = 0;
  private snapshotAt = 0;
  private nextMatchAt: number | undefined;

  constructor({ engine, setup, mods, invitations, report, ...plan }: RoomOptions) {
    this.invitations = invitations;
    this.report = report;
    this.seating = new Seating(plan, report);
    for (const mod of mods) this.post.register(mod);
    this.rounds = new Rounds(engine, { ...setup, seats: this.seating.seats }, mods);
  }

  get match(): Match {
    return this.rounds.match;
  }

  get modCount(): number {
    return this.rounds.modIds.length;
  }

  admit(socket: WebSocket, hello: Hello, isHost: boolean): void {
    const { ticket, formerTicket } = hello;
    if (formerTicket !== undefined) this.seating.transfer(formerTicket, ticket);
    const earlier = this.lines.get(ticket);
    if (!isHost && !this.seating.hasRoomFor(ticket)) {
      hangUp(socket, CLOSE.refused, `The match is full: it has ${MAX_PAGES} players and spectators.`);
      return;
    }
    this.lines.set(ticket, new Line(socket, hello, isHost, this));
    earlier?.close(CLOSE.refused, "This place has been taken up in another tab.");
    this.seating.arrive(ticket);
  }

  ended(line: Line, offence?: string): void {
    const { ticket } = line;
    if (this.lines.get(ticket) !== line) return;
    this.lines.delete(ticket);
    if (offence === undefined) this.seating.loseContact(ticket);
    else {
      this.report(`${this.seating.nameOf(ticket)} was dropped for sending ${offence}.`);
      this.seating.remove(ticket);
    }
  }

  request(line: Line, request: GuestRequest | HostRequest): void {
    if (request.type === "place") this.seating.ask(line.ticket, request);
    else if (request.type !== "resync") this.chores.push(() => this.rounds.obey(request));
    else if (line.isInStep) {
      line.isInStep = false;
      const trouble = request.because === "slow" ? "cannot keep up" : "disagreed with the host's match";
      this.report(`${this.seating.nameOf(line.ticket)}'s page ${trouble}, and is being sent it afresh.`);
    }
  }

  changeMods(changes: readonly ModChange[]): void {
    for (const change of changes) if (change.type === "changed") this.post.register(change.mod);
    this.chores.push(() => this.rounds.shelf.apply(changes));
  }

  /** Call it a hundred times a second. */
  tick(): void {
    const rows = new Map<number, Row>();
    for (const { ticket, inputs } of this.lines.values()) {
      const [seat, row] = [this.seating.seatOf(ticket), inputs.next()];
      if (seat !== null) rows.set(seat, row);
    }
    if (!this.match.isOver) {
      const tick = this.rounds.step(rows);
      for (const line of this.lines.values()) line.note(tick);
    }
    if (++this.clock % TICKS_PER_MESSAGE !== 0) return;

    for (const line of this.lines.values()) line.flush();
    this.keepTime();
    this.makeChanges();
    this.bringIntoStep();
  }

  /** Returns the letter's size. */
  private send(lines: readonly Line[], letter: Letter): number {
    if (lines.length === 0) return 0;
    const parcel = this.post.wrap(letter);
    for (const { outbox } of lines) outbox.sendParcel(parcel);
    return parcel.bytes;
  }

  private get linesInStep(): Line[] {
    return [...this.lines.values()].filter(({ isInStep }) => isInStep);
  }

  private sendRosters(lines: readonly Line[]): void {
    for (const line of lines) {
      const { ticket, isHost } = line;
      const roster = { ...this.seating.rosterFor(ticket), isHost, invitations: isHost ? this.invitations : [] };
      this.send([line], { type: "roster", roster });
    }
  }

  private keepTime(): void {
    if (!this.match.isOver) return;
    if (this.nextMatchAt === undefined) {
      const { result } = this.rounds;
      this.nextMatchAt = this.clock + INTERVAL_SECONDS * TICKS_PER_SECOND;
      this.send(this.linesInStep, { type: "over", result });
      this.report(`The match is over, with hash ${result.hash}. The next starts in ${INTERVAL_SECONDS} s.`);
    } else if (this.clock >= this.nextMatchAt) {
      this.nextMatchAt = undefined;
      this.seating.advance(this.clock);
      this.rounds.startNext(this.seating.seats);
      for (const line of this.lines.values()) line.isInStep = false;
    }
  }

  private makeChanges(): void {
    const { seating, rounds } = this;
    for (const chore of this.chores.splice(0)) chore();
    // A change of seat would wipe a final score, so it waits for the next match.
    if (!this.match.isOver) {
      seating.advance(this.clock);
      if (seating.hasChanged) rounds.seat(seating.seats);
    }
    const events = rounds.takeEvents();
    if (events.length > 0) this.send(this.linesInStep, { type: "events", events });
    if (seating.hasChanged) this.sendRosters(this.linesInStep);
    seating.hasChanged = false;
  }

  private bringIntoStep(): void {
    if (this.clock < this.snapshotAt) return;
    const lines = [...this.lines.values()].filter(({ isInStep, outbox }) => !isInStep && outbox.isEmpty);
    if (lines.length === 0) return;
    const { match, modIds } = this.rounds;
    const bytes = this.send(lines, { type: "state", snapshot: saveMatch(match), modIds });
    this.snapshotAt = this.clock + Math.max(SNAPSHOT_PAUSE.leastTicks, bytes / SNAPSHOT_PAUSE.bytesPerTick);
    this.sendRosters(lines);
    if (match.isOver) this.send(lines, { type: "over", result: this.rounds.result });
    for (const line of lines) line.isInStep = true;
  }

  close(): void {
    const lines = [...this.lines.values()];
    this.lines.clear();
    for (const line of lines) line.close(CLOSE.refused, "The host has closed the match.");
    this.match.close();
  }
}
