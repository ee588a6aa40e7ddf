/**
 * Flies a recorded shot again, in a separate match in which every seat is vacant. Before each step, the bodies other
 * than the shot's rockets are replaced by stand-ins from the recording. The step is the ordinary `Match.step`.
 */

import type { ParamValue, ParamValues } from "#runtime";
import { atan2, DEFAULT_AIRFRAME, describeProblem, type Engine, length } from "#runtime";
import { Match } from "../sim/match.ts";
import { planMove } from "../sim/movement.ts";
import { PLAYER_RADIUS } from "../sim/rules.ts";
import { FiredRocket } from "../sim/salvo.ts";
import type { Entrant, SeatSetup } from "../sim/setup.ts";
import type { ArenaBody, ArenaRocket } from "../sim/state.ts";
import { FlightRecorder } from "./flight-recorder.ts";
import type { Ghost } from "./ghost.ts";
import { ghostOf } from "./ghost.ts";
import { type RecordedBody, type RecordedShot, readTicks } from "./shot-recorder.ts";

export interface Reflown extends Ghost {
  readonly fault: string | null;
  readonly values: ParamValues;
}

export interface ReflyResult {
  readonly mod: string;
  /** The real shot if it was not changed in the air, and otherwise the shot flown again as it was fired. */
  readonly before: Ghost;
  readonly after: Reflown;
  /** `differs` means that the real shot, flown again with no change, does not fly as it did. */
  readonly fidelity: "same" | "differs" | "changedInAir";
  readonly hasNewCode: boolean;
  readonly changes: { readonly name: string; readonly before: ParamValue; readonly after: ParamValue }[];
}

/** Two flights that end nearer to each other than this look the same. */
const SAME_PLACE = 2;

/** A new version may fire a bigger salvo than was recorded, so salvos take ids that no recorded body can have. */
const FIRST_SPARE_ID = 2_000_000_000;
const STAND_IN_AIRFRAME = { ...DEFAULT_AIRFRAME, lifetime: Number.POSITIVE_INFINITY };

const isStandIn = ({ airframe }: ArenaRocket): boolean => airframe === STAND_IN_AIRFRAME;

function standIn({ id, seat, owner, x, y, vx, vy, health }: RecordedBody, match: Match): ArenaBody {
  const { team } = match.seat(seat).setup;
  if (owner === 0) {
    const body = { id, team, seat, x, y, vx, vy, radius: PLAYER_RADIUS, health: health || 1 };
    return { ...body, kind: "player", drive: { x: vx, y: vy }, knockback: { x: 0, y: 0 } };
  }
  const start = { id, owner, team, position: { x, y }, heading: atan2(vy, vx), speed: length(vx, vy) };
  return new FiredRocket(start, { seat, mod: "" }, STAND_IN_AIRFRAME, match.tick);
}

/** A body goes straight on once the recording has run out, or once the original shot has disturbed it. */
function placeStandIns(match: Match, { disturbed }: RecordedShot, rows: RecordedBody[] | undefined): void {
  const isOffRecording = ({ id }: { id: number }): boolean => !rows || match.tick > (disturbed.get(id) ?? match.tick);
  const players = match.players.filter(isOffRecording);
  const rockets = match.rockets.filter((rocket) => !isStandIn(rocket) || isOffRecording(rocket));
  for (const player of players) planMove(player, match);
  for (const row of rows ?? []) {
    if (isOffRecording(row)) continue;
    const body = standIn(row, match);
    if (body.kind === "rocket") rockets.push(body);
    // The recording may hold the next life of a player who, without the original shot, has not died.
    else if (!players.some(({ seat }) => seat === body.seat)) players.push(body);
  }
  match.players = players.sort((a, b) => a.id - b.id);
  match.rockets = rockets.sort((a, b) => a.id - b.id);
}

export function refly(engine: Engine, shot: RecordedShot, { mod, params = {} }: Entrant): Reflown {
  const { setup, owner, heading } = shot;
  const { id } = mod.source;
  const seats = setup.seats.map((seat): SeatSetup => ({ ...seat, control: { type: "vacant" } }));
  const match = new Match(engine, { ...setup, seats, pickups: [] });
  match.apply({ type: "load", mod });
  match.apply({ type: "params", id, values: params });
  const random = match.mods.randomOf(id);
  if (random) random.counter = shot.randomCounter ?? random.counter;
  match.tick = shot.launchTick;
  match.lastId = (match.airframeOf(id).salvo > 1 ? FIRST_SPARE_ID : shot.id) - 1;
  const { aim } = Object.assign(match.seat(owner.seat), { player: owner });

  const recorder = new FlightRecorder(match, { tracks: true, goal: { kind: "player" } });
  match.apply({ type: "shot", seat: owner.seat, mod: id, heading, aim });
  for (const event of match.events) recorder.recordEvent(event);
  const recording = readTicks(shot);
  while (recorder.isFlying) {
    const recorded = recording.next().value;
    Object.assign(aim, recorded?.aim);
    placeStandIns(match, shot, recorded?.bodies);
    const starts = match.rockets.filter(isStandIn).map((body) => ({ body, x: body.x, y: body.y }));
    match.step();
    recorder.observe(starts);
  }

  const { faults: [fault] = [], values = {} } = match.mods.mod(id) ?? {};
  match.close();
  return { ...ghostOf(recorder.records), fault: fault ? describeProblem(fault) : null, values };
}

function isSameFlight(a: Ghost, b: Ghost): boolean {
  const endsOf = ({ paths }: Ghost): number[] => paths.flatMap((path) => path.slice(-2));
  const others = endsOf(b);
  return a.end === b.end && endsOf(a).every((value, index) => Math.abs(value - (others[index] ?? 0)) < SAME_PLACE);
}

/** Compares a shot with how it would have flown under another version of its mod, or other params. */
export function compareShot(engine: Engine, shot: RecordedShot, entrant: Entrant): ReflyResult {
  const { actual, fired } = shot;
  const unchanged = refly(engine, shot, fired);
  const after = refly(engine, shot, entrant);
  return {
    mod: fired.mod.source.id,
    before: actual ?? unchanged,
    after,
    fidelity: !actual ? "changedInAir" : isSameFlight(actual, unchanged) ? "same" : "differs",
    hasNewCode: fired.mod.hash !== entrant.mod.hash,
    changes: Object.entries(fired.params).flatMap(([name, before]) => {
      const value = after.values[name] ?? before;
      return value === before ? [] : { name, before, after: value };
    }),
  };
}
