import type { ModReport } from "#runtime";
import { ShotRecorder } from "../lab/refly/shot-recorder.ts";
import type { ReplayRecorder } from "../replay/recorder.ts";
import { type Fallback, fighterControl } from "../sim/game-modes.ts";
import { Match } from "../sim/match.ts";
import type { ModSetting } from "../sim/mod-registry.ts";
import { resultOf } from "../sim/result.ts";
import {
  type Entrant,
  type MatchInput,
  type MatchSetup,
  modsUsedBy,
  NO_INPUT,
  type PlayerInput,
  packButtons,
} from "../sim/setup.ts";
import type { Arena, SessionFrame, ViewOptions } from "./frame.ts";
import { arenaOf, frameOf } from "./match-frame.ts";
import { LOCAL_CAPABILITIES, type Session, type SessionContext } from "./session.ts";
import { Timeline } from "./timeline.ts";

/** What the player did, as opposed to what they did to the mods. */
const isPlayerAction = ({ type }: MatchInput): boolean => type === "input" || type === "ceasefire";

/** Handing over and taking back are acts of the player's, and staying handed over is not. */
function isActing(input: PlayerInput, before: PlayerInput): boolean {
  if (input.pilot || before.pilot) return input.pilot !== before.pilot;
  return input.moveX !== 0 || input.moveY !== 0 || packButtons(input) !== 0;
}

/** A match that runs in this page. It is recorded, so that the player can rewind it, save a replay or re-fly a shot. */
export class LocalSession implements Session {
  readonly can = LOCAL_CAPABILITIES;
  readonly arena: Arena;
  readonly timeline: Timeline;
  private shots: ShotRecorder | undefined;
  /** The mods whose pilots have driven the player since the player last fired them. Re-fly cannot run a pilot. */
  private readonly piloted = new Set<string>();
  /** After a change to the past, the player's recorded inputs play on from it. They are keyed by tick. */
  private recorded = new Map<number, readonly MatchInput[]>();
  private branchTick = 0;
  private liveInput = NO_INPUT;
  /** The match whose end the page has been told of. A branch is another match, with an end of its own. */
  private ended: Match | undefined;

  /**
   * @param from A setup for a new match, or the timeline of a replay that the player takes over at its shown tick.
   * @param fallback Given if the other seats are fighters, each driven by its mod's pilot whenever the mod has one.
   */
  constructor(
    private readonly context: SessionContext,
    from: MatchSetup | Timeline,
    private readonly fallback?: Fallback,
  ) {
    const { engine, registry, output } = context;
    const setup = from instanceof Timeline ? from.present.setup : from;
    const seat = setup.seats.findIndex(({ control }) => control.type === "input");
    const you = seat < 0 ? null : seat;
    if (from instanceof Timeline) {
      const old = from.present;
      from.branch();
      old.close();
      this.timeline = from;
      registry.adopt(from.present);
    } else {
      this.timeline = new Timeline(engine, new Match(engine, setup, output.log), you, output);
      registry.attach(this.timeline.present);
    }
    this.arena = arenaOf(this.match, you);
    this.recordShots();
  }

  get match(): Match {
    return this.timeline.shown;
  }

  get recorder(): ReplayRecorder {
    return this.timeline.recorder;
  }

  get isPlayingRecorded(): boolean {
    return this.recorded.size > 0;
  }

  get retryTick(): number | undefined {
    return this.isPlayingRecorded && !this.timeline.isRewound ? this.branchTick : undefined;
  }

  private recordShots(): void {
    this.shots = this.arena.you === null ? undefined : new ShotRecorder(this.timeline.present, this.arena.you);
  }

  tick(): void {
    const { timeline } = this;
    const { output } = this.context;
    const match = timeline.present;
    if (timeline.isRewound) timeline.stepPast();
    else if (match === this.ended) return;
    // A replay can be taken over at its last tick, when the match is over already.
    else if (!match.isOver) this.step();
    output.sendFrame();
    if (!match.isOver || timeline.isRewound) return;
    // No later tick will send the reports that are due.
    output.sendReports();
    if (match === this.ended) return;
    this.ended = match;
    const { history, hasBranched: wasRewound } = timeline;
    output.emit({ type: "over", ...resultOf(match, history.tally.report()), hash: match.hash, wasRewound });
  }

