/** The link between an instrumented mod and whatever records its probes. Only a traced sandbox has any of this. */

import type { Host } from "../bindings/host.ts";
import { PROBE_CALLS } from "../common/probe-calls.ts";
import type { CompiledMod } from "../loader/mod.ts";
import type { HostCall } from "../quickjs/index.ts";
import type { QuickJs } from "./engine.ts";
import { HOST_MODULES } from "./module-loader.ts";
import type { Hook } from "./subjects.ts";

export type ProbeCall = HostCall;

export interface ProbeListener {
  /** The code that the sandbox runs in place of the mod's own. */
  readonly instrumented: CompiledMod;
  beginHook(hook: Hook, subject: number, allowance: number): void;
  /**
   * The call's arguments are a probe's index and, for the text of a value, that text. An index below 0 is a
   * calibration. It returns whether the value's text is wanted.
   */
  onProbe(call: ProbeCall, host: Host): void;
  endHook(opsLeft: number): void;
}

/** Far past the id of any binding. */
export const PROBE_CALL_ID = 1000;
/** The indices with which each kind of probe is called twice in a row, to measure what it costs by itself. */
export const CALIBRATION = { reach: -1, resume: -2, value: -3 } as const;

const { reach, resume, value } = PROBE_CALLS;

const SETUP = `
const { ${reach}: probe, __traceFormat: format } = globalThis;
globalThis.${resume} = (index, result) => (probe(index), result);
globalThis.${value} = (index, result) => {
  if (probe(index)) {
    try { probe(index, format({ result })); } catch { probe(index, ""); }
  }
  return result;
};
${reach}(${CALIBRATION.reach}); ${reach}(${CALIBRATION.reach});
${resume}(${CALIBRATION.resume}, 0); ${resume}(${CALIBRATION.resume}, 0);
${value}(${CALIBRATION.value}, 0); ${value}(${CALIBRATION.value}, 0);
`;

export function installProbes({ api, boot }: QuickJs): void {
  api.set(api.globalObject(), reach, api.newHostFunction(PROBE_CALL_ID));
  api.set(api.globalObject(), "__traceFormat", boot.prelude.inspect);
  api.evalModule(`${HOST_MODULES}trace`, SETUP);
}
