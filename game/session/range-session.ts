import type { Engine, ModReport, Rect } from "#runtime";
import { describeProblem, FieldError, InputError } from "#runtime";
import { seedsOf } from "../lab/challenges/medals.ts";
import { cornersOf, extentOf } from "../lab/output/field-view.ts";
import { type NamedScenario, type Scenario, withRuleset } from "../lab/scenarios/scenario.ts";
import { goalOf, ScenarioRunner, setupOf } from "../lab/scenarios/scenario-runner.ts";
import type { ReplayRecorder } from "../replay/recorder.ts";
import { pilotIdOf } from "../sim/controllers/pilots.ts";
import { Match } from "../sim/match.ts";
import type { ModSetting } from "../sim/mod-registry.ts";
import { type RulesetName, toTicks } from "../sim/rules.ts";
import type { PlayerInput } from "../sim/setup.ts";
import type { ServedScenario } from "../store/mod-scenarios.ts";
import type { Arena, RangeMode, SessionFrame, ViewOptions } from "./frame.ts";
import { idleReport } from "./idle-report.ts";
import { arenaOf, frameOf } from "./match-frame.ts";
import { NO_SCORE, type RangeScore, TrialTally } from "./range-score.ts";
import { LOCAL_CAPABILITIES, type Session, type SessionContext } from "./session.ts";
import { Timeline } from "./timeline.ts";

/** How long a trial stays on the screen once it is decided. */
const LINGER_TICKS = toTicks(1);
const CAMERA_FIT = { seeds: 4, seconds: 2, padding: 220 };

/** The area that the players cover in a few trials, so that the camera need not move. */
function areaFor(engine: Engine, scenario: Scenario): Rect {
  const paths = scenario.walls.map(cornersOf);
  for (let trial = 0; trial < CAMERA_FIT.seeds; trial++) {
    const match = new Match(engine, setupOf(scenario, scenario.seed + trial));
    for (; match.time <= CAMERA_FIT.seconds; match.step()) paths.push(match.players.flatMap(({ x, y }) => [x, y]));
  }
  return extentOf(paths, CAMERA_FIT.padding);
}

/** Returns the message of an error that a user's file caused. Any other error is a bug, and is thrown again. */
export function describeMistake(error: unknown): string {
  if (error instanceof InputError) return describeProblem(error);
  if (error instanceof FieldError) return error.message;
  throw error;
}

/**
 * A scenario as a practice range. It loops, with the next seed each time, and keeps the score. The constructor throws
 * if the scenario cannot be flown. After that, a mistake stops the range until the next change.
 */
export class RangeSession implements Session {
  readonly can = { ...LOCAL_CAPABILITIES, refly: false };
  arena!: Arena;
  timeline!: Timeline;
  private area!: Rect;
  private isStopped = false;
  /** Why the scenario's file cannot be read, since its last save. */
  private fileError: string | undefined;
  private runner!: ScenarioRunner;
  private tally!: TrialTally;
  private trial = 0;
  private isHeld = false;
  private score = NO_SCORE;
  private nextTrialAt = Number.POSITIVE_INFINITY;

  /**
   * @param mod The id of the mod under test, or "" for the scenario's default.
   * @param ruleset Holds until another is chosen, or the scenario's file is edited to name another.
   */
  constructor(
    private readonly context: SessionContext,
    private named: NamedScenario,
    private mod: string,
    private ruleset: RulesetName,
  ) {
    this.fitArea();
    this.startTrial();
  }

  get match(): Match {
    return this.timeline.shown;
  }

  get recorder(): ReplayRecorder {
    return this.timeline.recorder;
  }

  private fitArea(): void {
    const { scenario } = this.named;
    this.area = scenario.bounds ?? areaFor(this.context.engine, scenario);
  }

  setScenario(edited: ServedScenario): void {
    if (edited.name !== this.named.name) return;
    this.fileError = "error" in edited ? edited.error : undefined;
    if ("scenario" in edited) {
      const { ruleset } = edited.scenario;
      if (ruleset !== this.named.scenario.ruleset) this.ruleset = ruleset ?? "classic";
      this.named = edited;
    }
    this.fitArea();
    this.restart();
  }

  setRuleset(ruleset: RulesetName): void {
    this.ruleset = ruleset;
    this.restart();
  }

  /** Repeats one seed, until it is called with none. */
  holdSeed(seed: number | undefined): void {
    this.isHeld = seed !== undefined;
    this.trial = seed === undefined ? this.nextTrial : seed - this.named.scenario.seed;
    this.restart();
  }

  /** A challenge goes round the seeds that it is judged on. */
  private get nextTrial(): number {
    const { scenario } = this.named;
    if (this.isHeld) return this.trial;
    return scenario.challenge ? (this.trial + 1) % seedsOf(scenario).length : this.trial + 1;
  }

  /** Undefined while the scenario's file has a mistake. */
  get scenario(): NamedScenario | undefined {
    return this.fileError ? undefined : this.named;
  }

