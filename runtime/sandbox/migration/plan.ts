/** Decides what becomes of each value in `state` and `shared`, and what the author must be told. It changes no heap. */

import { Cell, type Contents, type Value } from "../../quickjs/index.ts";
import { classNameOf, haveSameContents, INTERNALS, PROTOTYPE, propertyOf } from "./compare.ts";
import { pairByName, type TopLevel } from "./top-level.ts";

/** One subject's `state`, one team's `shared`, or the prelude's lists. */
export interface Root {
  readonly name: string;
  readonly cell: Cell;
  /** The labels of the fields that take their new initial values. Planning adds those that cannot be migrated. */
  readonly resets: Set<string>;
}

interface Fate {
  /** The new version's value that stands for this one. Without one, this one is copied. */
  readonly target?: Cell;
  /** Whether the target takes this value's contents. */
  readonly overwrites?: boolean;
  /** Each completes the sentence "It holds …". A value with a `problem` cannot be migrated. */
  readonly problem?: string;
  readonly note?: string;
  /** The values that are migrated with this one. */
  readonly children: readonly Cell[];
}

const NO_CHILDREN: readonly Cell[] = [];

function childrenOf({ prototype, slots, values, items, parts }: Contents): Cell[] {
  const children: Cell[] = prototype ? [prototype] : [];
  for (const { key } of slots) if (key instanceof Cell) children.push(key);
  for (const list of [values, items, parts]) for (const value of list) if (value instanceof Cell) children.push(value);
  return children;
}

function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? "an" : "a"} ${noun}`;
}

/** The `#private` fields that a class gives its instances, and its brand if it has private methods. */
function privateNamesOf(prototype: Cell): string[] {
  const variablesOf = (value: Value): Map<string, Value> =>
    value instanceof Cell ? value.graph.variablesOf(value) : new Map();
  const initializer = variablesOf(propertyOf(prototype, "constructor")).get("<class_fields_init>");
  const fields = [...variablesOf(initializer)].filter(
    ([, name]) => name instanceof Cell && name.contents.type === "private",
  );
  const hasBrand = prototype.contents.slots.some(({ label }) => label === ".<brand>");
  return [...fields.map(([name]) => name), ...(hasBrand ? ["#private methods"] : [])];
}

/** The prototypes of the classes that these values hold instances of. Null marks a name that two classes have. */
function classesIn(values: readonly Cell[]): Map<string, Cell | null> {
  const [classes, cells] = [new Map<string, Cell | null>(), new Set(values)];
  for (const cell of cells) {
    const name = classNameOf(cell);
    if (name !== undefined) classes.set(name, classes.has(name) ? null : cell);
    else if (cell.contents.isWhole) for (const child of childrenOf(cell.contents)) cells.add(child);
  }
  return classes;
}

export class Plan {
  readonly warnings = new Set<string>();
  /** The fate of each value that is migrated. */
  readonly migrated = new Map<Cell, Fate>();
  private readonly fates = new Map<Cell, Fate>();
  /** Why each value that leads to a problem cannot be migrated. */
  private readonly problems = new Map<Cell, string>();
  private initialClasses: Map<string, Cell | null> | undefined;

  /**
   * @param adopted Values that are not top-level ones, and what stands for each in the new version.
   * @param initials The new version's `state()` and `shared()`.
   */
  constructor(
    private readonly topLevel: TopLevel,
    private readonly adopted: Map<Cell, Cell>,
    private readonly initials: readonly Cell[],
    roots: readonly Root[],
  ) {
    const rootCells = new Set(roots.map(({ cell }) => cell));
    this.findProblems(roots, rootCells);
    for (const root of roots) this.planRoot(root, rootCells);
  }

  private fateOf(cell: Cell): Fate {
    let fate = this.fates.get(cell);
    if (!fate) {
      const target = this.topLevel.counterpartOf(cell);
      fate = target ? this.fateOfTopLevel(cell, target) : this.fateOfOther(cell);
      this.fates.set(cell, fate);
    }
    return fate;
  }

  private fateOfTopLevel(cell: Cell, target: Cell): Fate {
    const { topLevel } = this;
    const origin = topLevel.origins.get(cell);
    if (!origin || cell.graph.builtIn(cell)) return { target, children: NO_CHILDREN };
    const [{ contents }, { original, name }] = [cell, origin];
    if (/Generator$|Iterator/.test(contents.type))
      return {
        target,
        children: NO_CHILDREN,
        note: `the ${contents.type} in ${name}, which starts afresh on a reload`,
      };
    const variable = topLevel.changedVariableOf(cell, original);
    if (variable !== undefined)
      return {
        target,
        children: NO_CHILDREN,
        note: `a closure from ${name}, whose variable ${variable} starts afresh on a reload`,
      };
    if (!contents.isWhole) return { target, children: NO_CHILDREN };
    const problem = this.problemOfClass(cell, target);
    if (problem) return { problem, children: NO_CHILDREN };
    const children = childrenOf(contents);
    const linked = children.filter((child) => topLevel.counterpartOf(child));
    if (haveSameContents(contents, original.contents, topLevel.isOrigin)) return { target, children: linked };
    const isUnedited = haveSameContents(
      original.contents,
      target.contents,
      (one, other) => topLevel.successorOf(one) === other,
    );
    const isSameData =
      contents.type === "Array" ||
      contents.parts.every((part, at) => part instanceof Cell || part === target.contents.parts[at]);
    if (isUnedited && isSameData) return { target, overwrites: true, children };
    return {
      target,
      children: linked,
      note: `${name}, whose changes in flight are lost: it takes its new initial value`,
    };
  }

