import { notifyChange } from "./changes.ts";

/** A `kept` notice says where something of the user's has gone, so it stays until it is dismissed. */
const SHOWN_FOR_MS = { good: 2000, note: 12_000, bad: 12_000, kept: undefined };
const MAX_PASSING_NOTICES = 3;

export interface Notice {
  readonly tone: keyof typeof SHOWN_FOR_MS;
  readonly text: string;
}

/** The short messages that are shown over the arena. */
class NoticeStore {
  shown: readonly Notice[] = [];

  show(tone: Notice["tone"], text: string): void {
    const added = { tone, text };
    const isReplaced = (old: Notice): boolean => old.text === text || (tone === "good" && old.tone === "good");
    const all = [...this.shown.filter((old) => !isReplaced(old)), added];
    const crowdedOut = all.filter((old) => old.tone !== "kept").slice(0, -MAX_PASSING_NOTICES);
    this.shown = all.filter((old) => !crowdedOut.includes(old));
    notifyChange();
    if (tone !== "kept") setTimeout(() => this.shown.includes(added) && this.dismiss(text), SHOWN_FOR_MS[tone]);
  }

  dismiss(text: string): void {
    this.shown = this.shown.filter((other) => other.text !== text);
    notifyChange();
  }
}

export const notice = new NoticeStore();
