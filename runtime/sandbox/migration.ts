/** Moves `state` and `shared` from one version of a mod to the next. The rules are in `guest/carry-in.ts`. */

import { Luggage } from "../bindings/buffer-store.ts";
import type { MemoryName } from "../bindings/constants.ts";
import { CARRY_OPS, ERRAND_OPS } from "../common/limits.ts";
import type { Handle } from "../quickjs/api.ts";
import type { Seat } from "../quickjs/instance-pool.ts";
import type { Guided, Program } from "./mod-instance.ts";
import { Failure } from "./sandbox.ts";

export interface Carried {
  /** The new `state` of each rocket that kept its own. */
  readonly states: ReadonlyMap<Guided, Handle>;
  readonly warnings: readonly string[];
  readonly ops: number;
}

interface Root {
  readonly name: MemoryName;
  readonly handle: Handle;
  readonly arrive: (handle: Handle) => void;
}

const MAX_WARNINGS = 20;

/** One version, with what is left of its allowance. */
class Side {
  left = CARRY_OPS;
  readonly program: Program;

  constructor(program: Program) {
    this.program = program;
  }

  /** @param reserve What to leave for later steps. */
  step<Result>(work: (seat: Seat) => Result, reserve = 0): Result | undefined {
    if (this.left <= reserve) return undefined;
    const { sandbox, bridge } = this.program;
    const result = sandbox.attempt(this.left - reserve, work);
    this.left -= sandbox.lastOps;
    bridge.luggage?.dropUnsealed();
    return result instanceof Failure ? undefined : result;
  }
}

function compareInitialValues(from: Side, to: Side, name: MemoryName): boolean {
  const before = from.program.withoutChance(() =>
    from.step(({ vm, kernel }) => vm.readText(vm.call(kernel.fingerprint, vm.newText(name)))),
  );
  if (before === undefined) return false;
  const begun = to.program.withoutChance(() =>
    to.step(({ vm, kernel }) => vm.call(kernel.beginRestore, vm.newText(name), vm.newText(before))),
  );
  return begun !== undefined;
}

/** Returns the roots that did not make it. */
function carryRoots(from: Side, to: Side, roots: readonly Root[]): Root[] {
  const canCarry = { state: compareInitialValues(from, to, "state"), shared: compareInitialValues(from, to, "shared") };
  from.step(({ vm, kernel }) => {
    const names = { state: vm.newText("state"), shared: vm.newText("shared") };
    for (const [index, { handle, name }] of roots.entries())
      vm.call(kernel.registerRoot, handle, vm.newNumber(index), names[name]);
  });
  return roots.filter(({ name, handle, arrive }, index) => {
    if (!canCarry[name]) return true;
    // A huge `shared` must not cost every rocket its `state`.
    const reserve = name === "shared" ? CARRY_OPS / 4 : 0;
    const json = from.step(({ vm, kernel }) => vm.readText(vm.call(kernel.saveRoot, handle)), reserve);
    if (json === undefined) return true;
    const restore = ({ vm, kernel }: Seat): Handle =>
      vm.keep(vm.call(kernel.restoreRoot, vm.newNumber(index), vm.newText(name), vm.newText(json)));
    const restored = to.step(restore, reserve);
    if (restored !== undefined) arrive(restored);
    return restored === undefined;
  });
}

export function carryOver(old: Program, next: Program, rockets: readonly Guided[]): Carried {
  const states = new Map<Guided, Handle>();
  const roots: Root[] = [];
  for (const [team, handle] of old.shared)
    roots.push({ name: "shared", handle, arrive: (kept) => next.shared.set(team, kept) });
  for (const guided of rockets) {
    if (guided.state) roots.push({ name: "state", handle: guided.state, arrive: (kept) => states.set(guided, kept) });
  }
  if (roots.length === 0) return { states, warnings: [], ops: 0 };

  const [from, to] = [new Side(old), new Side(next)];
  old.bridge.luggage = next.bridge.luggage = new Luggage();
  const left = carryRoots(from, to, roots);
  next.bridge.luggage = undefined;
  const report = next.sandbox.attempt(ERRAND_OPS, ({ vm, kernel }) => vm.readText(vm.call(kernel.finishRestore)));

  const warnings = report instanceof Failure ? [] : report.split("\n").filter(Boolean).slice(0, MAX_WARNINGS);
  const leftRockets = left.filter(({ name }) => name === "state").length;
  if (leftRockets < left.length) warnings.push("shared is too big to carry over a reload, and starts afresh.");
  if (leftRockets > 0)
    warnings.push(
      `There is too much state to carry over a reload: ${leftRockets} of ${rockets.length} rockets start afresh.`,
    );
  return { states, warnings, ops: 2 * CARRY_OPS - from.left - to.left + next.sandbox.lastOps };
}
