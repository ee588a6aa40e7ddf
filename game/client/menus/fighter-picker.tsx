/** Chooses the mods for "Watch mods fight". */

import type { VNode } from "preact";
import { DEFAULT_PILOT, needsPilots } from "../../sim/game-modes.ts";
import type { RulesetName } from "../../sim/rules.ts";
import { maxFighters, pickedFighters } from "../services/matches.ts";
import { selection } from "../state/selection.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";

function adviceFor(count: number, ruleset: RulesetName): string {
  if (count === 0) return `Pick up to ${maxFighters(ruleset)} fighters, or leave it to the game:`;
  const [rival, driver] = needsPilots(ruleset) ? [DEFAULT_PILOT, `${DEFAULT_PILOT}'s`] : ["itself", "a bot"];
  if (count === 1) return `It fights ${rival}, unless you pick another:`;
  return `${count} fighters, each driven by its pilot or else by ${driver}:`;
}

export function FighterPicker(): VNode {
  const { ruleset } = settings.current.match;
  const picked = pickedFighters();
  const toggle = (id: string): void =>
    settings.update(() => ({
      fighters: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id],
    }));
  return (
    <fieldset class="row wrap fighters" aria-label="Fighters">
      <span class="quiet">{adviceFor(picked.length, ruleset)}</span>
      {selection.weapons.map(({ id, hasPilot }) => (
        <Button
          key={id}
          aria-pressed={picked.includes(id)}
          disabled={picked.length === maxFighters(ruleset) && !picked.includes(id)}
          onPress={() => toggle(id)}
        >
          {id}
          {hasPilot && <small class="quiet"> pilot</small>}
        </Button>
      ))}
    </fieldset>
  );
}
