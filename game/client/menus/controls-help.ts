import { type Child, kbd } from "../dom.ts";
import { type Action, type Bindings, keyLabel } from "../input/bindings.ts";

type Entry = [keys: Child[], meaning: string];

/** The controls that matter in a fight, by name, with the player's own keys. */
export function controlsHelp(keys: Bindings, hasFlares: boolean): Record<string, Entry> {
  const key = (...actions: Action[]): HTMLElement => kbd(actions.map((action) => keyLabel(keys, action)).join(""));
  return {
    move: [[key("up", "left", "down", "right")], "move"],
    fire: [["Click"], "fire"],
    dash: [[key("dash")], "dash"],
    gun: [["Right click or ", key("gun")], "shoot rockets down"],
    trigger: [[key("trigger")], "trigger your rockets"],
    ...(hasFlares && { flare: [[key("flare")], "drop a flare"] }),
    mods: [[kbd("1–9"), " or wheel"], "choose a mod"],
    scores: [[key("scores")], "scores"],
    menu: [[kbd("Esc")], "menu"],
  };
}
