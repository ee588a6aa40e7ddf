/** Holds the host's authoritative match, and replaces it when it is over. Mods and their settings carry over. */

import type { CompiledMod, Engine } from "#runtime";
import { ReplayRecorder } from "../../replay/recorder.ts";
import { Match } from "../../sim/match.ts";
import { ModRegistry } from "../../sim/mod-registry.ts";
import { ModTally } from "../../sim/scoring.ts";
import type { MatchInput, MatchSetup, SeatSetup } from "../../sim/setup.ts";
import { checksumOf } from "../../sim/snapshot.ts";
import { fromInputFrame, type InputFrame, isSameInputFrame, toInputFrame } from "../input-frame.ts";
import { type MatchResult, registerModId, TICKS_PER_CHECKSUM } from "../protocol.ts";
import type { Tick } from "../tick-codec.ts";

export class MatchRotation {
  match: Match;
  recorder!: ReplayRecorder;
  readonly registry = new ModRegistry();
  readonly modIds = [""];
  private tally = new ModTally();
  /** The inputs that the guests have not been sent yet. Players' controls are left out, because ticks carry them. */
  private inputs: MatchInput[] = [];

  constructor(
    private readonly engine: Engine,
    setup: MatchSetup,
    mods: readonly CompiledMod[],
  ) {
    this.match = this.createMatch(setup);
    this.registry.attach(this.match);
    this.registry.apply(this.registry.changesTo(mods));
    this.inputs = [];
  }

  private createMatch(setup: MatchSetup): Match {
    const match = new Match(this.engine, setup);
    const recorder = new ReplayRecorder(match);
    this.recorder = recorder;
    match.onInput = (input) => {
      recorder.record(input);
      registerModId(this.modIds, input);
      if (input.type !== "input") this.inputs.push(input);
    };
    return match;
  }

  /** Starts the next match. The caller must then send every guest a snapshot. */
  startNext(seats: readonly SeatSetup[]): void {
    const { setup } = this.match;
    const next = this.createMatch({ ...setup, seed: setup.seed + 1, seats });
    this.registry.attach(next);
    this.match.close();
    this.match = next;
    this.tally = new ModTally();
    this.inputs = [];
  }

  get result(): MatchResult {
    return { mods: this.tally.report(), hash: this.match.hash };
  }

  takeInputs(): MatchInput[] {
    return this.inputs.splice(0);
  }

  applySeats(seats: readonly SeatSetup[]): void {
    for (const [seat, setup] of seats.entries())
      if (JSON.stringify(setup) !== JSON.stringify(this.match.seat(seat).setup))
        this.match.apply({ type: "seat", seat, setup });
  }

  /** @param frames The input frame of each seat that a person controls, keyed by seat. */
  step(frames: ReadonlyMap<number, InputFrame>): Omit<Tick, "acked"> {
    const { match, modIds } = this;
    const moves = [...frames]
      .filter(([seat, frame]) => !isSameInputFrame(frame, toInputFrame(match.seat(seat).input, modIds)))
      .sort(([a], [b]) => a - b);
    match.step(moves.map(([seat, frame]) => ({ type: "input", seat, input: fromInputFrame(frame, modIds) })));
    this.tally.observe(match.events);
    this.recorder.observe();
    return { moves, checksum: match.isOver || match.tick % TICKS_PER_CHECKSUM === 0 ? checksumOf(match) : undefined };
  }
}
