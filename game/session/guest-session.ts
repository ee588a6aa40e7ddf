import type { LogLine, ModReport } from "#runtime";
import type { ConnectOptions } from "../net/client/connection.ts";
import { type ConnectionProblem, Guest, type GuestListener } from "../net/client/guest.ts";
import type { ControlMessage, JoinRequest, ListedMod } from "../net/protocol.ts";
import type { Match } from "../sim/match.ts";
import type { ModSetting } from "../sim/mod-registry.ts";
import type { MatchInput, PlayerInput } from "../sim/setup.ts";
import { catalogueOf } from "../store/catalogue.ts";
import type { Arena, SessionFrame, ViewOptions } from "./frame.ts";
import { arenaOf, frameOf, seatFrame } from "./match-frame.ts";
import { GUEST_CAPABILITIES, type Session, type SessionContext, type SessionOutput } from "./session.ts";

/** A page's part in a hosted match. The host's own page is a guest too, with the right to configure mods. */
export class GuestSession implements Session, GuestListener {
  can = GUEST_CAPABILITIES;
  arena: Arena | undefined;
  private readonly output: SessionOutput;
  private readonly guest: Guest;
  private isDrawingWanted = false;
  private reportedSwitches = "";
  /** False when only the client-side prediction has advanced since the last frame, and the match has not. */
  private hasStepped = false;
  private readonly awaitingMessage: (() => void)[] = [];
  /** The hash of each mod that the page last had listed as unused, by id. Loading that version is not a reload. */
  private unusedHashes = new Map<string, string>();

  constructor({ engine, output }: SessionContext, invitation: ConnectOptions) {
    this.output = output;
    this.guest = new Guest(engine, invitation, this);
  }

  get match(): Match | undefined {
    return this.guest.match;
  }

  /** The mods that the page knows of, and the match has not loaded. */
  private get listed(): ListedMod[] {
    return [...this.guest.unused.values(), ...this.guest.privateMods];
  }

  tick(): void {
    this.guest.tick();
  }

  frame({ followed, wantsDrawings }: ViewOptions): SessionFrame {
    const { match, roster, predicted } = this.guest;
    const { hasStepped } = this;
    // A host's switch turns the match's drawing on and off. A guest's switch only shows and hides it.
    const showsDrawings = this.can.configureMods || this.isDrawingWanted;
    const view = { followed, wantsDrawings: wantsDrawings && showsDrawings };
    const frame = frameOf(match as Match, roster?.you ?? null, view);
    const seats = frame.seats.map((seat, index) => {
      if (index !== predicted?.seat.index) return seat;
      const { x, y, vx, vy, facing, dashWait } = seatFrame(predicted.seat, predicted.tick);
      return { ...seat, x, y, vx, vy, facing, dashWait };
    });
    return {
      ...frame,
      ...(!hasStepped && { blasts: [], effects: [], telemetry: undefined }),
      ...(!showsDrawings && { drawings: [] }),
      seats,
    };
  }

  modReports(): ModReport[] {
    const { match, modIds } = this.guest;
    const reports = [...(match?.mods.mods() ?? []), ...this.listed.map(({ report }) => report)];
    // The order is the host's, so that a mod does not move along the mod bar when it is loaded.
    return reports.sort((a, b) => modIds.indexOf(a.id) - modIds.indexOf(b.id));
  }

  /** Resolves once the match has these mods, and so their code, or the host no longer has them. */
  async fetchMods(ids: readonly string[]): Promise<void> {
    const missing = (): string[] => ids.filter((id) => this.guest.unused.has(id));
    let askedIn: Match | undefined;
    while (missing().length > 0) {
      // A new snapshot may follow a lost connection, in which a request was lost too.
      if (askedIn !== this.match) for (const id of missing()) this.guest.requestMod(id);
      askedIn = this.match;
      await new Promise<void>((resolve) => this.awaitingMessage.push(resolve));
    }
  }

  addMod(id: string): void {
    this.guest.addMod(id);
  }

  setInput(input: PlayerInput): void {
    this.guest.setInput(input);
  }

  configure(setting: ModSetting): void {
    if (setting.type === "drawing") this.isDrawingWanted = setting.enabled;
    this.guest.configure(setting);
  }

  requestSeat(request: JoinRequest): void {
    this.guest.requestSeat(request);
  }

  movePlaceHere(): void {
    this.guest.movePlaceHere();
  }

  close(): void {
    this.guest.close();
  }

  onLog(line: LogLine): void {
    this.output.log(line);
  }

  onProblem(problem: ConnectionProblem): void {
    this.output.emit({ type: "connection", problem });
  }

  onFrame(hasStepped: boolean): void {
    this.hasStepped = hasStepped;
    this.output.sendFrame();
  }

  onMessage(message: ControlMessage): void {
    const { output } = this;
    const match = this.match as Match;
    const arena = arenaOf(match, this.guest.roster?.you ?? null);
    if (message.type === "roster") {
      this.can = { ...GUEST_CAPABILITIES, configureMods: message.roster.isHost };
      output.emit({ ...message, arena, can: this.can });
      if (message.roster.isHost) {
        this.sendCatalogue(match);
        output.sendReports();
      }
    } else if (message.type === "inputs") this.reportLoads(match, message.inputs);
    else if (message.type === "snapshot") {
      this.arena = arena;
      this.onFrame(false);
      output.emit({ type: "connection", problem: undefined });
      this.sendCatalogue(match);
      output.sendReports();
    } else {
      output.sendReports();
      // Report the hash of this page's copy of the match, so that comparing it with the host's can reveal a desync.
      output.emit({ type: "over", ...message.result, hash: match.hash });
    }
    if (this.guest.roster) this.reportSwitches(match);
    for (const resolve of this.awaitingMessage.splice(0)) resolve();
  }

  /** An unused mod is listed without its maps, which a page in a hosted match has no use for. */
  private sendCatalogue({ mods }: Match): void {
    const unused = this.listed.map((mod) => ({ ...mod, source: { id: mod.report.id, files: {} } }));
    const entries = catalogueOf([...mods.latest, ...unused]);
    this.unusedHashes = new Map(unused.map(({ source, hash }) => [source.id, hash]));
    this.output.emit({ type: "catalogue", entries });
  }

  private reportSwitches({ ceasefire, mods }: Match): void {
    const switches = { ceasefire, drawing: mods.isDrawing };
    if (this.reportedSwitches !== JSON.stringify(switches)) this.output.emit({ type: "switches", switches });
    this.reportedSwitches = JSON.stringify(switches);
  }

  private reportLoads(match: Match, inputs: readonly MatchInput[]): void {
    this.output.sendReports();
    if (!inputs.some(({ type }) => type === "load" || type === "unload")) return;
    const ids = inputs
      .flatMap((input) => (input.type === "load" ? input.mod : []))
      .filter((mod) => match.mods.running(mod.source.id) === mod && this.unusedHashes.get(mod.source.id) !== mod.hash)
      .map(({ source }) => source.id);
    this.sendCatalogue(match);
    if (ids.length > 0) this.output.emit({ type: "reloaded", ids: [...new Set(ids)] });
  }
}
