/** What the game gains on a league's site: a card over the arena, and the errands that the league's pages send it on. */

import type { VNode } from "preact";
import type { Errand } from "../../lab/league/site-data.ts";
import type { PackService } from "../../store/pack-service.ts";
import { Button } from "../ui/controls.tsx";
import { closeDialogs, openDialog } from "../ui/dialog.tsx";
import { EnterDialog } from "./enter-dialog.tsx";
import { askToFork, type ForkParts } from "./fork.ts";
import { LeagueSite } from "./league-site.ts";
import { TryDialog } from "./try-dialog.tsx";
import { Trying } from "./trying.ts";
import { DuelRow, Watching } from "./watching.tsx";

export interface LeagueParts extends ForkParts {
  readonly exportPack: PackService["export"];
  openFile(file: File): void;
}

export interface League {
  readonly card: VNode;
  run(errand: Errand): Promise<void>;
}

export async function loadLeague(parts: LeagueParts): Promise<League> {
  const site = await LeagueSite.load();
  const { exportPack, openFile } = parts;
  const [watching, trying] = [new Watching(site), new Trying(site, exportPack)];
  const enter = async (first?: string): Promise<void> =>
    openDialog("league", (close) => <EnterDialog {...{ site, first, exportPack, openFile, close }} />);
  const tryMine = async (): Promise<void> => {
    const id = await openDialog<string>("league", (close) => <TryDialog {...{ trying, openFile, close }} />);
    if (id !== undefined) await enter(id);
  };
  const card = (
    <section id="league-card" class="card">
      <header>
        <a class="name gap" href="./">
          {site.data.name}: standings
        </a>
        <Button onPress={tryMine}>Try mine</Button>
        <Button onPress={() => enter()}>Enter</Button>
      </header>
      <DuelRow watching={watching} />
    </section>
  );
  async function run(errand: Errand): Promise<void> {
    if ("watch" in errand) return watching.open(errand.watch, errand.against, errand.duel ?? "1");
    // A reload returns to what the errand led to, and does not run the errand again.
    history.replaceState(null, "", location.pathname + location.search);
    closeDialogs();
    if ("fork" in errand) return askToFork(site, parts, errand.fork);
    return errand.league === "try" ? tryMine() : enter();
  }
  return { card, run };
}
