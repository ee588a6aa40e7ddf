/** Downloads, the file picker, drag and drop, and pasting. */
import { hasPackLink } from "../../store/pack-link.ts";

const REVOKE_AFTER_MS = 60_000;

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
}

export function pickFile(open: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = (): void => {
    for (const file of input.files ?? []) open(file);
  };
  input.click();
}

export function acceptDrops(open: (file: File) => void): void {
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    for (const file of event.dataTransfer?.files ?? []) open(file);
  });
}

/** A link that is pasted into a field or the editor is just text. */
export function acceptPastedLinks(open: (text: string) => void): void {
  window.addEventListener("paste", ({ clipboardData, target }) => {
    const text = clipboardData?.getData("text/plain") ?? "";
    const isTyping = target instanceof Element && target.closest("input, #editor, #conflict");
    if (!isTyping && hasPackLink(text)) open(text);
  });
}
