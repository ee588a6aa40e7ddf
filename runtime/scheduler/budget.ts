/**
 * A mod's budget, as a token bucket. It earns ops every tick and can save a little. A call may begin while the
 * balance is positive and may overdraw it. The mod then skips ticks until the debt is repaid.
 */
import { type BudgetRules, OVERHEAD_CREDIT_OPS, SAVINGS_TICKS } from "../common/limits.ts";

/** A plan that runs until `opsLeft` is 0 overshoots a little, and that must not be an overrun. */
const PLANNABLE_PART_OF_A_CALL = 0.9;

export class Budget {
  private balance: number;
  private owed = 0;

  constructor(private readonly rules: BudgetRules) {
    this.balance = this.savings;
  }

  private get savings(): number {
    return this.rules.opsPerTick * SAVINGS_TICKS;
  }

  get canCall(): boolean {
    return this.balance > 0;
  }

  earn(): void {
    const earned = this.balance + this.rules.opsPerTick;
    this.balance = Math.min(earned, this.savings);
    this.owed = Math.max(0, this.owed - (earned - this.balance));
  }

  spend(ops: number): void {
    this.balance -= ops;
  }

  /** One collection can cost several ticks' earnings. Charging it on credit keeps a well-behaved mod from missing a tick. */
  spendOnOverhead(ops: number): void {
    const owed = this.owed + ops;
    this.owed = Math.min(owed, OVERHEAD_CREDIT_OPS);
    this.balance -= owed - this.owed;
  }

  /** An equal part of a tick's earnings, or less when the subjects before this one took more than theirs. */
  fairShare(subjects: number, waiting: number): number {
    const { opsPerTick, opsPerCall } = this.rules;
    return Math.floor(Math.min(opsPerTick / subjects, this.balance / waiting, opsPerCall * PLANNABLE_PART_OF_A_CALL));
  }
}
