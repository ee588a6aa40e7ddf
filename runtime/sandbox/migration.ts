/** Moves `state` and `shared` from one version of a mod to the next. The rules are in `prelude/migration-reader.ts`. */

import { BufferStore } from "../bindings/buffer-store.ts";
import type { MemoryName } from "../bindings/constants.ts";
import { INTROSPECTION_OPS, MIGRATION_OPS } from "../common/limits.ts";
import type { Handle, QuickJsApi } from "../quickjs/index.ts";
import type { QuickJs } from "./engine.ts";
import { Failure } from "./failure.ts";
import type { GuidedRocket, ModInstance } from "./mod-instance.ts";

export interface Migration {
  /** The new `state` of each rocket whose old one was migrated. */
  readonly states: ReadonlyMap<GuidedRocket, Handle>;
  readonly warnings: readonly string[];
  readonly ops: number;
}

/** One rocket's `state`, or one team's `shared`. */
interface Root {
  readonly name: MemoryName;
  readonly handle: Handle;
  readonly onMigrated: (handle: Handle) => void;
}

type Prelude = QuickJs["boot"]["prelude"];

const MAX_WARNINGS = 20;

/** The old or the new version, with what is left of its allowance. */
class Side {
  opsLeft = MIGRATION_OPS;

  constructor(readonly instance: ModInstance) {}

  /** Returns undefined if the step fails. `reserve` is the ops to leave for later steps. */
  step<Result>(work: (api: QuickJsApi, prelude: Prelude) => Result, reserve = 0): Result | undefined {
    if (this.opsLeft <= reserve) return undefined;
    const { sandbox, host } = this.instance;
    const result = sandbox.attempt(this.opsLeft - reserve, ({ api, boot }) => work(api, boot.prelude));
    this.opsLeft -= sandbox.lastOps;
    host.buffers?.dropUnsealed();
    return result instanceof Failure ? undefined : result;
  }
}

/** Tells the new version which fields' initial values were edited. Returns whether that succeeded. */
function compareInitialValues(from: Side, to: Side, name: MemoryName): boolean {
  const before = from.instance.withFixedSeed(() =>
    from.step((api, prelude) => api.readText(api.call(prelude.fingerprint, name))),
  );
  if (before === undefined) return false;
  const begin = (): unknown => to.step((api, prelude) => api.call(prelude.beginRestore, name, before));
  return to.instance.withFixedSeed(begin) !== undefined;
}

/** Returns the roots that could not be migrated. */
function migrateRoots(from: Side, to: Side, roots: readonly Root[]): Root[] {
  const isReady = { state: compareInitialValues(from, to, "state"), shared: compareInitialValues(from, to, "shared") };
  from.step((api, prelude) => {
    const names = { state: api.newText("state"), shared: api.newText("shared") };
    for (const [index, { handle, name }] of roots.entries())
      api.call(prelude.registerRoot, handle, api.newNumber(index), names[name]);
  });
  return roots.filter(({ name, handle, onMigrated }, index) => {
    if (!isReady[name]) return true;
    // A huge `shared` must not cost every rocket its `state`.
    const reserve = name === "shared" ? MIGRATION_OPS / 4 : 0;
    const json = from.step((api, prelude) => api.readText(api.call(prelude.saveRoot, handle)), reserve);
    if (json === undefined) return true;
    const restore = (api: QuickJsApi, prelude: Prelude): Handle =>
      api.keep(api.call(prelude.restoreRoot, api.newNumber(index), name, json));
    const restored = to.step(restore, reserve);
    if (restored !== undefined) onMigrated(restored);
    return restored === undefined;
  });
}

export function migrateState(old: ModInstance, next: ModInstance, rockets: readonly GuidedRocket[]): Migration {
  const states = new Map<GuidedRocket, Handle>();
  const roots: Root[] = [];
  for (const [team, handle] of old.shared)
    roots.push({ name: "shared", handle, onMigrated: (kept) => next.shared.set(team, kept) });
  for (const guided of rockets)
    if (guided.state)
      roots.push({ name: "state", handle: guided.state, onMigrated: (kept) => states.set(guided, kept) });
  if (roots.length === 0) return { states, warnings: [], ops: 0 };

  const [from, to] = [new Side(old), new Side(next)];
  old.host.buffers = next.host.buffers = new BufferStore();
  const lost = migrateRoots(from, to, roots);
  next.host.buffers = undefined;
  const report = next.sandbox.attempt(INTROSPECTION_OPS, ({ api, boot }) =>
    api.readText(api.call(boot.prelude.finishRestore)),
  );

  const warnings = report instanceof Failure ? [] : report.split("\n").filter(Boolean).slice(0, MAX_WARNINGS);
  const lostRockets = lost.filter(({ name }) => name === "state").length;
  if (lostRockets < lost.length) warnings.push("shared is too big to carry over a reload, and starts afresh.");
  if (lostRockets > 0)
    warnings.push(
      `There is too much state to carry over a reload: ${lostRockets} of ${rockets.length} rockets start afresh.`,
    );
  return { states, warnings, ops: 2 * MIGRATION_OPS - from.opsLeft - to.opsLeft + next.sandbox.lastOps };
}
