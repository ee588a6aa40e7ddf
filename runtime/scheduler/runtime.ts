/** The runtime as a game that embeds it sees it. */

import type { BudgetRules } from "../common/limits.ts";
import type { Shape } from "../diagnostics/debug-draw.ts";
import type { Fault, LogLine } from "../diagnostics/fault-log.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { Airframe } from "../sandbox/description.ts";
import type { Outcome, Rocket, World } from "../world/types.ts";
import type { ModReport } from "./report.ts";

export interface RuntimeOptions {
  /** Seeds each mod's `Math.random`. Default: 0. */
  readonly seed?: number;
  readonly budget?: Partial<BudgetRules>;
  /** Receives `console` output, and the runtime's warnings. The text is a mod's, so show it only as text. */
  readonly onLog?: ((line: LogLine) => void) | undefined;
  /**
   * Receives each failed load, each fault when it first occurs, and the fault that puts a mod in quarantine, with the
   * reason for that. It is called at the end of `load` or `finish`, so it may call the runtime.
   */
  readonly onFault?: ((fault: Fault, quarantine: string | null) => void) | undefined;
}

/** A rocket that has split, and the rockets that go on from it. */
export interface Split {
  readonly rocket: Rocket;
  readonly fragments: readonly Rocket[];
}

/**
 * Each tick: `launch` new rockets, `guide`, `split` any that ask to, then `steer` and move each rocket; `end` those
 * that ended, and `finish`. Load, unload and tune between ticks. Given the same calls, it does the same on every machine.
 */
export interface Runtime {
  /** Loads a mod, or swaps a new version in under its rockets. If it fails, the last good one flies on. */
  load(mod: CompiledMod): void;
  unload(id: string): void;
  /** Replaces the values that the player has tuned. They outlive reloads. */
  setParams(id: string, values: ParamValues): void;
  /** What the mod asks for with these values laid over the tuned ones. */
  airframe(id: string, params?: ParamValues): Airframe;
  /** Has a mod guide a rocket. If the mod is not running, the rocket flies straight until it is. */
  launch(id: string, rocket: Rocket, params?: ParamValues): void;
  /** Runs `launch`, `think` and `tick`, which set each rocket's `command`, `lock`, `detonating` and `splitting`. */
  guide(world: World): void;
  /** Ends each rocket as `"split"`, and runs its fragments' first hooks. The world must list the fragments by now. */
  split(world: World, splits: readonly Split[]): void;
  end(rocket: Rocket, outcome: Outcome): void;
  /** Runs the `end` hooks that are due. */
  finish(world: World): void;
  /** A report on each mod, in the order first loaded. */
  mods(): ModReport[];
  /** `draw` does nothing until this is on. Drawing costs ops, so to reproduce a match, switch it at the same tick. */
  setDrawing(enabled: boolean): void;
  /** What the rocket's mod has drawn for it. A hook's shapes stay until that hook next runs. */
  shapesOf(rocket: Rocket): Shape[];
  /** The values that the rocket's mod plotted for it in the last tick. */
  plotsOf(rocket: Rocket): [name: string, value: number][];
  /** A copy of each number, flag and text in the rocket's `state`, with a path such as `"aim.x"`. No mod code runs. */
  stateOf(rocket: Rocket): [path: string, value: number | boolean | string][];
  /** Gives back the sandboxes' memory. */
  close(): void;
}
