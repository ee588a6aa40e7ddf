/** The globals that instrumented code calls, each with a probe's index first. */
export const PROBE_CALLS = {
  /** A statement or a branch begins. */
  reach: "__traceReach",
  /** A call has returned, so the ops are this line's again. It passes its second argument on. */
  resume: "__traceResume",
  /** As `resume`, and the value is recorded. */
  value: "__traceValue",
} as const;
