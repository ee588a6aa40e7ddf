import type { VNode } from "preact";
import type { Roster } from "../../net/protocol.ts";
import { session } from "../state/session.ts";

type Person = Roster["people"][number];

const GROUPS: [label: string, includes: (person: Person) => boolean][] = [
  ["Playing", ({ seat, isAway }) => seat !== null && !isAway],
  ["Away", ({ isAway }) => isAway],
  ["Watching", ({ seat }) => seat === null],
];

/** Lists the people in a hosted match. `bdi` stops a right-to-left name from reordering the text around it. */
export function RosterList(): VNode | null {
  const { people = [] } = session.roster ?? {};
  if (people.length === 0) return null;
  return (
    <div class="people">
      {GROUPS.filter(([, includes]) => people.some(includes)).map(([label, includes]) => (
        <p key={label}>
          <span class="quiet">{label}: </span>
          {people.filter(includes).map(({ name }, index) => [index > 0 && ", ", <bdi>{name}</bdi>])}
        </p>
      ))}
    </div>
  );
}
