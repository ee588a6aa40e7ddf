/** What the page is told about the rocket or pilot that it follows. Nothing here changes the match. */

import { commandedAccel, findById } from "#runtime";
import type { Match } from "../sim/match.ts";
import { DT } from "../sim/rules.ts";
import type { ArenaPilot, ArenaRocket } from "../sim/state.ts";
import { type Belief, isPilotId, type RocketTelemetry, type SeekerTelemetry, type Telemetry } from "./frame.ts";

export type ArenaSubject = ArenaRocket | ArenaPilot;

export const isPilot = (subject: ArenaSubject): subject is ArenaPilot => isPilotId(subject.id);

export function findSubject({ rockets, seats }: Match, id: number): ArenaSubject | undefined {
  return isPilotId(id) ? seats.find(({ pilot }) => pilot?.id === id)?.pilot : findById(rockets, id);
}

function seekerOf({ mods, players, rockets, flares }: Match, subject: ArenaSubject): SeekerTelemetry | undefined {
  const kind = isPilot(subject) ? "pilot" : "rocket";
  const [seekers, rules] = [mods.perception.seekers[kind], mods.perception.rules?.[kind]];
  if (!seekers || !rules) return undefined;
  const contacts = [...seekers.contactsOf(subject.id, "player"), ...seekers.contactsOf(subject.id, "rocket")];
  const beliefs = contacts.map(({ sourceId, owner, x, y, vx, vy, positionNoise: noise }): Belief => {
    const flare = findById(flares, sourceId);
    const body = flare ?? findById(players, sourceId) ?? findById(rockets, sourceId);
    const [isFlare, isRocket] = [flare !== undefined, owner !== undefined];
    return { x, y, vx, vy, noise, isFlare, isRocket, truth: body && { x: body.x, y: body.y } };
  });
  const { x, y, forward } = subject;
  const { range, halfAngle } = rules;
  return { apex: { x, y }, forward: { ...forward }, range, halfAngle, seenAt: seekers.sample.time, beliefs };
}

function steeringOf(rocket: ArenaRocket): Pick<RocketTelemetry, "command" | "commanded" | "achieved" | "maxAccel"> {
  const { command, acceleration } = rocket;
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
    command: rocket.isStuck ? "stuck" : command.kind,
    commanded: commandedAccel(earlier, DT),
    achieved: Math.hypot(acceleration.x, acceleration.y),
    maxAccel: rocket.airframe.limits.maxAccel,
  };
}

export function telemetryOf(match: Match, id: number): Telemetry | undefined {
  const subject = findSubject(match, id);
  if (!subject) return undefined;
  const { mods, time } = match;
  const seeker = seekerOf(match, subject);
  const common = { id, mod: subject.mod, ops: mods.opsOf(subject), plots: mods.plotsOf(subject), seeker };
  if (!isPilot(subject))
    return { ...common, kind: "rocket", time: subject.age, speed: subject.speed, ...steeringOf(subject) };
  const { seat, health, vx, vy } = subject.body;
  const { input } = match.seat(seat);
  const readyIn = { ...subject.readyIn };
  return {
    ...common,
    kind: "pilot",
    time,
    speed: Math.hypot(vx, vy),
    seat,
    health: Math.max(0, health),
    input,
    readyIn,
  };
}
