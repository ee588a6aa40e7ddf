/** The scenarios that ship, by name, in the order that `compare` shows them. */

import behindCover from "./scenarios/behind-cover.json" with { type: "json" };
import circling from "./scenarios/circling.json" with { type: "json" };
import crossing from "./scenarios/crossing.json" with { type: "json" };
import crowd from "./scenarios/crowd.json" with { type: "json" };
import dashing from "./scenarios/dashing.json" with { type: "json" };
import duel from "./scenarios/duel.json" with { type: "json" };
import flares from "./scenarios/flares.json" with { type: "json" };
import gunner from "./scenarios/gunner.json" with { type: "json" };
import headOn from "./scenarios/head-on.json" with { type: "json" };
import intercept from "./scenarios/intercept.json" with { type: "json" };
import lateDodge from "./scenarios/late-dodge.json" with { type: "json" };
import markedMan from "./scenarios/marked-man.json" with { type: "json" };
import offAxis from "./scenarios/off-axis.json" with { type: "json" };
import snapshot from "./scenarios/snapshot.json" with { type: "json" };
import storm from "./scenarios/storm.json" with { type: "json" };
import stragglers from "./scenarios/stragglers.json" with { type: "json" };
import tailChase from "./scenarios/tail-chase.json" with { type: "json" };
import weaving from "./scenarios/weaving.json" with { type: "json" };

export const BUILT_IN_SCENARIOS: Readonly<Record<string, object>> = {
  snapshot,
  "head-on": headOn,
  crossing,
  "tail-chase": tailChase,
  weaving,
  circling,
  "late-dodge": lateDodge,
  "off-axis": offAxis,
  "behind-cover": behindCover,
  crowd,
  "marked-man": markedMan,
  stragglers,
  intercept,
  duel,
  dashing,
  gunner,
  flares,
  storm,
};

/**
 * A comparison flies these only if they are named. The standard set is fixed, so that its overall figures can be
 * compared between releases, and `storm` is too big for it.
 */
export const EXTRA_SCENARIOS: readonly string[] = ["dashing", "gunner", "flares", "storm"];
