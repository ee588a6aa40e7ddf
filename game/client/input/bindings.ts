/** Key bindings. They use `KeyboardEvent.code`, the physical position, so WASD works on any keyboard layout. */
import { keysOf } from "#runtime";

export const ACTIONS = {
  up: { label: "Move up", key: "KeyW" },
  left: { label: "Move left", key: "KeyA" },
  down: { label: "Move down", key: "KeyS" },
  right: { label: "Move right", key: "KeyD" },
  dash: { label: "Dash", key: "Space" },
  gun: { label: "Gun", key: "KeyE" },
  scores: { label: "Scoreboard", key: "KeyQ" },
  mute: { label: "Mute", key: "KeyM" },
  workbench: { label: "Workbench", key: "KeyB" },
  pause: { label: "Pause", key: "KeyP" },
  step: { label: "Step", key: "Period" },
  back: { label: "Step back in a replay", key: "Comma" },
  slower: { label: "Slower", key: "BracketLeft" },
  faster: { label: "Faster", key: "BracketRight" },
  drawing: { label: "Debug drawing", key: "KeyG" },
  followShots: { label: "Follow my shots", key: "KeyF" },
  ceasefire: { label: "Bots hold fire", key: "KeyH" },
} as const;

export type Action = keyof typeof ACTIONS;
/** Key codes by action, for only the actions that the player has rebound. */
export type Bindings = Readonly<Record<string, string>>;

export const ACTION_NAMES = keysOf(ACTIONS);

const ARROWS: Record<string, Action> = { ArrowUp: "up", ArrowLeft: "left", ArrowDown: "down", ArrowRight: "right" };
const SYMBOLS: Record<string, string> = { Period: ".", Comma: ",", BracketLeft: "[", BracketRight: "]" };

export const keyOf = (bindings: Bindings, action: Action): string => bindings[action] ?? ACTIONS[action].key;

export function actionOf(bindings: Bindings, code: string): Action | undefined {
  return ACTION_NAMES.find((action) => keyOf(bindings, action) === code) ?? ARROWS[code];
}

export function keyLabel(bindings: Bindings, action: Action): string {
  const code = keyOf(bindings, action);
  return SYMBOLS[code] ?? code.replace(/^(Key|Digit|Arrow)/, "");
}

/** Binds a key to an action. If another action had that key, the two swap keys, so that no action is left unbound. */
export function rebind(bindings: Bindings, action: Action, code: string): Bindings {
  const other = ACTION_NAMES.find((name) => keyOf(bindings, name) === code);
  return { ...bindings, ...(other && { [other]: keyOf(bindings, action) }), [action]: code };
}
