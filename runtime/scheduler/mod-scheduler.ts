/**
 * Runs one mod id's hooks in one match, within its budget, and deals with their faults. Schedulers share no state, so
 * no mod can change how another flies.
 */

import type { Output } from "../bindings/host.ts";
import { NOWHERE } from "../common/errors.ts";
import type { BudgetRules } from "../common/limits.ts";
import { recordFrom } from "../common/records.ts";
import { DebugDraw } from "../diagnostics/debug-draw.ts";
import { type Fault, FaultLog, type FaultLogSnapshot, type LogLine } from "../diagnostics/fault-log.ts";
import { NaNWatch } from "../diagnostics/nan-watch.ts";
import type { Tracer } from "../diagnostics/tracer.ts";
import { type SubjectTicks, Usage } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import { type Airframe, DEFAULT_AIRFRAME } from "../sandbox/description.ts";
import { type Failure, locateFailure } from "../sandbox/failure.ts";
import type { HookCall, ModInstance } from "../sandbox/mod-instance.ts";
import type { ParamSet } from "../sandbox/param-sets.ts";
import { type Hook, HookId, type HookName, KIND, KINDS, type SubjectKind } from "../sandbox/subjects.ts";
import type { Subject } from "../world/subject.ts";
import type { Outcome, Rocket } from "../world/types.ts";
import { Budget } from "./budget.ts";
import { ModVersions, type VersionOptions, type VersionsSnapshot } from "./mod-versions.ts";
import type { Perception } from "./perception.ts";
import { quarantineReason, withOverrun } from "./quarantine.ts";
import type { Task } from "./task.ts";
import { type QueueSnapshot, TaskQueue } from "./task-queue.ts";

export interface SchedulerOptions extends VersionOptions {
  readonly budget: BudgetRules;
  readonly perception: Perception;
  readonly onLog: (line: LogLine) => void;
  /** Whether to look for a NaN after each hook. It costs time, and changes nothing in the match. */
  warnsOfNaN: boolean;
}

/** The fields that are plain data already. */
const PLAIN_FIELDS = ["quarantine", "tuned", "overrunTimes", "tick"] as const;

/** Debug drawings are left out, because the next hook draws them again. */
export interface SchedulerSnapshot extends VersionsSnapshot {
  readonly plain: Readonly<Record<(typeof PLAIN_FIELDS)[number], unknown>>;
  readonly queues: readonly QueueSnapshot[];
  readonly faultLog: FaultLogSnapshot;
  /** Copies of the fields of these two objects, all of which are plain data. */
  readonly budget: object;
  readonly usage: object;
}

export class ModScheduler {
  readonly versions: ModVersions;
  readonly faultLog: FaultLog;
  readonly usage = new Usage();
  readonly debugDraw = new DebugDraw((text) => this.faultLog.warn(text));
  /** Why the mod is in quarantine. */
  quarantine: string | undefined;
  /** The param values that the player has set. */
  tuned: ParamValues = {};
  /** It starts true, because a restored rocket may be waiting to split. */
  mayHaveSplits = true;
  private readonly queues = KINDS.map((kind) => new TaskQueue(kind));
  private readonly nanWatch: NaNWatch;
  private readonly call: HookCall;
  private budget: Budget;
  /** The param set for subjects with no values of their own, cached until `tuned` or the version changes. */
  private tunedParamSet: ParamSet | undefined;
  private overrunTimes: number[] = [];
  private tick = 0;
  /** The phase that ran last. Between two ticks it is the final one, so a snapshot does not need it. */
  private phase = KINDS.length - 1;

  constructor(
    id: string,
    private readonly options: SchedulerOptions,
  ) {
    const output: Output = {
      log: (level, text) => this.faultLog.log(level, text),
      shape: (...shape) => this.debugDraw.shape(...shape),
      plot: (name, value) => this.debugDraw.plot(name, value),
    };
    this.faultLog = new FaultLog(id, options.perception, options.onLog);
    this.versions = new ModVersions(options, output, this.faultLog, this.usage);
    this.nanWatch = new NaNWatch(options.perception, (text) => this.faultLog.warn(text));
    this.budget = new Budget(options.budget);
    this.call = { elapsed: Number.NaN, allowance: options.budget.opsPerCall } as HookCall;
  }

  snapshot(): SchedulerSnapshot {
    return {
      ...this.versions.snapshot(),
      plain: recordFrom(PLAIN_FIELDS, (field) => this[field]),
      queues: this.queues.map((queue) => queue.snapshot()),
      budget: structuredClone(this.budget),
      faultLog: this.faultLog.snapshot(),
      usage: structuredClone(this.usage),
    };
  }

  restore(saved: SchedulerSnapshot, findSubject: (id: number) => Subject): void {
    this.versions.restore(saved);
    Object.assign(this, saved.plain);
    for (const [phase, queue] of saved.queues.entries()) this.queues[phase]?.restore(queue, findSubject);
    Object.assign(this.budget, saved.budget);
    this.faultLog.restore(saved.faultLog);
    Object.assign(this.usage, structuredClone(saved.usage));
  }

