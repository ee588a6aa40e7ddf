import { InputError } from "../../runtime/common/errors.ts";
import { inMiB, MAX_PACK_BYTES } from "../../runtime/packs/limits.ts";
import { Progress } from "./progress.ts";

/** The time limit is for the whole download, and the size is counted as it arrives. */
export async function download(url: string, seconds: number): Promise<Uint8Array> {
  const refuse = (reason: string): InputError => new InputError(reason, { file: url, line: null });
  const tooBig = refuse(`The download is over the limit of ${inMiB(MAX_PACK_BYTES)}.`);
  const stop = new AbortController();
  const timer = setTimeout(
    () => stop.abort(refuse(`The download took over ${seconds} s. --timeout allows it longer.`)),
    seconds * 1000,
  );
  const progress = new Progress("Downloading");
  try {
    const response = await fetch(url, { signal: stop.signal });
    if (!response.ok || !response.body)
      throw refuse(`The server answered ${response.status} ${response.statusText}`.trimEnd());
    const promised = Number(response.headers.get("content-length"));
    if (promised > MAX_PACK_BYTES) throw tooBig;
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of response.body) {
      size += piece.length;
      if (size > MAX_PACK_BYTES) throw tooBig;
      pieces.push(piece);
      progress.update(promised ? size / promised : undefined, `${Math.round(size / 1024)} KiB`);
    }
    return Buffer.concat(pieces);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { cause = error } = error as Error;
    throw refuse(`The download failed: ${(cause as Error).message || (cause as NodeJS.ErrnoException).code}.`);
  } finally {
    clearTimeout(timer);
    stop.abort();
    progress.finish();
  }
}
