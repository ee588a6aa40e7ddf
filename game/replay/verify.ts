/** Runs a replay's input log again, and compares the hashes and the tracks with those recorded. */

import { type CompiledMod, type Engine, FieldError, linkMod, type ModSource, parseFields, recordFrom } from "#runtime";
import { Match } from "../sim/match.ts";
import { type MatchResult, resultOf } from "../sim/result.ts";
import { RULES_FINGERPRINT } from "../sim/rules.ts";
import { ModTally } from "../sim/scoring.ts";
import { type MatchInput, unpackButtons } from "../sim/setup.ts";
import { deltaDecode, type Replay } from "./format.ts";
import { INPUT_COLUMNS, type InputLog, inputLogSchema, mapDeltaColumns, TICKS_PER_HASH } from "./input-log.ts";
import { storedResultOf } from "./summary.ts";
import { TrackRecorder } from "./track-recorder.ts";

export type Verdict =
  | { readonly result: "verified"; readonly hash: string }
  | { readonly result: "rules changed" }
  /** `bySecond` is the match time by which the hashes differed. It is null if only the tracks or the result differ. */
  | { readonly result: "differs"; readonly bySecond: number | null };

function inputsByTick(log: InputLog, compile: (source: ModSource) => CompiledMod): Map<number, MatchInput[]> {
  const byTick = new Map<number, MatchInput[]>();
  const add = (tick: number, input: MatchInput, ...path: (string | number)[]): void => {
    if ("seat" in input && input.seat >= log.setup.seats.length)
      throw new FieldError(["script", ...path], "has a seat that is not in the setup.");
    const due = byTick.get(tick) ?? [];
    due.push(input);
    byTick.set(tick, due);
  };
  const compiled = log.sources.map(compile);
  for (const [index, { tick, event }] of log.events.entries()) {
    const [mod, ...libraries] = event.type === "load" ? event.sources.map((source) => compiled[source]) : [];
    if (event.type !== "load") add(tick, event, "events", index);
    else if (mod)
      add(tick, { type: "load", mod: linkMod(mod, (id) => libraries.find((library) => library?.source.id === id)) });
    else throw new FieldError(["script", "events", index], "loads a source that is not in the replay.");
  }
  for (const [index, stored] of log.inputs.entries()) {
    const columns = mapDeltaColumns(stored, deltaDecode);
    for (const row of columns.tick.keys()) {
      const { tick, buttons, mod, ...axes } = recordFrom(INPUT_COLUMNS, (name) => columns[name][row] ?? 0);
      const input = { ...axes, ...unpackButtons(buttons), mod: log.modIds[mod] ?? "" };
      add(tick, { type: "input", seat: columns.seat, input }, "inputs", index);
    }
  }
  return byTick;
}

/** Returns the log with its inputs ready to apply, keyed by tick. Throws a FieldError if it is invalid. */
export function readInputLog(
  { script }: Replay,
  compile: (source: ModSource) => CompiledMod,
): Pick<InputLog, "setup" | "hashes"> & { inputs: Map<number, MatchInput[]> } {
  const log = parseFields(inputLogSchema, script, ["script"]);
  return { setup: log.setup, hashes: log.hashes, inputs: inputsByTick(log, compile) };
}

/** Faults are left out, because a later release may word them differently. */
const figuresOf = ({ ending, winner, isDraw, scores, mods }: MatchResult): string =>
  JSON.stringify([ending, winner, isDraw, scores, mods]);

type Compile = (source: ModSource) => CompiledMod;
type OnVerified = (result: MatchResult) => void;

function rerun(engine: Engine, replay: Replay, compile: Compile, onVerified?: OnVerified): Verdict {
  const { film: tracks } = replay;
  const { inputs, ...log } = readInputLog(replay, compile);
  const match = new Match(engine, log.setup);
  try {
    const trackRecorder = new TrackRecorder(match);
    const tally = new ModTally();
    while (match.tick < tracks.ticks) {
      match.step(inputs.get(match.tick));
      trackRecorder.observe();
      tally.observe(match.events);
      const count = match.tick / TICKS_PER_HASH;
      if (Number.isInteger(count) && match.hash !== log.hashes[count - 1])
        return { result: "differs", bySecond: match.time };
    }
    if (match.hash !== log.hashes.at(-1)) return { result: "differs", bySecond: match.time };
    // A duel can end by a fault in the mods that it loads, before its first step.
    if (tracks.ticks === 0) for (const input of inputs.get(0) ?? []) match.apply(input);
    const result = resultOf(match, tally.report());
    const isSame =
      JSON.stringify(trackRecorder.tracks()) === JSON.stringify(tracks) &&
      figuresOf(storedResultOf(replay) ?? result) === figuresOf(result);
    if (!isSame) return { result: "differs", bySecond: null };
    onVerified?.(result);
    return { result: "verified", hash: match.hash };
  } finally {
    match.close();
  }
}

/**
 * A replay from different rules is still run, because most rule changes do not affect most matches. Throws a FieldError
 * if the input log is invalid under the same rules.
 */
export function verifyReplay(engine: Engine, replay: Replay, compile: Compile, onVerified?: OnVerified): Verdict {
  if (replay.rules === RULES_FINGERPRINT) return rerun(engine, replay, compile, onVerified);
  try {
    const verdict = rerun(engine, replay, compile, onVerified);
    return verdict.result === "verified" ? verdict : { result: "rules changed" };
  } catch (error) {
    if (error instanceof FieldError) return { result: "rules changed" };
    throw error;
  }
}
