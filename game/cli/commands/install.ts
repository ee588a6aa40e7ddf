import { basename } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { decodeText, digest, InputError, inFile, isSourceName, isZip, MAX_PACK_BYTES } from "#runtime";
import { DiskStore, type ModsOption } from "../../disk/disk-store.ts";
import { displayPath, readBytes } from "../../disk/files.ts";
import { ENTRY_META } from "../../lab/league/site-data.ts";
import type { InstallPreview } from "../../store/install.ts";
import { zipInLink } from "../../store/link-format.ts";
import { hasPackLink } from "../../store/pack-link.ts";
import { prepareZip } from "../../store/pack-service.ts";
import { readLinkedPack } from "../../store/shared-pack.ts";
import { retryIfStale } from "../../store/store.ts";
import { parseWholeNumber } from "../flags.ts";
import { printKept } from "../output/kept.ts";
import { oneLine, plural, print, printTable } from "../output/terminal.ts";

const DEFAULT_TIMEOUT_SECONDS = 60;

interface Options extends ModsOption {
  readonly force?: boolean;
  readonly sha256?: string;
  readonly timeout?: string;
}

interface Zip {
  readonly bytes: Uint8Array;
  readonly name: string;
}

async function zipFromLink(link: string): Promise<Zip> {
  const bytes = zipInLink(link);
  return { bytes, name: `${(await readLinkedPack(bytes)).name}.zip` };
}

/** Windows limits a command to 8,191 characters, so a link may also be given in a text file. */
async function zipFromFile(file: string): Promise<Zip> {
  const bytes = readBytes(file, MAX_PACK_BYTES);
  const text = isZip(bytes) || isSourceName(file) ? "" : decodeText(bytes);
  return hasPackLink(text) ? zipFromLink(text) : { bytes, name: basename(file) };
}

/** The page of a league's entry names its pack. A name with no slash or colon cannot lead to another host. */
function packNamedBy(page: Uint8Array): string | undefined {
  return isZip(page)
    ? undefined
    : new RegExp(`<meta name="?${ENTRY_META}"? content="?([\\w~-]+\\.zip)`).exec(decodeText(page))?.[1];
}

async function fetchZip(source: string, timeout: string | undefined): Promise<Zip> {
  if (hasPackLink(source)) return zipFromLink(source);
  if (!/^[a-z][\w+.-]+:\/\//i.test(source)) return zipFromFile(source);
  if (!/^https?:/i.test(source) || !URL.canParse(source))
    throw new InputError(`"${source}" is not an http or https address.`);
  const seconds = timeout === undefined ? DEFAULT_TIMEOUT_SECONDS : parseWholeNumber("--timeout", timeout, 1, 86_400);
  // The HTTP client is loaded only for a download, which keeps it out of the start-up time of other installs.
  const { download } = await import("../sharing/download.ts");
  const zipAt = async (url: string): Promise<Zip> => ({
    bytes: await download(url, seconds),
    name: basename(unescapeUrl(new URL(url).pathname)) || "download",
  });
  const found = await zipAt(source);
  const besidePage = isSourceName(found.name) ? undefined : packNamedBy(found.bytes);
  if (besidePage) return zipAt(new URL(besidePage, source).href);
  if (/^\s*<!doctype html/i.test(decodeText(found.bytes.subarray(0, 100))))
    throw new InputError(
      "It is a web page that names no mod. For a league's entry, give its own page, such as …/entries/veteran.html.",
      inFile(source),
    );
  return found;
}

function printPreview({ name, version, author, description, mods }: InstallPreview): void {
  print(oneLine([name, version, author && `by ${author}`].filter(Boolean).join(" ")), "bold");
  if (description) print(oneLine(description));
  print();
  const rows = mods.map((mod) => [mod.id, mod.version || "-", mod.detail, mod.description]);
  printTable(["Mod", "Version", "Change", "Description"], rows);
  print();
}

export default async function install(source: string, options: Options): Promise<void> {
  const { sha256 } = options;
  if (sha256 !== undefined && !/^[0-9a-f]{64}$/i.test(sha256))
    throw new InputError(`--sha256 takes 64 hexadecimal digits, not "${sha256}".`);
  const { bytes, name } = await fetchZip(source, options.timeout);
  if (sha256 !== undefined && digest(bytes) !== sha256.toLowerCase())
    throw new InputError(
      `Its SHA-256 hash is ${digest(bytes)}, which is not the one given. Nothing was installed.`,
      inFile(hasPackLink(source) ? name : source),
    );
  const open = (): DiskStore => new DiskStore(options, true);
  let preview: InstallPreview | undefined;
  // If another install gets in first, the plan is made again, and only the last plan is true.
  const { notes, store } = await retryIfStale(async () => {
    const store = open();
    const installation = await prepareZip(store, name, bytes);
    preview = installation.preview;
    return { notes: await installation.commit(options.force === true), store };
  }).finally(() => preview && printPreview(preview));
  printKept(notes, store.kept, options);
  const count = preview?.mods.filter(({ action }) => action !== "unchanged").length ?? 0;
  print(
    count === 0 ? "All of it is installed already." : `Installed ${plural(count, "mod")} in ${displayPath(store.path)}`,
    "green",
  );
}
