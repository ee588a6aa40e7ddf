import { type CompiledMod, changesSince, type Engine, type ModChange, type ModSource } from "#runtime";
import type { NamedScenario } from "../lab/scenarios/scenario.ts";
import type { ConnectOptions } from "../net/client/connection.ts";
import { Clock } from "../net/clock.ts";
import type { JoinRequest } from "../net/protocol.ts";
import { decodeReplay, encodeReplay } from "../replay/format.ts";
import type { Fallback } from "../sim/game-modes.ts";
import type { Match } from "../sim/match.ts";
import { ModRegistry, type ModSetting } from "../sim/mod-registry.ts";
import type { RulesetName } from "../sim/rules.ts";
import type { MatchSetup, PlayerInput } from "../sim/setup.ts";
import { catalogueOf } from "../store/catalogue.ts";
import type { ServedScenario } from "../store/mod-scenarios.ts";
import type { TunedParams } from "../store/new-defaults.ts";
import { GuestSession } from "./guest-session.ts";
import { LocalSession } from "./local-session.ts";
import { describeMistake, RangeSession } from "./range-session.ts";
import { ReplaySession } from "./replay-session.ts";
import { Reporter } from "./reporter.ts";
import type { Emit, Session, SessionContext } from "./session.ts";
import type { TickTrace } from "./trace.ts";

/** Runs the current session against the clock. Its public methods are all that the page can ask of a session. */
export class SessionRunner {
  private readonly clock = new Clock(() => this.session?.tick());
  private readonly registry = new ModRegistry();
  private readonly reporter: Reporter;
  private readonly context: SessionContext;
  /** The player's own match. It is kept, paused, while a range or a replay is shown. */
  private local: LocalSession | undefined;
  private guest: GuestSession | undefined;
  private chosenMod = "";
  /** The mods of a link that the player has not kept. Each gives way to a stored mod of the same id. */
  private temporary: readonly CompiledMod[] = [];

  constructor(engine: Engine, emit: Emit) {
    this.reporter = new Reporter(emit, this.clock);
    this.context = { engine, registry: this.registry, output: this.reporter };
    this.registry.onChanged = (entrant): void => {
      if (this.session?.can.refly) this.local?.requestRefly(entrant);
    };
  }

  private get session(): Session | undefined {
    return this.reporter.session;
  }

  /** Returns whether the session opened. If its file is invalid, the problem is reported and nothing else changes. */
  private tryToOpen(create: () => Session): boolean {
    try {
      this.switchTo(create());
      return true;
    } catch (error) {
      this.reporter.emit({ type: "problem", message: describeMistake(error) });
      return false;
    }
  }

  private switchTo(session: Session): void {
    if (this.session !== this.local) this.session?.close();
    this.local?.timeline.returnToPresent();
    this.reporter.session = session;
    this.reporter.followed = 0;
    this.refresh();
  }

  private refresh(): void {
    this.reporter.sendFrame();
    this.reporter.sendReports();
  }

  /** While the clock is paused no tick will send a frame, so a change has to be sent at once. */
  private refreshIfPaused(): void {
    if (this.clock.isPaused) this.refresh();
  }

  /** @param fallback Given if the seats that are no person's are fighters, whose own pilots drive them. */
  play(setup: MatchSetup, fallback?: Fallback): void {
    const old = this.local;
    const next = new LocalSession(this.context, setup, fallback);
    this.switchTo(next);
    old?.close();
    this.local = next;
  }

  openRange(named: NamedScenario, ruleset = named.scenario.ruleset ?? "classic", mod = this.chosenMod): boolean {
    return this.tryToOpen(() => new RangeSession(this.context, named, mod, ruleset));
  }

  setRangeRuleset(ruleset: RulesetName): void {
    if (this.session instanceof RangeSession) this.session.setRuleset(ruleset);
  }

  holdSeed(seed: number | undefined): void {
    if (this.session instanceof RangeSession) this.session.holdSeed(seed);
  }

  rangeScenario(): NamedScenario | undefined {
    return this.session instanceof RangeSession ? this.session.scenario : undefined;
  }

  /** How the mods that are flying differ from those with these hashes, by id. */
  flyingSince(hashes: ReadonlyMap<string, string>): ModChange[] {
    const { registry } = this;
    return changesSince(
      hashes,
      registry.reports().map(({ id }) => registry.findMod(id)),
    );
  }

  /** Gives the open range the result of an edit to its scenario. */
  updateRange(edited: ServedScenario): void {
    if (this.session instanceof RangeSession) this.session.setScenario(edited);
  }

  openReplay(name: string, bytes: Uint8Array): boolean {
    return this.tryToOpen(() => new ReplaySession(this.context, name, decodeReplay(name, bytes)));
  }

  /** Runs the open replay's mods, if it verifies. The loader is fetched on first use. */
  async lookIntoReplay(): Promise<void> {
    const { RerunSession } = await import("./rerun-session.ts");
    const watched = this.session;
    if (!(watched instanceof ReplaySession)) return;
    const rerun = (): Session => {
      const session = new RerunSession(this.context, watched);
      session.seek(watched.position);
      return session;
    };
    if (this.tryToOpen(rerun)) this.seek(watched.position);
  }

  resumeMatch(): void {
    if (this.local) this.switchTo(this.local);
  }

  join(invitation: ConnectOptions): void {
    this.guest = new GuestSession(this.context, invitation);
    this.switchTo(this.guest);
    this.clock.setSpeed(1);
  }

  requestSeat(request: JoinRequest): void {
    this.guest?.requestSeat(request);
  }

