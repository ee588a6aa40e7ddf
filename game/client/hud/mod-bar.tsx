import type { VNode } from "preact";
import type { ModReport } from "#runtime";
import { actionOf } from "../state/bindings.ts";
import { isOwn, selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, Swatch } from "../ui/controls.tsx";

const isPrivate = (id: string): boolean => session.privateMods.includes(id);

function titleOf(mod: ModReport): string {
  const { id, name, status, hasPilot } = mod;
  const notes = [
    isOwn(mod) && (session.can.configureMods ? "yours" : "the host's own"),
    isPrivate(id) && "private: guests get its code once you fire it",
    hasPilot && "has a pilot",
    status !== "running" && status,
  ];
  const heading = notes.some(Boolean) ? `${name} (${notes.filter(Boolean).join(", ")})` : name;
  return [heading, session.catalogue.find((entry) => entry.id === id)?.manifest.description].filter(Boolean).join("\n");
}

/** A number key is not shown if the player has bound it to an action. */
const Digit = ({ number }: { number: number }): VNode | null =>
  actionOf(settings.current.keys, `Digit${number}`) ? null : <kbd>{number}</kbd>;

export function ModBar(): VNode {
  const { page, nextPage, weapons } = selection;
  return (
    <nav id="mod-bar" aria-label="Mods">
      {page.map((mod, index) => (
        <Button
          key={mod.id}
          class={`mod ${mod.status}${isOwn(mod) ? " own" : ""}`}
          title={titleOf(mod)}
          aria-pressed={mod.id === selection.id}
          onPress={() => selection.select(mod.id)}
        >
          <span>
            <Digit number={index + 1} />
            <Swatch color={mod.color} />
            <span class="name">{mod.id}</span>
            {isPrivate(mod.id) && <span class="quiet">private</span>}
          </span>
        </Button>
      ))}
      {nextPage.length > 0 && (
        <Button class="more" title={nextPage.map(({ id }) => id).join(", ")} onPress={() => selection.turnPage()}>
          <span>
            <Digit number={0} />
            {weapons.length - page.length} more
          </span>
        </Button>
      )}
    </nav>
  );
}
