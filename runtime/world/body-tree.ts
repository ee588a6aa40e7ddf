/**
 * A spatial index of the bodies at one moment: a lazily built k-d tree for each team. A node is split only when a query
 * first enters it, so a few queries cost about one pass over the bodies, and many cost O(log n) each. A split depends
 * only on the node's own bodies, so no query changes the work that another is charged for.
 */
import type { Body } from "./types.ts";

const LEAF_BODIES = 8;

/** A node of the k-d tree, with the bounding box of its bodies' centres. */
export class KdNode<Member extends Body> {
  /** The lowest id in the box. It is the first body's id, because bodies stay in id order. */
  readonly id: number;
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  private children: readonly KdNode<Member>[] | undefined = undefined;

  constructor(readonly bodies: readonly Member[]) {
    let [left, top, right, bottom] = [1 / 0, 1 / 0, -1 / 0, -1 / 0];
    for (const { x, y } of bodies) {
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < top) top = y;
      if (y > bottom) bottom = y;
    }
    this.id = bodies[0]?.id ?? 0;
    this.left = left;
    this.top = top;
    this.right = right;
    this.bottom = bottom;
  }

  /** The two child nodes, or an empty list for a leaf. */
  get halves(): readonly KdNode<Member>[] {
    this.children ??= this.bodies.length > LEAF_BODIES ? this.split() : [];
    return this.children;
  }

  private split(): KdNode<Member>[] {
    const isWide = this.right - this.left > this.bottom - this.top;
    const middle = isWide ? (this.left + this.right) / 2 : (this.top + this.bottom) / 2;
    const low: Member[] = [];
    const high: Member[] = [];
    for (const body of this.bodies) ((isWide ? body.x : body.y) < middle ? low : high).push(body);
    if (low.length > 0 && high.length > 0) return [new KdNode(low), new KdNode(high)];
    // The bodies all have the same position, as a salvo does at launch, so the list is split by count.
    const half = this.bodies.length >> 1;
    return [new KdNode(this.bodies.slice(0, half)), new KdNode(this.bodies.slice(half))];
  }

  /** A lower bound on the distance to any body in the box. The bound holds despite floating-point rounding. */
  distanceFrom(x: number, y: number): number {
    const dx = x < this.left ? this.left - x : x > this.right ? x - this.right : 0;
    const dy = y < this.top ? this.top - y : y > this.bottom ? y - this.bottom : 0;
    return Math.sqrt(dx * dx + dy * dy);
  }

  gather(x: number, y: number, range: number, found: Member[]): void {
    if (this.distanceFrom(x, y) > range) return;
    const { halves } = this;
    for (const half of halves) half.gather(x, y, range, found);
    if (halves.length === 0) for (const body of this.bodies) found.push(body);
  }
}

function teamsOf(bodies: readonly Body[]): Set<string> {
  const teams = new Set<string>();
  let last: string | undefined;
  for (const { team } of bodies) {
    if (team !== last) teams.add(team);
    last = team;
  }
  return teams;
}

/** A tree is valid only until one of its bodies moves. */
export class BodyTree<Member extends Body = Body> {
  private teams: Set<string> | undefined = undefined;
  /** Both maps are made on first use, since every tick makes several trees and a small match searches none. */
  private boxes: Map<string, KdNode<Member>> | undefined = undefined;
  private enemies: Map<string, KdNode<Member>[]> | undefined = undefined;

  constructor(private readonly bodies: readonly Member[]) {}

  /** Returns the root node of one team's tree. */
  boxOf(team: string): KdNode<Member> {
    this.boxes ??= new Map();
    const box = this.boxes.get(team) ?? new KdNode(this.bodies.filter((body) => body.team === team));
    this.boxes.set(team, box);
    return box;
  }

  /** Returns the root node of every other team's tree. */
  enemiesOf(team: string): readonly KdNode<Member>[] {
    this.enemies ??= new Map();
    const known = this.enemies.get(team);
    if (known) return known;
    this.teams ??= teamsOf(this.bodies);
    const boxes: KdNode<Member>[] = [];
    for (const other of this.teams) if (other !== team) boxes.push(this.boxOf(other));
    this.enemies.set(team, boxes);
    return boxes;
  }

  /** Returns every enemy within `range`, in no particular order. Some enemies beyond `range` may be included. */
  enemiesNear(team: string, x: number, y: number, range: number): Member[] {
    const found: Member[] = [];
    for (const box of this.enemiesOf(team)) box.gather(x, y, range, found);
    return found;
  }
}