  queueOf({ phase }: SubjectKind): TaskQueue {
    return this.queues[phase] as TaskQueue;
  }

  /** The tasks of every kind, in a new list. */
  get tasks(): Task[] {
    return this.queues.flatMap(({ tasks }) => tasks);
  }

  /** The loaded version, unless it is in quarantine. */
  private get active(): ModInstance | undefined {
    return this.quarantine === undefined ? this.versions.instance : undefined;
  }

  load(mod: CompiledMod): void {
    if (this.versions.load(mod, this.tasks)) this.restart();
  }

  unload(): void {
    this.versions.unload(this.tasks);
    this.restart();
  }

  /** A new version starts with a whole budget, and is not blamed for the faults of the last. */
  private restart(): void {
    this.quarantine = this.tunedParamSet = undefined;
    for (const queue of this.queues) queue.resume = undefined;
    this.overrunTimes = [];
    this.budget = new Budget(this.options.budget);
    this.debugDraw.clear();
  }

  trace(tracer: Tracer): void {
    this.versions.tracer = tracer;
    if (this.active) this.versions.instrument(this.tasks);
    this.tunedParamSet = undefined;
  }

  setParams(values: ParamValues): void {
    this.tuned = values;
    this.tunedParamSet = undefined;
    for (const task of this.tasks) task.paramSet = undefined;
    this.chargeOverhead(this.versions.instance?.paramSets.clear() ?? 0);
  }

  /** Frees the `shared` of every team that is not listed and has no subjects. */
  keepTeams(teams: readonly string[]): void {
    const { instance } = this.versions;
    if (!instance) return;
    const wanted = new Set([...teams, ...this.tasks.map(({ subject }) => subject.team)]);
    for (const [team, memory] of instance.shared) {
      if (wanted.has(team)) continue;
      instance.shared.delete(team);
      this.chargeOverhead(instance.release(memory));
    }
  }

  private paramSetFor(instance: ModInstance, own: ParamValues): ParamSet {
    const resolve = (): ParamSet =>
      instance.paramSets.get([this.tuned, own], (failure) => {
        this.chargeOverhead(instance.sandbox.lastOps);
        if (failure) this.recordFault(instance, failure, null);
      }) ?? instance.defaults;
    if (Object.keys(own).length > 0) return resolve();
    this.tunedParamSet ??= Object.keys(this.tuned).length === 0 ? instance.defaults : resolve();
    return this.tunedParamSet;
  }

  airframe(params: ParamValues): Airframe {
    const paramSet = this.active ? this.paramSetFor(this.active, params) : this.versions.instance?.defaults;
    return paramSet?.airframe ?? DEFAULT_AIRFRAME;
  }

  attach(kind: SubjectKind, subject: Subject, params: ParamValues): Task {
    if (!this.versions.latest && this.queues.every(({ tasks }) => tasks.length === 0))
      this.options.onFault?.(this.faultLog.describeAbsence(), null);
    return this.queueOf(kind).add(subject, params, this.hasPassed(kind) ? this.tick + 1 : this.tick);
  }

  /** Call after the parent's phase. The fragments' hooks run at once, as far as the budget allows. */
  launchFragments(parent: Task, fragments: readonly Rocket[], dt: number): Task[] {
    const queue = this.queueOf(parent.kind);
    const tasks = fragments.map((rocket) => queue.add(rocket, parent.params, this.tick));
    for (const task of tasks) {
      const { active } = this;
      if (!active || !parent.state) continue;
      task.state = active.duplicate(parent.state);
      task.isStateInherited = task.state !== 0;
      this.chargeOverhead(active.sandbox.lastOps);
    }
    for (const [done, task] of tasks.entries()) {
      const hookId = this.runDueHooks(task, HookId.launch, dt, tasks.length - done);
      if (hookId !== undefined) queue.resume ??= { serial: task.serial, hookId };
    }
    return tasks;
  }

  /** Whether the kind's next phase is in the next tick. */
  private hasPassed({ phase }: SubjectKind): boolean {
    return phase <= this.phase;
  }

  /** The budget earns before a tick's first phase, so an earlier phase is served first. */
  private beginTick(): void {
    this.tick++;
    this.budget.earn();
    this.usage.nextTick();
    this.faultLog.nextTick();
    this.debugDraw.nextTick();
  }

  /** Runs one kind's hooks in launch order, or round-robin while there are more than the mod can afford. */
  runPhase(kind: SubjectKind, dt: number): void {
    if (this.hasPassed(kind)) this.beginTick();
    this.phase = kind.phase;
    const queue = this.queueOf(kind);
    const { tasks, resume } = queue;
    queue.resume = undefined;
    if (tasks.length === 0) return;
    const ticks = this.usage.subjectTicks[kind.phase] as SubjectTicks;
    const live = tasks.length - queue.ended.length;
    ticks.flown += live;
    if (this.quarantine !== undefined) ticks.quarantined += live;
    const resumeAt = resume ? tasks.findIndex(({ serial }) => serial >= resume.serial) : 0;
    const first = Math.max(0, resumeAt);
    for (let done = 0; done < tasks.length && this.active; done++) {
      const task = tasks[(first + done) % tasks.length] as Task;
      const from = task.serial === resume?.serial ? resume.hookId : HookId.launch;
      const hookId = this.runDueHooks(task, from, dt, tasks.length - done);
      if (hookId === undefined) continue;
      queue.resume = { serial: task.serial, hookId };
      const methods = this.versions.instance?.methods ?? [];
      ticks.throttled += queue.throttle(first + done, tasks.length - done, methods, this.tick, dt);
      return;
    }
  }

