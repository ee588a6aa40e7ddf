import type { ModRecord } from "../../sim/scoring.ts";
import { button, element, openDialog, table } from "../dom.ts";
import { scoreTable } from "../hud/scoreboard.ts";
import { scoresOf } from "../hud/vitals.ts";
import type { SimClient } from "../sim-client.ts";

function verdict([first, second]: [team: string, frags: number][], ownTeam: string | undefined): string {
  if (!first || first[1] === second?.[1]) return "A draw";
  if (first[0] !== ownTeam) return `${first[0]} wins`;
  return ownTeam === "You" ? "You win" : "Your team wins";
}

export function openEndScreen(
  sim: SimClient,
  mods: readonly ModRecord[],
  playAgain: () => void,
  openMenu: () => void,
): void {
  const { arena, frame } = sim;
  if (!arena || !frame) return;
  const rows = mods.map(({ mod, shots, hits, kills, downed }) => [
    mod,
    String(shots),
    `${Math.round((100 * hits) / shots)}%`,
    String(kills),
    String(downed),
  ]);
  const dialog = openDialog(
    "end",
    element("h1", {}, verdict(scoresOf(arena, frame), arena.seats[arena.you ?? -1]?.team)),
    element(
      "div",
      { className: "scroll columns" },
      scoreTable(arena, frame),
      table(["Mod", "Shots", "Hit rate", "Frags", "Downed"], rows),
    ),
    element(
      "footer",
      {},
      button("Save replay", () => sim.send({ type: "saveReplay" })),
      button("Menu", () => dialog.close()),
      button("Play again", () => dialog.close("again"), { className: "primary", autofocus: true }),
    ),
  );
  dialog.addEventListener("close", () => (dialog.returnValue === "again" ? playAgain() : openMenu()));
}
