/** Who is winning, when it is over, and how each mod has done. */
import { toTicks } from "./rules.ts";
import type { MatchSetup } from "./setup.ts";
import type { News, Seat } from "./state.ts";

/** A salvo is one shot, and hits if any of its rockets does. */
export interface ModRecord {
  readonly mod: string;
  shots: number;
  hits: number;
  kills: number;
  /** Enemy rockets destroyed. */
  downed: number;
}

/** Best first. */
export function teamScores(
  seats: readonly { readonly team: string; readonly frags: number }[],
): [team: string, frags: number][] {
  const scores = new Map<string, number>();
  for (const { team, frags } of seats) scores.set(team, (scores.get(team) ?? 0) + frags);
  return [...scores].sort(([, a], [, b]) => b - a);
}

export function hasReachedLimit({ fragLimit, timeLimit }: MatchSetup, seats: readonly Seat[], tick: number): boolean {
  if (timeLimit && tick >= toTicks(timeLimit)) return true;
  return (
    Boolean(fragLimit) &&
    teamScores(seats.map(({ setup, frags }) => ({ team: setup.team, frags }))).some(
      ([, frags]) => frags >= (fragLimit ?? 0),
    )
  );
}

export class ModTally {
  private readonly records = new Map<string, ModRecord>();
  /** For each salvo in the air: how many of it are left, and whether it has hit. */
  private readonly salvos = new Map<number, { left: number; hasHit: boolean }>();

  private recordOf(mod: string): ModRecord {
    const record = this.records.get(mod) ?? { mod, shots: 0, hits: 0, kills: 0, downed: 0 };
    this.records.set(mod, record);
    return record;
  }

  observe(news: readonly News[]): void {
    for (const item of news) {
      if (item.type === "killed" && "salvo" in item.by && item.by.team !== item.player.team)
        this.recordOf(item.by.mod).kills++;
      if (item.type === "launched" && item.rocket.salvo.index === 0) {
        this.recordOf(item.rocket.mod).shots++;
        this.salvos.set(item.rocket.id, { left: item.rocket.salvo.size, hasHit: false });
      }
      const salvo = item.type === "ended" && this.salvos.get(item.rocket.salvo.id);
      if (!salvo) continue;
      const { reason, victim } = item.outcome;
      const record = this.recordOf(item.rocket.mod);
      const isHit = (reason === "hit" || reason === "detonated") && victim !== null;
      record.downed += item.downed;
      if (isHit && !salvo.hasHit) record.hits++;
      salvo.hasHit ||= isHit;
      if (--salvo.left === 0) this.salvos.delete(item.rocket.salvo.id);
    }
  }

  /** Best hit rate first. */
  report(): ModRecord[] {
    return [...this.records.values()]
      .map((record) => ({ ...record }))
      .sort((a, b) => b.hits / b.shots - a.hits / a.shots);
  }
}