  end(task: Task, outcome: Outcome): void {
    task.outcome = outcome;
    this.queueOf(task.kind).ended.push(task);
  }

  /** Runs `end` for the subjects that have ended, as far as the budget allows, and removes the finished tasks. */
  finish(dt: number): void {
    for (const queue of this.queues) {
      if (queue.ended.length === 0) continue;
      for (const task of queue.ended.sort((a, b) => a.serial - b.serial)) {
        if (this.active && !task.isDone) this.runDueHooks(task, HookId.launch, dt, 1);
        else task.isDone = true;
      }
      const done = queue.ended.filter(({ isDone }) => isDone);
      this.remove(queue, done);
    }
  }

  remove(queue: TaskQueue, done: readonly Task[]): void {
    const { instance } = this.versions;
    queue.remove(done);
    for (const { subject, state } of done) {
      this.debugDraw.erase(subject.id);
      if (state && instance) this.chargeOverhead(instance.release(state));
    }
  }

  /** Returns the hook at which the budget ran out, if it did. `waiting` counts this task and those after it. */
  private runDueHooks(task: Task, from: HookId, dt: number, waiting: number): HookId | undefined {
    const { kind, subject } = task;
    let share: number | undefined;
    let spent = 0;
    for (let next = from; !task.isDone; ) {
      if (!task.paramSet && this.active) task.useParams(this.paramSetFor(this.active, task.params));
      const { paramSet } = task;
      const instance = this.active;
      if (!instance || !paramSet) return undefined;
      const hookId = task.nextDue(next, instance.methods, this.tick, dt);
      if (hookId === undefined) break;
      if (!this.budget.canCall(kind)) {
        this.usage.markThrottled();
        return hookId;
      }
      const { call } = this;
      const hook = kind.hooks[hookId] as Hook;
      call.view = this.options.perception.viewFor(kind, subject);
      if (call.view.isDrawing) this.debugDraw.begin(subject.id, hookId);
      share ??= this.budget.fairShare(kind, this.queueOf(kind).tasks.length, waiting);
      call.hook = hook;
      call.task = task;
      call.paramSet = paramSet;
      call.elapsed = task.markRun(hookId, this.tick, dt);
      call.share = share - spent;
      const failure = instance.callHook(call);
      spent += instance.sandbox.lastOps;
      task.ops = spent;
      if (failure) task.missHook();
      if (kind === KIND.rocket && (subject as Rocket).splitting) this.mayHaveSplits = true;
      this.budget.spend(kind, instance.sandbox.lastOps);
      this.recordCall(instance, hook, failure);
      if (this.options.warnsOfNaN) this.nanWatch.check(instance, task, hook, dt);
      next = (hookId + 1) as HookId;
    }
    task.isDone = task.outcome !== undefined;
    return undefined;
  }

  private recordCall(instance: ModInstance, hook: Hook, failure: Failure | undefined): void {
    const { sandbox } = instance;
    this.usage.addCall(hook, sandbox.lastOps);
    const refusedImport = instance.modules.takeProblem();
    if (refusedImport) this.announce(this.faultLog.fault(instance.mod, "load", hook.name, refusedImport), undefined);
    if (failure) this.recordFault(instance, failure, hook.name);
    if (sandbox.isHeapCheckDue && this.active) this.chargeOverhead(sandbox.collectGarbage());
  }

  /** Charges for work outside hooks, such as collecting garbage, which can also kill the sandbox. */
  private chargeOverhead(ops: number): void {
    this.budget.spendOnOverhead(ops);
    this.usage.addOverhead(ops);
    const instance = this.active;
    if (instance?.sandbox.death) this.recordFault(instance, instance.sandbox.death, null);
  }

  private announce(fault: Fault, quarantine: string | undefined): void {
    if (fault.count === 1 || quarantine !== undefined) this.options.onFault?.(fault, quarantine ?? null);
  }

  private recordFault(instance: ModInstance, failure: Failure, hook: HookName | null): void {
    if (!this.active) return;
    const where =
      locateFailure(failure, instance.mod, instance.modules.loaded) ?? (hook && instance.description.hooks[hook]);
    const problem = { ...(where ?? NOWHERE), message: failure.message };
    const fault = this.faultLog.fault(instance.mod, failure.kind, hook, problem);
    if (failure.kind === "budget") this.overrunTimes = withOverrun(this.overrunTimes, this.options.perception.time);
    this.quarantine = quarantineReason(failure, instance.sandbox.death !== undefined, this.overrunTimes.length);
    this.announce(fault, this.quarantine);
    if (this.quarantine === undefined) return;
    this.debugDraw.clear();
    for (const task of this.tasks) task.letGo();
  }
}
