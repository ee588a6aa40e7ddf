/** Decodes `pc2line`, the table in which QuickJS maps a function's bytecode to lines and columns. */

/** A short entry is one byte: 1 + (bytes of code) × LINE_STEPS + (change of line + 1). A long entry starts with 0. */
const LINE_STEPS = 5;

/** Returns the line of the instruction at this offset in the function's bytecode. */
export function lineOfInstruction(table: Uint8Array, offset: number): number {
  let at = 0;
  const unsigned = (): number => {
    let value = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = table[at++] ?? 0;
      value |= (byte & 0x7f) << shift;
    }
    return value;
  };
  const zigzag = (value: number): number => (value >>> 1) ^ -(value & 1);
  const skipColumn = unsigned;

  let line = unsigned() + 1;
  skipColumn();
  for (let start = 0; at < table.length; skipColumn()) {
    const entry = (table[at++] as number) - 1;
    start += entry < 0 ? unsigned() : Math.floor(entry / LINE_STEPS);
    if (start > offset) break;
    line += entry < 0 ? zigzag(unsigned()) : (entry % LINE_STEPS) - 1;
  }
  return line;
}
