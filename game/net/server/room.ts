/**
 * A hosted match, and the lockstep server. The room puts the players' input frames and the host's changes in one order,
 * runs them, and relays them to the guests. An input frame can take effect on any tick. Every other change waits for
 * the boundary between two batches of ticks.
 */

import type { WebSocket } from "ws";
import type { CompiledMod, Engine, ModChange } from "#runtime";
import type { Replay } from "../../replay/format.ts";
import type { Match } from "../../sim/match.ts";
import type { ModSetting } from "../../sim/mod-registry.ts";
import { TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { MatchSetup } from "../../sim/setup.ts";
import { saveMatch } from "../../sim/snapshot.ts";
import type { InputFrame } from "../input-frame.ts";
import {
  CLOSE,
  type ControlMessage,
  type GuestRequest,
  type Hello,
  type HostRequest,
  INTERMISSION_SECONDS,
  MAX_CLIENTS,
  TICKS_PER_MESSAGE,
} from "../protocol.ts";
import { BaseImages } from "../snapshot-delta.ts";
import { type ConnectionOwner, GuestConnection } from "./connection.ts";
import { closeSocket } from "./handshake.ts";
import { MatchRotation, modsOfBots } from "./match-rotation.ts";
import { MessageEncoder } from "./message-encoder.ts";
import { PrivateMods } from "./private-mods.ts";
import { Seating, type SeatingPlan } from "./seating.ts";

export interface RoomOptions extends SeatingPlan {
  readonly engine: Engine;
  readonly setup: Omit<MatchSetup, "seats">;
  readonly mods: readonly CompiledMod[];
  /** The ids of the mods that are in the match from the start, besides the bots'. Every other mod is private. */
  readonly added: readonly string[];
  /** The links for friends, which the host's own page shows. */
  readonly invitations: readonly string[];
  /** Receives a line of text for each arrival, departure and result. The text includes names that guests chose. */
  readonly report: (text: string) => void;
}

/**
 * Saving a snapshot stalls the match in proportion to its size, so a cooldown follows each snapshot. The guests who ask
 * during the cooldown share the next snapshot.
 */
const SNAPSHOT_DELAY = { minTicks: 40, bytesPerTick: 100_000 } as const;

const modsIn = (changes: readonly ModChange[]): CompiledMod[] =>
  changes.flatMap((change) => (change.type === "changed" ? change.mod : []));

export class Room implements ConnectionOwner {
  private readonly report: (text: string) => void;
  private readonly invitations: readonly string[];
  private readonly encoder = new MessageEncoder();
  private readonly baseImages: BaseImages;
  private readonly seating: Seating;
  private readonly privateMods: PrivateMods;
  private readonly rotation: MatchRotation;
  /** Keyed by the guest's ticket. */
  private readonly connections = new Map<string, GuestConnection>();
  private readonly pendingChanges: (() => void)[] = [];
  /** Unlike the match's tick, this count keeps running between matches. */
  private ticks = 0;
  private isConfigured = false;
  private nextSnapshotAt = 0;
  private nextMatchAt: number | undefined;

  constructor({ engine, setup, mods, added, invitations, report, ...plan }: RoomOptions) {
    this.invitations = invitations;
    this.report = report;
    this.baseImages = new BaseImages(engine);
    this.seating = new Seating(plan, report);
    const { seats } = this.seating;
    this.privateMods = new PrivateMods(engine, [...added, ...(plan.pilots ?? []), ...modsOfBots(seats)]);
    const inMatch = modsIn(this.privateMods.filter(mods.map((mod) => ({ type: "changed", mod }))));
    for (const mod of inMatch) this.encoder.register(mod);
    this.rotation = new MatchRotation(engine, { ...setup, seats }, inMatch);
  }

  get match(): Match {
    return this.rotation.match;
  }

  /** The match so far or, between matches, the one that has just ended. */
  replay(): Replay {
    return this.rotation.recorder.replay();
  }

  /** The ids of the mods that guests can fire and read. */
  get modIds(): string[] {
    return this.rotation.modIds.slice(1);
  }

  get modCount(): number {
    return this.rotation.modIds.length;
  }

  admit(socket: WebSocket, hello: Hello, isHost: boolean): void {
    const { ticket, browser } = hello;
    this.seating.reclaim(ticket, browser);
    const earlier = this.connections.get(ticket);
    if (!isHost && !this.seating.hasRoomFor(ticket)) {
      closeSocket(socket, CLOSE.refused, `The match is full: it has ${MAX_CLIENTS} players and spectators.`);
      return;
    }
    this.connections.set(ticket, new GuestConnection(socket, hello, isHost, this));
    earlier?.close(CLOSE.refused, "This place has been taken up in another tab.");
    this.seating.arrive(ticket, browser);
  }

  ended(connection: GuestConnection, violation?: string): void {
    const { ticket } = connection;
    if (this.connections.get(ticket) !== connection) return;
    this.connections.delete(ticket);
    if (violation === undefined) this.seating.markAway(ticket, this.ticks);
    else {
      this.report(`${this.seating.nameOf(ticket)} was dropped for sending ${violation}.`);
      this.seating.remove(ticket);
    }
  }

  request(connection: GuestConnection, request: GuestRequest | HostRequest): void {
    if (request.type === "seat") this.seating.requestSeat(connection.ticket, request, connection.isHost);
    else if (request.type === "move") this.seating.requestMove(connection.ticket);
    else if (request.type === "use") this.pendingChanges.push(() => this.rotation.use([request.id]));
    else if (request.type === "add")
      this.pendingChanges.push(() => this.applyChanges(this.privateMods.add(request.id)));
    else if (request.type !== "resync") {
      this.isConfigured = true;
      this.pendingChanges.push(() => this.configure(request));
    } else if (request.because === "base") connection.takesDeltas = connection.isInSync = false;
    else if (connection.isInSync) {
      connection.isInSync = false;
      const problem = request.because === "slow" ? "cannot keep up" : "disagreed with the host's match";
      this.report(`${this.seating.nameOf(connection.ticket)}'s page ${problem}, and is being sent it afresh.`);
    }
  }

  changeMods(changes: readonly ModChange[]): void {
    this.pendingChanges.push(() => this.applyChanges(this.privateMods.filter(changes)));
  }

  private applyChanges(changes: readonly ModChange[]): void {
    const mods = modsIn(changes);
    const newIds = mods.map(({ source }) => source.id).filter((id) => !this.modIds.includes(id));
    for (const mod of mods) this.encoder.register(mod);
    this.rotation.changeMods(changes);
    for (const id of new Set(newIds)) {
      const values = this.privateMods.takeParams(id);
      if (values) this.rotation.configure({ type: "params", id, values });
      this.report(`${id} is now in the match, and guests can fire and read it.`);
    }
  }

  private configure(setting: ModSetting): void {
    if (setting.type !== "params" || !this.privateMods.keepParams(setting.id, setting.values))
      this.rotation.configure(setting);
  }

  /** Call a hundred times a second. */
  tick(): void {
    const frames = new Map<number, InputFrame>();
    for (const { ticket, inputs } of this.connections.values()) {
      const [seat, frame] = [this.seating.seatOf(ticket), inputs.next()];
      if (seat !== null) frames.set(seat, frame);
    }
    if (!this.match.isOver) {
      const tick = this.rotation.step(frames);
      for (const connection of this.connections.values()) connection.queueTick(tick);
    }
    if (++this.ticks % TICKS_PER_MESSAGE !== 0) return;

    for (const connection of this.connections.values()) connection.flush();
    this.rotateIfOver();
    this.applyPendingChanges();
    this.sendSnapshots();
  }

  /** Returns the size of the encoded message in bytes, or 0 if there is nobody to send it to. */
  private send(connections: readonly GuestConnection[], message: ControlMessage): number {
    if (connections.length === 0) return 0;
    const encoded = this.encoder.encode(message);
    for (const { sendQueue } of connections) sendQueue.sendMessage(encoded);
    return encoded.bytes;
  }

  private get connectionsInSync(): GuestConnection[] {
    return [...this.connections.values()].filter(({ isInSync }) => isInSync);
  }

  private sendRosters(connections: readonly GuestConnection[]): void {
    for (const connection of connections) {
      const { ticket, isHost } = connection;
      const [invitations, privateMods] = isHost ? [this.invitations, this.privateMods.list()] : [[], []];
      const roster = {
        ...this.seating.rosterFor(ticket),
        isHost,
        invitations,
        privateMods,
        isConfigured: this.isConfigured,
      };
      this.send([connection], { type: "roster", roster });
    }
  }

  private rotateIfOver(): void {
    if (!this.match.isOver) return;
    if (this.nextMatchAt === undefined) {
      const { result } = this.rotation;
      this.nextMatchAt = this.ticks + INTERMISSION_SECONDS * TICKS_PER_SECOND;
      this.send(this.connectionsInSync, { type: "over", result });
      this.report(`The match is over, with hash ${result.hash}. The next starts in ${INTERMISSION_SECONDS} s.`);
    } else if (this.ticks >= this.nextMatchAt) {
      this.nextMatchAt = undefined;
      this.seating.advance(this.ticks);
      this.seating.releaseKeptSeats();
      this.rotation.startNext(this.seating.seats);
      for (const connection of this.connections.values()) connection.isInSync = false;
    }
  }

  private applyPendingChanges(): void {
    const { seating, rotation, privateMods } = this;
    for (const change of this.pendingChanges.splice(0)) change();
    seating.moveBetweenTabs(this.ticks);
    // A change of seat would wipe a final score, so it waits for the next match.
    if (!this.match.isOver) {
      seating.advance(this.ticks);
      if (seating.hasChanged) rotation.applySeats(seating.seats);
    }
    const inputs = rotation.takeInputs();
    if (inputs.length > 0) this.send(this.connectionsInSync, { type: "inputs", inputs });
    if (seating.hasChanged) this.sendRosters(this.connectionsInSync);
    else if (privateMods.hasChanged) this.sendRosters(this.connectionsInSync.filter(({ isHost }) => isHost));
    seating.hasChanged = privateMods.hasChanged = false;
  }

  private sendSnapshots(): void {
    if (this.ticks < this.nextSnapshotAt) return;
    const connections = [...this.connections.values()].filter(
      ({ isInSync, sendQueue }) => !isInSync && sendQueue.isEmpty,
    );
    if (connections.length === 0) return;
    const { match, modIds, unused } = this.rotation;
    const snapshot = saveMatch(match);
    const content = connections.every(({ takesDeltas }) => takesDeltas)
      ? this.baseImages.encode(snapshot)
      : { snapshot };
    const bytes = this.send(connections, { type: "snapshot", ...content, modIds, unused: [...unused.values()] });
    this.nextSnapshotAt = this.ticks + Math.max(SNAPSHOT_DELAY.minTicks, bytes / SNAPSHOT_DELAY.bytesPerTick);
    this.sendRosters(connections);
    if (match.isOver) this.send(connections, { type: "over", result: this.rotation.result });
    for (const connection of connections) connection.isInSync = true;
  }

  close(): void {
    const connections = [...this.connections.values()];
    this.connections.clear();
    for (const connection of connections) connection.close(CLOSE.refused, "The host has closed the match.");
    this.match.close();
  }
}
