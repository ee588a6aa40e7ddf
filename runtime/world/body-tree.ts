/**
 * Bodies sorted into boxes by team and place, as they stand at one moment. A box is split only when a
 * question first reaches into it, so a few questions cost one pass and many cost a logarithm each.
 * How a box splits depends on nothing but what is in it, so no question changes the work of another.
 */
import type { Body } from "./types.ts";

const LEAF_BODIES = 8;

export class Box<Member extends Body> {
  /** The least, since bodies stay in id order. */
  readonly id: number;
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  private split: readonly Box<Member>[] | undefined = undefined;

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

  /** Two, or none for a leaf. */
  get halves(): readonly Box<Member>[] {
    this.split ??= this.bodies.length > LEAF_BODIES ? this.halve() : [];
    return this.split;
  }

  private halve(): Box<Member>[] {
    const isWide = this.right - this.left > this.bottom - this.top;
    const middle = isWide ? (this.left + this.right) / 2 : (this.top + this.bottom) / 2;
    const low: Member[] = [];
    const high: Member[] = [];
    for (const body of this.bodies) ((isWide ? body.x : body.y) < middle ? low : high).push(body);
    if (low.length > 0 && high.length > 0) return [new Box(low), new Box(high)];
    // They are all in one place, as a salvo is at launch.
    const half = this.bodies.length >> 1;
    return [new Box(this.bodies.slice(0, half)), new Box(this.bodies.slice(half))];
  }

  /** Never more than the distance to a body in it, however the arithmetic rounds. */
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

/** Throw it away once a body has moved. */
export class BodyTree<Member extends Body = Body> {
  private teams: Set<string> | undefined = undefined;
  private readonly boxes = new Map<string, Box<Member>>();
  private readonly enemies = new Map<string, Box<Member>[]>();

  constructor(private readonly bodies: readonly Member[]) {}

  private boxOf(team: string): Box<Member> {
    const box = this.boxes.get(team) ?? new Box(this.bodies.filter((body) => body.team === team));
    this.boxes.set(team, box);
    return box;
  }

  /** A box for each other team. */
  enemiesOf(team: string): readonly Box<Member>[] {
    const known = this.enemies.get(team);
    if (known) return known;
    this.teams ??= teamsOf(this.bodies);
    const boxes: Box<Member>[] = [];
    for (const other of this.teams) if (other !== team) boxes.push(this.boxOf(other));
    this.enemies.set(team, boxes);
    return boxes;
  }

  /** Every enemy within `range`, and some that are a little beyond it, in no order. */
  enemiesNear(team: string, x: number, y: number, range: number): Member[] {
    const found: Member[] = [];
    for (const box of this.enemiesOf(team)) box.gather(x, y, range, found);
    return found;
  }
}
