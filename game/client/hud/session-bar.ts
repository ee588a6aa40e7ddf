/** Names the current range or replay, and has the playback controls for a replay. */

import { RULESET_NAMES, toSeconds } from "../../sim/rules.ts";
import { button, div, element, header, renderIfChanged, setChildren, span } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";

export function formatClock(seconds: number, digits = 0): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export function showSessionBar(bar: HTMLElement): void {
  const title = span("name");
  const time = span("quiet");
  const problem = element("p", { className: "bad", role: "alert" });
  const slider = element("input", { type: "range", min: "0", ariaLabel: "Seek" });
  // Running a replay again is too slow to follow a drag.
  slider.oninput = (): unknown => !session.can.inspect && session.runner.seek(slider.valueAsNumber);
  slider.onchange = (): unknown => session.can.inspect && session.runner.seek(slider.valueAsNumber);
  slider.onpointerup = (): void => slider.blur();
  const rulesets = element("select", { ariaLabel: "Range rules" }, ...RULESET_NAMES.map((name) => new Option(name)));
  rulesets.onchange = (): void => {
    void session.runner.setRangeRuleset(RULESET_NAMES[rulesets.selectedIndex] ?? "classic");
    rulesets.blur();
  };
  const pause = button("Pause", () => playback.setPaused(!playback.isPaused), { title: "P" });
  const lookInside = button(
    "Look inside",
    async () => {
      Object.assign(lookInside, { disabled: true, textContent: "Verifying…" });
      playback.setPaused(true);
      await session.runner.lookIntoReplay();
      Object.assign(lookInside, { disabled: false, textContent: "Look inside" });
    },
    { title: "Run the replay's mods in the sandbox, to inspect and trace its rockets" },
  );
  const takeOver = button("Take over", async () => {
    await playback.open((runner) => runner.takeOver());
    notice.show("good", "The replay's mods fly as they were recorded. Save a change to one to fly your own version.");
  });
  const transport = div(
    "row",
    pause,
    button("Back", () => playback.stepBack(), { title: "," }),
    button("Step", () => playback.step(), { title: "." }),
    button("Slower", () => playback.shiftSpeed(-1), { title: "[" }),
    button("Faster", () => playback.shiftSpeed(1), { title: "]" }),
    slider,
    time,
  );
  setChildren(
    bar,
    header(
      title,
      rulesets,
      lookInside,
      takeOver,
      button("Back to the match", () => playback.resumeMatch()),
    ),
    problem,
    transport,
  );

  onChange(() => {
    const mode = session.arena?.mode;
    bar.hidden = !mode || mode.type === "match";
    transport.hidden = !session.can.seek;
    lookInside.hidden = mode?.type !== "replay" || mode.isRerun === true;
    takeOver.hidden = mode?.type !== "replay" || !mode.hasPlayer;
    rulesets.hidden = mode?.type !== "range";
    // Setting the value of an open list would undo the choice that is being made in it.
    if (mode?.type === "range" && document.activeElement !== rulesets) rulesets.value = mode.ruleset;
    const why = mode?.type === "range" && mode.problem;
    renderIfChanged(problem, why, () => [why && `${why} The range waits for your next change.`]);
    pause.ariaPressed = String(playback.isPaused);
    if (mode?.type === "replay") {
      title.textContent = `Watching ${mode.name}`;
      slider.max = String(mode.ticks);
    } else if (mode?.type === "range") {
      title.textContent = `Range: ${mode.name} · seed ${mode.seed} · ${mode.hits} of ${mode.shots} hit since the last change`;
    }
  });
  session.on("frame", ({ frame: { tick } }) => {
    if (transport.hidden) return;
    slider.valueAsNumber = tick;
    time.textContent = `${formatClock(toSeconds(tick), 2)} / ${formatClock(toSeconds(Number(slider.max)), 2)}`;
  });
}
