/** Key bindings. They use `KeyboardEvent.code`, the physical position, so WASD works on any keyboard layout. */
import { keysOf, recordFrom } from "#runtime";
import { SWITCH_KEY } from "./code.ts";

export const ACTIONS = {
  up: { label: "Move up", key: "KeyW" },
  left: { label: "Move left", key: "KeyA" },
  down: { label: "Move down", key: "KeyS" },
  right: { label: "Move right", key: "KeyD" },
  dash: { label: "Dash", key: "Space" },
  gun: { label: "Gun", key: "KeyE" },
  trigger: { label: "Trigger", key: "KeyR" },
  flare: { label: "Flare", key: "KeyC" },
  pilot: { label: "Hand over to your pilot", key: "KeyY" },
  scores: { label: "Scoreboard", key: "KeyQ" },
  mute: { label: "Mute", key: "KeyM" },
  workbench: { label: "Workbench", key: "KeyB" },
  pause: { label: "Pause", key: "KeyP" },
  step: { label: "Step", key: "Period" },
  back: { label: "Step back", key: "Comma" },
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

/** Says why no action can have this key, if none can. */
function whyReserved(code: string): string | undefined {
  if (code === SWITCH_KEY) return `${SWITCH_KEY} moves between the game and the code.`;
  if (code === "Escape") return "Esc opens the menu.";
  if (code === "" || code === "Unidentified") return "The browser does not say which key that is.";
  // The game leaves every key press with Ctrl, Alt or Meta to the browser, whose shortcuts would close the tab.
  if (/^(Control|Alt|Meta|OS)/.test(code)) return "Ctrl, Alt and the system key belong to the browser's shortcuts.";
  return undefined;
}

export const canBind = (code: string): boolean => whyReserved(code) === undefined;

/** Returns the position on the mod bar, from 1, that a key chooses unless it is bound to an action. */
export function modNumberOf(code: string): number | undefined {
  return Number(/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1]) || undefined;
}

/** Whether the key turns the mod bar's page, unless it is bound to an action. */
export const isPageKey = (code: string): boolean => code === "Digit0" || code === "Numpad0";

const SPARE_KEYS = [..."TVXZYUIJKLNORCEFGHQBMPWASD"].map((letter) => `Key${letter}`);

/**
 * An action with no stored key, or with a reserved one, has its default key. If the player has given that key to
 * another action, it takes a spare key.
 */
function allKeys(bindings: Bindings): Record<Action, string> {
  const chosen = recordFrom(ACTION_NAMES, (action) => (canBind(bindings[action] ?? "") ? bindings[action] : undefined));
  const taken = Object.values(chosen);
  const inUse = ACTION_NAMES.map((action) => chosen[action] ?? ACTIONS[action].key);
  const spare = SPARE_KEYS.filter((code) => !inUse.includes(code));
  return recordFrom(ACTION_NAMES, (action) => {
    const { key } = ACTIONS[action];
    return chosen[action] ?? (taken.includes(key) ? (spare.shift() ?? key) : key);
  });
}

export const keyOf = (bindings: Bindings, action: Action): string => allKeys(bindings)[action];

export function actionOf(bindings: Bindings, code: string): Action | undefined {
  const keys = allKeys(bindings);
  return ACTION_NAMES.find((action) => keys[action] === code) ?? ARROWS[code];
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

/** Says what else a change of bindings does, or returns "" if it does nothing else. */
export function sideEffectOf(before: Bindings, action: Action, code: string): string {
  const objection = whyReserved(code);
  if (objection) return `${objection} Choose another key.`;
  const after = rebind(before, action, code);
  const other = actionOf(before, code);
  const key = keyLabel(after, action);
  if (other && other !== action)
    return `${key} was for "${ACTIONS[other].label}", which is now on ${keyLabel(after, other)}.`;
  if (isPageKey(code)) return `${key} no longer turns the mod bar's page. Its last button still does.`;
  const number = modNumberOf(code);
  return number ? `${key} no longer chooses mod ${number}. The wheel and the mod bar still do.` : "";
}
