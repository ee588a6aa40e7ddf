/** Runs a replay's script again, and compares the hashes and the film. */

import { type CompiledMod, type Engine, FieldError, linkMod, type ModSource, parseFields, recordFrom } from "#runtime";
import { Match } from "../sim/match.ts";
import { RULES_FINGERPRINT } from "../sim/rules.ts";
import { type MatchInput, unpackButtons } from "../sim/setup.ts";
import { fromDifferences, type Replay } from "./format.ts";
import { INPUT_COLUMNS, type InputLog, inputLogSchema, mapDeltaColumns, TICKS_PER_CHECKPOINT } from "./input-log.ts";
import { TrackRecorder } from "./track-recorder.ts";

export type Verdict =
  | { readonly result: "verified"; readonly hash: string }
  | { readonly result: "rules changed" }
  /** By this many seconds in, or with null, only the film. */
  | { readonly result: "differs"; readonly bySecond: number | null };

function eventsByTick(script: InputLog, compile: (source: ModSource) => CompiledMod): Map<number, MatchInput[]> {
  const byTick = new Map<number, MatchInput[]>();
  const add = (tick: number, event: MatchInput, ...path: (string | number)[]): void => {
    if ("seat" in event && event.seat >= script.setup.seats.length)
      throw new FieldError(["script", ...path], "has a seat that is not in the setup.");
    const due = byTick.get(tick) ?? [];
    due.push(event);
    byTick.set(tick, due);
  };
  const compiled = script.sources.map(compile);
  for (const [index, { tick, event }] of script.events.entries()) {
    const [mod, ...libraries] = event.type === "load" ? event.sources.map((source) => compiled[source]) : [];
    if (event.type !== "load") add(tick, event, "events", index);
    else if (mod)
      add(tick, { type: "load", mod: linkMod(mod, (id) => libraries.find((library) => library?.source.id === id)) });
    else throw new FieldError(["script", "events", index], "loads a source that is not in the replay.");
  }
  for (const [index, stored] of script.inputs.entries()) {
    const columns = mapDeltaColumns(stored, fromDifferences);
    for (const row of columns.tick.keys()) {
      const { tick, buttons, mod, ...axes } = recordFrom(INPUT_COLUMNS, (name) => columns[name][row] ?? 0);
      const input = { ...axes, ...unpackButtons(buttons), mod: script.modIds[mod] ?? "" };
      add(tick, { type: "input", seat: columns.seat, input }, "inputs", index);
    }
  }
  return byTick;
}

function runAgain(
  engine: Engine,
  { film, script: written }: Replay,
  compile: (source: ModSource) => CompiledMod,
): Verdict {
  const script = parseFields(inputLogSchema, written, ["script"]);
  const events = eventsByTick(script, compile);
  const match = new Match(engine, script.setup);
  try {
    const trackRecorder = new TrackRecorder(match);
    while (match.tick < film.ticks) {
      match.step(events.get(match.tick));
      trackRecorder.observe();
      const checkpoint = match.tick / TICKS_PER_CHECKPOINT;
      if (Number.isInteger(checkpoint) && match.hash !== script.hashes[checkpoint - 1])
        return { result: "differs", bySecond: match.time };
    }
    if (match.hash !== script.hashes.at(-1)) return { result: "differs", bySecond: match.time };
    return JSON.stringify(trackRecorder.tracks()) === JSON.stringify(film)
      ? { result: "verified", hash: match.hash }
      : { result: "differs", bySecond: null };
  } finally {
    match.close();
  }
}

/** A replay from other rules is still tried, since most changes leave most matches alone. A FieldError is about the script. */
export function verifyReplay(engine: Engine, replay: Replay, compile: (source: ModSource) => CompiledMod): Verdict {
  if (replay.rules === RULES_FINGERPRINT) return runAgain(engine, replay, compile);
  try {
    const verdict = runAgain(engine, replay, compile);
    return verdict.result === "verified" ? verdict : { result: "rules changed" };
  } catch (error) {
    if (error instanceof FieldError) return { result: "rules changed" };
    throw error;
  }
}
