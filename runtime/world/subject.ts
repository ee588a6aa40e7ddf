/** A subject is what a mod's hooks run for. The game owns each one, and the runtime reads it and writes its commands. */

import type { Point, Rocket } from "./types.ts";

/** Where a scan looks from. */
export interface Observer extends Readonly<Point> {
  /** A unit vector. */
  readonly forward: Readonly<Point>;
  readonly team: string;
}

/** What every kind of subject has. The game keeps one object for each subject, for as long as its hooks run. */
export interface Subject extends Observer {
  /** No other subject has it, of any kind. */
  readonly id: number;
}

/** The type of each kind of subject. The type check finds every table that lacks a kind that is listed here. */
export interface Subjects {
  readonly rocket: Rocket;
}

export type SubjectName = keyof Subjects;
