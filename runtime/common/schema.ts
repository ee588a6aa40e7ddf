/** Valibot schemas whose error messages name the field and say what to do. */
import * as v from "valibot";
import { spellingOf, suggest } from "./suggest.ts";

export type FieldPath = readonly (string | number)[];

/** A value that does not fit its schema. The message already names the field. */
export class FieldError extends Error {
  /** @param whole What the message calls the value when the path is empty. */
  constructor(
    readonly path: FieldPath,
    complaint: string,
    whole = "The file",
  ) {
    const field = path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
    super(`${field ? `"${field}"` : whole} ${complaint}`);
  }
}

const MAX_QUOTED_LENGTH = 60;

function received({ input }: v.BaseIssue<unknown>): string {
  if (Array.isArray(input)) return "a list";
  if (typeof input === "object" && input !== null) return "an object";
  return (typeof input === "string" && input !== "NaN" ? JSON.stringify(input) : String(input)).slice(
    0,
    MAX_QUOTED_LENGTH,
  );
}

export const shouldBe =
  (expected: string) =>
  (issue: v.BaseIssue<unknown>): string =>
    `should be ${expected}, not ${received(issue)}.`;

const MAX_NAMED_KEYS = 4;

const describeObject = (keys: readonly string[]): string =>
  keys.length > MAX_NAMED_KEYS ? "an object" : `an object { ${keys.join(", ")} }`;

/** An object with these keys and no others. */
export function fields<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === "Object") return shouldBe(describeObject(Object.keys(entries)))(issue);
    if (issue.expected === "never") return unknownField(String(issue.input), entries);
    // Parsing stops at the first issue. A misspelt key shows first as a missing one, but is the more useful to report.
    const [item] = issue.path ?? [];
    const stray = Object.keys(item?.input ?? {}).find((key) => !Object.hasOwn(entries, key));
    if (stray === undefined) return "is required.";
    Object.assign(item ?? {}, { key: stray });
    return unknownField(stray, entries);
  });
}

function unknownField(key: string, entries: v.ObjectEntries): string {
  return `is not a known field. ${suggest(key, Object.keys(entries))}`;
}

/** Adds the description that an editor shows for a field. */
export function about<Schema extends v.GenericSchema>(
  description: string,
  schema: Schema,
): v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>> {
  return v.pipe(schema, v.description(description));
}

/** Accepts a second way of writing a value. The input selects the form, so that an error speaks of that form alone. */
export function alsoWritten<Usual extends v.GenericSchema, Other extends v.GenericSchema>(
  usual: Usual,
  isOther: (input: unknown) => boolean,
  other: Other,
  convert: (value: v.InferOutput<Other>) => v.InferOutput<Usual>,
): v.GenericSchema<v.InferInput<Usual>, v.InferOutput<Usual>> {
  const converted = v.pipe(other, v.transform(convert));
  // There is no input when the JSON Schema is generated.
  const both = v.union([usual, other], "is required.");
  return v.lazy((input) => (input === undefined ? both : isOther(input) ? converted : usual));
}

export const isRecord = (input: unknown): input is Record<string, unknown> =>
  typeof input === "object" && input !== null && !Array.isArray(input);

export const text = v.string(shouldBe("text in quotes"));
export const flag = v.boolean(shouldBe("true or false"));
export const anyNumber = v.number(shouldBe("a number"));

export function numberFrom(min: number, max: number): v.GenericSchema<number> {
  const message = shouldBe(`a number from ${min} to ${max}`);
  return v.pipe(v.number(message), v.minValue(min, message), v.maxValue(max, message));
}

export function integerFrom(min: number, max: number): v.GenericSchema<number> {
  const message = shouldBe(`a whole number from ${min} to ${max}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

export function oneOf<const Options extends readonly string[]>(options: Options): v.GenericSchema<Options[number]> {
  const exact = v.picklist(
    options,
    (issue) => `cannot be ${received(issue)}. ${suggest(String(issue.input), options)}`,
  );
  const inAnyCase = v.pipe(
    v.string(),
    v.transform((word) => spellingOf(word, options)),
    exact,
  );
  return v.lazy((input) => (typeof input === "string" ? inAnyCase : exact));
}

export function listOf<Item extends v.GenericSchema>(
  item: Item,
  maxLength: number,
): v.GenericSchema<v.InferInput<Item>[], v.InferOutput<Item>[]> {
  const tooLong = `is too long: the limit is ${maxLength} items.`;
  const list = v.pipe(v.array(item, shouldBe("a list")), v.maxLength(maxLength, tooLong));
  // Valibot would check the length only after every item.
  return v.lazy((input) => (Array.isArray(input) && input.length > maxLength ? v.never(tooLong) : list));
}

export function recordOf<Item extends v.GenericSchema>(
  item: Item,
  form = "an object",
): v.GenericSchema<Record<string, v.InferInput<Item>>, Record<string, v.InferOutput<Item>>> {
  const record = v.record(v.string(), item, shouldBe(form));
  // Valibot's record drops the keys "constructor", "prototype" and "__proto__", so the entries are checked as a Map.
  const everyKey = v.pipe(
    v.custom<Record<string, v.InferInput<Item>>>(isRecord, shouldBe(form)),
    v.transform((input) => new Map(Object.entries(input))),
    v.map(v.string(), item),
    v.transform((entries) => Object.fromEntries(entries)),
  );
  // An empty list has only one meaning. There is no input when the JSON Schema is generated.
  return v.lazy((input) => (input === undefined || (Array.isArray(input) && input.length === 0) ? record : everyKey));
}

/** A file format's version number. A newer version is not a mistake in the file, so its message says to upgrade. */
export function formatVersion(current: number, ...earlier: number[]): v.GenericSchema<number> {
  const known = [...earlier, current];
  const exact = v.picklist(known, (issue) =>
    /^(number|string)$/.test(typeof issue.input) && Number(issue.input) > current
      ? `is ${issue.input}, but this Rocketthink reads up to ${current}. Upgrade Rocketthink to use it.`
      : shouldBe(known.join(" or "))(issue),
  );
  const quoted = known.map(String);
  return alsoWritten(exact, (input) => quoted.some((version) => version === input), v.picklist(quoted), Number);
}

export function parseFields<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  prefix: FieldPath = [],
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
  throw new FieldError([...prefix, ...path], issue.message);
}
