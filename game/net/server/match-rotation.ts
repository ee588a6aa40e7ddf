/**
 * Holds the host's authoritative match, and replaces it when it is over. Mods and their settings carry over. A mod is
 * loaded only once the match uses it, because every guest has to fetch each mod that is loaded.
 */

import { type CompiledMod, type Engine, type ModChange, tryLoad } from "#runtime";
import { ReplayRecorder } from "../../replay/recorder.ts";
import { Match } from "../../sim/match.ts";
import { ModRegistry, type ModSetting } from "../../sim/mod-registry.ts";
import { resultOf } from "../../sim/result.ts";
import { ModTally } from "../../sim/scoring.ts";
import { type MatchInput, type MatchSetup, modsUsedBy, type SeatSetup } from "../../sim/setup.ts";
import { checksumOf } from "../../sim/snapshot.ts";
import {
  FIRE_BIT,
  fromInputFrame,
  type InputFrame,
  isSameInputFrame,
  PILOT_BIT,
  toInputFrame,
} from "../input-frame.ts";
import { type HostedResult, type ListedMod, registerModId, TICKS_PER_CHECKSUM } from "../protocol.ts";
import type { Tick } from "../tick-codec.ts";

export const modsOfBots = (seats: readonly SeatSetup[]): string[] =>
  seats.flatMap(({ control }) => modsUsedBy(control));

export class MatchRotation {
  match: Match;
  recorder!: ReplayRecorder;
  readonly modIds: string[];
  /** The mods that are not loaded, by id. The registry counts them as turned off. */
  readonly unused = new Map<string, ListedMod>();
  private readonly registry = new ModRegistry();
  /** The unused mods that players have selected since the last batch of ticks. */
  private readonly selected = new Set<string>();
  private tally = new ModTally();
  /** The inputs that the guests have not been sent yet. Players' controls are left out, because ticks carry them. */
  private inputs: MatchInput[] = [];

  constructor(
    private readonly engine: Engine,
    setup: MatchSetup,
    mods: readonly CompiledMod[],
  ) {
    this.modIds = ["", ...mods.map(({ source }) => source.id)];
    this.registry.apply(this.registry.changesTo(mods));
    this.match = this.createMatch(setup, []);
  }

  /** @param kept The mods to load besides those of the bots. */
  private createMatch(setup: MatchSetup, kept: readonly string[]): Match {
    const { engine, registry, unused } = this;
    const used = [...kept, ...modsOfBots(setup.seats)];
    unused.clear();
    for (const mod of registry.mods) {
      const { source, hash, manifest, main } = mod;
      if (used.includes(source.id)) continue;
      unused.set(source.id, { hash, manifest, main, report: tryLoad(engine, mod, registry.paramsOf(source.id)) });
    }
    registry.setDisabled([...unused.keys()]);

    const match = new Match(engine, setup);
    const recorder = new ReplayRecorder(match);
    this.recorder = recorder;
    match.onInput = (input) => {
      recorder.record(input);
      registerModId(this.modIds, input);
      if (input.type !== "input") this.inputs.push(input);
    };
    registry.attach(match);
    this.inputs = [];
    return match;
  }

  /** Starts the next match. The caller must then send every guest a snapshot. */
  startNext(seats: readonly SeatSetup[]): void {
    const last = this.match;
    // Only a match remembers the last good version of a mod whose latest save is broken.
    const broken = last.mods.latest.filter((mod) => last.mods.running(mod.source.id) !== mod);
    const kept = [...last.seats.map(({ input }) => input.mod), ...broken.map(({ source }) => source.id)];
    this.match = this.createMatch({ ...last.setup, seed: last.setup.seed + 1, seats }, kept);
    last.close();
    this.tally = new ModTally();
  }

  get result(): HostedResult {
    return { ...resultOf(this.match, this.tally.report()), hash: this.match.hash };
  }

  /** Loads each of these mods that is unused. */
  use(ids: readonly string[]): void {
    const loaded = ids.filter((id) => this.unused.delete(id));
    if (loaded.length > 0) this.registry.setDisabled([...this.unused.keys()]);
  }

  /** A mod is loaded before a save replaces it, so that there is a last good version if the save is broken. */
  changeMods(changes: readonly ModChange[]): void {
    this.use(changes.flatMap((change) => (change.type === "changed" ? change.mod.source.id : [])));
    this.registry.apply(changes);
    this.use(changes.flatMap((change) => (change.type === "removed" ? change.id : [])));
  }

  configure(setting: ModSetting): void {
    if (setting.type === "params") this.use([setting.id]);
    this.registry.configure(setting);
  }

  /** Call between two batches of ticks. */
  takeInputs(): MatchInput[] {
    this.use([...this.selected]);
    this.selected.clear();
    return this.inputs.splice(0);
  }

  applySeats(seats: readonly SeatSetup[]): void {
    this.use(modsOfBots(seats));
    for (const [seat, setup] of seats.entries())
      if (JSON.stringify(setup) !== JSON.stringify(this.match.seat(seat).setup))
        this.match.apply({ type: "seat", seat, setup });
  }

  /**
   * A player who selects an unused mod cannot fire or hand over until the end of the batch, when it is loaded. A
   * private mod has no index yet, and firing no mod would only start the wait for the next shot.
   */
  private holdIfUnused(frame: InputFrame): InputFrame {
    const id = this.modIds[frame.mod] ?? "";
    if (id !== "" && !this.unused.has(id)) return frame;
    this.selected.add(id);
    return { ...frame, buttons: frame.buttons & ~(FIRE_BIT | PILOT_BIT) };
  }

  /** While a pilot drives, the seat's input is the pilot's, and all that a person can change is who drives. */
  private changesSeat(index: number, frame: InputFrame): boolean {
    const { pilot, input } = this.match.seat(index);
    if (pilot) return !(frame.buttons & PILOT_BIT) || this.modIds[frame.mod] !== pilot.mod;
    return !isSameInputFrame(frame, toInputFrame(input, this.modIds));
  }

  /** @param frames The input frame of each seat that a person controls, keyed by seat. */
  step(frames: ReadonlyMap<number, InputFrame>): Omit<Tick, "acked"> {
    const { match, modIds } = this;
    const moves = [...frames]
      .map(([seat, frame]): [number, InputFrame] => [seat, this.holdIfUnused(frame)])
      .filter(([seat, frame]) => this.changesSeat(seat, frame))
      .sort(([a], [b]) => a - b);
    match.step(moves.map(([seat, frame]) => ({ type: "input", seat, input: fromInputFrame(frame, modIds) })));
    this.tally.observe(match.events);
    this.recorder.observe();
    return { moves, checksum: match.isOver || match.tick % TICKS_PER_CHECKSUM === 0 ? checksumOf(match) : undefined };
  }
}
