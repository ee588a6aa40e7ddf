/** Anything with an `x` and a `y`. Accepted wherever the SDK wants a point or a vector. */
export interface VecLike {
  readonly x: number;
  readonly y: number;
}

/**
 * An immutable 2D vector: every method returns a new one. x points right and y points down, so a
 * positive angle turns clockwise on the screen.
 *
 * @example
 * const aim = target.position.add(target.velocity.scale(flightTime));
 */
export class Vec implements VecLike {
  declare readonly x: number;
  declare readonly y: number;

  /** Prefer {@link vec}, which is cheaper. */
  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
    Object.freeze(this);
  }

  /** The vector (0, 0). */
  static readonly zero: Vec = new Vec(0, 0);

  /** The unit vector with this heading, in radians: 0 points right and π/2 points down. */
  static fromHeading(radians: number): Vec {
    return allocate(Math.cos(radians), Math.sin(radians));
  }

  /** This plus `other`. */
  add(other: VecLike): Vec {
    return allocate(this.x + other.x, this.y + other.y);
  }

  /** This minus `other`. For two points, it is the vector from `other` to this one. */
  sub(other: VecLike): Vec {
    return allocate(this.x - other.x, this.y - other.y);
  }

  /** This times a number. */
  scale(factor: number): Vec {
    return allocate(this.x * factor, this.y * factor);
  }

  /** This plus `other` times `factor`, as in `position.addScaled(velocity, seconds)`. */
  addScaled(other: VecLike, factor: number): Vec {
    return allocate(this.x + other.x * factor, this.y + other.y * factor);
  }

  /** The dot product. For two unit vectors it is the cosine of the angle between them. */
  dot(other: VecLike): number {
    return this.x * other.x + this.y * other.y;
  }

  /** The 2D cross product: positive when `other` lies on the side that {@link perp} points to. */
  cross(other: VecLike): number {
    return this.x * other.y - this.y * other.x;
  }

  /** How long this vector is. */
  length(): number {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }

  /** The same direction with length 1. The unit of zero is zero. */
  unit(): Vec {
    const length = Math.sqrt(this.x * this.x + this.y * this.y);
    return length === 0 ? Vec.zero : allocate(this.x / length, this.y / length);
  }

  /** This turned by a positive quarter turn: (−y, x). */
  perp(): Vec {
    return allocate(0 - this.y, this.x);
  }

  /** This turned by an angle, positive towards {@link perp}. */
  rotate(radians: number): Vec {
    const cos = Math.cos(radians);
    const sin = Math.sin(radians);
    return allocate(this.x * cos - this.y * sin, this.x * sin + this.y * cos);
  }

  /** The angle of this vector, `atan2(y, x)`, from −π to π. */
  heading(): number {
    return Math.atan2(this.y, this.x);
  }

  /** The signed turn from this direction to `other`, from −π to π, positive towards {@link perp}. */
  angleTo(other: VecLike): number {
    return Math.atan2(this.cross(other), this.dot(other));
  }

  /** The distance from this point to another. */
  distanceTo(point: VecLike): number {
    const x = point.x - this.x;
    const y = point.y - this.y;
    return Math.sqrt(x * x + y * y);
  }

  /** The unit vector from this point towards another, or zero when they are the same. */
  directionTo(point: VecLike): Vec {
    return allocate(point.x - this.x, point.y - this.y).unit();
  }

  /** The point `fraction` of the way from this one (0) to `other` (1). */
  lerp(other: VecLike, fraction: number): Vec {
    return allocate(this.x + (other.x - this.x) * fraction, this.y + (other.y - this.y) * fraction);
  }

  /** This, shortened to `max` if it is longer. */
  clampLength(max: number): Vec {
    const length = this.length();
    return length > max ? this.scale(max / length) : this;
  }

  /** Whether both components are exactly equal. */
  equals(other: VecLike): boolean {
    return this.x === other.x && this.y === other.y;
  }

  toString(): string {
    return `vec(${this.x}, ${this.y})`;
  }
}

let allocate = (x: number, y: number): Vec => new Vec(x, y);

/** Makes a {@link Vec}. */
export function vec(x: number, y: number): Vec {
  return allocate(x, y);
}

/**
 * Lets the sandbox supply a faster way to make the same frozen object.
 * @internal
 */
export function setVecAllocator(allocator: (x: number, y: number) => Vec): void {
  allocate = allocator;
}
