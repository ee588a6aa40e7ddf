/**
 * Copies text that is made some time after the click that asked for it. WebKit lets a write to the clipboard begin only
 * while a click or a key is being handled, so the write begins there, with a promise in place of the text.
 */

let pending: { provide(text: string): void; readonly written: Promise<void> } | undefined;

async function write(text: Promise<string>): Promise<void> {
  // In WebKit, Monaco begins a write of its own at each click or key that reaches the body, which would cancel this one.
  window.event?.stopPropagation();
  const type = "text/plain";
  await navigator.clipboard.write([new ClipboardItem({ [type]: text.then((ready) => new Blob([ready], { type })) })]);
}

/** Call this in the handler, before any `await`. The clipboard does not change unless `copyText` follows. */
export function beginCopy(): void {
  let provide: (text: string) => void = () => {};
  const written = write(
    new Promise((resolve) => {
      provide = resolve;
    }),
  );
  // A refusal is reported by `copyText`.
  written.catch(() => {});
  pending = { provide, written };
}

/** Finishes the copy that has begun, or makes a whole one. Rejects if the page has no clipboard or is refused it. */
export function copyText(text: string): Promise<void> {
  const written = pending?.written ?? write(Promise.resolve(text));
  pending?.provide(text);
  pending = undefined;
  return written;
}