  private step(): void {
    const { timeline, recorded } = this;
    const match = timeline.present;
    const inputs = recorded.get(match.tick);
    const wasRecorded = recorded.delete(match.tick);
    match.step(inputs);
    timeline.observe();
    this.observeShots(match);
    if (wasRecorded && (recorded.size === 0 || match.isOver)) this.takeOver();
  }

  private observeShots(match: Match): void {
    const { you } = this.arena;
    if (you === null) return;
    const { pilot } = match.seat(you);
    this.shots?.observe();
    for (const event of match.events)
      if (event.type === "fired" && event.shot.seat === you) this.piloted.delete(event.shot.mod);
    if (pilot) this.piloted.add(pilot.mod);
  }

  frame(view: ViewOptions): SessionFrame {
    return frameOf(this.match, this.arena.you, view);
  }

  modReports(): ModReport[] {
    const { timeline } = this;
    return timeline.present.mods.latest.flatMap(({ source }) => timeline.reportOn(source.id) ?? []);
  }

  setInput(input: PlayerInput): void {
    const { you } = this.arena;
    const before = this.liveInput;
    this.liveInput = input;
    if (you === null) return;
    if (this.isPlayingRecorded && !this.timeline.isRewound && isActing(input, before)) this.takeOver();
    // While the past is shown, a click picks a rocket, and must not be saved up to fire in the present.
    const { aimX, aimY, pilot, mod } = input;
    const given = this.timeline.isRewound ? { ...NO_INPUT, aimX, aimY, pilot, mod } : input;
    if (!this.isPlayingRecorded) this.timeline.present.apply({ type: "input", seat: you, input: given });
  }

  /** Goes on from the tick that is shown, with the mods and params as they are now. */
  private branch(): void {
    const old = this.timeline.present;
    const future = [...this.timeline.branch()].map(([tick, inputs]) => [tick, inputs.filter(isPlayerAction)] as const);
    this.recorded = new Map([...future, ...this.recorded]);
    this.branchTick = this.timeline.present.tick;
    this.context.registry.moveTo(this.timeline.present);
    old.close();
    this.recordShots();
    this.reseatFighters();
  }

  /** A fighter whose mod has gone or did not load keeps its driver, since the mod may be back with the next save. */
  private reseatFighters(): void {
    const { fallback } = this;
    const match = this.timeline.present;
    if (!fallback || match.isOver) return;
    for (const { index, setup } of match.seats) {
      const report = match.mods.mod(modsUsedBy(setup.control)[0] ?? "");
      if (!report || report.status === "failed") continue;
      const control = fighterControl(report.id, report.hasPilot, fallback);
      if (JSON.stringify(control) === JSON.stringify(setup.control)) continue;
      match.apply({ type: "seat", seat: index, setup: { ...setup, control } });
      this.context.output.emit({ type: "reseated", mod: report.id, pilot: match.seat(index).pilot?.mod });
    }
  }

  takeOver(): void {
    if (this.timeline.isRewound) this.branch();
    this.recorded.clear();
    this.context.registry.applySwitches(this.timeline.present);
    this.setInput(this.liveInput);
  }

  configure({ type }: ModSetting): void {
    if (type === "params" && this.timeline.isRewound) this.branch();
  }

  onModsChanged(reloaded: readonly string[]): void {
    if (reloaded.length > 0 && this.timeline.isRewound) this.branch();
    else this.reseatFighters();
  }

  /** A change to the past has ghosts of its own. */
  requestRefly(after: Entrant): void {
    const { id } = after.mod.source;
    const shot = this.timeline.isRewound || this.piloted.has(id) ? undefined : this.shots?.lastShot(id);
    if (shot) this.context.output.emit({ type: "refly", request: { shot, after } }, [shot.ticks.buffer]);
  }

  close(): void {
    this.timeline.close();
  }
}
