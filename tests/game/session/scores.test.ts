import { expect, test } from "vitest";
import { scoreRows } from "../../../game/session/scores.ts";

const rowsOf = (...seats) =>
  scoreRows(
    { seats: seats.map(([name, team]) => ({ name, team })) },
    { seats: seats.map(([, , frags, deaths]) => ({ frags, deaths })) },
  ).map(({ name, frags, deaths }) => `${name} ${frags} ${deaths}`);

test("a team's total is the sum of its rows, including a player who has left", () => {
  expect(rowsOf(["Ann", "Blue", 3, 1], ["Bo", "Orange", 1, 2], ["", "Blue", 0, 0], ["", "Orange", 4, 1])).toEqual([
    "Orange 5 3",
    "(left) 4 1",
    "Bo 1 2",
    "Blue 3 1",
    "Ann 3 1",
  ]);
});

test("a deathmatch has no totals", () => {
  expect(rowsOf(["Ann", "Ann", 1, 2], ["Bo", "Bo", 2, 1], ["", "", 0, 0])).toEqual(["Bo 2 1", "Ann 1 2"]);
});
