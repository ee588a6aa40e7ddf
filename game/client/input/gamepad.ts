/** Reads a gamepad with the standard layout. The Gamepad API has no input events, so it is polled on every frame. */
import { keysOf, type Point } from "#runtime";

const DEAD_ZONE = 0.25;
const BUTTONS = {
  dash: 0,
  flare: 1,
  trigger: 2,
  pilot: 3,
  previous: 4,
  next: 5,
  gun: 6,
  fire: 7,
  scores: 8,
  menu: 9,
} as const;

export type PadButton = keyof typeof BUTTONS;

export interface PadState {
  readonly move: Point | undefined;
  readonly aim: Point | undefined;
  readonly held: ReadonlySet<PadButton>;
  /** The buttons that are held now but were not held at the previous poll. */
  readonly pressed: ReadonlySet<PadButton>;
}

/** Applies the dead zone and quantises the axes, so that a jittering stick does not send new input on every frame. */
function stick(x = 0, y = 0): Point | undefined {
  return Math.hypot(x, y) < DEAD_ZONE ? undefined : { x: Math.round(x * 32) / 32, y: Math.round(y * 32) / 32 };
}

/** A wheel or a throttle has no standard mapping, and its axes rest far from zero. */
function findGamepad(): Gamepad | null | undefined {
  try {
    return navigator.getGamepads().find((pad) => pad?.connected && pad.mapping === "standard");
  } catch {
    // A permissions policy can forbid gamepads, and some browsers offer them only in a secure context.
    return undefined;
  }
}

export function readGamepad(before: PadState | undefined): PadState | undefined {
  const pad = findGamepad();
  if (!pad) return undefined;
  const held = keysOf(BUTTONS).filter((name) => pad.buttons[BUTTONS[name]]?.pressed);
  const [moveX, moveY, aimX, aimY] = pad.axes;
  return {
    move: stick(moveX, moveY),
    aim: stick(aimX, aimY),
    held: new Set(held),
    pressed: new Set(held.filter((name) => !before?.held.has(name))),
  };
}
