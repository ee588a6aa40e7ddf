/** Everything that a runtime remembers between two ticks, as plain data. Drawings are left out: the next hook redraws them. */

import type { Stamps } from "../bindings/command-buffer.ts";
import type { Stage } from "../bindings/constants.ts";
import type { Fault, JournalSnapshot } from "../diagnostics/fault-log.ts";
import type { UsageSnapshot } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { ParamValues } from "../loader/params.ts";
import type { VersionSnapshot } from "../sandbox/param-sets.ts";
import type { BudgetSnapshot } from "./budget.ts";
import type { FlightSnapshot } from "./rocket-task.ts";

export interface SupervisorSnapshot {
  /** The fields that are plain data already. */
  readonly plain: {
    readonly latest: CompiledMod | undefined;
    readonly loadFault: Fault | undefined;
    readonly quarantine: string | undefined;
    readonly tuned: ParamValues;
    readonly overrunTimes: readonly number[];
    readonly launches: number;
    readonly tick: number;
    readonly resume: { readonly serial: number; readonly stage: Stage } | undefined;
  };
  readonly version: VersionSnapshot | undefined;
  readonly flights: readonly FlightSnapshot[];
  readonly budget: BudgetSnapshot;
  readonly journal: JournalSnapshot;
  readonly usage: UsageSnapshot;
}

export interface RuntimeSnapshot {
  readonly mods: readonly (readonly [id: string, supervisor: SupervisorSnapshot])[];
  /** Absent before the first tick. */
  readonly stamps: Stamps | undefined;
  readonly drawing: boolean;
}
