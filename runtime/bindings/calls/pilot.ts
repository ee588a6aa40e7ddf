/** The host calls behind `player`: its commands and its scans. */

import type * as sdk from "../../../sdk/index.ts";
import { MutablePoint } from "../../common/math.ts";
import { recordFrom } from "../../common/records.ts";
import { PRESSES } from "../../world/subject.ts";
import { type Binding, fastPath, hostCall } from "../binding.ts";
import { SCAN_CALLS } from "./scans.ts";

const vector = new MutablePoint();

const vectorCommand = (name: "move" | "aim"): Binding<(vector: sdk.VecLike) => void> =>
  fastPath((call, { commands }) => {
    call.readPoint(0, vector);
    if (!Number.isFinite(vector.x) || !Number.isFinite(vector.y)) return false;
    commands.pilot[name].x = vector.x;
    commands.pilot[name].y = vector.y;
    return true;
  });

export const PILOT_CALLS = {
  move: vectorCommand("move"),
  aim: vectorCommand("aim"),
  trigger: hostCall<(isHeld: 0 | 1) => void>((call, { commands }) => {
    commands.pilot.trigger = call.number(0) === 1;
  }),
  ...recordFrom(PRESSES, (_, bit) =>
    hostCall<() => void>((_call, { commands }) => {
      commands.pilot.presses |= 1 << bit;
    }),
  ),
  ...SCAN_CALLS,
};
