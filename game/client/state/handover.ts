import { makeReactive } from "./reactive.ts";
import { selection } from "./selection.ts";
import { session } from "./session.ts";

/** Whether the person has handed their player to the selected mod's pilot. It lasts from one match to the next. */
class HandoverStore {
  /** The mod that was selected when the person handed over, until they take the controls back. */
  handedTo: string | undefined;

  constructor() {
    makeReactive(this, "handedTo");
  }

  /** Whether the person has a player in what is shown. */
  get isSeated(): boolean {
    return session.arena?.mode.type === "match" && session.arena.you !== null;
  }

  /**
   * Whether the pilot is to drive. A mod that is selected afterwards drives too, as a renamed one or a copy is. A host's
   * private mod does not, since driving would give it to the guests.
   */
  get isOn(): boolean {
    const { handedTo } = this;
    const { id = "", hasPilot = false } = selection.selected ?? {};
    return handedTo !== undefined && hasPilot && (id === handedTo || !session.privateMods.includes(id));
  }

  toggle(): void {
    if (this.isSeated) this.handedTo = this.isOn ? undefined : selection.id;
  }

  takeBack(): void {
    this.handedTo = undefined;
  }
}

export const handover = new HandoverStore();
