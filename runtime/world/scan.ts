/** `scan`: the enemies in a cone, nearest first. It is a best-first search of the spatial index. */
import type { BlockedBy } from "../../sdk/index.ts";
import { atan2, cos, sin } from "../common/math.ts";
import { KdNode } from "./body-tree.ts";
import { canSee, type Work } from "./raycast.ts";
import type { Observer } from "./subject.ts";
import type { Body } from "./types.ts";
import type { BodyKind, WorldView } from "./view.ts";

/** A cone includes its edge. This slack stops rounding from excluding a target that is exactly on the edge. */
const ANGLE_SLACK = 1e-12;
/** If a body's cosine is this close to the cone's, rounding could put it on either side, so its angle is measured. */
const COSINE_TOLERANCE = 1e-6;
/** With no more bodies than this, a linear search is faster than the spatial index. */
const FEW_BODIES = 24;
/** Queueing a candidate, or measuring its angle, takes about as long as this many sweeps. */
const QUEUE_WORK = 3;
const ANGLE_WORK = 6;

export interface ScanQuery {
  kind: BodyKind;
  range: number;
  halfAngle: number;
  blockedBy: BlockedBy;
  limit: number;
}

/** The angle between the observer's heading and the direction to the body, from 0 to π. */
export function angleOffNose({ x, y, forward }: Observer, body: Body): number {
  const dx = body.x - x;
  const dy = body.y - y;
  return atan2(Math.abs(forward.x * dy - forward.y * dx), forward.x * dx + forward.y * dy);
}

type Candidate = Body | KdNode<Body>;

/** Ordered by distance and then by id. A box never sorts after a body inside it, so bodies are popped in order. */
class MinHeap {
  size = 0;
  private readonly candidates: (Candidate | undefined)[] = [];
  private distances = new Float64Array(64);

  private isBefore(distance: number, candidate: Candidate, at: number): boolean {
    const other = this.distances[at] as number;
    return distance < other || (distance === other && candidate.id < (this.candidates[at] as Candidate).id);
  }

  private move(from: number, to: number): void {
    this.candidates[to] = this.candidates[from];
    this.distances[to] = this.distances[from] as number;
  }

  add(candidate: Candidate, distance: number): void {
    if (this.size === this.distances.length) {
      const grown = new Float64Array(this.size * 2);
      grown.set(this.distances);
      this.distances = grown;
    }
    let at = this.size++;
    for (; at > 0 && this.isBefore(distance, candidate, (at - 1) >> 1); at = (at - 1) >> 1)
      this.move((at - 1) >> 1, at);
    this.candidates[at] = candidate;
    this.distances[at] = distance;
  }

  takeNearest(): Candidate {
    const { candidates, distances } = this;
    const nearest = candidates[0] as Candidate;
    const last = --this.size;
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && this.isBefore(distances[child + 1] as number, candidates[child + 1] as Candidate, child))
        child++;
      if (this.isBefore(distances[last] as number, candidates[last] as Candidate, child)) break;
      this.move(child, at);
      at = child;
    }
    this.move(last, at);
    return nearest;
  }
}

/** Reuses its lists from one scan to the next, so that a scan allocates nothing. */
export class Scanner {
  /** The last scan's results are at the start of this list. Entries beyond the count that it returned are stale. */
  readonly found: Body[] = [];
  private readonly candidates = new MinHeap();
  private halfAngle = 0;
  private cosine = 1;
  private sine = 0;

  /** Returns the number of bodies found. Stops early if `work` runs out, because the hook is about to be stopped. */
  scan(view: WorldView, observer: Observer, query: ScanQuery, work: Work): number {
    const { candidates, found } = this;
    if (query.halfAngle !== this.halfAngle) {
      this.halfAngle = query.halfAngle;
      this.cosine = cos(query.halfAngle);
      this.sine = sin(query.halfAngle);
    }
    candidates.size = 0;
    const bodies = view.candidates(query.kind);
    if (bodies.length <= FEW_BODIES) this.addBodies(bodies, observer, query, work);
    else this.addBoxes(view.treeOf(query.kind).enemiesOf(observer.team), observer, query, work);

    let count = 0;
    while (candidates.size > 0 && count + 1 <= query.limit && work.left >= 0) {
      const candidate = candidates.takeNearest();
      work.left -= QUEUE_WORK;
      if (!(candidate instanceof KdNode)) {
        if (canSee(view, observer, candidate, query.blockedBy, work)) found[count++] = candidate;
      } else if (candidate.halves.length > 0) this.addBoxes(candidate.halves, observer, query, work);
      else this.addBodies(candidate.bodies, observer, query, work);
    }
    work.left -= count * ANGLE_WORK;
    return count;
  }

  private addBodies(bodies: readonly Body[], observer: Observer, query: ScanQuery, work: Work): void {
    const { x, y, team, forward } = observer;
    work.left -= bodies.length;
    for (const body of bodies) {
      if (body.team === team) continue;
      const dx = body.x - x;
      const dy = body.y - y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      const inside = forward.x * dx + forward.y * dy - this.cosine * distance;
      if (inside < -COSINE_TOLERANCE * distance || !(distance <= query.range)) continue;
      if (inside <= COSINE_TOLERANCE * distance) {
        work.left -= ANGLE_WORK;
        if (angleOffNose(observer, body) > query.halfAngle + ANGLE_SLACK) continue;
      }
      work.left -= QUEUE_WORK;
      this.candidates.add(body, distance);
    }
  }

  private addBoxes(boxes: readonly KdNode<Body>[], observer: Observer, query: ScanQuery, work: Work): void {
    work.left -= boxes.length * QUEUE_WORK;
    for (const box of boxes) {
      const distance = box.distanceFrom(observer.x, observer.y);
      if (distance <= query.range && !this.isOutsideCone(box, observer)) this.candidates.add(box, distance);
    }
  }

  /** A cone is the intersection of two half-planes, or their union when it is wider than 180°. */
  private isOutsideCone(box: KdNode<Body>, observer: Observer): boolean {
    const { cosine, sine } = this;
    const { x, y } = observer.forward;
    const pastEdgeA = isBehind(box, observer, x * sine + y * cosine, y * sine - x * cosine);
    const pastEdgeB = isBehind(box, observer, x * sine - y * cosine, y * sine + x * cosine);
    return cosine > 0 ? pastEdgeA || pastEdgeB || isBehind(box, observer, x, y) : pastEdgeA && pastEdgeB;
  }
}

/** Whether the whole box is behind the line through the observer with this normal, by more than rounding error. */
function isBehind(box: KdNode<Body>, { x, y }: Observer, normalX: number, normalY: number): boolean {
  const dx = (normalX > 0 ? box.right : box.left) - x;
  const dy = (normalY > 0 ? box.bottom : box.top) - y;
  const size = Math.abs(dx) + Math.abs(dy) + (box.right - box.left) + (box.bottom - box.top);
  return dx * normalX + dy * normalY < -COSINE_TOLERANCE * size;
}
