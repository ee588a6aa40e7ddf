/**
 * A mod's budget, as a token bucket. It earns ops every tick and can save a little. A call may begin while the
 * balance is positive and may overdraw it. The mod then skips ticks until the debt is repaid.
 *
 * Pilots are served first. What they spend counts against the rockets, but they go by a balance of their own, so that
 * no debt of the rockets' can make them wait.
 */
import { type BudgetRules, OVERHEAD_CREDIT_OPS, SAVINGS_TICKS } from "../common/limits.ts";
import { KIND, type SubjectKind } from "../sandbox/subjects.ts";

/** A plan that runs until `opsLeft` is 0 overshoots a little, and that must not be an overrun. */
const PLANNABLE_PART_OF_A_CALL = 0.9;
/** The part of a tick's earnings that `opsLeft` offers a mod's pilots, however many rockets it has. */
const PILOTS_PART = 0.5;

export class Budget {
  private balance: number;
  private pilotsBalance: number;
  private owed = 0;

  constructor(private readonly rules: BudgetRules) {
    this.balance = this.pilotsBalance = this.savings;
  }

  private get savings(): number {
    return this.rules.opsPerTick * SAVINGS_TICKS;
  }

  canCall(kind: SubjectKind): boolean {
    return (kind === KIND.pilot ? this.pilotsBalance : this.balance) > 0;
  }

  earn(): void {
    const earned = this.balance + this.rules.opsPerTick;
    this.balance = Math.min(earned, this.savings);
    this.pilotsBalance = Math.min(this.pilotsBalance + this.rules.opsPerTick, this.savings);
    this.owed = Math.max(0, this.owed - (earned - this.balance));
  }

  spend(kind: SubjectKind, ops: number): void {
    this.balance -= ops;
    if (kind === KIND.pilot) this.pilotsBalance -= ops;
  }

  /** One collection can cost several ticks' earnings. Charging it on credit keeps a well-behaved mod from missing a tick. */
  spendOnOverhead(ops: number): void {
    const owed = this.owed + ops;
    this.owed = Math.min(owed, OVERHEAD_CREDIT_OPS);
    this.balance -= owed - this.owed;
  }

  /**
   * An equal part of a tick's earnings, or less when the subjects before this one took more than theirs.
   * @param subjects How many of this kind the mod has. `waiting` counts this one and those after it.
   */
  fairShare(kind: SubjectKind, subjects: number, waiting: number): number {
    const { opsPerTick, opsPerCall } = this.rules;
    const earnings = kind === KIND.pilot ? opsPerTick * PILOTS_PART : opsPerTick;
    const balance = kind === KIND.pilot ? this.pilotsBalance : this.balance;
    return Math.floor(Math.min(earnings / subjects, balance / waiting, opsPerCall * PLANNABLE_PART_OF_A_CALL));
  }
}
