/** A gamepad with the standard layout. It sends no events, so it is read each frame. */
import { keysOf, type Point } from "#runtime";

const DEAD_ZONE = 0.25;
const BUTTONS = { dash: 0, previous: 4, next: 5, gun: 6, fire: 7, scores: 8, menu: 9 } as const;

export type PadButton = keyof typeof BUTTONS;

export interface PadState {
  readonly move: Point | undefined;
  readonly aim: Point | undefined;
  readonly held: ReadonlySet<PadButton>;
  /** Those that were not held at the last reading. */
  readonly pressed: ReadonlySet<PadButton>;
}

/** Rounded, so that a trembling stick is not a new input on every frame. */
function stick(x = 0, y = 0): Point | undefined {
  return Math.hypot(x, y) < DEAD_ZONE ? undefined : { x: Math.round(x * 32) / 32, y: Math.round(y * 32) / 32 };
}

export function readGamepad(before: PadState | undefined): PadState | undefined {
  // Some browsers have no gamepads on a page that is not secure.
  const pad = navigator.getGamepads?.().find((candidate) => candidate?.connected);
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
