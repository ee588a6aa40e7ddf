/**
 * Finds what each top-level value of the old version is in the new version: a constant, a function or a class, or
 * anything that is reached from one.
 *
 * The old version may have reassigned its variables and changed its constants, so it is first matched with its
 * *original*, which is the same code just loaded. Loading is deterministic, so a value that dates from the load has
 * the same address in both. The original is then matched with the new version, by name. Both searches are breadth
 * first, so a value goes by its shortest name.
 */

import { Cell, type HeapGraph, LAZY, type Value } from "../../quickjs/index.ts";
import { HOST_MODULES } from "../module-loader.ts";
import { haveSameContents } from "./compare.ts";

/** One version's heap, and where its top level begins. */
export interface Version {
  readonly graph: HeapGraph;
  readonly global: Cell;
  readonly main: string;
}

/** What a cell refers to, by a label that another version would give the same reference. */
type Edges = Map<string, Cell | (() => Value)>;

function edgesOf(cell: Cell, labelOfKey: (key: Cell) => string | undefined): Edges {
  const { type, prototype, slots, values, items, parts } = cell.contents;
  const edges: Edges = new Map();
  const add = (label: string, value: Value): unknown => value instanceof Cell && edges.set(label, value);
  for (const [index, { key, label, role }] of slots.entries()) {
    if (values[index] === LAZY) edges.set(role + label, () => cell.instantiate(key));
    else add(role + label, values[index]);
    add(`key${label}`, key);
  }
  for (const [index, item] of items.entries()) {
    if (!(item instanceof Cell)) continue;
    // An array's label is that of its slot, in case only one version's array keeps its elements in slots.
    if (type === "Array") add(`value.${index}`, item);
    else {
      const key = items[index - (index % 2)];
      const name = key instanceof Cell ? labelOfKey(key) : `${typeof key} ${String(key)}`;
      if (name !== undefined) add(`entry ${index % 2} ${name}`, item);
      else add(`entry ${index}`, item);
    }
  }
  // The prelude's variables lead only to built-ins, which need no search, and to values that have names of their own.
  if (!cell.graph.builtIn(cell))
    for (const [name, value] of cell.graph.variablesOf(cell)) add(`variable ${name}`, value);
  add("part", parts[0]);
  add("prototype", prototype);
  return edges;
}

function variablesOf({ graph }: Version): Map<string, Map<string, Value>> {
  return new Map([...graph.modules()].filter(([name]) => !name.startsWith(HOST_MODULES)));
}

/** Extends `pairs` with everything that is reached by the same labels from both cells of a pair in `from`. */
export function pairByName(from: Iterable<readonly [Value, Value]>, pairs: Map<Cell, Cell>): void {
  const [queue, taken]: [[Cell, Cell][], Set<Cell>] = [[], new Set()];
  const pair = (cell: Value, named: Value): void => {
    if (!(cell instanceof Cell && named instanceof Cell) || pairs.has(cell)) return;
    const other = named.graph.builtIn(cell) ?? named;
    if (cell.tag !== other.tag) return;
    pairs.set(cell, other);
    taken.add(other);
    queue.push([cell, other]);
  };
  for (const [cell, other] of from) pair(cell, other);
  for (const [cell, other] of queue) {
    // A key that has a name of its own identifies its entry. Other entries are matched by position.
    const edges = edgesOf(cell, (key) => pairs.get(key)?.address.toString());
    const others = edgesOf(other, (key) => (taken.has(key) ? key.address.toString() : undefined));
    for (const [label, value] of edges) {
      const named = others.get(label);
      if (value instanceof Cell) pair(value, typeof named === "function" ? named() : named);
    }
  }
}

export class TopLevel {
  /** For each value of the old version that dates from its load: its original, and the variable that leads to it. */
  readonly origins = new Map<Cell, { readonly original: Cell; readonly name: string }>();
  private readonly successors = new Map<Cell, Cell>();
  private readonly moduleVariables: ReadonlySet<string>;

  constructor(
    old: Version,
    original: Version,
    private readonly next: Version,
  ) {
    const originals = variablesOf(original);
    this.moduleVariables = new Set([...originals.values()].flatMap((variables) => [...variables.keys()]));
    this.findOrigins(old, original, originals);

    const modules = variablesOf(next);
    const named: [Value, Value][] = [];
    const moved: [Value, Value][] = [];
    for (const [file, variables] of originals) {
      const same = modules.get(file === original.main ? next.main : file);
      for (const [name, value] of variables) {
        if (same?.has(name)) named.push([value, same.get(name)]);
        else {
          // The declaration has moved, if exactly one value has its name in files that did not have it before.
          const found = [...modules].filter(([other, its]) => its.has(name) && !originals.get(other)?.has(name));
          if (new Set(found.map(([, its]) => its.get(name))).size === 1) moved.push([value, found[0]?.[1].get(name)]);
        }
      }
    }
    pairByName([...named, ...moved, [original.global, next.global]], this.successors);
  }

  private findOrigins(old: Version, original: Version, originals: Map<string, Map<string, Value>>): void {
    const { origins } = this;
    const pair = (cell: Value, other: Value, name: string, isLazy = false): void => {
      if (!(cell instanceof Cell && other instanceof Cell) || origins.has(cell)) return;
      if ((isLazy || cell.address === other.address) && cell.contents.type === other.contents.type)
        origins.set(cell, { original: other, name });
    };
    for (const [file, variables] of variablesOf(old))
      for (const [name, value] of variables) pair(value, originals.get(file)?.get(name), name);
    pair(old.global, original.global, "globalThis");
    for (const [cell, { original, name }] of origins) {
      const [edges, others] = [cell, original].map((it) => edgesOf(it, (key) => String(key.address))) as [Edges, Edges];
      for (const [label, value] of edges) {
        const other = others.get(label);
        if (value instanceof Cell)
          pair(value, typeof other === "function" ? other() : other, name, typeof other === "function");
      }
      // An array may have been sorted since.
      const items = new Map(
        original.contents.items.flatMap((item) => (item instanceof Cell ? [[item.address, item]] : [])),
      );
      for (const item of cell.contents.items) if (item instanceof Cell) pair(item, items.get(item.address), name);
    }
  }

  /** Names a variable of a top-level closure's own that has changed since the load, if one has. */
  changedVariableOf(closure: Cell, original: Cell): string | undefined {
    const atLoad = original.graph.variablesOf(original);
    const hasChanged = ([name, value]: [string, Value]): boolean => {
      const before = atLoad.get(name);
      if (this.moduleVariables.has(name)) return false;
      if (!(value instanceof Cell && before instanceof Cell)) return !Object.is(value, before);
      if (!this.isOrigin(value, before)) return true;
      const isData = value.contents.isWhole && !value.graph.builtIn(value);
      return isData && !haveSameContents(value.contents, before.contents, this.isOrigin);
    };
    return [...closure.graph.variablesOf(closure)].find(hasChanged)?.[0];
  }

  /** What a value of the original is in the new version. */
  readonly successorOf = (original: Cell): Cell | undefined =>
    this.next.graph.builtIn(original) ?? this.successors.get(original);

  /** What a value of the old version is in the new version. */
  counterpartOf(cell: Cell): Cell | undefined {
    const origin = this.origins.get(cell);
    return this.next.graph.builtIn(cell) ?? (origin && this.successors.get(origin.original));
  }

  /** Whether a value of the old version is the one that was loaded as `original`. */
  readonly isOrigin = (cell: Cell, original: Cell): boolean =>
    (original.graph.builtIn(cell) ?? this.origins.get(cell)?.original) === original;
}
