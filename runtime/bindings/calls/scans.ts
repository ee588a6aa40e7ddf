/** The host calls behind `scan` and `nearest`, which look from the running hook's subject, whatever its kind. */

import type * as sdk from "../../../sdk/index.ts";
import type { HostCall } from "../../quickjs/index.ts";
import type { Work } from "../../world/raycast.ts";
import { Scanner, type ScanQuery } from "../../world/scan.ts";
import type { Body } from "../../world/types.ts";
import { fastPath } from "../binding.ts";
import { SCAN_OPTIONS } from "../constants.ts";
import type { BindingsBoot, Host } from "../host.ts";
import { newSighting } from "../objects.ts";

const SCAN_OPS = 16;
const scanner = new Scanner();
/** The numbers start as floats, so that V8 stores them as floats from the start. */
const query: ScanQuery = { kind: "player", range: 0.5, halfAngle: 0.5, blockedBy: "walls", limit: 0.5 };
const work: Work = { left: 0 };

/** Fills in `query`. Returns false unless the options are absent, or an object literal with valid values. */
function readQuery(call: HostCall<0>, { atoms, strings }: BindingsBoot): boolean {
  query.kind = "player";
  query.blockedBy = "walls";
  query.range = query.limit = Number.POSITIVE_INFINITY;
  query.halfAngle = Math.PI;
  const count = call.isUndefined(0) ? 0 : call.openLiteral(0);
  if (count > SCAN_OPTIONS.length) return false;
  for (let position = 0; position < count; position++) {
    const key = call.literalKey(position);
    if (key === atoms.range) query.range = call.literalNumber(position);
    else if (key === atoms.halfAngle) query.halfAngle = call.literalNumber(position);
    else if (key === atoms.limit) query.limit = call.literalNumber(position);
    else if (key === atoms.blockedBy) {
      if (call.literalIs(position, strings.bodies)) query.blockedBy = "bodies";
      else if (call.literalIs(position, strings.nothing)) query.blockedBy = "nothing";
      else if (!call.literalIs(position, strings.walls)) return false;
    } else if (key !== atoms.kind) return false;
    else if (call.literalIs(position, strings.rocket)) query.kind = "rocket";
    else if (!call.literalIs(position, strings.player)) return false;
  }
  return query.range >= 0 && query.limit >= 0 && query.halfAngle >= 0 && query.halfAngle <= Math.PI;
}

/** Runs `query`, and returns how many bodies it put in `scanner.found`. Outside a hook it finds none. */
function scan({ view, subject, meter }: Host): number {
  if (!view || !subject) return 0;
  const allowed = meter.opsLeft();
  work.left = allowed - SCAN_OPS;
  const count = scanner.scan(view, subject, query, work);
  meter.spend(allowed - work.left);
  return count;
}

export const SCAN_CALLS = {
  scan: fastPath<sdk.Rocket["scan"]>((call, host) => {
    if (!readQuery(call, host.boot)) return false;
    call.returnObject(host.writer.newArray(scanner.found, scan(host), newSighting, host));
    return true;
  }),
  nearest: fastPath<sdk.Rocket["nearest"]>((call, host) => {
    if (!readQuery(call, host.boot)) return false;
    query.limit = Math.min(query.limit, 1);
    if (scan(host) > 0) call.returnObject(newSighting(scanner.found[0] as Body, host));
    return true;
  }),
};
