export function recordFrom<Key extends string, Value>(
  keys: readonly Key[],
  make: (key: Key, index: number) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key, index) => [key, make(key, index)])) as Record<Key, Value>;
}

/** `Object.keys`, for an object that is known to have no keys beyond those of its type. */
export const keysOf = Object.keys as <Table extends object>(table: Table) => (keyof Table & string)[];
