/**
 * The lab's results, as the commands print them with `--json` and as `rocketthink/lab` returns them. Programs depend on
 * these shapes, so add fields and never change one. This file imports nothing, which keeps the published types small.
 */

export type Values = Readonly<Record<string, number | boolean | string>>;
/** A 95% confidence interval. */
export type Interval = readonly [low: number, high: number];

/** A figure is null when there are no samples to compute it from. */
export interface Figures {
  readonly shots: number;
  readonly hits: number;
  readonly hitRate: number | null;
  /** The Wilson score interval for the hit rate. */
  readonly interval: Interval;
  /** `missDistance` and `timeToHit` are medians. `timeToHit` counts only the hits. */
  readonly missDistance: number | null;
  readonly timeToHit: number | null;
  /** `damage` and `effort` are means per shot. */
  readonly damage: number | null;
  readonly effort: number | null;
  /** The mean ops per rocket or pilot per tick, leaving out the ticks that it spent throttled or in quarantine. */
  readonly opsPerTick: number | null;
  /** The share of the rockets' and pilots' ticks in which a hook that was due had to wait for ops. */
  readonly throttleRate: number;
  /** How many trials had a fault. */
  readonly faults: number;
  /** These six are means over the trials in which the mod drove a player. See `PilotResult`. */
  readonly damageDealt: number | null;
  readonly damageTaken: number | null;
  /** The share of those trials with no death. */
  readonly survivalRate: number | null;
  readonly timeToKill: number | null;
  /** A draw is half a win. */
  readonly winRate: number | null;
  readonly fragLead: number | null;
}

/** How the players that the mod under test drove did in one trial. */
export interface PilotResult {
  /** The health that they took from enemies, by rockets and the gun. */
  readonly damageDealt: number;
  readonly damageTaken: number;
  /** The seconds from the start to their first kill, or the scenario's duration if there was none. */
  readonly timeToKill: number;
  readonly deaths: number;
  /** 1 for a win, 0.5 for a draw and 0 for a loss. Null unless the scenario has a frag limit, as is `fragLead`. */
  readonly points: number | null;
  /** Their team's frags, less those of the best other team. */
  readonly fragLead: number | null;
}

/** One figure of an entrant less that of the first entrant, on the same seeds. */
export interface Difference {
  /** The mean over the trials, even for a figure that `Figures` gives as a median. */
  readonly mean: number;
  /** Student's interval, which also takes in 0 if fewer than six trials differ. Null with only one trial. */
  readonly interval: Interval | null;
  /** It is "undecided" unless the interval leaves out 0. */
  readonly verdict: "better" | "worse" | "undecided";
}

/** A figure that does not apply is null. */
export type Differences = Readonly<
  Record<Exclude<keyof Figures, "shots" | "hits" | "interval" | "throttleRate" | "faults">, Difference | null>
>;

export interface PairedDifferences {
  /** Each scenario has the same weight. */
  readonly overall: Differences;
  readonly scenarios: readonly (Differences & { readonly name: string })[];
}

export interface ComparisonResult {
  readonly format: 1;
  readonly trials: number;
  /** In the order of the entrants. */
  readonly results: readonly {
    readonly label: string;
    readonly mod: string;
    readonly preset: string | null;
    readonly params: Values;
    readonly overall: Figures;
    readonly scenarios: readonly (Figures & { readonly name: string })[];
    /** From the first entrant, for which it is null. */
    readonly difference: PairedDifferences | null;
  }[];
}

/** How one side did in some matches. */
export interface WinRecord {
  readonly wins: number;
  readonly losses: number;
  readonly draws: number;
  /** A draw is half a win. */
  readonly winRate: number;
  /** For the win rate: Wilson's, widened as far as the two duels of a round go together, or that of a `Decision`. */
  readonly interval: Interval;
}

/** How a mod's code ran in some matches. */
export interface ConductRecord {
  readonly label: string;
  /** As in `Figures`. */
  readonly throttleRate: number;
  /** How many matches the mod had a fault in, and the first of those faults. */
  readonly faults: number;
  readonly fault: string | null;
}

export interface LeagueStanding extends WinRecord, ConductRecord {
  /** What drove its player: its own pilot, the league's `pilot`, or a built-in bot. */
  readonly driver: "own" | "borrowed" | "bot";
  /** A Bradley-Terry rating on Elo's scale. The league's mean is 1500, and 400 more means odds of ten to one. */
  readonly rating: number;
  /** The best and worst places, from 1, that the intervals leave open. */
  readonly places: readonly [best: number, worst: number];
}

