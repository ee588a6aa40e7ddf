/**
 * State migration: moves `state` and `shared` from one version of a mod to the next, by the rules under "What a reload
 * keeps" in docs/sdk.md. The host reads the old heap and writes the new one, so none of the old version's code runs.
 *
 * Three sandboxes take part. `old` is the version that has been running, `original` is that version loaded again, and
 * `next` is the version that takes over.
 */

import type { Random } from "../../common/hash.ts";
import { MIGRATION_OPS } from "../../common/limits.ts";
import { Cell, type Contents, type Handle, type HeapCopier, type Slot, type Value } from "../../quickjs/index.ts";
import type { QuickJs } from "../engine.ts";
import { Failure } from "../failure.ts";
import type { HookTask, ModInstance } from "../mod-instance.ts";
import { MEMORIES, type Member, SHARED } from "../subjects.ts";
import { editedFields, INTERNALS } from "./compare.ts";
import { Plan, type Root } from "./plan.ts";
import { TopLevel, type Version } from "./top-level.ts";

export interface Migration {
  /** The new `state` of each task that had one. */
  readonly states: ReadonlyMap<HookTask, Handle>;
  readonly warnings: readonly string[];
  readonly ops: number;
}

/** One subject's `state`, or one team's `shared`. */
interface Memory {
  /** The member that makes its initial value. */
  readonly member: Member;
  readonly handle: Handle;
  readonly onMigrated: (handle: Handle) => void;
}

type MemoryRoot = Root & Pick<Memory, "member">;

/** A version of the mod, and the wasm instance that it has been entered in. */
interface Entered {
  readonly instance: ModInstance;
  readonly quickJs: QuickJs;
  /** What each of MEMORIES returned, as temporaries. It is empty for `old`, whose code does not run. */
  readonly initials: ReadonlyMap<Member, Handle>;
}

const MAX_WARNINGS = 20;

function versionOf(entered: Entered): Entered & Version {
  const { api, newGraph } = entered.quickJs;
  const graph = newGraph();
  return { ...entered, graph, global: graph.valueAt(api.globalObject()) as Cell, main: entered.instance.mod.main };
}

const cellOf = ({ graph }: Version, handle: Handle): Cell => graph.valueAt(handle) as Cell;
const initialOf = (version: Entered & Version, member: Member): Cell =>
  cellOf(version, version.initials.get(member) as Handle);

/** Calls these members of the version, and then does the work, all within one attempt. */
function enter<Result>(
  instance: ModInstance,
  members: readonly Member[],
  work: (entered: Entered) => Result,
): Result | Failure {
  return instance.sandbox.attempt(MIGRATION_OPS, (quickJs) => {
    const create = (member: Member): Handle =>
      quickJs.api.temporary(instance.withFixedSeed(() => instance.createMemory(quickJs, member)));
    return work({ instance, quickJs, initials: new Map(members.map((member) => [member, create(member)])) });
  });
}

/** The contents of a root in which some fields take their values from `initial`. The old order of fields is kept. */
function withResets({ cell, resets }: Root, initial: Contents): Contents {
  const entriesOf = ({ slots, values }: Contents): [Slot, Value][] => slots.map((slot, at) => [slot, values[at]]);
  const fresh = new Map<string, [Slot, Value][]>();
  for (const entry of entriesOf(initial)) fresh.set(entry[0].label, [...(fresh.get(entry[0].label) ?? []), entry]);
  const entries = entriesOf(cell.contents).flatMap(([slot, value]): [Slot, Value][] => {
    const same = fresh.get(slot.label) ?? [];
    if (resets.has(slot.label)) return fresh.delete(slot.label) ? same : [];
    // The root takes the initial value's prototype, so its private names must be those of that class.
    const key = same[0]?.[0].key;
    return [[key instanceof Cell && key.contents.type === "private" ? { ...slot, key } : slot, value]];
  });
  for (const [label, added] of fresh) if (resets.has(label)) entries.push(...added);
  const [slots, values] = [entries.map(([slot]) => slot), entries.map(([, value]) => value)];
  return { ...cell.contents, prototype: initial.prototype, slots, values };
}

/**
 * Makes a root in which some fields are reset. It is the new version's own `state()` or `shared()`, overwritten, so
 * that a closure among the initial values works on the root that the mod is given.
 */