  private get mode(): RangeMode {
    const { name, scenario } = this.named;
    const { ruleset, isHeld } = this;
    const isChallenge = scenario.challenge !== undefined;
    const { fragLimit, duration } = scenario;
    // The first trial has no runner until its match has been made.
    const [seat] = this.runner?.pilotedSeats ?? [];
    const pilot = seat === undefined ? 0 : pilotIdOf(seat);
    const trial = { seed: scenario.seed + this.trial, isHeld, pilot, fragLimit, timeLimit: fragLimit && duration };
    return { type: "range", name, ruleset, isChallenge, ...trial, ...this.score };
  }

  private stoppingOnMistake(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.arena = { ...this.arena, mode: { ...this.mode, problem: describeMistake(error) } };
      this.isStopped = true;
    }
    this.context.output.sendFrame();
  }

  private startTrial(): void {
    if (this.fileError) throw new InputError(this.fileError);
    const { engine, registry, output } = this.context;
    const { mode } = this;
    const scenario = withRuleset(this.named.scenario, mode.isChallenge ? undefined : mode.ruleset);
    const match = new Match(engine, setupOf(scenario, mode.seed), output.log);
    const timeline = new Timeline(engine, match, null, output);
    try {
      registry.applySettings(match);
      // A challenge is shown as it is scored.
      if (mode.isChallenge) match.apply({ type: "ceasefire", enabled: false });
      const entrant = this.mod ? { mod: registry.findMod(this.mod) } : {};
      this.runner = new ScenarioRunner(match, scenario, entrant, registry.findMod);
    } catch (error) {
      match.close();
      throw error;
    }
    this.timeline?.close();
    this.timeline = timeline;
    this.tally = new TrialTally(this.runner, goalOf(scenario));
    this.arena = { ...arenaOf(match, null), area: this.area, mode: this.mode };
    this.nextTrialAt = Number.POSITIVE_INFINITY;
  }

  /** Resets the score and flies the same seed again, so that any visible difference comes from the change. */
  private restart(): void {
    this.score = NO_SCORE;
    this.isStopped = false;
    this.stoppingOnMistake(() => this.startTrial());
  }

  tick(): void {
    if (this.isStopped) return;
    this.stoppingOnMistake(() => {
      if (this.timeline.isRewound) this.timeline.stepPast();
      else if (this.match.tick < this.nextTrialAt) this.step();
      else {
        this.trial = this.nextTrial;
        this.startTrial();
      }
    });
  }

  private step(): void {
    const { runner } = this;
    runner.step();
    this.timeline.observe();
    this.tally.observe();
    const isDecided = runner.underTest.size + runner.pilotedSeats.length > 0 ? runner.isDecided : runner.isOver;
    if (!isDecided || this.nextTrialAt !== Number.POSITIVE_INFINITY) return;
    this.setScore(this.tally.addedTo(this.score));
    this.nextTrialAt = this.match.tick + LINGER_TICKS;
  }

  private setScore(score: RangeScore): void {
    this.score = score;
    this.context.output.emit({ type: "range", mode: this.mode });
  }

  frame(view: ViewOptions): SessionFrame {
    return frameOf(this.match, null, view);
  }

  /** The range flies each mod's last good version, so only the registry knows of a save that did not load. */
  modReports(): ModReport[] {
    return this.context.registry.reports().map((report) => {
      const [idle, here] = [idleReport(report), this.timeline.reportOn(report.id)];
      // A range that has stopped keeps its last trial, whose faults may be those of a version that has been replaced.
      if (!here || here.hash !== report.hash || report.status === "failed") return idle;
      return { ...here, faults: [...idle.faults, ...here.faults.filter(({ kind }) => kind !== "load")] };
    });
  }

  setInput({ mod }: PlayerInput): void {
    if (mod === this.mod) return;
    this.mod = mod;
    this.restart();
  }

  configure(setting: ModSetting): void {
    if (setting.type === "drawing" || (setting.type === "ceasefire" && !this.mode.isChallenge))
      this.timeline.present.apply(setting);
    else if (setting.type === "params" && this.canBranch) this.branch();
    else this.restart();
  }

  /** A save that did not load leaves a rewound range where it is. */
  onModsChanged(reloaded: readonly string[]): void {
    if (!this.canBranch) this.restart();
    else if (reloaded.length > 0) this.branch();
  }

  /** A trial cannot go on from its past once it has stopped, or if one of its mods has been removed or turned off. */
  private get canBranch(): boolean {
    const loaded = new Set(this.context.registry.reports().map(({ id }) => id));
    const { isRewound, present } = this.timeline;
    return isRewound && !this.isStopped && present.mods.latest.every(({ source }) => loaded.has(source.id));
  }

  /** Goes on from the tick that is shown, with the mods and params as they are now. */
  private branch(): void {
    const { timeline } = this;
    const old = timeline.present;
    timeline.branch();
    const match = timeline.present;
    this.context.registry.bringUpToDate(
      match,
      match.mods.latest.map(({ source }) => source.id),
    );
    old.close();
    this.runner.continueIn(match);
    this.tally.branch();
    this.setScore(NO_SCORE);
    this.nextTrialAt = Number.POSITIVE_INFINITY;
  }

  close(): void {
    this.timeline.close();
  }
}
