/** A mod's standing as plain data, for a HUD, a terminal or a test. */

import { Hash } from "../common/hash.ts";
import type { Fault } from "../diagnostics/fault-log.ts";
import type { UsageReport } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import { type ParamSpecs, type ParamValues, resolveParams } from "../loader/params.ts";
import type { Supervisor } from "./mod-scheduler.ts";

/** `failed` means that no version has loaded. A mod whose last save is broken is still `running`. */
export type ModStatus = "running" | "quarantined" | "failed";

export interface ModReport {
  readonly id: string;
  readonly name: string;
  readonly status: ModStatus;
  /** Why it is in quarantine. */
  readonly quarantine: string | null;
  /** Of the version that is flying. */
  readonly hash: string | null;
  readonly isLibrary: boolean;
  readonly color: string;
  readonly params: ParamSpecs;
  readonly presets: Readonly<Record<string, ParamValues>>;
  /** The defaults, overlaid by what the player has tuned. */
  readonly values: ParamValues;
  /** The flying version's faults, after the reason why the latest one did not load, if it did not. */
  readonly faults: readonly Fault[];
  readonly rockets: number;
  readonly usage: UsageReport;
  readonly memoryBytes: number;
}

const TRAIL_COLORS = ["#7ee787", "#ff7eb6", "#ffd866", "#b392f0", "#5ce1e6", "#ff9e64", "#c3e88d", "#f78c6c"] as const;

/** For a mod that names no colour of its own. */
export function defaultColor(id: string): string {
  return TRAIL_COLORS[new Hash().text(id).toWord() % TRAIL_COLORS.length] ?? TRAIL_COLORS[0];
}

export function reportOn(supervisor: Supervisor, latest: CompiledMod): ModReport {
  const { version, quarantine, loadFault } = supervisor;
  const { id } = latest.source;
  const { isLibrary = false, params = {}, presets = {} } = version?.program.description ?? {};
  return {
    id,
    name: (version?.program.mod ?? latest).manifest.name || id,
    status: !version ? "failed" : quarantine ? "quarantined" : "running",
    quarantine: quarantine ?? null,
    hash: version?.program.mod.hash ?? null,
    isLibrary,
    color: version?.defaults.airframe.color ?? defaultColor(id),
    params,
    presets,
    values: resolveParams(params, supervisor.tuned),
    faults: [...(loadFault ? [loadFault] : []), ...supervisor.journal.report()],
    rockets: supervisor.flights.length,
    usage: supervisor.usage.report(),
    memoryBytes: version?.program.sandbox.usedBytes ?? 0,
  };
}
