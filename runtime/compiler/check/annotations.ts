/** Reads the types that an author wrote. */

import type { Node } from "@babel/types";
import { MAX_IN_COMPILED } from "../../common/limits.ts";
import { ARRAY_KINDS, type ArrayKind, type RecordType, type Type } from "../../common/program.ts";
import { partsOf } from "../ir.ts";
import { isVecClass, type Meaning, type Names } from "./names.ts";
import { keyOf, type SourceFile } from "./syntax.ts";
import { BOOLEAN, isSameType, NOTHING, NUMBER, NUMBERS, VEC } from "./values.ts";

export const wrongType = (name: string): string =>
  `${name} has a type that is not compiled. Use numbers, booleans, Vec, typed arrays, number[], or objects of those. Put a list of points, rectangles or rows in one Float64Array, one after another.`;

/** These end a type that contains itself, and bound the work on one that contains another many times. */
const MAX_DEPTH = 12;
const MAX_STEPS = 2000;

type Fields = RecordType["fields"];

export const isArrayKind = (name: string): name is ArrayKind => ARRAY_KINDS.some((kind) => kind === name);

/** A field that compiled code cannot hold, such as a string, is left out, so that the other fields can be used. */
export function objectOf(fields: readonly (readonly [string | undefined, Type | undefined])[]): Type | undefined {
  const kept = fields.flatMap(([name, type]) =>
    isFieldName(name) && type && type.kind !== "nothing" ? [[name, type] as const] : [],
  );
  const type: Type = { kind: "object", fields: [...new Map(kept)] };
  return kept.length > 0 && partsOf(type).length <= MAX_IN_COMPILED.parts ? type : undefined;
}

/** A key that is a number would change the order of an object's keys. */
export const isFieldName = (name: string | undefined): name is string =>
  name !== undefined && name !== "__proto__" && /^[^\d,][^,]*$/.test(name);

const fieldsOf = (type: Type | undefined): Fields =>
  type?.kind === "object" || type?.kind === "vec" ? type.fields : [];

/** Returns undefined for a type that compiled code cannot hold. */
export function readType(names: Names, inFile: SourceFile, annotation: Node): Type | undefined {
  let steps = 0;

  function read(file: SourceFile, node: Node | null | undefined, depth: number): Type | undefined {
    if (!node || depth > MAX_DEPTH || steps++ > MAX_STEPS) return undefined;
    const inner = (part: Node | null | undefined): Type | undefined => read(file, part, depth + 1);
    const members = (list: readonly Node[]): [string | undefined, Type | undefined][] =>
      list.flatMap((member) =>
        member.type === "TSPropertySignature" && !member.optional
          ? [[keyOf(member.key, member.computed), inner(member.typeAnnotation)]]
          : [],
      );
    switch (node.type) {
      case "TSTypeAnnotation":
      case "TSParenthesizedType":
      case "TSTypeAliasDeclaration":
        return read(file, node.typeAnnotation, depth);
      case "TSTypeOperator":
        return node.operator === "readonly" ? inner(node.typeAnnotation) : undefined;
      case "TSNamedTupleMember":
        return node.optional ? undefined : inner(node.elementType);
      case "TSNumberKeyword":
        return NUMBER;
      case "TSBooleanKeyword":
        return BOOLEAN;
      case "TSVoidKeyword":
        return NOTHING.type;
      case "TSLiteralType":
        if (node.literal.type === "BooleanLiteral") return BOOLEAN;
        return /^(Numeric|Unary)/.test(node.literal.type) ? NUMBER : undefined;
      case "TSArrayType":
        return inner(node.elementType) === NUMBER ? NUMBERS : undefined;
      case "TSTupleType": {
        const items = node.elementTypes.map(inner);
        // A tuple of numbers is used in place, because it may be the same array as another argument.
        if (items.every((item) => item === NUMBER)) return NUMBERS;
        const type = objectOf(items.map((item, index) => [`_${index}`, item]));
        if (fieldsOf(type).length !== items.length) return undefined;
        return { kind: "tuple", fields: fieldsOf(type).map(([, item], index) => [String(index), item]) };
      }
      case "TSTypeLiteral":
        return objectOf(members(node.members));
      case "TSInterfaceDeclaration":
        return objectOf([...(node.extends ?? []).map(inner).flatMap(fieldsOf), ...members(node.body.body)]);
      case "TSIntersectionType":
        return objectOf(node.types.map(inner).flatMap(fieldsOf));
      case "TSUnionType": {
        const [first, ...others] = node.types.map(inner);
        if (first && others.every((other) => other && isSameType(other, first))) return first;
        const isShared = ([name, type]: Fields[number]): boolean =>
          others.every((other) => fieldsOf(other).some(([key, field]) => key === name && isSameType(field, type)));
        return objectOf(fieldsOf(first).filter(isShared));
      }
      case "TSTypeReference":
      case "TSImportType":
      case "TSExpressionWithTypeArguments": {
        const meaning = meaningOf(
          file,
          "typeName" in node ? node.typeName : "expression" in node ? node.expression : node,
        );
        const argument = node.typeParameters?.params[0];
        if (isVecClass(meaning)) return VEC;
        if (meaning?.kind === "enum") return NUMBER;
        if (meaning?.kind === "type") return read(meaning.file, meaning.node, depth + 1);
        if (meaning?.kind !== "global") return undefined;
        if (meaning.name === "Readonly") return inner(argument);
        if (/^(Readonly)?Array$/.test(meaning.name)) return inner(argument) === NUMBER ? NUMBERS : undefined;
        return isArrayKind(meaning.name) ? { kind: "array", array: meaning.name } : undefined;
      }
      default:
        return undefined;
    }
  }

  function meaningOf(file: SourceFile, name: Node): Meaning | undefined {
    if (name.type === "Identifier") return names.lookUp(file, name.name, "type");
    if (name.type === "TSImportType" && name.qualifier?.type === "Identifier")
      return names.typeFrom(file, name.argument.value, name.qualifier.name);
    if (name.type !== "TSQualifiedName" || name.left.type !== "Identifier") return undefined;
    const holder = names.lookUp(file, name.left.name);
    return holder.kind === "namespace" ? names.exportOf(holder.file, name.right.name, "type") : undefined;
  }

  return read(inFile, annotation, 0);
}
