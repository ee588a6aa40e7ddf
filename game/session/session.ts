import type { Arena, Frame } from "./frame.ts";

/** What the worker fills in for every kind of show. */
export type Picture = Omit<Frame, "at" | "droppedTicks">;

export interface Gaze {
  /** The id of the rocket that the page is following, or 0. */
  readonly followed: number;
  readonly wantsDrawings: boolean;
}

/** Something that the page can watch: a match, a practice range or a replay. */
export interface Show {
  readonly arena: Arena;
  step(): void;
  picture(gaze: Gaze): Picture;
}
