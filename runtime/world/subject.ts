/** A subject is what a mod's hooks run for. The game owns each one, and the runtime reads it and writes its commands. */

import type { Body, Point, Rocket } from "./types.ts";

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

/** The commands of a pilot that are one press, and whose ability then has to cool down. */
export const PRESSES = ["fire", "dash", "gun", "flare"] as const;
export type Press = (typeof PRESSES)[number];

/** What a pilot has asked for. The game reads it after the pilots' phase, and ends the presses. */
export interface Controls extends Record<Press | "trigger", boolean> {
  moveX: number;
  moveY: number;
  aimX: number;
  aimY: number;
}

/** A mod's code for a player. It lasts through the player's lives. The game brings it up to date before each phase. */
export interface Pilot extends Subject {
  /** The player's body in this life, or in the last. No hook runs while it has no health. */
  readonly body: Body;
  readonly rocketSpeed: number;
  /** In seconds. */
  readonly readyIn: Readonly<Record<Press, number>>;
  readonly controls: Controls;
}

/** Stops the player and lets go of every button. The crosshair stays where it is. */
export function releaseControls({ controls }: Pilot): void {
  controls.moveX = controls.moveY = 0;
  controls.trigger = controls.fire = controls.dash = controls.gun = controls.flare = false;
}

/** The type of each kind of subject. The type check finds every table that lacks a kind that is listed here. */
export interface Subjects {
  readonly pilot: Pilot;
  readonly rocket: Rocket;
}

export type SubjectName = keyof Subjects;
