import { notifyChange } from "./changes.ts";

const SHOWN_FOR_MS = { good: 2000, note: 12_000, bad: 12_000 };

/** The one short message that is shown over the arena. */
class NoticeStore {
  current: { readonly tone: string; readonly text: string } | undefined;

  show(tone: keyof typeof SHOWN_FOR_MS, text: string): void {
    const shown = { tone, text };
    this.current = shown;
    notifyChange();
    setTimeout(() => {
      if (this.current === shown) this.current = undefined;
      notifyChange();
    }, SHOWN_FOR_MS[tone]);
  }
}

export const notice = new NoticeStore();
