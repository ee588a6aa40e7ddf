/** The menu of a hosted match, shown on arrival and on Esc. The match keeps running behind the menu. */

import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { defaultName, type JoinRequest, MAX_NAME_LENGTH, type Roster } from "../../net/protocol.ts";
import { TEAMS } from "../../sim/game-modes.ts";
import { RosterList } from "../hud/roster.tsx";
import { code } from "../state/code.ts";
import { HAS_ONLY_TOUCH } from "../state/layout.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";
import { closeMenu, MenuScreen } from "./menu-screen.tsx";

export function requestSeat(as: JoinRequest["as"], name = settings.current.name): void {
  settings.update(() => ({ name }));
  void session.runner.requestSeat({ type: "seat", name, as });
  if (session.result && as !== "spectator")
    notice.show("note", "You join when the next match starts, if it has a free place.");
  else if (session.result) notice.show("note", "You watch the next match when it starts.");
  closeMenu();
}

export function movePlaceHere(): void {
  void session.runner.movePlaceHere();
  closeMenu();
}

/** A field with the link to give to friends. The link in the address bar would give them the host's rights. */
function Invitation({ link }: { link: string }): VNode {
  return (
    <label class="field">
      <span class="quiet">Friends' link</span>
      <input
        value={link}
        readOnly
        title="Copy this, and not the address bar"
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
    </label>
  );
}

/** Lets the host put a mod in the match without firing it. */
function PrivateMods(): VNode | null {
  const chosen = useSignal("");
  const ids = session.privateMods;
  const id = ids.includes(chosen.value) ? chosen.value : ids[0];
  if (id === undefined) return null;
  const choose = (other: string): void => {
    chosen.value = other;
  };
  return (
    <>
      <div class="field">
        <span class="quiet">Private</span>
        <div class="row">
          <Select label="Private mods" value={id} choices={choicesOf(ids)} onChoose={choose} />
          <Button onPress={() => session.runner.addToMatch(id)}>Add to the match</Button>
        </div>
      </div>
      <p class="quiet">Guests cannot see these mods until you add or fire one.</p>
    </>
  );
}

type Choice = readonly [label: string, choose: () => void];

/** The first choice is the default. */
function choicesFor({ you, hasTeams, otherTab, keptSeat }: Roster, name: string): Choice[] {
  const own = session.arena?.seats[you ?? -1];
  const watch: Choice = ["Watch", () => requestSeat("spectator", name)];
  const teams = (hasTeams ? TEAMS : []).flatMap((team): Choice[] =>
    team === own?.team ? [] : [[`Join ${team}`, () => requestSeat(team, name)]],
  );
  if (own) return [["Resume", closeMenu], ...teams, watch];
  const join: Choice = [keptSeat === null ? "Join" : "Rejoin", () => requestSeat("player", name)];
  if (otherTab) return [["Play in this tab", movePlaceHere], watch, join];
  return HAS_ONLY_TOUCH ? [watch, join, ...teams] : [join, ...teams, watch];
}

function adviceFor({ you, otherTab, keptSeat, people }: Roster): string | undefined {
  if (otherTab) return `You are playing as ${otherTab.name} in another tab. Join would add a second player.`;
  if (keptSeat !== null) return "Your place and your score are kept until this match ends, unless someone needs them.";
  if (you === null && people.some(({ isAway }) => isAway))
    return "If you were playing in this browser, Join gives you your place back.";
  return undefined;
}

/** @param children More buttons, for the host. */
export function JoinMenu({ openMods, children }: { openMods(): void; children: ComponentChildren }): VNode {
  const typed = useSignal(settings.current.name);
  const { roster } = session;
  const isSeated = roster !== undefined && roster.you !== null;
  const hasName = roster !== undefined && (isSeated || roster.keptSeat !== null);
  const choices = roster ? choicesFor(roster, typed.value) : [];
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.isComposing) return;
    // Otherwise the key would go on to whatever gets the focus next.
    event.preventDefault();
    const [[, choose] = ["", () => requestSeat("player", typed.value)]] = choices;
    choose();
  };
  const start = roster ? (
    choices.map(([label, choose], index) => (
      <Button key={label} class={index === 0 ? "primary" : ""} autofocus={index === 0 && hasName} onPress={choose}>
        {label}
      </Button>
    ))
  ) : (
    <button type="button" disabled>
      Connecting…
    </button>
  );
  return (
    <MenuScreen
      tagline="Every rocket is flown by one of the host's mods, which can change while you play."
      start={start}
      hasFlares={session.hasFlares}
      openMods={openMods}
      openCode={() => code.open()}
    >
      {roster && <p>{adviceFor(roster)}</p>}
      <label class="field">
        <span class="quiet">Your name</span>
        <input
          value={hasName ? roster.name : typed.value}
          disabled={hasName}
          maxLength={MAX_NAME_LENGTH}
          placeholder={defaultName(roster?.isHost ?? false)}
          autofocus={!HAS_ONLY_TOUCH}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      {roster?.invitations.map((link) => (
        <Invitation key={link} link={link} />
      ))}
      <PrivateMods />
      <RosterList />
      {children}
    </MenuScreen>
  );
}
