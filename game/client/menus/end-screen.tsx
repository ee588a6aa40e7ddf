import type { ComponentChildren } from "preact";
import { ResultDetails, verdictOf } from "../hud/result.tsx";
import type { EndedMatch } from "../state/session.ts";
import { type Close, Footer, openDialog } from "../ui/dialog.tsx";

/** Resolves to "menu" on Esc. */
export function openEndScreen(
  ended: EndedMatch,
  buttons: (close: Close<"menu" | "again">) => ComponentChildren,
): Promise<"menu" | "again" | undefined> {
  const { arena, frame } = ended;
  return openDialog<"menu" | "again">(
    "end",
    (close) => (
      <>
        <h1>{verdictOf(ended, arena.seats[arena.you ?? -1])}</h1>
        <ResultDetails result={ended} arena={arena} frame={frame} />
        <Footer>{buttons(close)}</Footer>
      </>
    ),
    { isUnasked: true, onEscape: "menu" },
  );
}