/** How many rockets ended in each way. A fragment counts as a rocket, and one that split or was still flying does not. */
export interface RocketEnds {
  readonly hit: number;
  readonly missed: number;
  readonly shotDown: number;
  /** It missed, having steered nearer to a flare than to the player. */
  readonly decoyed: number;
}

/** One fighter's totals over its matches against another. */
export interface PairSide {
  /** A salvo is one shot, and hits if any of its rockets does. */
  readonly shots: number;
  readonly hits: number;
  readonly hitRate: number | null;
  /** The health taken from the opponent, by rockets and the gun. */
  readonly damage: number;
  readonly selfKills: number;
  readonly rockets: RocketEnds;
}

/** The loser's heaviest defeat on its worst map. */
export interface TellingDuel {
  readonly loser: string;
  readonly map: string;
  readonly seed: number;
  /** The labels, in the order of their seats. */
  readonly seats: readonly [string, string];
  /** Their frags, in the same order. */
  readonly frags: readonly [number, number];
  readonly seconds: number;
  /** Opens it in the game. Null if a command cannot name an entrant, as when a script gave its files or params. */
  readonly command: string | null;
}

/** The record is that of the first label, which stands higher, against the second. */
export interface LeaguePair extends WinRecord {
  readonly labels: readonly [string, string];
  /** Whether the interval leaves out 50%. */
  readonly isDecided: boolean;
  /** In the order of the labels. */
  readonly sides: readonly [PairSide, PairSide];
  /** The record on each map. */
  readonly maps: readonly (WinRecord & { readonly name: string })[];
  readonly drawRate: number;
  /** The median length of a match. */
  readonly medianSeconds: number;
  /** Null if every match was drawn. */
  readonly watch: TellingDuel | null;
}

/** What a sequential test found, of the first label against the second. */
export interface Decision {
  /** "same" is within the margin, and "undecided" means that the rounds ran out. */
  readonly verdict: "better" | "worse" | "same" | "undecided";
  readonly duels: number;
  /** In rating, as are `interval` and `margin`. */
  readonly difference: number;
  readonly interval: Interval;
  readonly margin: number;
  readonly labels: readonly [string, string];
}

export interface LeagueResult {
  readonly format: 1;
  readonly ruleset: string;
  readonly maps: readonly string[];
  readonly rounds: number;
  readonly seed: number;
  /** The pilot that fighters borrowed, if any did. A match counts once for each side that it drove. */
  readonly pilot: ConductRecord | null;
  /** Best first. */
  readonly standings: readonly LeagueStanding[];
  readonly pairs: readonly LeaguePair[];
  /** Present if the fight was asked to decide. `rounds` is then the number that it played. */
  readonly decision?: Decision;
}

export interface RocketResult {
  readonly mod: string;
  /** Later releases may add ends. */
  readonly end: "hit" | "wall" | "detonated" | "expired" | "shot-down" | "split" | "flying";
  /** The name of the player whom it hurt most. */
  readonly victim: string | null;
  /** The seconds flown. */
  readonly time: number;
  readonly missDistance: number | null;
  readonly damage: number;
  readonly effort: number;
  readonly position: readonly [x: number, y: number];
  readonly track: readonly (readonly [time: number, x: number, y: number, vx: number, vy: number])[];
}

export interface RunResult {
  readonly format: 1;
  readonly hash: string;
  /** In launch order. */
  readonly rockets: readonly RocketResult[];
  /** Present if the mod under test drove a player. */
  readonly pilot?: PilotResult;
  readonly mods: readonly {
    readonly id: string;
    readonly status: "running" | "quarantined" | "failed";
    readonly ops: number;
    readonly hooks: Readonly<Record<string, { readonly calls: number; readonly ops: number; readonly peak: number }>>;
    readonly throttledTicks: number;
  }[];
  readonly faults: readonly {
    readonly mod: string;
    readonly kind: "load" | "exception" | "command" | "budget" | "memory" | "stack";
    readonly hook: string | null;
    readonly time: number;
    readonly file: string | null;
    readonly line: number | null;
    readonly message: string;
    readonly count: number;
  }[];
  readonly logs: readonly {
    readonly mod: string;
    readonly time: number;
    readonly level: "log" | "warn" | "error";
    readonly text: string;
  }[];
}
