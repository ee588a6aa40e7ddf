/** Checks one top-level function. It shares no state with the check of another, so its result can outlive a save. */

import type { Node } from "@babel/types";
import type { Problem } from "../../common/errors.ts";
import { MAX_COMPILED, MAX_IN_COMPILED } from "../../common/limits.ts";
import { describeType, type Input, type Type } from "../../common/program.ts";
import { get, type Id, type IrFunction, number, partsOf } from "../ir.ts";
import { readType, wrongType } from "./annotations.ts";
import { calleesIfFoldable, initialiserOf, resultTypeOf, typeOfConstant } from "./constants.ts";
import { Checker, Scope, type Signature, type Unit } from "./context.ts";
import { branch, expression } from "./expressions.ts";
import { checkFrame, outlineOf, plainValueOf } from "./frames.ts";
import { typeInComment } from "./jsdoc.ts";
import type { ConstantMeaning, EnumMeaning, FunctionMeaning, Names } from "./names.ts";
import { statements } from "./statements.ts";
import { keyOf, problemAt, quote, Refusal, refuseAt, type SourceFile, unlessRefused } from "./syntax.ts";
import { findUnset } from "./unset.ts";
import { isSameType, localsFor, NOTHING, NUMBER, numberValue, type Value } from "./values.ts";
import { newVariable } from "./variables.ts";

const RULES = { expression, branch, statements };
/** A function of no more syntax nodes than this is inlined, which engines do not do for WebAssembly. */
const INLINED_STEPS = 160;

export const TOO_MANY_CONSTANTS = `over ${MAX_COMPILED.constants} constants have to be read. Keep some together in an array.`;

export type CheckedFunction = IrFunction & Signature;

/** What `ModUnit` gives to the check of one function. */
export interface ModContext {
  readonly names: Names;
  readonly problems: (Problem | undefined)[];
  /** The syntax nodes that were checked before this function. */
  readonly steps: number;
  /** What a recursive call took a function's result to be, before that was known. */
  readonly assumed: Map<Id, Type>;
  /** "open" for a function whose check is due but has not ended. Otherwise as `Unit.signatureOf`. */
  signatureOf(meaning: FunctionMeaning): Signature | "open" | undefined;
}

export class FunctionUnit implements Unit {
  readonly names: Names;
  readonly problems: (Problem | undefined)[];
  steps: number;
  depth = 0;
  private isRecursive = false;
  private readonly folded = new Map<Node, Value | undefined>();

  constructor(private readonly context: ModContext) {
    ({ names: this.names, problems: this.problems, steps: this.steps } = context);
  }

  private newChecker(file: SourceFile, owner?: FunctionMeaning): Checker {
    const [scope, result, end] = [new Scope(), newVariable(""), { jumps: 0, isLoop: false }];
    const frame = { file, node: undefined, owner, scope, result, end, targets: [], assigned: new Set<string>() };
    return new Checker(this, RULES, frame);
  }

  /** The top-level functions that this one may call. */
  calleesOf({ file, node }: FunctionMeaning): Id[] {
    const outside = this.newChecker(file);
    return outlineOf(node)
      .callees.map((callee) => outside.meaningOf(callee))
      .flatMap((callee) => (callee?.kind === "function" ? callee.id : []));
  }

  private parametersOf(meaning: FunctionMeaning): Input[] {
    const { file, node } = meaning;
    const parameters = node.params.map((parameter): Input => {
      const [pattern, fallback] =
        parameter.type === "AssignmentPattern" ? [parameter.left, parameter.right] : [parameter];
      const name = keyOf(pattern) ?? quote(file, pattern);
      if (pattern.type === "RestElement" || name === "this" || ("optional" in pattern && pattern.optional))
        refuseAt(
          file,
          pattern,
          `${quote(file, pattern)} cannot be a parameter. Use a plain one, with a default if you like.`,
        );
      const given =
        fallback &&
        (this.fold(file, fallback) ?? refuseAt(file, fallback, "a default has to be a constant number or boolean."));
      const annotation =
        ("typeAnnotation" in pattern && pattern.typeAnnotation) || typeInComment(meaning, "param", name);
      const type = annotation ? readType(this.names, file, annotation) : (given?.type ?? NUMBER);
      if (!type || type.kind === "nothing" || (given && !isSameType(given.type, type))) {
        // The body is checked all the same, so that its own problems are shown with this one.
        this.problems.push(problemAt(file, pattern, wrongType(name)));
        return { name, type: NOTHING.type };
      }
      const otherwise = given && plainValueOf(given);
      return { name, type, ...(given && { otherwise: Object.is(otherwise, -0) ? "-0" : String(otherwise) }) };
    });
    if (parameters.flatMap(({ type }) => partsOf(type)).length > MAX_IN_COMPILED.parts)
      refuseAt(file, node, `the parameters hold over ${MAX_IN_COMPILED.parts} numbers. Pass a typed array.`);
    return parameters;
  }

