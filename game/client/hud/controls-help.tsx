/** The controls that matter in a fight, with the player's own keys. */

import type { ComponentChildren, VNode } from "preact";
import { type Action, keyLabel } from "../state/bindings.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";

interface Control {
  readonly keys: ComponentChildren;
  readonly meaning: string;
  /** Whether a newcomer tends to forget it. */
  readonly needsReminder?: boolean;
}

function controlsOf(hasFlares: boolean): Control[] {
  const key = (...actions: Action[]): VNode => (
    <kbd>{actions.map((action) => keyLabel(settings.current.keys, action)).join("")}</kbd>
  );
  return [
    { keys: key("up", "left", "down", "right"), meaning: "move" },
    { keys: "Click", meaning: "fire" },
    { keys: key("dash"), meaning: "dash", needsReminder: true },
    { keys: ["Right click or ", key("gun")], meaning: "shoot rockets down", needsReminder: true },
    { keys: key("trigger"), meaning: "trigger your rockets", needsReminder: true },
    ...(hasFlares ? [{ keys: key("flare"), meaning: "drop a flare", needsReminder: true }] : []),
    { keys: [<kbd>1–9</kbd>, " or wheel"], meaning: "choose a mod" },
    { keys: key("scores"), meaning: "scores" },
    { keys: <kbd>Esc</kbd>, meaning: "menu" },
  ];
}

export function ControlsList({ hasFlares }: { hasFlares: boolean }): VNode {
  return <dl>{controlsOf(hasFlares).map(({ keys, meaning }) => [<dt>{keys}</dt>, <dd>{meaning}</dd>])}</dl>;
}

export function HelpLine({ tip }: { tip: string }): VNode {
  return (
    <p id="help" class="quiet">
      {controlsOf(session.hasFlares).map(
        ({ keys, meaning, needsReminder }) => needsReminder && [keys, ` ${meaning} · `],
      )}
      {tip}
    </p>
  );
}
