/** A mod's status as plain data, for a HUD, a terminal or a test. */

import { Hash } from "../common/hash.ts";
import type { Fault } from "../diagnostics/fault-log.ts";
import type { UsageReport } from "../diagnostics/usage.ts";
import type { CompiledMod } from "../loader/mod.ts";
import { type ParamSpecs, type ParamValues, resolveParams } from "../loader/params.ts";
import { type Airframe, DEFAULT_AIRFRAME } from "../sandbox/description.ts";
import { KIND } from "../sandbox/subjects.ts";
import type { ModScheduler } from "./mod-scheduler.ts";

/** `failed` means that no version has loaded. A mod whose last save is broken is still `running`. */
export type ModStatus = "running" | "quarantined" | "failed";

export interface ModReport {
  readonly id: string;
  readonly name: string;
  readonly status: ModStatus;
  /** Why the mod is in quarantine. */
  readonly quarantine: string | null;
  /** The hash of the version that is flying. */
  readonly hash: string | null;
  readonly isLibrary: boolean;
  /** Whether the version that is flying has a hook in its `pilot`. */
  readonly hasPilot: boolean;
  readonly color: string;
  readonly params: ParamSpecs;
  readonly presets: Readonly<Record<string, ParamValues>>;
  /** The defaults, overlaid by what the player has tuned. */
  readonly values: ParamValues;
  /** What the mod asks for with those values. */
  readonly airframe: Airframe;
  /** The latest version's load fault, if it has one, followed by the faults of the version that is flying. */
  readonly faults: readonly Fault[];
  readonly rockets: number;
  /** How many players its pilot is driving. */
  readonly pilots: number;
  readonly usage: UsageReport;
  readonly memoryBytes: number;
}

const TRAIL_COLORS = ["#7ee787", "#ff7eb6", "#ffd866", "#b392f0", "#5ce1e6", "#ff9e64", "#c3e88d", "#f78c6c"] as const;

/** The trail colour of a mod that names none. */
export function defaultColor(id: string): string {
  return TRAIL_COLORS[new Hash().text(id).toWord() % TRAIL_COLORS.length] ?? TRAIL_COLORS[0];
}

export function reportOn(scheduler: ModScheduler, latest: CompiledMod): ModReport {
  const { instance, loadFaults } = scheduler.versions;
  const { quarantine } = scheduler;
  const { id } = latest.source;
  const { isLibrary = false, params = {}, presets = {}, hooks = {} } = instance?.description ?? {};
  return {
    id,
    name: (instance?.mod ?? latest).manifest.name || id,
    status: !instance ? "failed" : quarantine ? "quarantined" : "running",
    quarantine: quarantine ?? null,
    hash: instance?.mod.hash ?? null,
    isLibrary,
    hasPilot: KIND.pilot.hooks.some(({ name }) => name in hooks),
    color: instance?.defaults.airframe.color ?? defaultColor(id),
    params,
    presets,
    values: resolveParams(params, scheduler.tuned),
    airframe: instance?.previewAirframe(scheduler.tuned) ?? DEFAULT_AIRFRAME,
    faults: [...loadFaults, ...scheduler.faultLog.report()],
    rockets: scheduler.queueOf(KIND.rocket).tasks.length,
    pilots: scheduler.queueOf(KIND.pilot).tasks.length,
    usage: scheduler.usage.report(),
    memoryBytes: instance?.sandbox.usedBytes ?? 0,
  };
}
