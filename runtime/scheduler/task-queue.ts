/** A mod's tasks of one kind, in launch order, and the place at which the next tick resumes. */

import type { ParamValues } from "../loader/params.ts";
import type { Handle } from "../quickjs/index.ts";
import { HookId, type SubjectKind } from "../sandbox/subjects.ts";
import type { Subject } from "../world/subject.ts";
import { Task, type TaskSnapshot } from "./task.ts";

export interface QueueSnapshot extends Pick<TaskQueue, "launches" | "resume"> {
  readonly tasks: readonly TaskSnapshot[];
}

export class TaskQueue {
  tasks: Task[] = [];
  /** The tasks whose subjects have ended, and which have not been removed yet. */
  ended: Task[] = [];
  launches = 0;
  /** Where the last tick ran out of ops, which is where the next tick starts. */
  resume: { readonly serial: number; readonly hookId: HookId } | undefined = undefined;

  constructor(readonly kind: SubjectKind) {}

  snapshot(): QueueSnapshot {
    return { tasks: this.tasks.map((task) => task.snapshot()), launches: this.launches, resume: this.resume };
  }

  restore({ tasks, launches, resume }: QueueSnapshot, findSubject: (id: number) => Subject): void {
    this.tasks = tasks.map((task) => Task.restore(this.kind, findSubject(task.subject), task));
    this.ended = this.tasks.filter(({ outcome }) => outcome);
    this.launches = launches;
    this.resume = resume;
  }

  /** @param tick The tick in which the task's first hook is due. */
  add(subject: Subject, params: ParamValues, tick: number): Task {
    const task = new Task(this.kind, subject, this.launches++, params, tick);
    this.tasks.push(task);
    return task;
  }

  /** Call for the tasks that this tick's budget did not reach. Returns how many of them are live and have a hook due. */
  throttle(first: number, count: number, methods: readonly Handle[], tick: number, dt: number): number {
    const { tasks } = this;
    let throttled = 0;
    for (let index = first; index < first + count; index++) {
      const task = tasks[index % tasks.length] as Task;
      if (task.outcome || task.nextDue(HookId.launch, methods, tick, dt) === undefined) continue;
      task.missHook();
      throttled++;
    }
    return throttled;
  }

  /** @param done In launch order, so that comparing references is enough, and no surviving task has to be read. */
  remove(done: readonly Task[]): void {
    const { tasks } = this;
    this.ended = this.ended.filter(({ isDone }) => !isDone);
    let removed = 0;
    for (let index = 0; index < tasks.length; index++) {
      const task = tasks[index] as Task;
      if (task === done[removed]) removed++;
      else tasks[index - removed] = task;
    }
    tasks.length -= removed;
  }
}
