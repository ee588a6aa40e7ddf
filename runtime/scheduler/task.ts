/** One subject's hooks: which are due, and when each last ran. A hook that has to wait stays due. */

import type { ParamValues } from "../loader/params.ts";
import type { Handle } from "../quickjs/index.ts";
import type { HookTask } from "../sandbox/mod-instance.ts";
import type { ParamSet } from "../sandbox/param-sets.ts";
import { HookId, type SubjectKind } from "../sandbox/subjects.ts";
import type { Subject } from "../world/subject.ts";
import type { Outcome, Rocket } from "../world/types.ts";

/** Every field of the task but its kind, which its queue knows, and its param set, which the mod instance has cached. */
export type TaskSnapshot = Pick<Task, "serial" | "params"> & { readonly subject: number };

export class Task implements HookTask {
  state: Handle = 0;
  isStateInherited = false;
  stateObject = 0;
  outcome: Outcome | undefined = undefined;
  /** Unset whenever the params or the mod change. */
  paramSet: ParamSet | undefined = undefined;
  /** That of the last param set. A snapshot keeps it, so a restored task that has to wait knows what is due. */
  thinkEvery = 0;
  /** The subject has ended and has no hook left to run. */
  isDone = false;
  /** The ops spent in the last tick in which any of its hooks ran. */
  ops = 0;
  /** The tick at which each hook last ran, or the launch tick if the hook has not run yet. */
  private launchedAt: number;
  private reloadedAt: number;
  private thoughtAt: number;
  private tickedAt: number;
  isReloadDue = false;
  private isThinkOwed = true;

  constructor(
    readonly kind: SubjectKind,
    readonly subject: Subject,
    /** The task's position in the launch order of its kind. */
    readonly serial: number,
    /** The subject's own param values, which override the player's. */
    readonly params: ParamValues,
    tick: number,
  ) {
    this.launchedAt = this.reloadedAt = this.thoughtAt = this.tickedAt = tick;
  }

  static restore(kind: SubjectKind, subject: Subject, saved: TaskSnapshot): Task {
    return Object.assign(new Task(kind, subject, saved.serial, saved.params, 0), saved, { kind, subject });
  }

  snapshot(): TaskSnapshot {
    return { ...this, kind: undefined, subject: this.subject.id, paramSet: undefined };
  }

  useParams(paramSet: ParamSet): void {
    this.paramSet = paramSet;
    this.thinkEvery = paramSet.thinkEvery[this.kind.phase] as number;
  }

  /** The first hook that is due, starting at `from`. */
  nextDue(from: HookId, methods: readonly Handle[], tick: number, dt: number): HookId | undefined {
    if (!this.kind.canAct(this.subject)) return undefined;
    const first = this.kind.firstHook;
    if (this.state === 0 || this.isStateInherited) return from === HookId.launch ? from : undefined;
    if (this.outcome) return from <= HookId.end && methods[first + HookId.end] ? HookId.end : undefined;
    if (from <= HookId.reloaded && this.isReloadDue && methods[first + HookId.reloaded]) return HookId.reloaded;
    if (from <= HookId.think && methods[first + HookId.think]) {
      if (this.isThinkOwed || tick - this.thoughtAt >= Math.round(this.thinkEvery / dt)) return HookId.think;
    }
    return from <= HookId.tick && methods[first + HookId.tick] ? HookId.tick : undefined;
  }

  /** Records that a hook is about to run, and returns its `elapsed`. Only a rocket has an `end` hook. */
  markRun(hookId: HookId, tick: number, dt: number): number {
    let last: number;
    if (hookId === HookId.tick) {
      last = this.tickedAt;
      this.tickedAt = tick;
    } else if (hookId === HookId.think) {
      last = this.thoughtAt;
      this.thoughtAt = tick;
      this.isThinkOwed = false;
    } else if (hookId === HookId.reloaded) {
      last = this.reloadedAt;
      this.reloadedAt = tick;
      this.isReloadDue = false;
    } else if (hookId === HookId.launch) {
      last = this.launchedAt;
      this.launchedAt = tick;
    } else return (this.subject as Rocket).age;
    // Dividing gives 0.07 for seven ticks of 0.01, where multiplying gives 0.07000000000000001.
    return (tick - last) / (1 / dt);
  }

  /** Moves the task to a new version of its mod. `state` is its migrated state, or 0 to start afresh. */
  switchVersion(state: Handle): void {
    this.state = state;
    this.stateObject = 0;
    this.paramSet = undefined;
    this.isStateInherited &&= state !== 0;
    this.isReloadDue = state !== 0;
    this.isThinkOwed ||= state === 0;
  }

  /** Call when a hook has failed, or was due and has been throttled. */
  missHook(): void {
    if (!this.kind.keepsCommands) this.kind.letGo(this.subject);
  }

  letGo(): void {
    this.kind.letGo(this.subject);
    this.ops = 0;
  }
}
