/** Chooses the mods for "Watch mods fight". */

import type { VNode } from "preact";
import { MAX_PICKED_FIGHTERS, pickedFighters } from "../services/matches.ts";
import { selection } from "../state/selection.ts";
import { settings } from "../state/settings.ts";
import { Button } from "../ui/controls.tsx";

function adviceFor(count: number): string {
  if (count === 0) return `Pick up to ${MAX_PICKED_FIGHTERS} fighters, or leave it to the game:`;
  return count === 1 ? "It fights itself, unless you pick another:" : `${count} fighters, with one bot each:`;
}

export function FighterPicker(): VNode {
  const picked = pickedFighters();
  const toggle = (id: string): void =>
    settings.update(() => ({
      fighters: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id],
    }));
  return (
    <fieldset class="row wrap fighters" aria-label="Fighters">
      <span class="quiet">{adviceFor(picked.length)}</span>
      {selection.weapons.map(({ id }) => (
        <Button
          key={id}
          aria-pressed={picked.includes(id)}
          disabled={picked.length === MAX_PICKED_FIGHTERS && !picked.includes(id)}
          onPress={() => toggle(id)}
        >
          {id}
        </Button>
      ))}
    </fieldset>
  );
}
