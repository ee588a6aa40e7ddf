/** The main menu, shown on arrival and on Esc. It starts local matches. */

import type { VNode } from "preact";
import { isOneOnOne, MAX_BOTS, type MatchOptions, MODES, needsPilots } from "../../sim/game-modes.ts";
import { RULESET_NAMES, type RulesetName } from "../../sim/rules.ts";
import { SKILLS } from "../../sim/setup.ts";
import { beginMatch, mapsFor, modsWithPilots, opponentUnder, pickedFighters } from "../services/matches.ts";
import { playback } from "../state/playback.ts";
import { rewind } from "../state/rewind.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, type Choice, choicesOf, Select } from "../ui/controls.tsx";
import { FighterPicker } from "./fighter-picker.tsx";
import { closeMenu, MenuScreen } from "./menu-screen.tsx";

const MODE_LABELS: Record<MatchOptions["mode"], string> = {
  deathmatch: "Deathmatch",
  teams: "Team deathmatch",
  spectate: "Watch mods fight",
  practice: "Practice, no limits",
};

const RULESET_LABELS: Record<RulesetName, string> = {
  classic: "Classic",
  advanced: "Advanced: noise, lag",
  standoff: "Standoff: pilots, pits",
};

const counts = (values: number[], unit = ""): Choice<number>[] =>
  values.map((value) => ({ value, label: value === 0 ? "None" : `${value}${unit}` }));

function MatchOptionsForm(): VNode {
  const { match } = settings.current;
  const isWatched = match.mode === "spectate";
  const opponent = opponentUnder(match.ruleset);
  const hasBots = isWatched ? !needsPilots(match.ruleset) : opponent === undefined;
  const opponents = [
    ...(needsPilots(match.ruleset) ? [] : [{ value: "", label: "Bots" }]),
    ...modsWithPilots().map((value) => ({ value, label: `${value}'s pilot` })),
  ];
  const values = { ...match, opponent: opponent ?? "" };
  const choose = (name: keyof typeof values, value: string | number): void =>
    settings.update((stored) =>
      name === "opponent" ? { opponent: String(value) } : { match: { ...stored.match, [name]: value } },
    );
  const isHidden: Partial<Record<keyof typeof values, boolean>> = {
    opponent: isWatched,
    skill: !hasBots,
    bots: isOneOnOne(match),
  };
  const fields: [keyof typeof values, string, Choice<string | number>[]][] = [
    ["mode", "Mode", MODES.map((value) => ({ value, label: MODE_LABELS[value] }))],
    ["ruleset", "Rules", RULESET_NAMES.map((value) => ({ value, label: RULESET_LABELS[value] }))],
    ["map", "Map", choicesOf(mapsFor(match.ruleset).map(({ name }) => name))],
    ["opponent", "Against", opponents],
    ["skill", "Skill", choicesOf(SKILLS)],
    ["bots", hasBots ? "Bots" : "Pilots", counts(Array.from({ length: MAX_BOTS }, (_, index) => index + 1))],
    ["fragLimit", "Frag limit", counts([1, 5, 10, 15, 30, 0])],
    ["minutes", "Time limit", counts([1, 3, 5, 10, 20, 0], " min")],
  ];
  return (
    <>
      {fields
        .filter(([name]) => !isHidden[name])
        .map(([name, label, choices]) => (
          <div key={name} class="field">
            <span class="quiet">{label}</span>
            <Select
              label={label}
              value={values[name]}
              choices={choices}
              disabled={name === "bots" && isWatched && pickedFighters().length > 0}
              onChoose={(value) => choose(name, value)}
            />
          </div>
        ))}
      {isWatched && <FighterPicker />}
    </>
  );
}

const hasResult = (): boolean => session.result !== undefined && session.arena?.mode.type === "match";

/** Whether the arena shows the last tick of a match that has ended. */
export const isMatchOver = (): boolean => hasResult() && !rewind.timeline?.isRewound;

interface MainMenuProps {
  openMods(): void;
  openCode(): void;
  openChallenges(): void;
  openResults(): void;
}

export function MainMenu({ openChallenges, openResults, ...screens }: MainMenuProps): VNode {
  const canResume = !playback.isBackdrop && !isMatchOver();
  const leaveFor = (next: () => void) => (): void => {
    closeMenu();
    next();
  };
  const start = (
    <>
      <Button class="primary" autofocus onPress={canResume ? closeMenu : leaveFor(beginMatch)}>
        {canResume ? "Resume" : "Play"}
      </Button>
      {canResume && <Button onPress={leaveFor(beginMatch)}>New match</Button>}
      <Button onPress={openChallenges}>Challenges</Button>
      {hasResult() && <Button onPress={leaveFor(openResults)}>Last results</Button>}
    </>
  );
  return (
    <MenuScreen
      tagline="Every rocket is flown by a mod. Choose one, or write your own while you play."
      start={start}
      hasFlares={settings.current.match.ruleset !== "classic"}
      {...screens}
    >
      <MatchOptionsForm />
    </MenuScreen>
  );
}
