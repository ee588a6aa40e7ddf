/** The arena's side of a pilot: what it is shown of its player, and the input that its commands come to. */

import { clamp, type ModRuntime, type ParamValues, type Point, releaseControls } from "#runtime";
import { MAX_COORDINATE } from "../map.ts";
import { disguiseFlares } from "../players/flares.ts";
import { toSeconds } from "../rules.ts";
import type { Control, PilotControl, PlayerInput } from "../setup.ts";
import type { ArenaPilot, MatchWorld, Seat } from "../state.ts";

/** A person's crosshair cannot be farther out than this either. */
const MAX_AIM = 2 * MAX_COORDINATE;

/** Bodies have positive ids, so a pilot's is never one of theirs. It lasts through the seat's lives. */
export const pilotIdOf = (seat: number): number => -1 - seat;

function createPilot({ index, setup, player, aim }: Seat, control: PilotControl): ArenaPilot {
  const { mod, weapon = mod, params } = control;
  // A crosshair that has never been placed is at the origin, which would say nothing of the way that the player faces.
  const isAimed = aim.x !== 0 || aim.y !== 0;
  const start: Point = isAimed ? aim : { x: player.x + 100 * player.facingX, y: player.y + 100 * player.facingY };
  const buttons = { trigger: false, fire: false, dash: false, gun: false, flare: false };
  return {
    id: pilotIdOf(index),
    mod,
    weapon,
    params,
    team: setup.team,
    x: player.x,
    y: player.y,
    forward: { x: player.facingX, y: player.facingY },
    body: player,
    rocketSpeed: 0,
    readyIn: { fire: 0, dash: 0, gun: 0, flare: 0 },
    controls: { moveX: 0, moveY: 0, aimX: start.x, aimY: start.y, ...buttons },
  };
}

const isSamePilot = (pilot: ArenaPilot, { mod, weapon = mod, params }: PilotControl): boolean =>
  pilot.mod === mod && pilot.weapon === weapon && JSON.stringify(pilot.params) === JSON.stringify(params);

/** The params of the shots that a pilot fires. Another mod's rockets have no use for the pilot's. */
export const shotParamsOf = ({ mod, weapon, params }: ArenaPilot): ParamValues | undefined =>
  weapon === mod ? params : undefined;

/** Gives the seat the pilot that `control` names, or none. A pilot that it has already goes on, with its state. */
export function assignPilot(seat: Seat, control: Control, mods: ModRuntime): void {
  const { pilot } = seat;
  const wanted = control.type === "pilot" ? control : undefined;
  if (pilot && wanted && pilot.team === seat.setup.team && isSamePilot(pilot, wanted)) return;
  if (pilot) mods.removePilot(pilot);
  seat.pilot = wanted && createPilot(seat, wanted);
  if (seat.pilot) mods.addPilot(seat.pilot.mod, seat.pilot, seat.pilot.params);
}

export function copyPilot(pilot: ArenaPilot, body: ArenaPilot["body"]): ArenaPilot {
  const { forward, readyIn, controls } = pilot;
  return { ...pilot, body, forward: { ...forward }, readyIn: { ...readyIn }, controls: { ...controls } };
}

function showPlayer(pilot: ArenaPilot, seat: Seat, world: MatchWorld): void {
  const { player } = seat;
  const { readyIn, forward } = pilot;
  const until = (tick: number): number => toSeconds(Math.max(0, tick - world.tick));
  if (player.health <= 0) releaseControls(pilot);
  pilot.body = player;
  pilot.x = player.x;
  pilot.y = player.y;
  forward.x = player.facingX;
  forward.y = player.facingY;
  pilot.rocketSpeed = world.airframeOf(pilot.weapon, shotParamsOf(pilot)).speed;
  readyIn.fire = until(seat.readyAt);
  readyIn.dash = until(seat.dashAt);
  readyIn.gun = until(seat.gunAt);
  readyIn.flare = world.limits.flareLifetime > 0 ? until(seat.flareAt) : Number.POSITIVE_INFINITY;
}

/** Returns the input for this tick, and ends the presses, which last for one. */
function takeInput({ controls, weapon }: ArenaPilot, holdsFire: boolean): PlayerInput {
  const { moveX, moveY, aimX, aimY, trigger, fire, dash, gun, flare } = controls;
  // The movement code squares a direction's length, which a huge one would overflow.
  const scale = Math.max(1, Math.abs(moveX), Math.abs(moveY));
  controls.fire = controls.dash = controls.gun = controls.flare = false;
  return {
    moveX: moveX / scale,
    moveY: moveY / scale,
    aimX: clamp(aimX, -MAX_AIM, MAX_AIM),
    aimY: clamp(aimY, -MAX_AIM, MAX_AIM),
    fire: fire && !holdsFire,
    dash,
    gun: gun && !holdsFire,
    trigger,
    flare,
    pilot: false,
    mod: weapon,
  };
}

/** Runs the pilots' phase, and sets the input of each seat that has a pilot. A match with none skips the phase. */
export function runPilots(seats: readonly Seat[], world: MatchWorld, mods: ModRuntime): void {
  let isAnyPiloted = false;
  for (const seat of seats) {
    if (!seat.pilot) continue;
    isAnyPiloted = true;
    showPlayer(seat.pilot, seat, world);
  }
  if (!isAnyPiloted) return;
  for (const seat of seats) disguiseFlares(world.flares, seat);
  mods.runPilots(world);
  for (const seat of seats)
    if (seat.pilot) seat.input = takeInput(seat.pilot, world.ceasefire && seat.setup.control.type === "pilot");
}
