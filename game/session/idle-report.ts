import type { ModReport } from "#runtime";

/**
 * A report on a mod that is not flying in what is shown. The registry's reports come from the player's own match, which
 * waits behind a range or a replay, so that match's rockets, meters, faults and quarantine are left out.
 */
export function idleReport(report: ModReport): ModReport {
  const none = { flown: 0, throttled: 0, quarantined: 0 };
  const ticks = { throttledTicks: 0, rocketTicks: none, pilotTicks: none };
  return {
    ...report,
    status: report.status === "failed" ? "failed" : "running",
    quarantine: null,
    faults: report.faults.filter(({ kind }) => kind === "load"),
    rockets: 0,
    pilots: 0,
    usage: { ops: 0, hooks: {}, opsPerTick: 0, peakOpsPerTick: 0, throttled: false, ...ticks },
  };
}
