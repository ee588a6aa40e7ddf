/**
 * Flies a recorded shot again, in a separate match in which every seat is vacant. Before each step, the bodies other
 * than the shot's rockets are replaced by stand-ins from the recording. The step is the ordinary `Match.step`.
 */

import type { ParamValue, ParamValues } from "#runtime";
import { atan2, DEFAULT_AIRFRAME, describeProblem, type Engine, length } from "#runtime";
import { Match } from "../../sim/match.ts";
import { planMove } from "../../sim/players/movement.ts";
import { createPlayer } from "../../sim/players/player.ts";
import type { GrantedAirframe } from "../../sim/rockets/airframe.ts";
import { FiredRocket } from "../../sim/rockets/salvo.ts";
import { SHOT_DAMAGE } from "../../sim/rules.ts";
import type { Entrant, SeatSetup } from "../../sim/setup.ts";
import type { ArenaRocket, Player } from "../../sim/state.ts";
import { FlightRecorder } from "../trials/flight-recorder.ts";
import type { Ghost } from "./ghost.ts";
import { ghostOf } from "./ghost.ts";
import { NO_OWNER, type RecordedBody, type RecordedShot, readTicks } from "./shot-recorder.ts";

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

/** A new version may make more rockets than were recorded, so salvos and fragments take ids that no recorded body has. */
const FIRST_SPARE_ID = 2_000_000_000;
const STAND_IN_AIRFRAME: GrantedAirframe = {
  ...DEFAULT_AIRFRAME,
  lifetime: Number.POSITIVE_INFINITY,
  pieces: 1,
  warhead: SHOT_DAMAGE,
  limits: { maxAccel: 0, minSpeed: 0, maxSpeed: Number.POSITIVE_INFINITY, lag: 0 },
};

const isStandIn = ({ airframe }: ArenaRocket): boolean => airframe === STAND_IN_AIRFRAME;

function standInPlayer(row: RecordedBody, match: Match): Player {
  const { id, seat, health, contactId, facingX, facingY } = row;
  const identity = { id, seat, team: match.seat(seat).setup.team, health: health || 1 };
  const readiness = { isGunReady: row.isGunReady === 1, isDashReady: row.isDashReady === 1 };
  return { ...createPlayer(identity, row, { x: row.vx, y: row.vy }), contactId, facingX, facingY, ...readiness };
}

function standInRocket({ id, seat, owner, x, y, vx, vy }: RecordedBody, match: Match): ArenaRocket {
  const { team } = match.seat(seat).setup;
  const start = { id, owner, team, position: { x, y }, heading: atan2(vy, vx), speed: length(vx, vy) };
  const times = { launchTick: match.tick, shotTick: match.tick };
  return new FiredRocket(start, { seat, mod: "", airframe: STAND_IN_AIRFRAME, ...times, script: undefined });
}

/** A body goes straight on once the recording has run out, or once the original shot has disturbed it. */
function placeStandIns(match: Match, { disturbed }: RecordedShot, rows: RecordedBody[] | undefined): void {
  const isOffRecording = ({ id }: { id: number }): boolean => !rows || match.tick > (disturbed.get(id) ?? match.tick);
  const players = match.players.filter(isOffRecording);
  const rockets = match.rockets.filter((rocket) => !isStandIn(rocket) || isOffRecording(rocket));
  for (const player of players) planMove(player, match);
  match.flares = [];
  for (const row of rows ?? []) {
    if (isOffRecording(row)) continue;
    if (row.owner === NO_OWNER.flare) match.flares.push({ ...standInPlayer(row, match), endTick: match.tick + 1 });
    else if (row.owner !== NO_OWNER.player) rockets.push(standInRocket(row, match));
    // The recording may hold the next life of a player who, without the original shot, has not died.
    else if (!players.some(({ seat }) => seat === row.seat)) players.push(standInPlayer(row, match));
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
  match.mods.perception.useSample("rocket", match, shot.sample && { sample: shot.sample, latePoses: [] });
  const seat = Object.assign(match.seat(owner.seat), { player: owner });
  const { aim } = seat;

  const recorder = new FlightRecorder(match, { tracks: true, goal: { kind: "player" } });
  match.apply({ type: "shot", seat: owner.seat, mod: id, heading, aim });
  for (const event of match.events) recorder.recordEvent(event);
  for (const rocket of match.rockets) rocket.noiseKey = shot.id + rocket.salvo.index;
  match.lastId = Math.max(match.lastId, FIRST_SPARE_ID);
  const recording = readTicks(shot);
  while (recorder.isFlying) {
    const recorded = recording.next().value;
    Object.assign(aim, recorded?.aim);
    match.setTrigger(seat, shot.trigger[match.tick - shot.launchTick] ?? false);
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