  /** Takes over the place in a hosted match that another tab of this browser has. */
  movePlaceHere(): void {
    this.guest?.movePlaceHere();
  }

  /** Puts one of the host's private mods in a hosted match. */
  addToMatch(id: string): void {
    this.guest?.addMod(id);
  }

  /** Packs mods from the source that came with a hosted match. The zip library is loaded on first use. */
  async exportFromMatch(ids: readonly string[], tuned: TunedParams): Promise<Uint8Array<ArrayBuffer>> {
    const { packFromMatch } = await import("../store/match-pack.ts");
    await this.guest?.fetchMods(ids);
    return packFromMatch(this.context.engine, this.session?.match as Match, ids, tuned);
  }

  setInput(input: PlayerInput): void {
    this.chosenMod = input.mod;
    this.session?.setInput?.(input);
  }

  /** 1 is real time, and 0 pauses. */
  setSpeed(speed: number): void {
    if (!this.session?.can.controlTime) return;
    this.clock.setSpeed(speed);
    this.refreshIfPaused();
  }

  step(): void {
    if (!this.session?.can.controlTime) return;
    this.session.tick();
    this.reporter.sendReports();
  }

  seek(tick: number): void {
    const { session } = this;
    session?.seek?.(tick);
    if (!session?.timeline) return;
    session.timeline.seek(tick, this.reporter.followed);
    this.refresh();
  }

  takeOver(): void {
    const { session, local: old } = this;
    if (session?.arena?.mode.type === "replay" && session.arena.mode.hasPlayer && session.timeline) {
      // The replay's session is not closed, because its timeline lives on.
      this.local = this.reporter.session = new LocalSession(this.context, session.timeline);
      this.reporter.followed = 0;
      old?.close();
    }
    this.session?.takeOver?.();
    this.refresh();
  }

  /** What a rocket's or pilot's hooks did in the step to the tick that is shown. */
  async trace(id: number): Promise<TickTrace | undefined> {
    return this.session?.timeline?.traceOf(id);
  }

  /** @param id A rocket's or pilot's id, or 0 for none. */
  follow(id: number): void {
    this.reporter.followed = id;
    const timeline = this.session?.timeline;
    // A seek brings the graphs of the subject up to now.
    if (timeline && id !== 0 && this.clock.isPaused) this.seek(timeline.shown.tick);
    else this.refreshIfPaused();
  }

  /** `isComplete` is false if the match was too long to record to its end. */
  saveReplay(): { bytes: Uint8Array<ArrayBuffer>; isComplete: boolean } | undefined {
    const recorder = this.session?.recorder;
    return recorder && { bytes: encodeReplay(recorder.replay()), isComplete: !recorder.isFull };
  }

  /** A drag of a slider is many changes, and the same moment has to be flown under the last of them. */
  private rewindToRetry(): void {
    const tick = this.session?.retryTick;
    if (tick !== undefined) this.session?.timeline?.seek(tick, this.reporter.followed);
  }

  configure(setting: ModSetting): void {
    if (setting.type === "params") this.rewindToRetry();
    const ids = this.registry.configure(setting);
    this.session?.configure?.(setting);
    this.refreshIfPaused();
    if (ids.length > 0) this.reportReloads(ids);
  }

  setDisabled(ids: readonly string[]): void {
    this.registry.setDisabled(ids);
    this.tellOfModChanges([]);
    this.reporter.sendReports();
  }

  /** Replaces all the mods. Except on the first load, any mod that differs is reported as reloaded. */
  setMods(mods: readonly CompiledMod[]): void {
    this.temporary = this.temporary.filter((mod) => !mods.some(({ source }) => source.id === mod.source.id));
    this.applyChanges(this.registry.changesTo([...mods, ...this.temporary]), this.registry.mods.length > 0);
  }

  /** Replaces the mods that fly without being stored. */
  setTemporaryMods(mods: readonly CompiledMod[]): void {
    const stored = this.registry.mods.filter(
      (mod) => !this.temporary.some(({ source }) => source.id === mod.source.id),
    );
    this.temporary = mods.filter((mod) => !stored.some(({ source }) => source.id === mod.source.id));
    this.applyChanges(this.registry.changesTo([...stored, ...this.temporary]), false);
  }

  changeMods(changes: readonly ModChange[]): void {
    const ids = changes.map((change) => (change.type === "changed" ? change.mod.source.id : change.id));
    this.temporary = this.temporary.filter(({ source }) => !ids.includes(source.id));
    this.applyChanges(changes, this.registry.mods.length > 0);
  }

  /** The code of a mod in a hosted match. */
  async sourceInMatch(id: string): Promise<ModSource | undefined> {
    await this.guest?.fetchMods([id]);
    return this.session?.match?.mods.latest.find(({ source }) => source.id === id)?.source;
  }

  private applyChanges(changes: readonly ModChange[], areSaves: boolean): void {
    const ids = this.registry.apply(changes);
    this.reporter.emit({ type: "catalogue", entries: catalogueOf(this.registry.mods) });
    if (ids.length > 0) this.rewindToRetry();
    if (changes.length > 0) this.tellOfModChanges(ids);
    this.reportReloads(areSaves ? ids : []);
  }

  /** The player's match has every save, even while it waits behind a range or a replay. */
  private tellOfModChanges(reloaded: readonly string[]): void {
    for (const session of new Set([this.session, this.local])) session?.onModsChanged?.(reloaded);
  }

  private reportReloads(reloaded: readonly string[]): void {
    this.reporter.sendReports();
    if (reloaded.length > 0) this.reporter.emit({ type: "reloaded", ids: reloaded });
  }
}
