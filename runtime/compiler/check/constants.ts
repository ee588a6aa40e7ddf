/** Finds the type of a module constant, from its annotation or else from the look of its initialiser. */

import type { Node } from "@babel/types";
import type { Type } from "../../common/program.ts";
import { isArrayKind, objectOf, readType } from "./annotations.ts";
import { typeInComment } from "./jsdoc.ts";
import { type ConstantMeaning, type FunctionMeaning, isVecClass, type Names } from "./names.ts";
import { keyOf, nodesIn, type SourceFile } from "./syntax.ts";
import { BOOLEAN, NUMBER, NUMBERS, VEC } from "./values.ts";

const MAX_STEPS = 1000;
const MAX_DEPTH = 40;
/** The methods of an array that return one of the same kind. */
const LIKE_RECEIVER = /^(fill|map|slice|subarray|filter|sort|reverse|toSorted|toReversed)$/;
const NOT_A_NUMBER = /^(String|Template|Null|RegExp|BigInt)Literal$|Function|^Class|^New|^Object|^Array/;

/** @param isCompiled A compiled function returns `[number, number]` as two numbers, and not as an array. */
export function resultTypeOf(names: Names, meaning: FunctionMeaning, isCompiled = false): Type | undefined {
  const { file, node } = meaning;
  const annotation = node.returnType ?? typeInComment(meaning, "return");
  const written = annotation && "typeAnnotation" in annotation ? annotation.typeAnnotation : undefined;
  if (isCompiled && written?.type === "TSTupleType" && readType(names, file, written) === NUMBERS)
    return { kind: "tuple", fields: written.elementTypes.map((_, index) => [String(index), NUMBER]) };
  return annotation && readType(names, file, annotation);
}

/** The expression that gives a constant its value, as in `a = 1` or in `[a, b] = [1, 2]`. */
export function initialiserOf({ node: { id, init }, name }: ConstantMeaning): Node | undefined {
  if (id.type === "Identifier") return init ?? undefined;
  if (id.type !== "ArrayPattern" || init?.type !== "ArrayExpression") return undefined;
  if (init.elements.some((item) => item?.type === "SpreadElement")) return undefined;
  return init.elements[id.elements.findIndex((item) => item?.type === "Identifier" && item.name === name)] ?? undefined;
}

const foldable = new WeakMap<Node, readonly Node[] | undefined>();

/**
 * What an initialiser calls, or undefined if it cannot be a number or is too long to work out. Each function that reads
 * the constant asks, and an initialiser may be a table of a hundred thousand numbers.
 */
export function calleesIfFoldable(initialiser: Node): readonly Node[] | undefined {
  if (foldable.has(initialiser)) return foldable.get(initialiser);
  const nodes = nodesIn(initialiser);
  const isPlain = nodes.length <= MAX_STEPS && !nodes.some(({ type }) => /^(Array|Object|New)Expression$/.test(type));
  const callees = isPlain ? nodes.flatMap((node) => (node.type === "CallExpression" ? node.callee : [])) : undefined;
  foldable.set(initialiser, callees);
  return callees;
}

/** A guess that is wrong does no harm, since the host checks each constant when a function is called. */
export function typeOfConstant(names: Names, constant: ConstantMeaning): Type | undefined {
  let steps = 0;

  function ofConstant(meaning: ConstantMeaning, depth: number): Type | undefined {
    const { file, name } = meaning;
    const { id, init } = meaning.node;
    const annotation = (id.type === "Identifier" && id.typeAnnotation) || typeInComment(meaning, "type");
    if (annotation) return readType(names, file, annotation);
    const own = initialiserOf(meaning);
    if (own) return infer(file, own, depth + 1);
    const whole = init ? infer(file, init, depth + 1) : undefined;
    const property =
      id.type === "ObjectPattern" ? id.properties.find((it) => "value" in it && keyOf(it.value) === name) : undefined;
    return fieldOf(whole, property && "key" in property ? keyOf(property.key) : undefined);
  }

  const fieldOf = (type: Type | undefined, name: string | undefined): Type =>
    (type && "fields" in type && type.fields.find(([key]) => key === name)?.[1]) || NUMBER;

  function ofCall(file: SourceFile, callee: Node, [first]: readonly Node[], depth: number): Type | undefined {
    const lookUp = (node: Node): ReturnType<Names["lookUp"]> | undefined =>
      node.type === "Identifier" ? names.lookUp(file, node.name) : undefined;
    const called = lookUp(callee);
    if (called?.kind === "function") return resultTypeOf(names, called) ?? NUMBER;
    if (callee.type !== "MemberExpression")
      return called?.kind === "global" && called.name === "Array" ? NUMBERS : NUMBER;
    const [holder, name = ""] = [lookUp(callee.object), keyOf(callee.property, callee.computed)];
    if (holder?.kind === "global" && isArrayKind(holder.name)) return { kind: "array", array: holder.name };
    if (holder?.kind === "global" && name === "freeze" && first) return infer(file, first, depth + 1);
    const receiver = isVecClass(holder) ? VEC : infer(file, callee.object, depth + 1);
    const method = receiver === VEC ? names.methodOfVec(name, isVecClass(holder)) : undefined;
    if (method) return resultTypeOf(names, method);
    return receiver?.kind === "array" && LIKE_RECEIVER.test(name) ? receiver : NUMBER;
  }

  function infer(file: SourceFile, node: Node, depth: number): Type | undefined {
    if (depth > MAX_DEPTH || steps++ > MAX_STEPS) return NUMBER;
    const inner = (part: Node): Type | undefined => infer(file, part, depth + 1);
    switch (node.type) {
      case "TSAsExpression":
      case "TSTypeAssertion":
        return readType(names, file, node.typeAnnotation) ?? inner(node.expression);
      case "ParenthesizedExpression":
      case "TSSatisfiesExpression":
      case "TSNonNullExpression":
        return inner(node.expression);
      case "ConditionalExpression":
        return inner(node.consequent);
      case "BooleanLiteral":
        return BOOLEAN;
      case "UnaryExpression":
      case "BinaryExpression":
        return /^([<>]=?|[!=]=+|!)$/.test(node.operator) ? BOOLEAN : NUMBER;
      case "Identifier": {
        const meaning = names.lookUp(file, node.name);
        return meaning.kind === "constant" ? ofConstant(meaning, depth) : isVecClass(meaning) ? VEC : NUMBER;
      }
      case "MemberExpression": {
        const [holder, name] = [inner(node.object), keyOf(node.property, node.computed)];
        return holder === VEC && name === "zero" ? VEC : fieldOf(holder, name);
      }
      case "ArrayExpression":
        return node.elements.slice(0, 8).every((item) => item && inner(item) === NUMBER) ? NUMBERS : undefined;
      case "ObjectExpression":
        if (node.properties.length > MAX_STEPS) return undefined;
        return objectOf(
          node.properties.map((it) =>
            it.type === "ObjectProperty" ? [keyOf(it.key, it.computed), inner(it.value)] : [undefined, undefined],
          ),
        );
      case "CallExpression":
        return ofCall(file, node.callee, node.arguments, depth);
      case "NewExpression": {
        const meaning = node.callee.type === "Identifier" ? names.lookUp(file, node.callee.name) : undefined;
        if (meaning?.kind === "global" && isArrayKind(meaning.name)) return { kind: "array", array: meaning.name };
        return isVecClass(meaning) ? VEC : undefined;
      }
      default:
        return NOT_A_NUMBER.test(node.type) ? undefined : NUMBER;
    }
  }

  return ofConstant(constant, 0);
}
