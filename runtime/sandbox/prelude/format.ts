/** Formats values for logs, errors and the inspector. Depth and width are limited, so a cycle cannot loop for ever. */
import { Vec } from "../../../sdk/index.ts";
import { MAX_MESSAGE_LENGTH } from "../../common/limits.ts";

const MAX_DEPTH = 3;
const MAX_ITEMS = 20;

type ShowNumber = (value: number) => string;

function formatItems(value: object, depth: number, showNumber: ShowNumber): string[] {
  const isMap = value instanceof Map;
  const isList =
    isMap || value instanceof Set || Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
  const items: string[] = [];
  let length = 0;
  for (const item of (isList ? value : Object.keys(value)) as Iterable<unknown>) {
    if (items.length === MAX_ITEMS || length > MAX_MESSAGE_LENGTH) return [...items, "…"];
    let text: string;
    if (isMap) {
      const [key, entry] = item as [unknown, unknown];
      text = `${format(key, depth, showNumber)} => ${format(entry, depth, showNumber)}`;
    } else if (isList) text = format(item, depth, showNumber);
    else text = `${item}: ${format((value as Record<string, unknown>)[item as string], depth, showNumber)}`;
    items.push(text);
    length += text.length;
  }
  return items;
}

export function format(value: unknown, depth = 0, showNumber: ShowNumber = String): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, MAX_MESSAGE_LENGTH));
  if (typeof value === "number") return showNumber(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[function ${value.name}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Vec) return `vec(${showNumber(value.x)}, ${showNumber(value.y)})`;
  if (value instanceof Error || value instanceof RegExp) return String(value);

  const name: unknown = value.constructor?.name;
  const prefix = typeof name !== "string" || name === "Object" || name === "Array" || name === "" ? "" : `${name} `;
  const items = depth < MAX_DEPTH ? formatItems(value, depth + 1, showNumber).join(", ") : "…";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `${prefix}[${items}]`;
  return `${prefix}{${items && ` ${items} `}}`;
}
