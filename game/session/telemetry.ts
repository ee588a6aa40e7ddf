/** What the page is told about the rocket that it follows. Nothing here changes the match. */

import { commandedAccel, findById } from "#runtime";
import type { Match } from "../sim/match.ts";
import { DT } from "../sim/rules.ts";
import type { ArenaRocket } from "../sim/state.ts";
import type { Belief, RocketTelemetry, SeekerTelemetry } from "./frame.ts";

function seekerOf({ mods, players, rockets, flares }: Match, rocket: ArenaRocket): SeekerTelemetry | undefined {
  const [seekers, rules] = [mods.perception.seekers.rocket, mods.perception.rules?.rocket];
  if (!seekers || !rules) return undefined;
  const contacts = [...seekers.contactsOf(rocket.id, "player"), ...seekers.contactsOf(rocket.id, "rocket")];
  const beliefs = contacts.map(({ sourceId, x, y, vx, vy, positionNoise: noise }): Belief => {
    const flare = findById(flares, sourceId);
    const body = flare ?? findById(players, sourceId) ?? findById(rockets, sourceId);
    return { x, y, vx, vy, noise, isFlare: flare !== undefined, truth: body && { x: body.x, y: body.y } };
  });
  const { x, y, forward } = rocket;
  const { range, halfAngle } = rules;
  return { apex: { x, y }, forward: { ...forward }, range, halfAngle, seenAt: seekers.sample.time, beliefs };
}

export function telemetryOf(match: Match, id: number): RocketTelemetry | undefined {
  const { rockets, mods } = match;
  const rocket = findById(rockets, id);
  if (!rocket) return undefined;
  const { mod, age, speed, command, acceleration } = rocket;
  // The sim applied the command before the rocket turned and moved, so undo both to measure it from the same state.
  const [vx, vy] = [rocket.vx - acceleration.x * DT, rocket.vy - acceleration.y * DT];
  const earlierSpeed = Math.hypot(vx, vy) || 1;
  const earlier = {
    ...rocket,
    x: rocket.x - rocket.vx * DT,
    y: rocket.y - rocket.vy * DT,
    forward: { x: vx / earlierSpeed, y: vy / earlierSpeed },
  };
  return {
    rocket: id,
    mod,
    age,
    speed,
    command: rocket.isStuck ? "stuck" : command.kind,
    commanded: commandedAccel(earlier, DT),
    achieved: Math.hypot(acceleration.x, acceleration.y),
    maxAccel: rocket.airframe.limits.maxAccel,
    ops: mods.opsOf(rocket),
    plots: mods.plotsOf(rocket),
    seeker: seekerOf(match, rocket),
  };
}
