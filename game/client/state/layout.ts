import { session } from "./session.ts";
import { settings } from "./settings.ts";

/** In a narrower window, such as one beside an editor, the workbench starts closed to leave room for the arena. */
const WORKBENCH_FITS_FROM_PX = 1100;
const SYSTEM_REDUCES_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** How the page is laid out: the player's choice where they have made one, and otherwise a default. */
class LayoutStore {
  /** Whether the match on screen is only the bots' match that plays behind the main menu (attract mode). */
  isBackdrop = false;

  get isWorkbenchOpen(): boolean {
    const isUseful = session.arena?.mode.type !== "replay" && !this.isBackdrop && session.can.configureMods;
    return settings.current.workbench ?? (window.innerWidth >= WORKBENCH_FITS_FROM_PX && isUseful);
  }

  setWorkbenchOpen(workbench: boolean): void {
    settings.update(() => ({ workbench }));
  }

  get isMotionReduced(): boolean {
    return settings.current.reducedMotion ?? SYSTEM_REDUCES_MOTION.matches;
  }
}

export const layout = new LayoutStore();
