// @module-tag long
// Duels are seeded, so each figure is exact.
import { expect, test } from "vitest";
import { CONTESTS, fight } from "../support/standoff.ts";

test.each(CONTESTS)("$first against $second: $target", async (contest) => {
  expect(await fight(contest, contest.duels)).toSatisfy(contest.isMet);
});
