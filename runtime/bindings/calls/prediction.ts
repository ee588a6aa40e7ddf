/** The host call behind `rocket.predict`. */

import type * as sdk from "../../../sdk/index.ts";
import { MAX_PREDICTION } from "../../common/limits.ts";
import { MutablePoint } from "../../common/math.ts";
import type { HostCall, ObjectAddress } from "../../quickjs/index.ts";
import { type PredictionQuery, Predictor } from "../../world/prediction.ts";
import type { Rocket, World } from "../../world/types.ts";
import { hostCall } from "../binding.ts";
import { PREDICTED_COMMANDS } from "../constants.ts";
import type { Host } from "../host.ts";
import { newPrediction } from "../objects.ts";

const PREDICT_OPS = 60;
const REFUSAL_OPS = 200;
/** The largest coordinate or speed of a target. It keeps their squares finite. */
const MAX_TARGET = 1e15;

/** `kind` is an index into PREDICTED_COMMANDS. Returns a text in place of the list to say what is wrong. */
type Predict = (
  commands: Float64Array,
  durations: Float64Array,
  kind: number,
  step: number,
  wantsPath: number,
  targetPosition: sdk.VecLike | undefined,
  targetVelocity: sdk.VecLike | undefined,
) => sdk.Prediction[] | string;

const predictor = new Predictor();
const work = { left: 0 };
const target = { position: new MutablePoint(), velocity: new MutablePoint() };

function whyBadDurations(durations: Float64Array, ticks: readonly number[], dt: number): string | undefined {
  const bad = durations.findIndex((seconds) => !(seconds >= 0));
  if (bad >= 0) return `durations of 0 or more, but got ${durations[bad]} at index ${bad}`;
  const seconds = ticks.reduce((sum, count) => sum + count, 0) / (1 / dt);
  return seconds <= MAX_PREDICTION.seconds
    ? undefined
    : `durations of at most ${MAX_PREDICTION.seconds} s in all, but got ${seconds} s`;
}

function whyBadCommands({ kind, commands }: PredictionQuery): string | undefined {
  for (let at = 0; at < commands.length; at++) {
    if (!Number.isFinite(commands[at])) return `finite commands, but got ${commands[at]} at index ${at}`;
    if (kind === "steerAlong" && at % 2 === 1 && commands[at] === 0 && commands[at - 1] === 0)
      return `directions that are not zero, but got one at index ${at - 1}`;
  }
  return undefined;
}

const numbersPerSequence = (kind: PredictionQuery["kind"], commands: number): number =>
  commands * (kind === "turn" ? 1 : 2);

/** Returns a text that completes "rocket.predict needs …" if the arguments are wrong. */
function readQuery(
  call: HostCall<0 | 1 | 2 | 3 | 4 | 5 | 6>,
  { dt }: World,
  { meter }: Host,
): PredictionQuery | string {
  const [commands, durations, kind] = [call.float64Array(0), call.float64Array(1), PREDICTED_COMMANDS[call.number(2)]];
  if (!commands || !durations || !kind) return "commands and durations that are lists of numbers";
  if (durations.length === 0 || durations.length > MAX_PREDICTION.commands)
    return `1 to ${MAX_PREDICTION.commands} durations, but got ${durations.length}`;
  const each = numbersPerSequence(kind, durations.length);
  const count = commands.length / each;
  if (!Number.isInteger(count))
    return `${each} numbers for each sequence of ${durations.length} ${kind} commands, but got ${commands.length} in all`;
  if (count > MAX_PREDICTION.sequences) return `at most ${MAX_PREDICTION.sequences} sequences, but got ${count}`;
  meter.spend(durations.length * 3 + Math.ceil(commands.length / 4));
  if (meter.opsLeft() < 0) return "more ops";

  call.readPoint(5, target.position);
  call.readPoint(6, target.velocity);
  const { position, velocity } = target;
  const largest = Math.max(Math.abs(position.x), Math.abs(position.y), Math.abs(velocity.x), Math.abs(velocity.y));
  if (!call.isUndefined(5) && !(largest <= MAX_TARGET)) return `a target whose numbers are within ±${MAX_TARGET}`;
  const ticks: number[] = [];
  for (const seconds of durations) ticks.push(Math.round(seconds / dt));
  const ticksPerStep = Math.max(1, Math.round(Math.min(call.number(3) || 0, MAX_PREDICTION.seconds) / dt));
  const wantsPath = call.number(4) === 1;
  const query = { kind, commands, ticks, ticksPerStep, wantsPath, target: call.isUndefined(5) ? undefined : target };
  return whyBadDurations(durations, ticks, dt) ?? whyBadCommands(query) ?? query;
}

/** Stops early when the hook's ops run out. The hook is then stopped too, before it can use the short list. */
function predictAll(query: PredictionQuery, rocket: Rocket, world: World, host: Host): ObjectAddress {
  const { meter, writer } = host;
  const each = numbersPerSequence(query.kind, query.ticks.length);
  const predictions: ObjectAddress[] = [];
  for (let first = 0; first < query.commands.length; first += each) {
    const allowed = meter.opsLeft();
    work.left = allowed;
    predictor.fly(rocket, world, query, first, work);
    meter.spend(allowed - work.left);
    if (work.left < 0) break;
    predictions.push(newPrediction(predictor, host));
  }
  return writer.newArray(predictions, predictions.length, (prediction) => prediction, host);
}

export const PREDICT = hostCall<Predict>((call, host) => {
  const { view, meter } = host;
  const rocket = host.subjectIf("rocket");
  meter.spend(PREDICT_OPS);
  const query = view && rocket ? readQuery(call, view.world, host) : "to be called in a hook";
  if (typeof query !== "string")
    return call.returnObject(predictAll(query, rocket as Rocket, view?.world as World, host));
  meter.spend(REFUSAL_OPS);
  call.returnText(query);
});
