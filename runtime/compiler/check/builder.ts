/**
 * Appends IR statements to one function.
 *
 * Until paths next meet, a variable is read from the local that holds what it was last given (copy propagation). So in
 * `h = h * 31 + c; h |= 0`, the large sum never reaches the variable, whose range stays that of 32 bits.
 */

import {
  type Action,
  constantOf,
  type Expression,
  get,
  kindOf,
  type Label,
  Local,
  type Place,
  type Statement,
} from "../ir.ts";
import type { LibraryName } from "../operators.ts";

const SET: Action = { op: "set" };
const isFixed = (expression: Expression): boolean =>
  expression.op === "constant" || (expression.op === "get" && !expression.local.isVariable);

export class Builder {
  private readonly statements: Statement[] = [];
  /** That of the statements that are added next. */
  place: Place = { owner: "", offset: 0 };
  /** How many times a variable has been set. */
  private writes = 0;
  private readonly known = new Map<Local, Expression>();
  /** The statements that set a variable since the last jump. Setting the variable again makes such a store dead. */
  private readonly stores = new Map<Local, Statement>();
  private readonly dead = new Set<Statement>();

  add(action: Action, operands: readonly Expression[] = [], results: readonly Local[] = []): void {
    this.statements.push({ action, operands, results, place: this.place });
    if (action.op === "load" && action.label) this.stores.clear();
  }

  /** Leaves out dead stores, and the blocks that nothing jumps to. */
  finish(): Statement[] {
    const isUnused = (action: Action): boolean =>
      (action.op === "block" || action.op === "end") && action.label.jumps === 0;
    return this.statements.filter((statement) => !isUnused(statement.action) && !this.dead.has(statement));
  }

  read(local: Local): Expression {
    return this.known.get(local) ?? get(local);
  }

  set(local: Local, value: Expression): void {
    if (!local.isVariable) {
      this.add(SET, [value], [local]);
      return;
    }
    const held = this.hold(value);
    const earlier = this.stores.get(local);
    if (earlier) this.dead.add(earlier);
    this.add(SET, [held], [local]);
    this.stores.set(local, this.statements.at(-1) as Statement);
    this.known.set(local, held);
    this.writes++;
  }

  /** Returns an expression that is cheap to repeat, and that keeps the value which this one has now. */
  readonly hold = (expression: Expression): Expression => {
    if (isFixed(expression)) return expression;
    const local = new Local(kindOf(expression));
    local.isReference = expression.op === "get" && expression.local.isReference;
    local.value = expression;
    this.set(local, expression);
    return get(local);
  };

  /** Evaluates items from left to right. If a later one assigns a variable, the earlier ones keep what they read. */
  inOrder<Item, Made extends { readonly parts: readonly Expression[] }>(
    items: readonly Item[],
    evaluate: (item: Item) => Made,
  ): Made[] {
    const made = items.map((item) => ({ value: evaluate(item), at: this.statements.length, writes: this.writes }));
    if (made[0]?.writes === this.writes) return made.map(({ value }) => value);
    // The last goes first, so that inserting statements moves no position that is still to be used.
    for (const entry of made.toReversed()) {
      if (entry.writes === this.writes || entry.value.parts.every(isFixed)) continue;
      const later = this.statements.splice(entry.at);
      entry.value = { ...entry.value, parts: entry.value.parts.map(this.hold) };
      for (const statement of later) this.statements.push(statement);
    }
    return made.map(({ value }) => value);
  }

  /** Runs a statement that sets one number, and returns that number. */
  compute(action: Action, operands: readonly Expression[]): Expression {
    const local = new Local("number");
    this.add(action, operands, [local]);
    return get(local);
  }

  library(name: LibraryName, ...operands: Expression[]): Expression {
    return this.compute({ op: "library", name }, operands);
  }

  open(op: "block" | "loop" = "block"): Label {
    const label = { jumps: 0, isLoop: op === "loop" };
    this.add({ op, label });
    if (label.isLoop) this.forget();
    return label;
  }

  close(label: Label): void {
    const last = this.statements.at(-1);
    if (last?.action.op === "jump" && last.action.label === label && last.operands.length === 0) {
      this.statements.pop();
      label.jumps--;
    }
    this.add({ op: "end", label });
    if (label.jumps > 0) this.forget();
  }

  private forget(): void {
    if (this.known.size === 0) return;
    this.known.clear();
    this.stores.clear();
  }

  block<Result>(fill: (end: Label) => Result): Result {
    const label = this.open();
    const result = fill(label);
    this.close(label);
    return result;
  }

  /** Repeats what `fill` adds, until that jumps to `exit`. */
  loop(fill: (exit: Label) => void): void {
    this.block((exit) => {
      const label = this.open("loop");
      fill(exit);
      this.jump(label);
      this.add({ op: "end", label });
    });
  }

  jump(label: Label, condition?: Expression): void {
    const known = constantOf(condition);
    if (known === 0) return;
    label.jumps++;
    if (this.stores.size > 0) this.stores.clear();
    this.add({ op: "jump", label }, condition && known === undefined ? [condition] : []);
  }

  /** `first` gives its number unless it jumps to `otherwise`, and then `second` gives it. */
  either(first: (otherwise: Label) => Expression, second: () => Expression): Expression {
    const result = new Local("number");
    this.block((end) => {
      this.block((otherwise) => {
        this.set(result, first(otherwise));
        this.jump(end);
      });
      this.set(result, second());
    });
    return get(result);
  }
}