function resetRoot(root: MemoryRoot, { instance, quickJs }: Entered, copier: HeapCopier): Contents | undefined {
  const handle = instance.createMemory(quickJs, root.member);
  const graph = quickJs.newGraph();
  const initial = graph.valueAt(handle) as Cell;
  const { contents } = initial;
  copier.link(root.cell, initial);
  quickJs.api.release(handle);
  // The host writes the fields of its live views by position, so a built-in must keep its own.
  if (
    root.resets.has(INTERNALS) ||
    !contents.isWhole ||
    contents.type !== root.cell.contents.type ||
    graph.builtIn(initial)
  )
    return undefined;
  const merged = withResets(root, contents);
  for (const value of [merged.prototype, ...merged.values, ...merged.slots.map(({ key }) => key)])
    if (value instanceof Cell && value.graph === graph) copier.link(value, value);
  return merged;
}

function migrate(
  entered: Readonly<Record<"old" | "original" | "next", Entered>>,
  memories: readonly Memory[],
  params: readonly [old: Handle, next: Handle][],
): string[] {
  const [old, original, next] = [versionOf(entered.old), versionOf(entered.original), versionOf(entered.next)];
  const topLevel = new TopLevel(old, original, next);
  const editsOf = (member: Member): Iterable<string> =>
    editedFields(initialOf(original, member).contents, initialOf(next, member).contents, topLevel.successorOf);
  const edited = new Map(MEMORIES.map((member) => [member, editsOf(member)]));

  // A fragment has its parent's `state` until it is launched, so several memories can be one root.
  const roots = new Map<Cell, MemoryRoot>();
  for (const { member, handle } of memories) {
    const cell = cellOf(old, handle);
    if (!roots.has(cell)) roots.set(cell, { member, name: member.name, cell, resets: new Set(edited.get(member)) });
  }
  const { api, boot, newCopier } = next.quickJs;
  const lists = cellOf(old, boot.worldLists).contents.values.map(
    (cell): Root => ({ name: "world", cell: cell as Cell, resets: new Set() }),
  );
  const adopted = new Map(params.map(([was, is]) => [cellOf(old, was), cellOf(next, is)]));
  const initials = MEMORIES.map((member) => initialOf(next, member));
  const plan = new Plan(topLevel, adopted, initials, [...roots.values(), ...lists]);

  const copier = newCopier(boot.prelude);
  const overwrites: [Cell, Contents | undefined][] = [];
  for (const [cell, { target, overwrites: isOverwritten }] of plan.migrated) {
    if (target) copier.link(cell, target);
    if (isOverwritten) overwrites.push([cell, cell.contents]);
  }
  for (const { cell, resets } of lists) if (resets.size === 0) overwrites.push([cell, cell.contents]);
  // The initial values may be as big as what replaces them, so they are freed first.
  api.releaseTemporaries();
  for (const root of roots.values())
    if (root.resets.size > 0) overwrites.push([root.cell, resetRoot(root, next, copier)]);

  // No script runs from here on, so none can see an object that is half made.
  for (const [cell, contents] of overwrites) if (contents) copier.overwrite(cell, contents);
  for (const { handle, onMigrated } of memories) onMigrated(copier.copy(cellOf(old, handle)));
  copier.finish();
  return [...plan.warnings].slice(0, MAX_WARNINGS);
}

/**
 * After a failure, `next` must be closed, since it may hold objects that are half made.
 * @param random As it was when `old` loaded.
 */
export function migrateState(
  old: ModInstance,
  next: ModInstance,
  tasks: readonly HookTask[],
  random: Random,
): Migration | Failure {
  const states = new Map<HookTask, Handle>();
  const memories: Memory[] = [];
  for (const [team, handle] of old.shared)
    memories.push({ member: SHARED, handle, onMigrated: (kept) => next.shared.set(team, kept) });
  for (const task of tasks)
    if (task.state)
      memories.push({ member: task.kind.state, handle: task.state, onMigrated: (kept) => states.set(task, kept) });
  if (memories.length === 0) return { states, warnings: [], ops: 0 };

  const params = next.paramSets.inCommonWith(old.paramSets);
  if (old.paramSets.keyOf() === next.paramSets.keyOf()) params.push([old.defaults.params, next.defaults.params]);
  const original = old.loadAgain(random);
  // Each sandbox's code runs while its own attempt is the innermost, which is the one that reads an exception.
  const warnings = enter(old, [], (inOld) =>
    enter(original, MEMORIES, (inOriginal) =>
      enter(next, MEMORIES, (inNext) => migrate({ old: inOld, original: inOriginal, next: inNext }, memories, params)),
    ),
  );
  original.sandbox.close();
  return warnings instanceof Failure ? warnings : { states, warnings, ops: next.sandbox.lastOps };
}
