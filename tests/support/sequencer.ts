import { BaseSequencer } from "vitest/node";

/** The folders whose files take longest, slowest first. */
const SLOW_FOLDERS = ["cross-browser", "browser", "mods", "game/lab", "game/cli"];

function rankOf({ moduleId }) {
  const rank = SLOW_FOLDERS.findIndex((folder) => moduleId.includes(`/tests/${folder}/`));
  return rank < 0 ? SLOW_FOLDERS.length : rank;
}

/** Starts the slow files first, so that no core is idle at the end. In a fresh clone, Vitest knows only their sizes. */
export class SlowFirstSequencer extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => rankOf(a) - rankOf(b));
  }
}
