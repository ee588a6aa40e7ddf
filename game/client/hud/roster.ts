import type { Roster } from "../../net/protocol.ts";
import { type Child, dimText, div, element, paragraph } from "../dom.ts";

type Person = Roster["people"][number];

const GROUPS: [label: string, includes: (person: Person) => boolean][] = [
  ["Playing", ({ seat, isAway }) => seat !== null && !isAway],
  ["Away, with a bot standing in", ({ isAway }) => isAway],
  ["Watching", ({ seat }) => seat === null],
];

/** Lists the people in a hosted match. `bdi` stops a right-to-left name from reordering the text around it. */
export function rosterList(roster: Roster | undefined): Child {
  const lines = GROUPS.map(([label, includes]) => {
    const names = roster?.people.filter(includes).map(({ name }) => element("bdi", {}, name)) ?? [];
    const list = names.flatMap((name, index) => [index > 0 && ", ", name]);
    return names.length > 0 && paragraph(dimText(`${label}: `), ...list);
  });
  return lines.some(Boolean) && div("people", ...lines);
}
