/** Unpacks an untrusted zip into memory. Declared sizes are not trusted, so a zip bomb is stopped as it inflates. */

import { type Entry, type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { CappedBuffer } from "../common/bytes.ts";
import { InputError } from "../common/errors.ts";
import { isJunk } from "../common/file-names.ts";
import { inMiB } from "../common/limits.ts";
import { confirmNames, isAscii } from "./legacy-names.ts";
import { isZip, MAX_PACK_BYTES, MAX_PACK_ENTRIES, MAX_UNPACKED_BYTES } from "./limits.ts";

const STORED = 0;
const DEFLATED = 8;
const METHOD_NAMES: Record<number, string> = {
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
  93: "Zstandard",
  95: "XZ",
  98: "PPMd",
};

/** Many archivers write UTF-8 names without setting the flag. Returns undefined for a name that is not UTF-8. */
function unicodeNameOf({ rawFilename, filename, extraFieldUnicodePath }: Entry): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(rawFilename);
  } catch {
    return extraFieldUnicodePath?.valid ? filename : undefined;
  }
}

/**
 * A zip does not say which legacy encoding it uses, so such a name is first read as the DOS code page. In Shift-JIS, GBK and
 * Big5, a character's second byte can be that of `\`, `|` or `~`, and the file would then be moved or dropped.
 */
function legacyNameOf({ rawFilename, filename }: Entry): string {
  const bytes = Array.from(rawFilename, (byte) => String.fromCharCode(byte)).join("");
  const mayBeSeparator = !bytes.includes("/") && !/\\(\.|$)/.test(bytes);
  const isAmbiguous = (mayBeSeparator ? /[\x81-\xfe][|~]/ : /[\x81-\xfe][\\|~]/).test(bytes);
  if (!isAmbiguous) return filename;
  throw new InputError(
    `The name "${filename}" is in a legacy encoding, such as Shift-JIS, and cannot be read safely. Zip it again with UTF-8 names, as \`rocketthink pack\` does.`,
  );
}

/** Validates an entry and returns its normalised path, or undefined for a folder or a junk file. */
function checkEntry(entry: Entry, decodedName = unicodeNameOf(entry) ?? legacyNameOf(entry)): string | undefined {
  const name = decodedName.replaceAll("\\", "/").normalize("NFC");
  const parts = name.split("/").filter((part) => part !== "" && part !== ".");
  if (/^(\/|[a-z]:)/i.test(name) || parts.includes(".."))
    throw new InputError(`"${name}" is a path that leaves the folder.`);
  if (parts.some(isJunk)) return undefined;
  if (entry.symlink) throw new InputError(`"${name}" is a link, and a pack may hold only files.`);
  if (entry.directory || name.endsWith("/")) return undefined;
  if (entry.encrypted) throw new InputError(`"${name}" is encrypted. Zip it again with no password.`);
  const method = entry.compressionMethod;
  if (method !== STORED && method !== DEFLATED) {
    throw new InputError(
      `"${name}" has an unsupported compression (${METHOD_NAMES[method] ?? `method ${method}`}). Zip it again with Deflate.`,
    );
  }
  return parts.join("/");
}

interface UnzippedFile {
  readonly entry: Entry;
  readonly path: string;
  readonly content: Uint8Array;
}

export interface Unzipped {
  readonly files: [path: string, content: Uint8Array][];
  /** The names of files and folders that were read as the DOS code page, with nothing to confirm it. */
  readonly guessedNames: readonly string[];
}

/** Names with no stated encoding are all doubted, since a short word in CP866 can happen to be valid UTF-8. */
function withConfirmedNames(all: readonly UnzippedFile[]): Unzipped {
  const isStated = ({ bitFlag, extraFieldUnicodePath }: Entry): boolean =>
    Boolean(bitFlag?.languageEncodingFlag || extraFieldUnicodePath?.valid);
  const doubted = all.filter(({ entry, path }) => !isAscii(path) && !isStated(entry));
  const files: Unzipped["files"] = all.map(({ path, content }) => [path, content]);
  if (doubted.length === 0) return { files, guessedNames: [] };
  const rawNames = doubted.map(({ entry }) => entry.rawFilename);
  const names = confirmNames(
    rawNames,
    doubted.map(({ path }) => path),
    files,
  );
  if (!names) {
    const guessed = doubted.filter(({ entry }) => unicodeNameOf(entry) === undefined);
    return { files, guessedNames: guessed.flatMap(({ path }) => path.split("/")).filter((name) => !isAscii(name)) };
  }
  const paths = new Map(doubted.map(({ entry }, index) => [entry, checkEntry(entry, names[index])]));
  return { files: all.map(({ entry, path, content }) => [paths.get(entry) ?? path, content]), guessedNames: [] };
}

export async function unzip(bytes: Uint8Array): Promise<Unzipped> {
  if (bytes.length > MAX_PACK_BYTES) throw new InputError(`The zip is over the limit of ${inMiB(MAX_PACK_BYTES)}.`);
  // `checkEntry` validates names instead of zip.js, so that the error can say which name is wrong and why.
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, filenameValidation: "tolerant" });
  const files: UnzippedFile[] = [];
  let current = "";
  try {
    const wanted: [string, FileEntry][] = [];
    let count = 0;
    for await (const entry of reader.getEntriesGenerator()) {
      if (++count > MAX_PACK_ENTRIES)
        throw new InputError(
          `The zip has over the limit of ${MAX_PACK_ENTRIES} entries. Is node_modules or .git in it?`,
        );
      const path = checkEntry(entry);
      if (path !== undefined && !entry.directory) wanted.push([path, entry]);
    }
    const tooBig = new InputError(`The zip unpacks to over the limit of ${inMiB(MAX_UNPACKED_BYTES)}.`);
    let bytesLeft = MAX_UNPACKED_BYTES;
    for (const [path, entry] of wanted) {
      current = path;
      const content = new CappedBuffer(bytesLeft, tooBig);
      await entry
        .getData(new WritableStream({ write: content.write }), { checkCrc32: true })
        .catch((error: unknown) => {
          // zip.js closes a stream that has failed, and on Node 24 the error from that replaces the stream's own.
          throw content.size > bytesLeft ? tooBig : error;
        });
      bytesLeft -= content.size;
      files.push({ entry, path, content: content.bytes() });
    }
    return withConfirmedNames(files);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (!isZip(bytes)) throw new InputError("It is not a zip file.");
    const detail = error instanceof Error && error.message ? ` (${error.message})` : "";
    throw new InputError(
      current ? `The zip is damaged at "${current}"${detail}.` : `The zip is truncated or damaged${detail}.`,
    );
  }
}
