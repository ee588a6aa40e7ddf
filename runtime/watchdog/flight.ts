/** One rocket's hooks: which are due, and when each last ran. A hook that has to wait stays due. */
import type { ParamValues } from "../loader/params.ts";
import type { Description } from "../sandbox/description.ts";
import type { Guided, Tuning } from "../sandbox/program.ts";
import type { HookName } from "../sandbox/protocol.ts";
import type { Handle } from "../sandbox/vm.ts";
import type { Outcome, Rocket } from "../world/types.ts";

/** The order in which one rocket's hooks run within a tick. */
export const HOOK_ORDER = ["launch", "reloaded", "think", "tick", "end"] as const satisfies readonly HookName[];

export class Flight implements Guided {
  readonly rocket: Rocket;
  /** Its place in launch order. */
  readonly serial: number;
  /** The shot's own param values, which outrank the player's. */
  readonly params: ParamValues;
  state: Handle = 0;
  outcome: Outcome | undefined;
  /** Unset whenever the params or the mod change. */
  tuning: Tuning | undefined;
  /** It has ended and has nothing left to run. */
  isDone = false;
  /** Spent in the last tick in which it was served. */
  ops = 0;
  private readonly launchTick: number;
  private readonly lastRan = { launch: -1, reloaded: -1, think: -1, tick: -1, end: -1 };
  private isReloadDue = false;
  private isThinkOwed = true;

  constructor(rocket: Rocket, serial: number, params: ParamValues, tick: number) {
    this.rocket = rocket;
    this.serial = serial;
    this.params = params;
    this.launchTick = tick;
  }

  isDue(hook: HookName, hooks: Description["hooks"], tick: number, dt: number): boolean {
    if (hook === "launch") return this.state === 0;
    if (this.state === 0 || !hooks[hook] || (hook === "end") !== (this.outcome !== undefined)) return false;
    if (hook === "reloaded") return this.isReloadDue;
    return (
      hook !== "think" ||
      this.isThinkOwed ||
      tick - this.lastRan.think >= Math.round((this.tuning?.thinkEvery ?? 0) / dt)
    );
  }

  /** Returns the hook's `elapsed`. */
  markRun(hook: HookName, tick: number, dt: number): number {
    const last = this.lastRan[hook];
    this.lastRan[hook] = tick;
    if (hook === "reloaded") this.isReloadDue = false;
    if (hook === "think") this.isThinkOwed = false;
    // Dividing gives 0.07 for seven ticks of 0.01, where multiplying gives 0.07000000000000001.
    return hook === "end" ? this.rocket.age : (tick - (last < 0 ? this.launchTick : last)) / (1 / dt);
  }

  /** Hands the rocket to a new version of its mod, with its `state` there, or with 0 to start afresh. */
  handOver(state: Handle): void {
    this.state = state;
    this.tuning = undefined;
    this.isReloadDue = state !== 0;
    this.isThinkOwed ||= state === 0;
  }

  flyStraight(): void {
    this.rocket.command.kind = "coast";
    this.rocket.lock = this.ops = 0;
  }
}
