// How soon the page answers a save on an exported site, and whether the arena keeps its pace meanwhile.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { MeasuringPanel } from "../support/measuring-panel.ts";
import { GamePage } from "../support/page.ts";
import { serveSite } from "../support/static-host.ts";
import { median, printReport } from "./report.ts";

const ROUNDS = 9;

/** Runs in the page. Notes when Ctrl-S is pressed, when figures are back after that, and when there is a verdict. */
function timeTheAnswer() {
  const onKey = ({ key }) => key === "s" && Object.assign(globalThis, { times: { saved: performance.now() } });
  window.addEventListener("keydown", onKey, { capture: true });
  const panel = document.querySelector("#measuring");
  new MutationObserver(() => {
    const { times } = globalThis;
    if (!times) return;
    if (!/So far|On the \d+ fixed/.test(panel.textContent)) times.cleared ??= performance.now();
    else if (times.cleared) times.figures ??= performance.now();
    if (times.figures && panel.querySelector(".verdict.better, .verdict.worse")) times.verdict ??= performance.now();
  }).observe(panel, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** The ticks a second that the match runs at, over four seconds. */
async function tickRate(game) {
  const read = () => game.read(({ session }) => [session.frame.tick, performance.now()]);
  const [from, start] = await read();
  await new Promise((resolve) => setTimeout(resolve, 4000));
  const [to, end] = await read();
  return (1000 * (to - from)) / (end - start);
}

describeInBrowser("measuring", (rig) => {
  test("from a save to its figures and its verdict", async () => {
    const { url } = await serveSite();
    const context = await rig.newContext({ viewport: { width: 1280, height: 720 } });
    const game = await GamePage.open(context, `${url}?mode=spectate&seed=15`);
    const code = await CodeEditor.open(game);
    await code.press("New");
    await code.answer("ace", "Create");
    await code.showing("ace/main.ts");
    const panel = new MeasuringPanel(game.page);
    const idle = await tickRate(game);
    await game.page.locator("#measuring").waitFor();
    await game.read(timeTheAnswer);

    // Each version is new, so none has its figures from an earlier round. A narrow view loses the target.
    let [view, saves] = ["default: 60,", 0];
    const saveWith = async (degrees) => {
      await game.read(() => Object.assign(globalThis, { times: undefined }));
      const next = `default: ${degrees} + 0 * ${++saves},`;
      await code.replace(view, next);
      view = next;
      await code.save();
      return game.until(() => globalThis.times?.verdict && globalThis.times);
    };
    const rows = [];
    for (const [towards, option, rounds] of [
      ["crossing", "crossing", ROUNDS],
      ["The standard scenarios", { value: "scenarios" }, 3],
    ]) {
      await panel.choose("Working towards", option);
      await panel.says(option.value ? "of 560 hit" : "of 40 hit");
      const times = [];
      for (let round = 0; round < rounds; round++) {
        await saveWith(2);
        const { saved, figures, verdict } = await saveWith(60);
        times.push([figures - saved, verdict - saved]);
        expect(await panel.says("fresh")).toContain("Better");
      }
      for (const [index, what] of ["first figures", "verdict"].entries()) {
        const all = times.map((pair) => pair[index]);
        rows.push([
          `${towards}: ${what}, median and worst`,
          `${Math.round(median(all))} ms, ${Math.round(Math.max(...all))} ms`,
        ]);
      }
    }

    await panel.press("Tune");
    const busy = await tickRate(game);
    expect(await panel.root.getByRole("button", { name: "Stop" }).count()).toBe(1);
    rows.push(["The match's ticks a second: idle, and while tuning", `${idle.toFixed(1)}, ${busy.toFixed(1)}`]);
    printReport("Measuring a save", ["", "Measured"], rows, rig.browser);
    expect(game.errors).toEqual([]);
  });
});
