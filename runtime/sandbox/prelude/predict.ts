/** `rocket.predict`. The options are read here, where getters may run, and the host checks the numbers. */

import type { Prediction, PredictOptions } from "../../../sdk/index.ts";
import { PREDICT_OPTIONS, PREDICTED_COMMANDS } from "../../bindings/constants.ts";
import { CommandError, checkPoint, refuse, warnOfUnknownOptions } from "./arguments.ts";
import { host } from "./host.ts";

const METHOD = "rocket.predict";
const Floats = Float64Array;
const { isArray } = Array;

function asFloats(name: string, list: readonly number[] | Float64Array): Float64Array {
  if (list instanceof Floats) return list;
  if (!isArray(list) || typeof (list[0] ?? 0) !== "number") refuse(METHOD, `${name} as a flat list of numbers`, list);
  return new Floats(list);
}

export function predict(commands: readonly number[] | Float64Array, options: PredictOptions): Prediction[] {
  if (typeof options !== "object" || options === null) refuse(METHOD, "options such as { durations: [1] }", options);
  warnOfUnknownOptions(METHOD, options, PREDICT_OPTIONS);
  const { durations, command = "turn", target, step = 0, path } = options;
  const kind = PREDICTED_COMMANDS.indexOf(command);
  if (kind < 0) refuse(METHOD, 'a command of "turn", "accelerate", "steerAlong" or "steerTo"', command);
  if (typeof step !== "number" || !(step >= 0)) refuse(METHOD, "a step in seconds", step);
  const [position, velocity] = [target?.position, target?.velocity];
  if (target !== undefined && target !== null) {
    if (!position || !velocity) refuse(METHOD, "a target with a position and a velocity", target);
    checkPoint(METHOD, position);
    checkPoint(METHOD, velocity);
  }
  const result = host.rocket.predict(
    asFloats("commands", commands),
    asFloats("durations", durations),
    kind,
    step,
    path ? 1 : 0,
    position && host.services.vec(position.x, position.y),
    velocity && host.services.vec(velocity.x, velocity.y),
  );
  if (typeof result === "string") throw new CommandError(`${METHOD} needs ${result}.`);
  return result;
}
