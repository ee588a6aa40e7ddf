// Zips built by hand, so that a test can make the ones that no well-behaved library would.
import { crc32, deflateRawSync } from "node:zlib";

function record(...fields) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

/** Each entry is content, or `{ content, name, method, flags, mode, size, streamed }` to tamper with. */
export function zipOf(entries, forAll = {}) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const [path, entry] of Object.entries(entries)) {
    const options = { ...forAll, ...(entry.content === undefined ? { content: entry } : entry) };
    const { name = Buffer.from(path), method = 8, mode = 0o100644, streamed = false } = options;
    const content = Buffer.from(options.content);
    const data = method === 8 ? deflateRawSync(content) : content;
    const sums = [
      [4, crc32(content)],
      [4, data.length],
      [4, options.size ?? content.length],
    ];
    const start = [
      [2, 20],
      [2, (options.flags ?? 0x800) | (streamed ? 8 : 0)],
      [2, method],
      [4, 0x21 << 16],
    ];
    const lengths = [
      [2, name.length],
      [2, 0],
    ];
    const local = [
      record([4, 0x04034b50], ...start, ...sums.map(([size, value]) => [size, streamed ? 0 : value]), ...lengths),
      name,
      data,
    ];
    if (streamed) local.push(record([4, 0x08074b50], ...sums));
    directory.push(
      record([4, 0x02014b50], [2, 0x0314], ...start, ...sums, ...lengths, [6, 0], [4, mode * 0x10000], [4, offset]),
      name,
    );
    body.push(...local);
    offset += Buffer.concat(local).length;
  }
  const count = [2, Object.keys(entries).length];
  return Buffer.concat([
    ...body,
    ...directory,
    record([4, 0x06054b50], [4, 0], count, count, [4, Buffer.concat(directory).length], [4, offset], [2, 0]),
  ]);
}
