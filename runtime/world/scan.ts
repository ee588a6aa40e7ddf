/** `rocket.scan`: the enemies in a cone, nearest first. It is answered here, where geometry is cheap. */
import type { BlockedBy } from "../../sdk/index.ts";
import { atan2, cos, sin } from "../common/math.ts";
import { type BodyTree, Box } from "./body-tree.ts";
import { canSee, type Work } from "./raycast.ts";
import type { Body, Rocket, World } from "./types.ts";

/** Keeps "inclusive" true of a target placed exactly on the edge of a cone, whatever the rounding. */
const ANGLE_SLACK = 1e-12;
/** A cosine this near to the cone's own does not settle which side of the edge a body is on. */
const COSINE_DOUBT = 1e-6;
/** With no more bodies than this, sorting them into boxes would not pay. */
const FEW_BODIES = 24;
/** Queueing a candidate, or measuring its angle, takes about as long as this many sweeps. */
const QUEUE_WORK = 3;
const ANGLE_WORK = 6;

export interface ScanQuery {
  kind: "player" | "rocket";
  range: number;
  halfAngle: number;
  blockedBy: BlockedBy;
  limit: number;
}

/** One moment's world, with its bodies to hand. */
export interface Sky {
  readonly world: World;
  readonly players: BodyTree;
  readonly rockets: BodyTree;
}

/** Unsigned. */
export function angleOffNose({ x, y, forward }: Rocket, body: Body): number {
  const dx = body.x - x;
  const dy = body.y - y;
  return atan2(Math.abs(forward.x * dy - forward.y * dx), forward.x * dx + forward.y * dy);
}

type Lead = Body | Box<Body>;

/** A binary heap. A box comes no later than any body in it, so bodies come out by distance and then by id. */
class Leads {
  size = 0;
  private readonly leads: (Lead | undefined)[] = [];
  private distances = new Float64Array(64);

  private isBefore(distance: number, lead: Lead, at: number): boolean {
    const others = this.distances[at] as number;
    return distance < others || (distance === others && lead.id < (this.leads[at] as Lead).id);
  }

  private move(from: number, to: number): void {
    this.leads[to] = this.leads[from];
    this.distances[to] = this.distances[from] as number;
  }

  add(lead: Lead, distance: number): void {
    if (this.size === this.distances.length) {
      const grown = new Float64Array(this.size * 2);
      grown.set(this.distances);
      this.distances = grown;
    }
    let at = this.size++;
    for (; at > 0 && this.isBefore(distance, lead, (at - 1) >> 1); at = (at - 1) >> 1) this.move((at - 1) >> 1, at);
    this.leads[at] = lead;
    this.distances[at] = distance;
  }

  takeNearest(): Lead {
    const { leads, distances } = this;
    const nearest = leads[0] as Lead;
    const last = --this.size;
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && this.isBefore(distances[child + 1] as number, leads[child + 1] as Lead, child)) child++;
      if (this.isBefore(distances[last] as number, leads[last] as Lead, child)) break;
      this.move(child, at);
      at = child;
    }
    this.move(last, at);
    return nearest;
  }
}

/** It keeps its lists from one scan to the next, so that a scan makes no objects. */
export class Scanner {
  /** What the last scan found is at the start of this. */
  readonly seen: Body[] = [];
  private readonly leads = new Leads();
  private halfAngle = 0;
  private cosine = 1;
  private sine = 0;

  /** Returns how many it found. It stops once the work runs out, since the call that asked is about to be stopped. */
  scan(sky: Sky, rocket: Rocket, query: ScanQuery, work: Work): number {
    const { leads, seen } = this;
    const { world } = sky;
    if (query.halfAngle !== this.halfAngle) {
      this.halfAngle = query.halfAngle;
      this.cosine = cos(query.halfAngle);
      this.sine = sin(query.halfAngle);
    }
    leads.size = 0;
    const isPlayers = query.kind === "player";
    const bodies = isPlayers ? world.players : world.rockets;
    if (bodies.length <= FEW_BODIES) this.addBodies(bodies, rocket, query, work);
    else this.addBoxes((isPlayers ? sky.players : sky.rockets).enemiesOf(rocket.team), rocket, query, work);

    let count = 0;
    while (leads.size > 0 && count + 1 <= query.limit && work.left >= 0) {
      const lead = leads.takeNearest();
      work.left -= QUEUE_WORK;
      if (!(lead instanceof Box)) {
        if (canSee(world, rocket, lead, query.blockedBy, work)) seen[count++] = lead;
      } else if (lead.halves.length > 0) this.addBoxes(lead.halves, rocket, query, work);
      else this.addBodies(lead.bodies, rocket, query, work);
    }
    work.left -= count * ANGLE_WORK;
    return count;
  }

  private addBodies(bodies: readonly Body[], rocket: Rocket, query: ScanQuery, work: Work): void {
    const { x, y, team, forward } = rocket;
    work.left -= bodies.length;
    for (const body of bodies) {
      if (body.team === team) continue;
      const dx = body.x - x;
      const dy = body.y - y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (!(distance <= query.range)) continue;
      const inside = forward.x * dx + forward.y * dy - this.cosine * distance;
      if (inside < -COSINE_DOUBT * distance) continue;
      if (inside <= COSINE_DOUBT * distance) {
        work.left -= ANGLE_WORK;
        if (angleOffNose(rocket, body) > query.halfAngle + ANGLE_SLACK) continue;
      }
      work.left -= QUEUE_WORK;
      this.leads.add(body, distance);
    }
  }

  private addBoxes(boxes: readonly Box<Body>[], rocket: Rocket, query: ScanQuery, work: Work): void {
    work.left -= boxes.length * QUEUE_WORK;
    for (const box of boxes) {
      const distance = box.distanceFrom(rocket.x, rocket.y);
      if (distance <= query.range && !this.isOutsideCone(box, rocket)) this.leads.add(box, distance);
    }
  }

  /** A cone is what lies inside both its edges; or, when it is over half a turn wide, inside either. */
  private isOutsideCone(box: Box<Body>, rocket: Rocket): boolean {
    const { cosine, sine } = this;
    const { x, y } = rocket.forward;
    const pastOne = isBehind(box, rocket, x * sine + y * cosine, y * sine - x * cosine);
    const pastOther = isBehind(box, rocket, x * sine - y * cosine, y * sine + x * cosine);
    return cosine > 0 ? pastOne || pastOther || isBehind(box, rocket, x, y) : pastOne && pastOther;
  }
}

/** Whether all of a box is well behind the line through the rocket that has this normal. */
function isBehind(box: Box<Body>, { x, y }: Rocket, normalX: number, normalY: number): boolean {
  const dx = (normalX > 0 ? box.right : box.left) - x;
  const dy = (normalY > 0 ? box.bottom : box.top) - y;
  const size = Math.abs(dx) + Math.abs(dy) + (box.right - box.left) + (box.bottom - box.top);
  return dx * normalX + dy * normalY < -COSINE_DOUBT * size;
}
