import { type Child, kbd } from "../dom.ts";
import { type Action, type Bindings, keyLabel } from "../input/bindings.ts";

/** The controls that matter in a fight, with the player's own keys. */
export function controlsHelp(keys: Bindings): [keys: Child[], meaning: string][] {
  const key = (...actions: Action[]): HTMLElement => kbd(actions.map((action) => keyLabel(keys, action)).join(""));
  return [
    [[key("up", "left", "down", "right")], "move"],
    [["Click"], "fire"],
    [[key("dash")], "dash"],
    [["Right click or ", key("gun")], "shoot rockets down"],
    [[kbd("1–9"), " or wheel"], "choose a mod"],
    [[key("scores")], "scores"],
    [[kbd("Esc")], "menu"],
  ];
}
