/** The first screen, which is also what Esc opens. It starts matches, and ends them. */

import { BOT_MODS, type Lineup, MAX_BOTS, setupFor } from "../../sim/game-modes.ts";
import { MAPS } from "../../sim/map.ts";
import type { ModRecord } from "../../sim/scoring.ts";
import { SKILLS } from "../../sim/setup.ts";
import { BUILT_IN_MAPS, type NamedMap } from "../../store/mod-maps.ts";
import { button, element, render } from "../dom.ts";
import type { Desk } from "../state/playback.ts";
import type { Settings } from "../state/settings.ts";
import { openEndScreen } from "./end-screen.ts";
import { openMenuScreen } from "./menu-screen.ts";

const BACKDROP: Lineup = { mode: "spectate", skill: "normal", bots: 5, fragLimit: 0, minutes: 0 };

type Options = Settings["match"];
type Choices = readonly (readonly [value: string | number, label: string])[];

const counts = (values: number[], unit: string): Choices =>
  values.map((value) => [value, value === 0 ? "None" : `${value}${unit}`]);

export class MainMenu {
  private readonly desk: Desk;
  private readonly openMods: () => void;
  private readonly form = element("div", { className: "options" });
  /** Whether there is a match of the player's own to go back to. */
  private canResume = false;

  constructor(desk: Desk, openMods: () => void) {
    this.desk = desk;
    this.openMods = openMods;
    desk.onChange(() =>
      render(
        this.form,
        this.maps.map(({ name }) => name),
        () => this.optionsForm(),
      ),
    );
    desk.sim.on("over", ({ mods }) => this.showEnd(mods));
  }

  private get maps(): NamedMap[] {
    return [...BUILT_IN_MAPS, ...this.desk.sim.catalogue.flatMap(({ maps }) => maps)];
  }

  /** Bots fight on behind the first screen. */
  showBackdrop(): void {
    this.desk.sim.send({ type: "play", setup: setupFor(BACKDROP, MAPS.courtyard, BOT_MODS, Date.now()) });
  }

  play(overrides: Partial<Options> = {}, seed = Math.floor(Math.random() * 2 ** 31)): void {
    const { desk } = this;
    const options = { ...desk.settings.match, ...overrides };
    const chosen = this.maps.find(({ name }) => name === options.map);
    if (chosen && "error" in chosen) desk.tell("bad", chosen.error);
    const shipped = BOT_MODS.filter((id) => !desk.settings.disabled.includes(id));
    // Watching is for seeing how one's own mods do, so they are dealt first.
    const own = desk.weapons.map(({ id }) => id).filter((id) => !BOT_MODS.includes(id) && id !== "interceptor");
    const mods = options.mode === "spectate" ? [...new Set([desk.selected?.id ?? [], own, shipped].flat())] : shipped;
    // It is remembered from practice, where it belongs, and would spoil a match that keeps score.
    if (options.mode !== "practice" && desk.settings.ceasefire) desk.toggle("ceasefire");
    desk.open({
      type: "play",
      setup: setupFor(options, chosen && "map" in chosen ? chosen.map : MAPS.courtyard, mods, seed),
    });
    this.canResume = true;
  }

  private optionsForm(): HTMLElement[] {
    const fields: [keyof Options, string, Choices][] = [
      [
        "mode",
        "Mode",
        [
          ["deathmatch", "Deathmatch"],
          ["teams", "Team deathmatch"],
          ["spectate", "Watch mods fight"],
          ["practice", "Practice, no limits"],
        ],
      ],
      ["map", "Map", this.maps.map(({ name }) => [name, name])],
      ["skill", "Skill", SKILLS.map((skill) => [skill, skill])],
      [
        "bots",
        "Bots",
        counts(
          Array.from({ length: MAX_BOTS }, (_, index) => index + 1),
          "",
        ),
      ],
      ["fragLimit", "Frag limit", counts([1, 5, 10, 15, 30, 0], "")],
      ["minutes", "Time limit", counts([1, 3, 5, 10, 20, 0], " min")],
    ];
    return fields.map(([name, label, choices]) => {
      const current = this.desk.settings.match[name];
      const select = element(
        "select",
        { ariaLabel: label },
        ...choices.map(([value, text]) => new Option(text, String(value), false, value === current)),
      );
      select.onchange = (): void =>
        this.desk.remember(({ match }) => ({ match: { ...match, [name]: choices[select.selectedIndex]?.[0] } }));
      return element("label", {}, element("span", { className: "quiet" }, label), select);
    });
  }

  open(): void {
    const { canResume } = this;
    const start = (): void => {
      dialog.close();
      this.play();
    };
    const dialog = openMenuScreen(this.desk, {
      tagline: "Every rocket is flown by a mod. Choose one, or write your own while you play.",
      start: element(
        "div",
        { className: "row start" },
        canResume && button("Resume", () => dialog.close(), { className: "primary", autofocus: true }),
        button(canResume ? "New match" : "Play", start, canResume ? {} : { className: "primary", autofocus: true }),
      ),
      options: this.form,
      openMods: this.openMods,
    });
  }

  private showEnd(mods: readonly ModRecord[]): void {
    const { sim } = this.desk;
    this.canResume = false;
    const dialog = openEndScreen(
      sim,
      mods,
      button("Save replay", () => sim.send({ type: "saveReplay" })),
      button("Menu", () => dialog?.close()),
      button("Play again", () => dialog?.close("again"), { className: "primary", autofocus: true }),
    );
    dialog?.addEventListener("close", () => (dialog.returnValue === "again" ? this.play() : this.open()));
  }
}
