/** Shows a recorded duel by playing its seed again, and says whether it went as the record has it. */

import type { VNode } from "preact";
import { type DuelOutcome, describeOutcome, mapNameOfDuel } from "../../lab/league/pairing.ts";
import { fragmentOf, type SitePair } from "../../lab/league/site-data.ts";
import { openReplay } from "../services/replays.ts";
import { code } from "../state/code.ts";
import { HAS_ONLY_TOUCH } from "../state/layout.ts";
import { makeReactive } from "../state/reactive.ts";
import { session } from "../state/session.ts";
import { Select } from "../ui/controls.tsx";
import { closeDialogs } from "../ui/dialog.tsx";
import type { LeagueSite } from "./league-site.ts";

interface Watched {
  readonly id: string;
  readonly pair: SitePair;
  readonly duel: number;
  /** The name of its replay. */
  readonly name: string;
  /** How it went in this browser. */
  readonly outcome: DuelOutcome;
}

const orderOf = (id: string, { against, isFirst }: SitePair): [string, string] =>
  isFirst ? [id, against] : [against, id];

/** Opens a duel's replay with its mods running, so that it can be inspected and traced. */
export async function showDuel(name: string, replay: Uint8Array): Promise<void> {
  closeDialogs();
  // A phone has no room for a replay's controls above the editor.
  if (HAS_ONLY_TOUCH) code.close();
  await openReplay(name, replay);
  await session.runner.lookIntoReplay();
}

export class Watching {
  watched: Watched | undefined;
  isLoading = false;
  private ticket = 0;

  constructor(readonly site: LeagueSite) {
    makeReactive(this, "watched", "isLoading");
    session.on("arena", ({ arena: { mode } }) => {
      if (this.isLoading || !this.watched || (mode.type === "replay" && mode.name === this.watched.name)) return;
      // The visitor has left the duel, so a reload should not return to it.
      this.watched = undefined;
      history.replaceState(null, "", location.pathname + location.search);
    });
  }

  /** @param number Counts from 1, as it is written in an address. */
  async open(id: string, against: string, number: string): Promise<void> {
    const ticket = ++this.ticket;
    this.isLoading = true;
    try {
      const pair = await this.site.pairOf(id, against);
      const duel = Number(number) - 1;
      if (!pair.duels[duel])
        throw new Error(`${id} and ${against} played ${pair.duels.length} duels, so there is no duel ${number}.`);
      const { replay, outcome } = await this.site.api.replayRecorded(orderOf(id, pair), pair.seed, duel);
      if (ticket !== this.ticket) return;
      const name = `${id} against ${against}, duel ${duel + 1}`;
      await showDuel(name, replay);
      this.watched = { id, pair, duel, name, outcome };
    } finally {
      if (ticket === this.ticket) this.isLoading = false;
    }
  }
}

export function DuelRow({ watching: { watched, isLoading, site } }: { watching: Watching }): VNode | null {
  if (isLoading) return <p role="status">Playing the duel again from its seed…</p>;
  if (!watched) return null;
  const { id, pair, duel, outcome } = watched;
  const describe = (one: DuelOutcome, index: number): string =>
    describeOutcome(one, index % 2 === 0 ? orderOf(id, pair) : orderOf(id, pair).toReversed());
  const recorded = pair.duels.map(describe);
  const choices = recorded.map((text, index) => ({
    value: index,
    label: `Duel ${index + 1}, on ${mapNameOfDuel(site.data, index)}: ${text}`,
  }));
  const here = describe(outcome, duel);
  return (
    <div class="row wrap">
      <Select
        label="Duel"
        value={duel}
        choices={choices}
        onChoose={(index, list) => {
          list.blur();
          location.replace(fragmentOf({ watch: id, against: pair.against, duel: `${index + 1}` }));
        }}
      />
      {here === recorded[duel] ? (
        <span class="verdict better" role="status">
          Matches the record
        </span>
      ) : (
        <span class="bad" role="alert">
          This differs from the record: here it was {here}.
        </span>
      )}
      <span class="gap" />
      {[id, pair.against].map((entry) => (
        <a class="name" href={site.pageOf(entry)}>
          {entry}
        </a>
      ))}
    </div>
  );
}
