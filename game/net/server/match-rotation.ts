/** The host's own copy of the match, and the next when it is over. Mods and their settings carry on from one to the next. */
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import type { Engine } from "../../../runtime/quickjs/instance-pool.ts";
import { Match } from "../../sim/match.ts";
import { ModShelf } from "../../sim/mod-registry.ts";
import { ModTally } from "../../sim/scoring.ts";
import type { MatchEvent, MatchSetup, SeatSetup } from "../../sim/setup.ts";
import { checksumOf } from "../../sim/snapshot.ts";
import { inputOf, isSameRow, type Row, rowOf } from "../input-frame.ts";
import { type HostRequest, noteModId, type Result, TICKS_PER_CHECKSUM } from "../protocol.ts";
import type { Tick } from "../tick-codec.ts";

export class Rounds {
  match: Match;
  readonly shelf: ModShelf;
  readonly modIds = [""];
  private readonly engine: Engine;
  private tally = new ModTally();
  /** Everything but input that has been done to the match since guests were last told. */
  private events: MatchEvent[] = [];

  constructor(engine: Engine, setup: MatchSetup, mods: readonly CompiledMod[]) {
    this.engine = engine;
    this.match = this.createMatch(setup);
    this.shelf = new ModShelf(this.match);
    this.shelf.apply(this.shelf.changesTo(mods));
    this.events = [];
  }

  private createMatch(setup: MatchSetup): Match {
    const match = new Match(this.engine, setup);
    match.onEvent = (event) => {
      noteModId(this.modIds, event);
      if (event.type !== "input") this.events.push(event);
    };
    return match;
  }

  /** Guests need a snapshot of it. */
  startNext(seats: readonly SeatSetup[]): void {
    const { setup } = this.match;
    const next = this.createMatch({ ...setup, seed: setup.seed + 1, seats });
    this.shelf.moveTo(next);
    this.match.close();
    this.match = next;
    this.tally = new ModTally();
    this.events = [];
  }

  get result(): Result {
    return { mods: this.tally.report(), hash: this.match.hash };
  }

  takeEvents(): MatchEvent[] {
    return this.events.splice(0);
  }

  seat(seats: readonly SeatSetup[]): void {
    for (const [seat, setup] of seats.entries())
      if (JSON.stringify(setup) !== JSON.stringify(this.match.seat(seat).setup))
        this.match.apply({ type: "seat", seat, setup });
  }

  obey(request: HostRequest): void {
    if (request.type === "liftQuarantine") this.shelf.apply([{ type: "touched", id: request.id }]);
    else if (request.type === "params") this.shelf.tune(request.id, request.values);
    else this.shelf.flip({ type: request.type, enabled: request.enabled });
  }

  /** @param rows By seat, for those with a person at the controls. */
  step(rows: ReadonlyMap<number, Row>): Omit<Tick, "heard"> {
    const { match, modIds } = this;
    const moves = [...rows]
      .filter(([seat, row]) => !isSameRow(row, rowOf(match.seat(seat).input, modIds)))
      .sort(([a], [b]) => a - b);
    match.step(moves.map(([seat, row]) => ({ type: "input", seat, input: inputOf(row, modIds) })));
    this.tally.observe(match.news);
    return { moves, checksum: match.isOver || match.tick % TICKS_PER_CHECKSUM === 0 ? checksumOf(match) : undefined };
  }
}
