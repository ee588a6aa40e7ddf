/** Flies a recorded shot again, in a sandbox of its own, past bodies that move as they did. */

import type { CompiledMod } from "../../runtime/loader/mod.ts";
import type { ParamValues } from "../../runtime/loader/params.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import { ModHost } from "../../runtime/scheduler/mod-runtime.ts";
import type { Body, EndReason, Point } from "../../runtime/world/types.ts";
import { resolveImpacts } from "../sim/blasts.ts";
import { Crowd } from "../sim/broad-phase.ts";
import { steerAndCollide } from "../sim/collisions.ts";
import { planMove } from "../sim/movement.ts";
import { clampAirframe, DT, PLAYER_RADIUS, toSeconds } from "../sim/rules.ts";
import { createSalvo } from "../sim/salvo.ts";
import type { Airspace, ArenaRocket, Player } from "../sim/state.ts";
import { type Approach, closerApproach } from "./flight-recorder.ts";
import { type RecordedShot, ROW } from "./shot-recorder.ts";

export interface Contender {
  readonly mod: CompiledMod;
  readonly values: ParamValues;
}

/** The figures are those of the salvo's best rocket. */
export interface Ghost {
  /** One for each rocket, as x and y in turn. */
  readonly paths: number[][];
  readonly end: EndReason;
  readonly victim: string | null;
  readonly time: number;
  readonly approach: Approach | null;
  readonly fault: string | null;
}

/** The recording's bodies, tick by tick. Where it has nothing to say, they go straight on. */
class Puppets {
  readonly aim: Point = { x: 0, y: 0 };
  bodies: Player[] = [];
  private readonly shot: RecordedShot;
  private offset = 0;

  constructor(shot: RecordedShot) {
    this.shot = shot;
  }

  advance(tick: number): void {
    const { ticks, disturbed, setup } = this.shot;
    const hasEnded = this.offset >= ticks.length;
    const isLoose = ({ id }: Body): boolean => hasEnded || tick > (disturbed.get(id) ?? tick);
    const loose = this.bodies.filter(isLoose).map((body) => {
      const next = {
        ...body,
        x: body.x + body.vx * DT,
        y: body.y + body.vy * DT,
        shove: { x: 0, y: 0 },
        health: body.health || 1,
      };
      if (body.owner === undefined) planMove(next, setup);
      return next;
    });
    const isStandIn = (body: Player): boolean =>
      loose.some((other) => other.id === body.id || (!other.owner && !body.owner && other.seat === body.seat));
    this.bodies = [...loose, ...(hasEnded ? [] : this.readTick().filter((body) => !isStandIn(body)))].sort(
      (a, b) => a.id - b.id,
    );
  }

  private readTick(): Player[] {
    const { ticks, setup } = this.shot;
    const [aimX = 0, aimY = 0, count = 0] = ticks.subarray(this.offset, this.offset + 3);
    Object.assign(this.aim, { x: aimX, y: aimY });
    const first = this.offset + 3;
    this.offset = first + count * ROW.length;
    return Array.from({ length: count }, (_, index) => {
      const at = (column: number): number => ticks[first + index * ROW.length + column] ?? 0;
      const [seat, owner, vx, vy] = [at(ROW.seat), at(ROW.owner), at(ROW.vx), at(ROW.vy)];
      const kind = owner ? { owner, radius: 0 } : { radius: PLAYER_RADIUS };
      const body = {
        id: at(ROW.id),
        team: setup.seats[seat]?.team ?? "",
        x: at(ROW.x),
        y: at(ROW.y),
        vx,
        vy,
        health: at(ROW.health) || 1,
      };
      return { ...body, ...kind, seat, drive: { x: vx, y: vy }, shove: { x: 0, y: 0 } };
    });
  }
}

/** A new version may fire a bigger salvo than the ids that were set aside for the old one. */
const SPARE_IDS_FROM = 2_000_000_000;

export function refly(engine: Engine, shot: RecordedShot, { mod, values }: Contender): Ghost {
  const { setup, seat, heading, launchTick } = shot;
  const { id } = mod.source;
  const host = new ModHost(engine, { seed: setup.seed, budget: setup.rules });
  host.load(mod);
  host.setParams(id, values);
  const puppets = new Puppets(shot);
  const airframe = clampAirframe(host.airframe(id), setup.rules);
  const firstId = airframe.salvo > 1 ? SPARE_IDS_FROM : shot.firstId;
  const salvo = createSalvo({ seat, mod: id, heading, aim: puppets.aim }, shot.owner, airframe, firstId, launchTick);
  const flights = salvo.map((rocket) => {
    host.launch(id, rocket);
    const result: { end: EndReason; victim: string | null; approach: Approach | null } = {
      end: "expired",
      victim: null,
      approach: null,
    };
    return { rocket, path: [rocket.x, rocket.y], result };
  });

  let flying = flights;
  for (let tick = launchTick; flying.length > 0; tick++) {
    puppets.advance(tick);
    const players = puppets.bodies.filter(({ owner }) => owner === undefined);
    // The sim asks no more of another's rocket than that it be a body.
    const others = puppets.bodies.filter(({ owner }) => owner !== undefined) as unknown as ArenaRocket[];
    const rockets = [...others, ...flying.map(({ rocket }) => rocket)].sort((a, b) => a.id - b.id);
    const view: Airspace = {
      ...setup,
      tick,
      time: toSeconds(tick),
      dt: DT,
      limits: setup.rules,
      players,
      rockets,
    };
    host.guide(view);
    const crowd = new Crowd(view);
    const own = flying.map(({ rocket }) => rocket);
    const endings = resolveImpacts(steerAndCollide(own, view, crowd), view, crowd, []);
    flying = flying.filter(({ rocket, path, result }) => {
      const ending = endings.get(rocket);
      const flown = ending?.fraction ?? 1;
      const targets = (airframe.fuseOn === "rocket" ? others : players).map((body) => ({ body, x: body.x, y: body.y }));
      result.approach = closerApproach(result.approach, { body: rocket, x: rocket.x, y: rocket.y }, flown, targets);
      rocket.x += rocket.vx * DT * flown;
      rocket.y += rocket.vy * DT * flown;
      rocket.age = toSeconds(tick - launchTick + flown);
      path.push(rocket.x, rocket.y);
      if (!ending) return true;
      const hurt = players.find((player) => player === ending.victim);
      Object.assign(result, {
        end: ending.reason,
        victim: hurt ? setup.seats[hurt.seat]?.name : ending.victim && "a rocket",
      });
      host.end(rocket, ending);
      return false;
    });
    host.finish(view);
  }

  const fault = host.mod(id)?.faults[0]?.message ?? null;
  host.close();
  const best = flights.reduce((a, b) =>
    (b.result.approach?.distance ?? 0) < (a.result.approach?.distance ?? 0) ? b : a,
  );
  return { ...best.result, time: best.rocket.age, paths: flights.map(({ path }) => path), fault };
}
