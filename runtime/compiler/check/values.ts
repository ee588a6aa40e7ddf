/** A value as the checker sees it: a type, and an expression for each of its parts. */

import { describeType, type RecordType, type Type } from "../../common/program.ts";
import { type Expression, Local, partsOf, word } from "../ir.ts";

export interface Value {
  readonly type: Type;
  readonly parts: readonly Expression[];
}

export const NUMBER: Type = { kind: "number" };
export const BOOLEAN: Type = { kind: "boolean" };
export const NUMBERS: Type = { kind: "array", array: "Array" };
export const NOTHING: Value = { type: { kind: "nothing" }, parts: [] };
export const VEC: RecordType = {
  kind: "vec",
  fields: [
    ["x", NUMBER],
    ["y", NUMBER],
  ],
};

export const numberValue = (expression: Expression): Value => ({ type: NUMBER, parts: [expression] });
export const booleanValue = (expression: Expression): Value => ({ type: BOOLEAN, parts: [expression] });
export const onlyPart = ({ parts }: Value): Expression => parts[0] as Expression;
export const isSameType = (type: Type, other: Type): boolean =>
  type === other || describeType(type) === describeType(other);

/** "a number", or "an Int32Array". */
export function named(type: Type): string {
  if (type.kind === "nothing") return "nothing";
  const text = describeType(type);
  return `${/^I/.test(text) ? "an" : "a"} ${text.length > 80 ? `${text.slice(0, 80)}…` : text}`;
}

/** A record that compiled code makes, and that has no object yet. */
export function newRecord(kind: RecordType["kind"], fields: readonly (readonly [string, Value])[]): Value {
  return {
    type: kind === "vec" ? VEC : { kind, fields: fields.map(([name, { type }]) => [name, type]) },
    parts: [word(0), ...fields.flatMap(([, { parts }]) => parts)],
  };
}

export function fieldOf({ type, parts }: Value, name: string): Value | undefined {
  let at = 1;
  for (const [key, field] of "fields" in type ? type.fields : []) {
    const count = partsOf(field).length;
    if (key === name) return { type: field, parts: parts.slice(at, at + count) };
    at += count;
  }
  return undefined;
}

/** The value with only the fields that the type has, or undefined if it is not of that type. */
export function narrowed(value: Value, type: Type): Value | undefined {
  if (isSameType(value.type, type)) return value;
  const isAlike = value.type.kind === type.kind || (value.type.kind === "vec" && type.kind === "object");
  if (!isAlike || !("fields" in type)) return undefined;
  const parts = [onlyPart(value)];
  for (const [name, wanted] of type.fields) {
    const field = fieldOf(value, name);
    const kept = field && narrowed(field, wanted);
    if (!kept) return undefined;
    parts.push(...kept.parts);
  }
  return { type, parts };
}

export function localsFor(type: Type, isVariable = false): Local[] {
  return partsOf(type).map((part) => {
    const local = new Local(part === "number" ? part : "word", isVariable);
    local.isReference = part === "reference";
    return local;
  });
}
