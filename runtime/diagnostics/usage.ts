/** What a mod has spent, for showing to people. Nothing in a match depends on it. */
import { HOOKS, type Hook, type HookName, KIND, KINDS } from "../sandbox/subjects.ts";

export interface HookUsage {
  calls: number;
  ops: number;
  peak: number;
}

/** Ticks, summed over a mod's subjects of one kind. */
export interface SubjectTicks {
  flown: number;
  /** Those in which a hook that was due had to wait for ops. */
  throttled: number;
  quarantined: number;
}

export interface UsageReport {
  /** The total over every version of the mod, including loading, reloading and garbage collection. */
  readonly ops: number;
  readonly hooks: Readonly<Partial<Record<HookName, HookUsage>>>;
  /** The mean over the last half second. */
  readonly opsPerTick: number;
  /** The most ops spent in one tick since this version was loaded. */
  readonly peakOpsPerTick: number;
  /** Whether a hook that was due has had to wait in the last half second. */
  readonly throttled: boolean;
  readonly throttledTicks: number;
  readonly rocketTicks: Readonly<SubjectTicks>;
  readonly pilotTicks: Readonly<SubjectTicks>;
}

const WINDOW_TICKS = 50;

const noHookUsage = (): HookUsage[] => HOOKS.map(() => ({ calls: 0, ops: 0, peak: 0 }));

export class Usage {
  ops = 0;
  /** By each kind's phase. */
  readonly subjectTicks = KINDS.map((): SubjectTicks => ({ flown: 0, throttled: 0, quarantined: 0 }));
  private hooks = noHookUsage();
  private readonly window = new Array<number>(WINDOW_TICKS).fill(0);
  private tick = 0;
  private thisTick = 0;
  private peak = 0;
  private throttledAt = Number.NEGATIVE_INFINITY;
  private throttledTicks = 0;

  nextTick(): void {
    this.window[this.tick++ % WINDOW_TICKS] = this.thisTick;
    this.thisTick = 0;
  }

  /** Resets the figures that describe one version of the mod. The totals are kept. */
  restart(): void {
    this.hooks = noHookUsage();
    this.window.fill(0);
    this.peak = 0;
    this.throttledAt = Number.NEGATIVE_INFINITY;
  }

  addOverhead(ops: number): void {
    this.ops += ops;
  }

  addCall(hook: Hook, ops: number): void {
    this.ops += ops;
    this.thisTick += ops;
    this.peak = Math.max(this.peak, this.thisTick);
    const usage = this.hooks[hook.index] as HookUsage;
    usage.calls++;
    usage.ops += ops;
    usage.peak = Math.max(usage.peak, ops);
  }

  markThrottled(): void {
    if (this.throttledAt !== this.tick) this.throttledTicks++;
    this.throttledAt = this.tick;
  }

  report(): UsageReport {
    return {
      ops: this.ops,
      hooks: Object.fromEntries(
        this.hooks.flatMap((usage, index) => (usage.calls > 0 ? [[HOOKS[index]?.name, { ...usage }]] : [])),
      ),
      opsPerTick: this.window.reduce((sum, ops) => sum + ops) / WINDOW_TICKS,
      peakOpsPerTick: this.peak,
      throttled: this.tick - this.throttledAt < WINDOW_TICKS,
      throttledTicks: this.throttledTicks,
      rocketTicks: { ...(this.subjectTicks[KIND.rocket.phase] as SubjectTicks) },
      pilotTicks: { ...(this.subjectTicks[KIND.pilot.phase] as SubjectTicks) },
    };
  }
}
