/** The state of Try mine, which lasts while its dialog is closed, so that a duel can be watched. */

import { type Placing, placingAmong } from "../../lab/league/placing.ts";
import type { PackService } from "../../store/pack-service.ts";
import { tunedAmong } from "../state/mod-settings.ts";
import { makeReactive } from "../state/reactive.ts";
import { session } from "../state/session.ts";
import type { LeagueSite } from "./league-site.ts";
import { showDuel } from "./watching.tsx";

export interface Tryout {
  readonly id: string;
  /** The mod's points in each duel so far, by opponent. */
  readonly points: ReadonlyMap<string, readonly number[]>;
  readonly state: "playing" | "stopped" | "finished";
  readonly fault?: string | undefined;
  readonly problem?: string;
}

export class Trying {
  tryout: Tryout | undefined;
  private ticket = 0;
  /** The code and the params that the tryout is of. */
  private subject = "";

  constructor(
    readonly site: LeagueSite,
    private readonly exportPack: PackService["export"],
  ) {
    makeReactive(this, "tryout");
    site.onRound = ({ ticket, against, round, points, fault }): void => {
      if (ticket !== this.ticket || !this.tryout) return;
      const all = [...(this.tryout.points.get(against) ?? [])];
      for (const [index, value] of points.entries()) all[2 * round + index] = value;
      this.change({ points: new Map(this.tryout.points).set(against, all), fault: this.tryout.fault ?? fault });
    };
  }

  private change(change: Partial<Tryout>): void {
    this.tryout &&= { ...this.tryout, ...change };
  }

  private subjectOf(id: string): string {
    return JSON.stringify([id, session.catalogue.find((mod) => mod.id === id)?.hash, tunedAmong([id])]);
  }

  /** Keeps what has been played, unless the mod has changed since. */
  show(id: string): void {
    if (this.subject !== this.subjectOf(id)) void this.start(id);
  }

  async start(id: string): Promise<void> {
    const ticket = ++this.ticket;
    this.subject = this.subjectOf(id);
    this.tryout = { id, points: new Map(), state: "playing" };
    try {
      void this.site.api.stopTrying();
      const zip = await this.exportPack([id], tunedAmong([id]));
      if (ticket === this.ticket) await this.site.api.tryOut(zip, ticket);
      if (ticket === this.ticket) this.change({ state: "finished" });
    } catch (error) {
      if (ticket === this.ticket) this.change({ state: "stopped", problem: (error as Error).message });
    }
  }

  stop(): void {
    this.ticket++;
    void this.site.api.stopTrying();
    this.change({ state: "stopped" });
  }

  /** Counts only the rounds that have been played against every entry, or the best entries would count for more. */
  get placing(): Placing | undefined {
    const { entries } = this.site.data;
    const pointsAgainst = (label: string): readonly number[] => this.tryout?.points.get(label) ?? [];
    const unbroken = (points: readonly number[]): number => [...points, undefined].indexOf(undefined);
    const duels = Math.min(...entries.map(({ label }) => unbroken(pointsAgainst(label))));
    return entries.length > 0 && duels > 0
      ? placingAmong(entries, (label) => pointsAgainst(label).slice(0, duels))
      : undefined;
  }

  /** Shows the first defeat by this entry, or else the first duel. */
  async watch(against: string): Promise<void> {
    const duel = Math.max(0, this.tryout?.points.get(against)?.indexOf(0) ?? 0);
    const { replay } = await this.site.api.replayTried(against, duel);
    await showDuel(`${this.tryout?.id} against ${against}`, replay);
  }
}
