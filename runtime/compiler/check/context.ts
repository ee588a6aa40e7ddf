/** What the parts of the checker share while they check one function: its scopes, its IR and the way back into each other. */

import type { Node } from "@babel/types";
import type { Problem } from "../../common/errors.ts";
import { MAX_COMPILED, MAX_IN_COMPILED } from "../../common/limits.ts";
import type { Input, Type } from "../../common/program.ts";
import type { Expression, Id, Label, Local, Statement } from "../ir.ts";
import { Builder } from "./builder.ts";
import type { ConstantMeaning, EnumMeaning, FunctionMeaning, Meaning, Names } from "./names.ts";
import { bare, type FunctionNode, keyOf, lineOf, quote, Refusal, refuseAt, type SourceFile } from "./syntax.ts";
import { named, type Value } from "./values.ts";

/** Something that can be assigned. A variable with no type takes that of the first value that it is given. */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly isConstant: boolean;
  /** What to report if it may be read before it is set. */
  readonly ifUnset: Problem | undefined;
  type: Type | undefined;
  locals: readonly Local[];
}

export type Binding =
  | Variable
  | { readonly kind: "value"; readonly value: Value }
  | { readonly kind: "closure"; readonly node: FunctionNode; readonly scope: Scope }
  /** Declared further down, or by a statement that was refused. */
  | { readonly kind: "pending" | "refused" };

export class Scope {
  readonly bindings = new Map<string, Binding>();

  constructor(readonly parent?: Scope) {}

  find(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.find(name);
  }
}

/** A statement that `break` or `continue` can leave. */
export interface Target {
  readonly names: readonly string[];
  readonly exit: Label;
  readonly next?: Label;
  /** Whether a `break` with no label means it. */
  readonly isBreakable: boolean;
}

/** The function whose body is being checked, which may be one that is inlined in another. */
export interface Frame {
  readonly file: SourceFile;
  readonly node: FunctionNode | undefined;
  /** The top-level function whose text holds this frame's code. A constant's initialiser has no owner. */
  readonly owner: FunctionMeaning | undefined;
  readonly outer?: Frame;
  /** Holds its parameters and each `var`. */
  readonly scope: Scope;
  readonly result: Variable;
  readonly end: Label;
  readonly targets: Target[];
  /** The names that it assigns anywhere. */
  readonly assigned: ReadonlySet<string>;
}

export type Declaration = FunctionMeaning | ConstantMeaning | EnumMeaning;

export interface Signature {
  readonly parameters: readonly Input[];
  readonly result: Type;
  readonly isInlined: boolean;
}

/** What the check of one top-level function knows of the rest of the mod. */
export interface Unit {
  readonly names: Names;
  /** Undefined stands for a refusal that follows from an earlier one. */
  readonly problems: (Problem | undefined)[];
  /** The syntax nodes that have been checked, and how many are open. */
  steps: number;
  depth: number;
  /** Undefined for a function that is not to be compiled. Throws if the function has been refused. */
  signatureOf(meaning: FunctionMeaning): Signature | undefined;
  /** The value of a constant or of an enum's member, in the function that `checker` is checking. */
  readConstant(checker: Checker, meaning: ConstantMeaning | EnumMeaning, at: Node, member?: string): Value;
}

export interface Rules {
  expression(checker: Checker, node: Node): Value;
  /** Jumps to the label if the node's truth is `when`. */
  branch(checker: Checker, node: Node, when: boolean, label: Label): void;
  statements(checker: Checker, nodes: readonly Node[]): void;
}

export class Checker extends Builder {
  scope: Scope;
  readonly uses = new Set<Id>();
  /** Each constant is read once, by one of these statements, which go before all others. */
  readonly prologue: Statement[] = [];
  readonly constants = new Map<Id, Value>();

  constructor(
    readonly unit: Unit,
    private readonly rules: Rules,
    public frame: Frame,
  ) {
    super();
    this.scope = frame.scope;
  }

  refuse(node: Node, message: string): never {
    return refuseAt(this.frame.file, node, message);
  }

  quote(node: Node): string {
    return quote(this.frame.file, node);
  }

