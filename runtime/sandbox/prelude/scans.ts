/** `scan` and `nearest`, for the live view of any subject. The fallbacks here handle unusual and invalid options. */

import type { Rocket, ScanOptions } from "../../../sdk/index.ts";
import { BLOCKED_BY, SCAN_OPTIONS } from "../../bindings/constants.ts";
import { blockedByCode, refuse, warnOfUnknownOptions } from "./arguments.ts";
import { withFallback } from "./host.ts";

type Scans = Pick<Rocket, "scan" | "nearest">;

const { PI } = Math;
const [WALLS, BODIES, NOTHING] = BLOCKED_BY;

function plainOptions(method: string, options: ScanOptions = {}): ScanOptions {
  if (typeof options !== "object" || options === null) refuse(method, "an object of options", options);
  warnOfUnknownOptions(method, options, SCAN_OPTIONS);
  const { range = 1 / 0, halfAngle = PI, limit = 1 / 0, kind = "player" } = options;
  if (typeof range !== "number" || !(range >= 0)) refuse(method, "a range of 0 or more", range);
  if (typeof limit !== "number" || !(limit >= 0)) refuse(method, "a limit of 0 or more", limit);
  if (typeof halfAngle !== "number" || !(halfAngle >= 0 && halfAngle <= PI))
    refuse(method, "a halfAngle in radians, from 0 to π (toRadians converts degrees)", halfAngle);
  if (kind !== "player" && kind !== "rocket") refuse(method, 'a kind of "player" or "rocket"', kind);
  const code = blockedByCode(method, options.blockedBy);
  const blockedBy = code === 0 ? WALLS : code === 1 ? BODIES : NOTHING;
  return { range, halfAngle, limit, kind: kind === "player" ? "player" : "rocket", blockedBy };
}

/** @param view What messages call the live view. */
export function scansOf(view: string, { scan, nearest }: Scans): Scans {
  const [scanName, nearestName] = [`${view}.scan`, `${view}.nearest`];
  return {
    scan: withFallback(scan, ((options) => scan(plainOptions(scanName, options))) as Scans["scan"]),
    nearest: withFallback(nearest, ((options) => nearest(plainOptions(nearestName, options))) as Scans["nearest"]),
  };
}