  /** Only a constructor can give an instance `#private` members, so an old instance would lack the new ones. */
  private problemOfClass(prototype: Cell, target: Cell): string | undefined {
    const name = classNameOf(prototype);
    if (name === undefined) return undefined;
    const before = privateNamesOf(prototype);
    const added = privateNamesOf(target).filter((member) => !before.includes(member));
    return added.length > 0 ? `${withArticle(name)}, whose class has gained ${added.join(" and ")}` : undefined;
  }

  private fateOfOther(cell: Cell): Fate {
    const { contents } = cell;
    const origin = this.topLevel.origins.get(cell);
    const className = classNameOf(cell);
    if (className !== undefined && propertyOf(propertyOf(cell, "constructor"), "prototype") === cell)
      return this.fateOfClass(cell, className, origin !== undefined);
    const target = this.adopted.get(cell);
    if (target) return { target, children: NO_CHILDREN };
    const gone = origin && `${origin.name} or a part of it, which the new version does not have`;
    if (contents.isWhole) {
      const note = gone && contents.type !== "private" ? `${gone}, and keeps a copy` : undefined;
      return note ? { note, children: childrenOf(contents) } : { children: childrenOf(contents) };
    }
    const problem = contents.type.includes("Function")
      ? "a function that is not declared at the top level"
      : `${withArticle(contents.type)}, which cannot be copied`;
    return { problem: gone ?? problem, children: NO_CHILDREN };
  }

  /** A class with no top-level name can still be found by its own name, if the initial value holds an instance. */
  private fateOfClass(prototype: Cell, name: string, wasTopLevel: boolean): Fate {
    this.initialClasses ??= classesIn(this.initials);
    const target = this.initialClasses.get(name);
    const what = `${withArticle(name)}, whose class is ${wasTopLevel ? "no longer" : "not"} declared at the top level`;
    const problem = target ? this.problemOfClass(prototype, target) : what;
    if (!target || problem) return { problem: problem ?? what, children: NO_CHILDREN };
    pairByName([[prototype, target]], this.adopted);
    return { target, children: NO_CHILDREN, note: `${what}, so it takes the ${name} of the new initial value` };
  }

  /** What each field of a root holds, by label. */
  private fieldsOf({ cell: { contents }, resets }: Root): [label: string, value: Cell][] {
    const { prototype, slots, values, items, parts } = contents;
    const fields: [string, Value][] = [[PROTOTYPE, prototype]];
    for (const [index, { key, label }] of slots.entries()) fields.push([label, key], [label, values[index]]);
    for (const value of [...items, ...parts]) if (value instanceof Cell) fields.push([INTERNALS, value]);
    return fields.filter((field): field is [string, Cell] => field[1] instanceof Cell && !resets.has(field[0]));
  }

  /** A problem spreads to every value that leads to it, but not through a root, which is always there afterwards. */
  private findProblems(roots: readonly Root[], rootCells: ReadonlySet<Cell>): void {
    const { problems } = this;
    const cells = new Set(roots.flatMap((root) => this.fieldsOf(root).map(([, value]) => value)));
    for (const cell of cells) {
      if (rootCells.has(cell)) continue;
      const { problem, children } = this.fateOf(cell);
      if (problem) problems.set(cell, problem);
      for (const child of children) cells.add(child);
    }
    if (problems.size === 0) return;
    const parents = new Map([...cells].map((cell): [Cell, Cell[]] => [cell, []]));
    for (const cell of cells)
      if (!rootCells.has(cell)) for (const child of this.fateOf(cell).children) parents.get(child)?.push(cell);
    for (const [cell, problem] of problems)
      for (const parent of parents.get(cell) ?? []) if (!problems.has(parent)) problems.set(parent, problem);
  }

  private planRoot(root: Root, rootCells: ReadonlySet<Cell>): void {
    const { name, cell, resets } = root;
    const pathOf = (label: string): string => (label === PROTOTYPE || label === INTERNALS ? name : name + label);
    const reset = (label: string, problem: string): void => {
      const warning =
        label === PROTOTYPE
          ? `${name} is ${problem}, so it takes the class of the new initial value.`
          : `${pathOf(label)} is reset on a reload: it holds ${problem}.`;
      if (!resets.has(label)) this.warnings.add(warning);
      resets.add(label);
    };
    const fate = this.fateOf(cell);
    if (fate.problem) reset(INTERNALS, fate.problem);
    for (const [label, value] of this.fieldsOf(root)) {
      const problem = this.problems.get(value);
      if (problem) reset(label, problem);
    }
    if (resets.has(INTERNALS)) return;
    if (resets.size === 0) this.migrated.set(cell, fate);
    for (const [label, value] of this.fieldsOf(root)) {
      const cells = [value];
      for (const next of cells) {
        if (rootCells.has(next) || this.migrated.has(next)) continue;
        const fate = this.fateOf(next);
        this.migrated.set(next, fate);
        if (fate.note) this.warnings.add(`${pathOf(label)} holds ${fate.note}.`);
        for (const child of fate.children) cells.push(child);
      }
    }
  }
}
