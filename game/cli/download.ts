import { CappedBuffer, InputError, inFile, inMiB, MAX_PACK_BYTES } from "#runtime";
import { Progress } from "./progress.ts";

/** The time limit covers the whole download. The size limit is enforced as the data arrives. */
export async function download(url: string, seconds: number): Promise<Uint8Array> {
  const refuse = (reason: string): InputError => new InputError(reason, inFile(url));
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
    const declaredSize = Number(response.headers.get("content-length"));
    if (declaredSize > MAX_PACK_BYTES) throw tooBig;
    const content = new CappedBuffer(MAX_PACK_BYTES, tooBig);
    for await (const chunk of response.body) {
      content.write(chunk);
      progress.update(declaredSize ? content.size / declaredSize : undefined, `${Math.round(content.size / 1024)} KiB`);
    }
    return content.bytes();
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
