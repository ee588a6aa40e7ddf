/** One rocket's hooks: which are due, and when each last ran. A hook that has to wait stays due. */

import { Stage } from "../bindings/constants.ts";
import type { ParamValues } from "../loader/params.ts";
import type { Handle } from "../quickjs/api.ts";
import type { Guided, Tuning } from "../sandbox/mod-instance.ts";
import type { Outcome, Rocket } from "../world/types.ts";

/** Its tuning is left out, since the version has that and gives it again for nothing. */
export interface FlightSnapshot extends Pick<Flight, "serial" | "params" | "state" | "outcome" | "ops"> {
  readonly rocket: number;
  readonly ranAt: readonly [launch: number, reloaded: number, think: number, tick: number];
  readonly isReloadDue: boolean;
  readonly isThinkOwed: boolean;
}

export class Flight implements Guided {
  readonly rocket: Rocket;
  /** Its place in launch order. */
  readonly serial: number;
  /** The shot's own param values, which outrank the player's. */
  readonly params: ParamValues;
  state: Handle = 0;
  stateObject = 0;
  outcome: Outcome | undefined = undefined;
  /** Unset whenever the params or the mod change. */
  tuning: Tuning | undefined = undefined;
  /** It has ended and has nothing left to run. */
  isDone = false;
  /** Spent in the last tick in which it was served. */
  ops = 0;
  /** The tick at which each hook last ran, or until it has, that of the launch. */
  private launchedAt: number;
  private reloadedAt: number;
  private thoughtAt: number;
  private tickedAt: number;
  private isReloadDue = false;
  private isThinkOwed = true;

  constructor(rocket: Rocket, serial: number, params: ParamValues, tick: number) {
    this.rocket = rocket;
    this.serial = serial;
    this.params = params;
    this.launchedAt = this.reloadedAt = this.thoughtAt = this.tickedAt = tick;
  }

  static restore(rocket: Rocket, saved: FlightSnapshot): Flight {
    const flight = new Flight(rocket, saved.serial, saved.params, 0);
    [flight.launchedAt, flight.reloadedAt, flight.thoughtAt, flight.tickedAt] = saved.ranAt;
    flight.state = saved.state;
    flight.outcome = saved.outcome;
    flight.ops = saved.ops;
    flight.isReloadDue = saved.isReloadDue;
    flight.isThinkOwed = saved.isThinkOwed;
    return flight;
  }

  snapshot(): FlightSnapshot {
    const { rocket, serial, params, state, outcome, ops, isReloadDue, isThinkOwed } = this;
    const ranAt = [this.launchedAt, this.reloadedAt, this.thoughtAt, this.tickedAt] as const;
    return { rocket: rocket.id, serial, params, state, outcome, ops, ranAt, isReloadDue, isThinkOwed };
  }

  /** The first hook that is due, from this stage on. */
  nextDue(from: Stage, methods: readonly Handle[], tick: number, dt: number): Stage | undefined {
    if (this.state === 0) return from === Stage.Launch ? from : undefined;
    if (this.outcome) return from <= Stage.End && methods[Stage.End] ? Stage.End : undefined;
    if (from <= Stage.Reloaded && this.isReloadDue && methods[Stage.Reloaded]) return Stage.Reloaded;
    if (from <= Stage.Think && methods[Stage.Think]) {
      if (this.isThinkOwed || tick - this.thoughtAt >= Math.round((this.tuning?.thinkEvery ?? 0) / dt))
        return Stage.Think;
    }
    return from <= Stage.Tick && methods[Stage.Tick] ? Stage.Tick : undefined;
  }

  /** Returns the hook's `elapsed`. */
  markRun(stage: Stage, tick: number, dt: number): number {
    let last: number;
    if (stage === Stage.Tick) {
      last = this.tickedAt;
      this.tickedAt = tick;
    } else if (stage === Stage.Think) {
      last = this.thoughtAt;
      this.thoughtAt = tick;
      this.isThinkOwed = false;
    } else if (stage === Stage.Reloaded) {
      last = this.reloadedAt;
      this.reloadedAt = tick;
      this.isReloadDue = false;
    } else if (stage === Stage.Launch) {
      last = this.launchedAt;
      this.launchedAt = tick;
    } else return this.rocket.age;
    // Dividing gives 0.07 for seven ticks of 0.01, where multiplying gives 0.07000000000000001.
    return (tick - last) / (1 / dt);
  }

  /** Hands the rocket to a new version of its mod, with its `state` there, or with 0 to start afresh. */
  handOver(state: Handle): void {
    this.state = state;
    this.stateObject = 0;
    this.tuning = undefined;
    this.isReloadDue = state !== 0;
    this.isThinkOwed ||= state === 0;
  }

  flyStraight(): void {
    this.rocket.command.kind = "coast";
    this.rocket.lock = this.ops = 0;
  }
}
