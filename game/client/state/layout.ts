import { code } from "./code.ts";
import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** In a narrower window, such as one beside an editor, the workbench starts closed to leave room for the arena. */
const WORKBENCH_FITS_FROM_PX = 1100;
/** A narrower window has no room for the arena, the editor and the workbench together. */
const ALL_THREE_FIT_FROM_PX = 1600;
const SYSTEM_REDUCES_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** How the page is laid out: the player's choice where they have made one, and otherwise a default. */
class LayoutStore {
  /** Whether the match on screen is only the bots' match that plays behind the main menu (attract mode). */
  isBackdrop = false;
  private isWorkbenchBesideEditor = false;

  private get isCrowded(): boolean {
    return code.isOpen && window.innerWidth < ALL_THREE_FIT_FROM_PX;
  }

  get isWorkbenchOpen(): boolean {
    if (this.isCrowded) return this.isWorkbenchBesideEditor;
    const isUseful = session.arena?.mode.type !== "replay" && !this.isBackdrop && session.can.configureMods;
    return settings.current.workbench ?? (window.innerWidth >= WORKBENCH_FITS_FROM_PX && isUseful);
  }

  setWorkbenchOpen(workbench: boolean): void {
    if (this.isCrowded) this.isWorkbenchBesideEditor = workbench;
    settings.update(() => (this.isCrowded ? {} : { workbench }));
  }

  get isMotionReduced(): boolean {
    return settings.current.reducedMotion ?? SYSTEM_REDUCES_MOTION.matches;
  }
}

export const layout = new LayoutStore();
