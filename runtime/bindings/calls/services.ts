/** Logs, drawings, chance, the meter and the bytes that are carried over a reload. */
import { BYTES_PER_OP, MAX_LABEL_LENGTH } from "../../common/limits.ts";
import type { Crossing, HostFunction } from "../../quickjs/host-call.ts";
import type { Seat } from "../../quickjs/instance-pool.ts";
import { LOG_LEVELS, SHAPES, SHUTTLE_BYTES } from "../constants.ts";
import type { Bridge } from "../host.ts";

type Name = "opsLeft" | "random" | "log" | "shape" | "plot" | "putBytes" | "sealBytes" | "getBytes";

const PLOT_OPS = 60;
const OUTPUT_OPS = 200;

export function serviceFunctions(
  { machine, shuttle, vm }: Seat,
  call: Crossing,
  bridge: Bridge,
): Record<Name, HostFunction> {
  const { hook, output } = bridge;
  const shuttleNumbers = new Float64Array(shuttle.buffer, shuttle.byteOffset, SHUTTLE_BYTES / 8);
  return {
    opsLeft: () => call.answerNumber(hook.scene ? Math.max(0, machine.opsLeft() - hook.shareEndsAt) : 0),
    random: () => call.answerNumber(bridge.random.next()),
    log() {
      machine.spend(OUTPUT_OPS);
      output.log(LOG_LEVELS[call.number(0)] ?? "log", call.text(1));
    },
    shape() {
      const kind = SHAPES[call.number(0)];
      if (!kind || !hook.scene?.drawing) return;
      const numbers = [...shuttleNumbers.subarray(0, call.number(1))];
      machine.spend(OUTPUT_OPS + numbers.length * 2);
      output.shape(kind, numbers, call.text(2), call.text(3).slice(0, MAX_LABEL_LENGTH));
    },
    plot() {
      machine.spend(PLOT_OPS);
      if (hook.scene?.drawing) output.plot(call.text(0).slice(0, MAX_LABEL_LENGTH), call.number(1));
    },
    putBytes() {
      const piece = shuttle.subarray(0, call.number(0));
      machine.spend(OUTPUT_OPS + Math.ceil((piece.length * 8) / BYTES_PER_OP));
      bridge.luggage?.put(piece);
    },
    sealBytes() {
      machine.spend(OUTPUT_OPS);
      call.answerWith(vm.keep(vm.newText(bridge.luggage?.seal() ?? "")));
    },
    getBytes() {
      machine.spend(SHUTTLE_BYTES / BYTES_PER_OP);
      shuttle.set(bridge.luggage?.piece(call.text(0), call.number(1) / SHUTTLE_BYTES) ?? []);
    },
  };
}