  check(meaning: FunctionMeaning): CheckedFunction {
    const { id, file, node, name } = meaning;
    if (node.async || node.generator)
      refuseAt(file, node, `${name} cannot be async or a generator. Make it a plain function.`);
    const [problems, steps] = [this.problems.length, this.steps];
    const parameters = this.parametersOf(meaning);
    const checker = this.newChecker(file, meaning);
    const result = checker.within(node, () => {
      const locals = parameters.map(({ type }) => localsFor(type));
      checker.add({ op: "input" }, [], locals.flat());
      const value = checkFrame(
        checker,
        meaning,
        parameters.map(({ type }, at) => ({ type, parts: locals[at]?.map(get) ?? [] })),
      );
      checker.add({ op: "return" }, checker.held(value).parts);
      return value.type;
    });
    if (this.problems.length > problems) throw new Refusal();
    const made = checker.finish();
    const unset = findUnset(made);
    if (unset) throw new Refusal(unset);
    const assumed = this.context.assumed.get(id);
    if (assumed && !isSameType(assumed, result))
      refuseAt(file, node, `${name} is recursive, so give it the return type ${describeType(result)}.`);
    const [input, ...rest] = made;
    return {
      id,
      parameters,
      result,
      isInlined: !this.isRecursive && !assumed && this.steps - steps <= INLINED_STEPS,
      statements: [...(input ? [input] : []), ...checker.prologue, ...rest],
      uses: [...checker.uses],
      constants: new Map([...checker.constants].map(([constant, { type }]) => [constant, type])),
    };
  }

  signatureOf(meaning: FunctionMeaning): Signature | undefined {
    const known = this.context.signatureOf(meaning);
    if (known !== "open") return known;
    this.isRecursive = true;
    const hasResult = outlineOf(meaning.node).returns.some(({ argument }) => argument);
    const result = hasResult ? (resultTypeOf(this.names, meaning, true) ?? NUMBER) : NOTHING.type;
    this.context.assumed.set(meaning.id, result);
    return { parameters: this.parametersOf(meaning), result, isInlined: false };
  }

  /** Works out a number or a boolean that is the same in every load, such as `2 * Math.PI`. */
  private fold(file: SourceFile, node: Node): Value | undefined {
    if (this.folded.has(node)) return this.folded.get(node);
    this.folded.set(node, undefined);
    const checker = this.newChecker(file);
    // Only the SDK's functions are followed, so that the order of the checks does not depend on constants.
    const isPlain = calleesIfFoldable(node)?.every((part) => {
      const callee = checker.meaningOf(part);
      return callee?.kind !== "function" || callee.file.isSdk;
    });
    const value = isPlain ? unlessRefused(() => checker.expression(node)) : undefined;
    if (this.steps > MAX_COMPILED.steps) throw new Refusal();
    const known = value && plainValueOf(value) !== undefined && checker.prologue.length === 0 ? value : undefined;
    this.folded.set(node, known);
    return known;
  }

  private memberOf({ file, node }: EnumMeaning, name: string): Value | undefined {
    const at = node.members.findIndex(({ id }) => keyOf(id) === name);
    if (at < 0) return undefined;
    const from = node.members.findLastIndex(({ initializer }, index) => initializer && index <= at);
    const initializer = node.members[from]?.initializer;
    if (!initializer) return numberValue(number(at));
    const value = this.fold(file, initializer);
    let last = value?.type === NUMBER ? plainValueOf(value) : undefined;
    // Each member adds 1 to the member before, which for a fraction can round differently from a single sum.
    for (let index = from; index < at && last !== undefined; index++) last++;
    return last === undefined ? undefined : numberValue(number(last));
  }

  readConstant(checker: Checker, meaning: ConstantMeaning | EnumMeaning, at: Node, member = ""): Value {
    const { id } = meaning;
    checker.uses.add(id);
    if (meaning.kind === "enum")
      return (
        this.memberOf(meaning, member) ?? checker.refuse(at, `${checker.quote(at)} is not a plain number. Give it one.`)
      );
    const init = initialiserOf(meaning);
    const known = checker.constants.get(id) ?? (init && this.fold(meaning.file, init));
    if (known) return known;
    const type = typeOfConstant(this.names, meaning);
    if (!type || type.kind === "nothing") checker.refuse(at, wrongType(meaning.name));
    if (checker.constants.size >= MAX_COMPILED.constants) checker.refuse(at, TOO_MANY_CONSTANTS);
    const locals = localsFor(type);
    checker.prologue.push({
      action: { op: "input", constant: id },
      operands: [],
      results: locals,
      place: checker.place,
    });
    const value = { type, parts: locals.map(get) };
    checker.constants.set(id, value);
    return value;
  }
}
