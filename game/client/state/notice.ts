import { signal } from "@preact/signals";

/** A `kept` notice says where something of the user's has gone, so it stays until it is dismissed. */
const SHOWN_FOR_MS = { good: 2000, note: 12_000, bad: 12_000, kept: undefined };
const MAX_PASSING_NOTICES = 3;

/** What the player was trying to do. An error goes as soon as another try at the same thing has worked. */
export type Topic =
  "open" | "edit" | "tune" | "join" | "replay" | "progress" | "site" | "download" | "storage" | "league";

export interface Notice {
  readonly tone: keyof typeof SHOWN_FOR_MS;
  readonly text: string;
  readonly topic: Topic | undefined;
}

/** The short messages that are shown over the arena. */
class NoticeStore {
  private readonly all = signal<readonly Notice[]>([]);

  get shown(): readonly Notice[] {
    return this.all.value;
  }

  show(tone: Notice["tone"], text: string, topic?: Topic): void {
    const added = { tone, text, topic };
    const isReplaced = (old: Notice): boolean => old.text === text || (tone === "good" && old.tone === "good");
    const all = [...this.all.peek().filter((old) => !isReplaced(old)), added];
    const crowdedOut = all.filter((old) => old.tone !== "kept").slice(0, -MAX_PASSING_NOTICES);
    this.all.value = all.filter((old) => !crowdedOut.includes(old));
    if (tone !== "kept") setTimeout(() => this.dismiss(added), SHOWN_FOR_MS[tone]);
  }

  fail(topic: Topic, text: string): void {
    this.show("bad", text, topic);
  }

  /** Takes down the topic's errors, and shows a new one if the work fails. */
  attempt(topic: Topic, work: Promise<unknown>, prefix = ""): Promise<unknown> {
    this.clear(topic);
    return work.catch(({ message }: Error) => this.fail(topic, prefix + message));
  }

  clear(topic: Topic): void {
    for (const notice of this.all.peek()) if (notice.topic === topic) this.dismiss(notice);
  }

  dismiss(notice: Notice): void {
    this.all.value = this.all.peek().filter((other) => other !== notice);
  }
}

export const notice = new NoticeStore();
