/** Checks all of a mod's compiled functions, callees first, and reuses each earlier check that still holds. */

import type { Problem } from "../../common/errors.ts";
import { MAX_COMPILED } from "../../common/limits.ts";
import type { Type } from "../../common/program.ts";
import type { Id } from "../ir.ts";
import type { Signature } from "./context.ts";
import { Dependencies, RecordedNames } from "./dependencies.ts";
import { type CheckedFunction, FunctionUnit, TOO_MANY_CONSTANTS } from "./function.ts";
import type { FunctionMeaning, ModNames } from "./names.ts";
import { Refusal, refuseAt } from "./syntax.ts";

interface Check {
  readonly checked: CheckedFunction;
  readonly callees: readonly Id[];
  readonly dependencies: Dependencies;
}

/** The checks that the next version of a mod may be able to use. */
export type Reusable = ReadonlyMap<Id, Check>;

export class ModUnit {
  readonly problems: (Problem | undefined)[] = [];
  /** A function that was refused is not here. */
  readonly checked = new Map<Id, CheckedFunction>();
  readonly reusable = new Map<Id, Check>();
  private steps = 0;
  private readonly constants = new Set<Id>();
  /** A function is "open" from when its check is due until it has been checked. */
  private readonly states = new Map<Id, "waiting" | "open" | "done">();
  private readonly assumed = new Map<Id, Type>();
  /** The checks of functions that call each other depend on which came first, so they are not used again. */
  private readonly mutual = new Set<Id>();

  constructor(
    private readonly names: ModNames,
    private readonly earlier: Reusable = new Map(),
  ) {}

  checkAll(functions: readonly FunctionMeaning[]): void {
    for (const { id } of functions) this.states.set(id, "waiting");
    for (const { id } of functions) this.checkAfterCallees(id);
  }

  private checkAfterCallees(id: Id): void {
    if (this.states.get(id) !== "waiting") return;
    this.states.set(id, "open");
    const meaning = this.names.declarationOf(id) as FunctionMeaning;
    const earlier = this.earlier.get(id);
    const same = earlier?.dependencies.haveSameNames(this.names) ? earlier : undefined;
    const callees = same?.callees ?? this.newUnit(id, new Dependencies()).calleesOf(meaning);
    for (const callee of callees) this.checkAfterCallees(callee);
    try {
      this.add(meaning, (same && this.reuse(same)) ?? this.check(meaning));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.problems.push(error.problem);
    }
    this.states.set(id, "done");
  }

  private reuse(check: Check): Check | undefined {
    const { checked, dependencies } = check;
    if (this.mutual.has(checked.id)) return undefined;
    if (!dependencies.haveSameSignatures(this.checked) || !dependencies.haveSameLimits(this.steps)) return undefined;
    this.steps += dependencies.stepsTaken;
    return check;
  }

  private check(meaning: FunctionMeaning): Check {
    const dependencies = new Dependencies();
    const unit = this.newUnit(meaning.id, dependencies);
    // Looking up the function's name, and its callees again, records its text and theirs as dependencies.
    unit.names.lookUp(meaning.file, meaning.name);
    try {
      return { callees: unit.calleesOf(meaning), checked: unit.check(meaning), dependencies };
    } finally {
      dependencies.noteSteps(this.steps, unit.steps);
      this.steps = unit.steps;
    }
  }

  private add({ id, file, node }: FunctionMeaning, check: Check): void {
    for (const constant of check.checked.constants.keys())
      if (!this.constants.has(constant) && this.constants.add(constant).size > MAX_COMPILED.constants)
        refuseAt(file, node, TOO_MANY_CONSTANTS);
    this.checked.set(id, check.checked);
    if (!this.mutual.has(id)) this.reusable.set(id, check);
  }

  private newUnit(caller: Id, dependencies: Dependencies): FunctionUnit {
    const { problems, steps, assumed } = this;
    const names = new RecordedNames(this.names, dependencies);
    const signatureOf = ({ id }: FunctionMeaning): Signature | "open" | undefined => {
      const state = this.states.get(id);
      if (state === "open" && id !== caller) this.mutual.add(id).add(caller);
      if (state === undefined || state === "open") return state;
      const signature = this.checked.get(id);
      if (!signature) throw new Refusal();
      dependencies.noteSignature(id, signature);
      return signature;
    };
    return new FunctionUnit({ names, problems, steps, assumed, signatureOf });
  }
}
