/** Reads JSON as people write it, with comments and trailing commas, and points at the line of a mistake. */
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { InputError, lineAt } from "./errors.ts";
import { FieldError, type FieldPath } from "./schema.ts";

function rejectDuplicateKeys(node: Node, fail: (message: string, offset: number) => never): void {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    if (child.type === "property") {
      const key: unknown = child.children?.[0]?.value;
      if (seen.has(key)) fail(`"${key}" is given twice.`, child.offset);
      seen.add(key);
    }
    rejectDuplicateKeys(child, fail);
  }
}

function offsetOf(root: Node, path: FieldPath): number {
  return findNodeAtLocation(root, [...path])?.offset ?? (path.length ? offsetOf(root, path.slice(0, -1)) : 0);
}

/** @param read Checks the parsed value, and throws a FieldError to refuse it. */
export function parseJsonFile<Value>(file: string, text: string, read: (json: unknown) => Value): Value {
  const fail = (message: string, offset: number): never => {
    throw new InputError(message, { file, line: lineAt(text, offset) });
  };
  const errors: ParseError[] = [];
  let root: Node | undefined;
  let json: unknown;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true });
    if (root) rejectDuplicateKeys(root, fail);
    json = root && getNodeValue(root);
  } catch (error) {
    if (error instanceof RangeError) fail("The JSON is nested too deeply.", 0);
    throw error;
  }
  const [syntax] = errors;
  if (text.trim() === "") fail("The file is empty.", 0);
  if (syntax) {
    const reason = printParseErrorCode(syntax.error).replace(/\B[A-Z]/g, " $&");
    const found = text.slice(syntax.offset, syntax.offset + Math.min(syntax.length, 30));
    fail(`Not valid JSON: ${reason.toLowerCase()}${found && ` at ${found}`}`, syntax.offset);
  }
  try {
    return read(json);
  } catch (error) {
    if (error instanceof FieldError && root) fail(error.message, offsetOf(root, error.path));
    throw error;
  }
}