  /** Checks a node within the limits, with its line as the place of the statements that it adds. */
  within<Result>(node: Node, check: () => Result): Result {
    const { unit, place, frame } = this;
    if (unit.depth >= MAX_IN_COMPILED.nesting)
      this.refuse(node, `this is nested over ${MAX_IN_COMPILED.nesting} deep. Split it into several statements.`);
    if (unit.steps > MAX_COMPILED.steps) throw new Refusal();
    unit.steps++;
    unit.depth++;
    const { owner } = frame;
    if (owner && !frame.file.isSdk) this.place = { owner: owner.id, offset: lineOf(node) - lineOf(owner.statement) };
    try {
      return check();
    } finally {
      unit.depth--;
      this.place = place;
    }
  }

  inScope<Result>(check: () => Result, scope = new Scope(this.scope)): Result {
    const outer = this.scope;
    this.scope = scope;
    try {
      return check();
    } finally {
      this.scope = outer;
    }
  }

  readonly expression = (node: Node): Value => this.within(node, () => this.rules.expression(this, bare(node)));

  branch(node: Node, when: boolean, label: Label): void {
    this.within(node, () => this.rules.branch(this, bare(node), when, label));
  }

  statementsOf(nodes: readonly Node[]): void {
    this.rules.statements(this, nodes);
  }

  /** Keeps a value as it is now. */
  held<Held extends Value>(value: Held): Held {
    return { ...value, parts: value.parts.map(this.hold) };
  }

  /** Ends the call with an error. `text` has one more piece than there are numbers. */
  stop(error: string, text: readonly string[], numbers: readonly Expression[] = []): void {
    this.add({ op: "stop", stop: { place: this.place, error, text } }, numbers);
  }

  refuseType(node: Node, value: Value, wanted: string): never {
    if (wanted.startsWith("an array") && bare(node).type === "MemberExpression" && this.quote(node).endsWith("]`"))
      this.refuse(node, "an array of arrays is not compiled. Use one array, as list[row * columns + column].");
    const hint = value.type.kind === "number" && bare(node).type === "Identifier" ? UNTYPED : "";
    return this.refuse(node, `${this.quote(node)} is ${named(value.type)}, where ${wanted} is needed.${hint}`);
  }

  /** What a name such as `Math.sin` or `maths.gauss` means, unless it begins with a local variable or a value. */
  meaningOf(given: Node, depth = 0): Meaning | undefined {
    const node = bare(given);
    const { names } = this.unit;
    if (node.type === "Identifier")
      return this.scope.find(node.name) ? undefined : this.unaliased(names.lookUp(this.frame.file, node.name));
    const key = node.type === "MemberExpression" && keyOf(node.property, node.computed);
    const holder = key && depth < 3 ? this.meaningOf(node.object, depth + 1) : undefined;
    if (!key || !holder || holder.kind === "foreign") return holder;
    if (holder.kind === "global") return { kind: "global", name: `${holder.name}.${key}` };
    const member = holder.kind === "namespace" ? names.exportOf(holder.file, key) : undefined;
    return member && this.unaliased(member);
  }

  /** Sees through `const { sin } = Math` and `const sin = Math.sin`. */
  private unaliased(meaning: Meaning): Meaning {
    if (meaning.kind !== "constant") return meaning;
    const member = memberOfMath(meaning.node, meaning.name);
    if (member === undefined || this.unit.names.lookUp(meaning.file, "Math").kind !== "global") return meaning;
    this.uses.add(meaning.id);
    return { kind: "global", name: `Math.${member}` };
  }
}

const UNTYPED = " A parameter or a constant is taken for a number unless it has a type, in TypeScript or in JSDoc.";

function memberOfMath({ id, init }: ConstantMeaning["node"], name: string): string | undefined {
  const value = init && bare(init);
  const isMath = (node: Node | null | undefined): boolean => node?.type === "Identifier" && node.name === "Math";
  if (id.type === "Identifier")
    return value?.type === "MemberExpression" && isMath(value.object)
      ? keyOf(value.property, value.computed)
      : undefined;
  const properties = id.type === "ObjectPattern" && isMath(value) ? id.properties : [];
  const found = properties.find((property) => property.type === "ObjectProperty" && keyOf(property.value) === name);
  return found?.type === "ObjectProperty" ? keyOf(found.key, found.computed) : undefined;
}
