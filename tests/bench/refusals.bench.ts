import { expect, test } from "vitest";
import { OVERSIZED, refuse } from "../support/oversized.ts";

test("how long the commands take to refuse oversized files under a 256 MB heap", async () => {
  const rows = [];
  for (const name of Object.keys(OVERSIZED)) {
    const { status, seconds, output } = await refuse(name);

    rows.push({ name, status, seconds: Number(seconds.toFixed(2)), said: output.split("\n")[0].slice(0, 110) });
  }
  console.table(rows);
  expect(rows.filter(({ status }) => status !== 1 && status !== 2)).toEqual([]);
});
