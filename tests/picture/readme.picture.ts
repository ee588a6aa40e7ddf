// Records the README's picture, in which a save bends a rocket in flight. The match is paused and stepped between
// screenshots, so the picture does not depend on the machine's speed. It plays in slow motion.
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { RULESETS } from "../../game/sim/rules.ts";
import { describeInBrowser } from "../support/browser.ts";
import { CodeEditor } from "../support/code-editor.ts";
import { ROOT } from "../support/folders.ts";

const VIEWPORT = { width: 980, height: 420 };
const TICKS_PER_FRAME = 2;
const FRAME_MS = 40;

const [OLD_CALL, NEW_CALL] = ["coast()", "steerTo(target.position)"];
const MOD = `import { defineGuidance } from "rocketthink/sdk";

export default defineGuidance({
  airframe: { speed: 420, color: "#ffb347" },
  tick({ rocket }) {
    const target = rocket.nearest();
    if (!target) return;
    rocket.${OLD_CALL};
  },
});
`;

const YOU = { x: 60, y: 400 };
const TARGET = { x: 430, y: 140 };
const MATCH = {
  seed: 1,
  rules: RULESETS.classic,
  bounds: { x: 0, y: 0, width: 700, height: 480 },
  walls: [],
  spawns: [],
  seats: [
    { name: "You", team: "You", control: { type: "input" }, position: YOU },
    { name: "Target", team: "Target", control: { type: "straight" }, position: TARGET },
  ],
};

/** The HUD and these parts of the editor come and go by the clock. */
const STYLE = `
  #hud, .decorationsOverviewRuler { display: none }
  #keys { position: fixed; right: 190px; bottom: 70px; padding: 6px 18px; font-size: 24px }`;
const EDITOR_OPTIONS = {
  fontSize: 14,
  lineNumbers: "off",
  folding: false,
  cursorBlinking: "solid",
  autoClosingBrackets: "never",
  matchBrackets: "never",
  occurrencesHighlight: "off",
  quickSuggestions: false,
  suggestOnTriggerCharacters: false,
  parameterHints: { enabled: false },
  lightbulb: { enabled: "off" },
  renderValidationDecorations: "off",
};

/** Opens the editor beside a paused match that has yet to run a tick. */
async function setUp(rig) {
  const { game, page } = await rig.play({ "chaser.ts": MOD }, { viewport: VIEWPORT, fullFrameRate: true });
  await game.select("chaser");
  await game.pause();
  await game.read(({ settings }) => settings.update(() => ({ editorShare: 0.53 })));
  await game.read(({ session }, setup) => session.runner.play(setup), MATCH);
  const code = await CodeEditor.open(game);
  await code.showing("chaser.ts");
  await game.read(({ editor }, options) => editor().view.editor.updateOptions(options), EDITOR_OPTIONS);
  await page.addStyleTag({ content: STYLE });
  return { game, page, code };
}

describeInBrowser("the README's picture", (rig) => {
  test("a save turns a miss into a hit", async () => {
    const { game, page, code } = await setUp(rig);
    const frames = [];
    const record = async (delay) => {
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      frames.push({ image: await page.screenshot(), delay });
    };
    const fly = async (count) => {
      for (let frame = 0; frame < count; frame++) {
        for (let tick = 0; tick < TICKS_PER_FRAME; tick++) await game.read(({ session }) => session.runner.step());
        await record(FRAME_MS);
      }
    };

    // The camera eases into place, and rests there because the whole arena is in view.
    const centre = () => game.read(({ camera }) => `${camera.centre.x.toFixed(3)} ${camera.centre.y.toFixed(3)}`);
    for (let last; last !== (await centre()); await page.waitForTimeout(500)) last = await centre();
    await game.fire(200, 0);
    await game.read(({ editor }) => editor().view.editor.focus());
    await fly(1);
    const [launched] = await game.rockets();
    await record(400);
    await fly(11);
    await code.select(OLD_CALL);
    await fly(10);
    for (const character of NEW_CALL) {
      await page.keyboard.insertText(character);
      await fly(1);
    }
    await fly(4);

    const [before] = await game.rockets();
    const { hash } = await game.mod("chaser");
    await code.saveAndWait();
    await game.until(({ session }, old) => session.mods.some((mod) => mod.id === "chaser" && mod.hash !== old), hash);
    // Re-fly's paths would give away the rest of the flight.
    await game.until(({ following }) => following.ghosts);
    await game.read(({ following }) => {
      following.ghosts = undefined;
    });
    await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<kbd id="keys">Ctrl-S</kbd>'));
    await record(600);
    await fly(16);
    const [after] = await game.rockets();
    await page.evaluate(() => document.querySelector("#keys").remove());
    while ((await game.rockets()).length > 0) await fly(1);
    await fly(18);
    await record(900);

    expect([before.vy, after.id]).toEqual([launched.vy, launched.id]);
    expect(after.vy).toBeLessThan(-300);
    expect(await game.read(({ session }) => session.frame.seats[1].health)).toBe(25);
    const images = frames.map(({ image }) => image);
    await sharp(images, { join: { animated: true } })
      .gif({ delay: frames.map(({ delay }) => delay), dither: 0, effort: 10, interFrameMaxError: 4 })
      .toFile(join(ROOT, "docs/save.gif"));
  }, 900_000);
});
