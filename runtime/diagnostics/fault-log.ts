/** A mod's faults and logs, kept to a size that a person can read however much the mod produces. */

import type { LogLevel } from "../bindings/constants.ts";
import { NOWHERE, type Problem } from "../common/errors.ts";
import { LOG_BURST_LINES, LOG_LINES_PER_TICK, MAX_DISTINCT_FAULTS, MAX_MESSAGE_LENGTH } from "../common/limits.ts";
import { type CompiledMod, codeFrameOf } from "../loader/mod.ts";
import type { FailureKind } from "../sandbox/failure.ts";
import type { HookName } from "../sandbox/subjects.ts";

export type FaultKind = FailureKind | "load";

export interface Fault extends Omit<Problem, "others"> {
  readonly mod: string;
  readonly kind: FaultKind;
  readonly hook: HookName | null;
  /** The match time at which the fault first occurred. */
  readonly time: number;
  /** A code frame: the lines of source around the fault. */
  readonly frame: string | null;
  count: number;
}

export interface LogLine {
  readonly mod: string;
  readonly time: number;
  readonly level: LogLevel;
  readonly text: string;
  /** Set on a warning of what a reload could not keep, which a game should show without being asked. */
  readonly isAboutReload?: true;
}

export interface FaultLogSnapshot {
  readonly faults: readonly (readonly [place: string, fault: Fault])[];
  readonly warned: readonly string[];
  readonly linesLeft: number;
  readonly cutNoticeAt: number;
}

const SECONDS_BETWEEN_CUT_NOTICES = 1;

export class FaultLog {
  private readonly faults = new Map<string, Fault>();
  private readonly warned = new Set<string>();
  private linesLeft = LOG_BURST_LINES;
  private cutNoticeAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly id: string,
    private readonly clock: { readonly time: number },
    private readonly emit: (line: LogLine) => void,
  ) {}

  snapshot(): FaultLogSnapshot {
    const faults = [...this.faults].map(([place, fault]) => [place, { ...fault }] as const);
    return { faults, warned: [...this.warned], linesLeft: this.linesLeft, cutNoticeAt: this.cutNoticeAt };
  }

  restore({ faults, warned, linesLeft, cutNoticeAt }: FaultLogSnapshot): void {
    for (const [place, fault] of faults) this.faults.set(place, { ...fault });
    for (const text of warned) this.warned.add(text);
    this.linesLeft = linesLeft;
    this.cutNoticeAt = cutNoticeAt;
  }

  nextTick(): void {
    this.linesLeft = Math.min(this.linesLeft + LOG_LINES_PER_TICK, LOG_BURST_LINES);
  }

  /** Forgets the old version's faults and warnings after a reload. */
  restart(): void {
    this.faults.clear();
    this.warned.clear();
  }

  private write(level: LogLevel, text: string, more?: Partial<LogLine>): void {
    const shown = text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}… (cut)` : text;
    this.emit({ mod: this.id, time: this.clock.time, level, text: shown, ...more });
  }

  log(level: LogLevel, text: string): void {
    if (this.linesLeft > 0) {
      this.linesLeft--;
      this.write(level, text);
    } else if (this.clock.time - this.cutNoticeAt >= SECONDS_BETWEEN_CUT_NOTICES) {
      this.cutNoticeAt = this.clock.time;
      this.write(
        "warn",
        `Log output was cut: a mod may write ${LOG_BURST_LINES} lines at once, then ${LOG_LINES_PER_TICK} a tick.`,
      );
    }
  }

  /** Logs each warning only once for each version of the mod. */
  warn(text: string): void {
    if (!this.warned.has(text)) this.write("warn", text);
    this.warned.add(text);
  }

  warnOfReload(text: string): void {
    this.write("warn", text, { isAboutReload: true });
  }

  /** For a rocket that is launched under an id that no loaded mod has. */
  describeAbsence(): Fault {
    return this.describe(undefined, "load", null, {
      ...NOWHERE,
      message: `No mod "${this.id}" is loaded, so its rockets fly straight.`,
    });
  }

  describe(mod: CompiledMod | undefined, kind: FaultKind, hook: HookName | null, problem: Problem): Fault {
    const { file, line } = problem;
    const frame = mod ? codeFrameOf(mod, { file, line }) : null;
    return {
      mod: this.id,
      kind,
      hook,
      time: this.clock.time,
      file,
      line,
      message: problem.message.slice(0, MAX_MESSAGE_LENGTH),
      frame,
      count: 1,
    };
  }

  /**
   * Repeated faults are grouped by location and not by message, because a message often contains a changing number.
   * Returns the group.
   */
  fault(mod: CompiledMod, kind: FaultKind, hook: HookName | null, problem: Problem): Fault {
    // One endless loop can be stopped at a different line each time.
    const place = `${kind} ${hook} ${problem.file}:${kind === "budget" ? "" : (problem.line ?? problem.message)}`;
    const isOverflow = !this.faults.has(place) && this.faults.size >= MAX_DISTINCT_FAULTS;
    const key = isOverflow ? kind : place;
    const known = this.faults.get(key);
    if (known) {
      known.count++;
      return known;
    }
    const fault = isOverflow
      ? this.describe(mod, kind, null, { ...NOWHERE, message: "More faults, in other places." })
      : this.describe(mod, kind, hook, problem);
    this.faults.set(key, fault);
    return fault;
  }

  report(): Fault[] {
    return [...this.faults.values()].map((fault) => ({ ...fault }));
  }
}
