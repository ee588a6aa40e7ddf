/** Saves a match between two ticks as plain data. A restored match continues exactly as the original does. */

import { type Engine, Hash, type LogLine, type RuntimeSnapshot, type Subject } from "#runtime";
import { copyPilot } from "./controllers/pilots.ts";
import { Match } from "./match.ts";
import { copyPlayer } from "./players/player.ts";
import { FiredRocket } from "./rockets/salvo.ts";
import type { Button, MatchSetup } from "./setup.ts";
import type { ArenaRocket, Flare, Seat } from "./state.ts";

interface SeatSnapshot extends Omit<Seat, "setup" | "controller" | "random" | "pressed"> {
  readonly random: number;
  readonly pressed: readonly Button[];
  readonly memory: object;
  /** The fields of the controller's memory that refer to a living player, each with that player's seat. */
  readonly follows: readonly (readonly [field: string, seat: number])[];
}

interface RocketSnapshot extends Omit<ArenaRocket, "ownLimits" | "onWall"> {
  /** Whether the rocket's `aim` is the same object as its owner's crosshair. */
  readonly followsAim: boolean;
}

export interface MatchSnapshot extends Pick<Match, "tick" | "lastId" | "ceasefire" | "isOver"> {
  /** The match's setup, with the seats' current occupants in place of the original ones. */
  readonly setup: MatchSetup;
  readonly runningHash: readonly [number, number];
  readonly random: number;
  readonly pickups: readonly number[];
  readonly seats: readonly SeatSnapshot[];
  /** The seats of the living players, in order of player id. */
  readonly living: readonly number[];
  readonly rockets: readonly RocketSnapshot[];
  readonly awaitingEnd: readonly RocketSnapshot[];
  readonly flares: readonly Flare[];
  readonly runtime: RuntimeSnapshot;
}

function saveSeat({ setup: _, controller, random, pressed, player, aim, ...plain }: Seat, match: Match): SeatSnapshot {
  const follows = Object.entries(controller.memory ?? {}).flatMap(([field, value]) => {
    const followed = match.players.find((other) => other === value);
    return followed ? [[field, followed.seat] as const] : [];
  });
  const body = copyPlayer(player);
  return {
    ...plain,
    player: body,
    pilot: plain.pilot && copyPilot(plain.pilot, body),
    aim: { ...aim },
    random: random.counter,
    pressed: [...pressed],
    memory: { ...controller.memory },
    follows,
  };
}

function saveRocket(rocket: ArenaRocket, match: Match): RocketSnapshot {
  const { forward, acceleration, command, aim } = rocket;
  return {
    ...rocket,
    forward: { ...forward },
    acceleration: { ...acceleration },
    command: { ...command },
    aim: { ...aim },
    followsAim: aim === match.seat(rocket.seat).aim,
  };
}

export function saveMatch(match: Match): MatchSnapshot {
  const { tick, lastId, ceasefire, isOver, seats, mods } = match;
  return {
    tick,
    lastId,
    ceasefire,
    isOver,
    setup: { ...match.setup, seats: seats.map(({ setup }) => setup) },
    runningHash: match.runningHash.save(),
    random: match.random.counter,
    pickups: match.pickups.map(({ readyAt }) => readyAt),
    seats: seats.map((seat) => saveSeat(seat, match)),
    living: match.players.map(({ seat }) => seat),
    rockets: match.rockets.map((rocket) => saveRocket(rocket, match)),
    awaitingEnd: mods.awaitingEnd.map((rocket) => saveRocket(rocket as ArenaRocket, match)),
    flares: match.flares.map((flare) => ({ ...flare })),
    runtime: mods.snapshot(),
  };
}

function restoreSeats(match: Match, saved: readonly SeatSnapshot[]): void {
  for (const { random, pressed, memory: _, follows: __, player, aim, ...plain } of saved) {
    const seat = match.seat(plain.index);
    Object.assign(seat, plain, { player: copyPlayer(player), aim: { ...aim }, pressed: new Set(pressed) });
    seat.pilot = plain.pilot && copyPilot(plain.pilot, seat.player);
    seat.random.counter = random;
  }
  for (const { index, memory, follows } of saved) {
    const followed = Object.fromEntries(follows.map(([field, seat]) => [field, match.seat(seat).player]));
    Object.assign(match.seat(index).controller.memory ?? {}, memory, followed);
  }
}

/** Uses the same constructor as a launch does, so that restored and launched rockets share a V8 hidden class. */
function restoreRocket(saved: RocketSnapshot, match: Match): ArenaRocket {
  const { followsAim, forward, acceleration, command, aim, ...plain } = saved;
  const start = { ...plain, position: plain, heading: 0, aim: followsAim ? match.seat(plain.seat).aim : { ...aim } };
  const rocket = Object.assign(new FiredRocket(start, plain), plain);
  Object.assign(rocket.forward, forward);
  Object.assign(rocket.acceleration, acceleration);
  Object.assign(rocket.command, command);
  return rocket;
}

export function restoreMatch(engine: Engine, saved: MatchSnapshot, onLog?: (line: LogLine) => void): Match {
  const { tick, lastId, ceasefire, isOver } = saved;
  const match = Object.assign(new Match(engine, saved.setup, onLog), { tick, lastId, ceasefire, isOver });
  match.runningHash.restore(saved.runningHash);
  match.random.counter = saved.random;
  for (const [index, pickup] of match.pickups.entries()) pickup.readyAt = saved.pickups[index] ?? 0;
  restoreSeats(match, saved.seats);
  match.players = saved.living.map((seat) => match.seat(seat).player);
  match.rockets = saved.rockets.map((rocket) => restoreRocket(rocket, match));
  match.flares = saved.flares.map((flare) => ({ ...flare }));
  const awaitingEnd = saved.awaitingEnd.map((rocket) => restoreRocket(rocket, match));
  const pilots = match.seats.flatMap(({ pilot }) => pilot ?? []);
  const byId = new Map([...match.rockets, ...awaitingEnd, ...pilots].map((subject) => [subject.id, subject]));
  match.mods.restore(saved.runtime, match, (id) => byId.get(id) as Subject);
  return match;
}

/**
 * A checksum for desync detection. It includes op counts, so it catches a diverged sandbox before any rocket strays.
 */
export function checksumOf(match: Match): number {
  const sum = new Hash().text(match.hash).number(match.mods.totalOps);
  for (const { frags } of match.seats) sum.word(frags);
  return sum.toWord();
}
