import { expect, test } from "vitest";
import { CONTESTS, fight } from "../support/standoff.ts";
import { printReport } from "./report.ts";

const DUELS = 400;
const percent = (share) => (100 * share).toFixed(0);

test("every contest that standoff is calibrated to", { timeout: 7_200_000 }, async () => {
  const rows = [];
  for (const contest of CONTESTS) {
    const record = await fight(contest, contest.mostDuels ?? DUELS);
    const { winRate, interval, drawRate, medianSeconds } = record;
    rows.push([
      contest.first,
      contest.second,
      `${percent(winRate)}% (${interval.map(percent).join("–")})`,
      `${percent(drawRate)}%`,
      `${medianSeconds.toFixed(0)} s`,
    ]);
    console.log(rows.at(-1).join("  "));
    expect.soft(record, `${contest.first} against ${contest.second}: ${contest.target}`).toSatisfy(contest.isMet);
  }
  printReport(`${DUELS} duels a pair under standoff`, ["Mod", "Against", "Wins", "Draws", "Median duel"], rows);
});
