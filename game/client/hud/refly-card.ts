import type { Ghost } from "../../lab/refly.ts";
import { button, element, header, renderIfChanged, strong, tableRow } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { following } from "../state/following.ts";

function verdict({ end, victim, fault }: Ghost): string {
  const result = victim
    ? `${end === "hit" ? "Hit" : "Splashed"} ${victim}`
    : `Missed (${end === "hit" ? "teammate" : end})`;
  return fault ? `${result}, with a fault` : result;
}

function cells(ghost: Ghost): string[] {
  return [
    verdict(ghost),
    ghost.approach ? `${ghost.approach.distance.toFixed(1)} u` : "-",
    `${ghost.time.toFixed(2)} s`,
  ];
}

export function showReflyCard(card: HTMLElement): void {
  onChange(() => {
    const { ghosts } = following;
    card.hidden = !ghosts;
    const rows = ghosts ? (["before", "after"] as const).map((name) => [name, ...cells(ghosts[name])]) : [];
    renderIfChanged(card, [ghosts?.mod, rows], () => [
      header(
        strong(`Your last ${ghosts?.mod} shot, flown again`),
        button("Hide", () => following.showGhosts(undefined)),
      ),
      element(
        "table",
        {},
        tableRow("th", ["", "Result", "Miss", "Time"]),
        ...rows.map((row) => tableRow("td", row, row[0])),
      ),
    ]);
  });
}
