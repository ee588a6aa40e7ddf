import { signal } from "@preact/signals";
import { code } from "./code.ts";
import { playback } from "./playback.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** In a narrower window, such as one beside an editor, the workbench starts closed to leave room for the arena. */
const WORKBENCH_FITS_FROM_PX = 1100;
/** A narrower window has no room for the arena, the editor and the workbench together. */
const ALL_THREE_FIT_FROM_PX = 1600;
const SYSTEM_REDUCES_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** A touch screen with no mouse. A laptop that has both counts as having a keyboard. */
export const HAS_ONLY_TOUCH = matchMedia("(hover: none) and (pointer: coarse)").matches;

/** How the page is laid out: the player's choice where they have made one, and otherwise a default. */
class LayoutStore {
  /** Whether the page shows a mod and its code, as it does on a phone, in place of the game's controls. */
  isDemonstration = false;
  /** The scoreboard shows while its key is held, and for as long as its button has pinned it. */
  isScoresKeyHeld = false;
  areScoresPinned = false;
  private readonly isWorkbenchBesideEditor = signal(false);
  private readonly width = signal(window.innerWidth);

  constructor() {
    makeReactive(this, "isDemonstration", "isScoresKeyHeld", "areScoresPinned");
    window.addEventListener("resize", () => {
      this.width.value = window.innerWidth;
    });
  }

  private get isCrowded(): boolean {
    return code.isOpen && this.width.value < ALL_THREE_FIT_FROM_PX;
  }

  get isWorkbenchOpen(): boolean {
    if (this.isDemonstration) return false;
    if (this.isCrowded) return this.isWorkbenchBesideEditor.value;
    const isUseful = session.arena?.mode.type !== "replay" && !playback.isBackdrop && session.can.configureMods;
    return settings.current.workbench ?? (this.width.value >= WORKBENCH_FITS_FROM_PX && isUseful);
  }

  setWorkbenchOpen(workbench: boolean): void {
    if (this.isCrowded) this.isWorkbenchBesideEditor.value = workbench;
    else settings.update(() => ({ workbench }));
  }

  get isMotionReduced(): boolean {
    return settings.current.reducedMotion ?? SYSTEM_REDUCES_MOTION.matches;
  }
}

export const layout = new LayoutStore();
