/** The first screen of a hosted match, which is also what Esc opens. The match goes on behind it. */
import { MAX_NAME_LENGTH, type Wish } from "../../net/protocol.ts";
import { TEAMS } from "../../sim/lineup.ts";
import type { Desk } from "../desk.ts";
import { button, type Child, element, render } from "../dom.ts";
import { peopleList } from "../hud/people.ts";
import { openMenuScreen } from "./menu-screen.ts";

export class JoinMenu {
  private readonly desk: Desk;
  private readonly openMods: () => void;
  private readonly name: HTMLInputElement;
  private readonly buttons = element("div", { className: "row wrap start" });
  private readonly people = element("div");
  private dialog: HTMLDialogElement | undefined;
  private hasAsked = false;

  constructor(desk: Desk, openMods: () => void) {
    this.desk = desk;
    this.openMods = openMods;
    const { name } = desk.settings;
    this.name = element("input", { value: name, maxLength: MAX_NAME_LENGTH, placeholder: "Guest", autofocus: true });
    this.name.onkeydown = ({ key, isComposing }): void => {
      if (key === "Enter" && !isComposing && desk.sim.roster) this.ask("player");
    };
    desk.sim.on("roster", ({ roster }) => {
      // A page that has been reloaded is given its place back without asking.
      if (roster.you !== null && !this.hasAsked) this.dialog?.close();
      this.hasAsked ||= roster.you !== null;
      this.update();
    });
    let refusal: string | null = null;
    desk.sim.on("roster", ({ roster }) => {
      if (roster.refusal !== null && roster.refusal !== refusal) desk.tell("bad", roster.refusal);
      refusal = roster.refusal;
    });
  }

  private ask(as: Wish["as"]): void {
    const name = this.name.value;
    this.hasAsked = true;
    this.desk.remember(() => ({ name }));
    this.desk.sim.send({ type: "place", name, as });
    this.dialog?.close();
  }

  private choices(): Child[] {
    const { roster, arena } = this.desk.sim;
    if (!roster) return [button("Connecting…", () => {}, { disabled: true })];
    const own = arena?.seats[roster.you ?? -1];
    const teams = roster.hasTeams ? TEAMS.filter((team) => team !== own?.team) : [];
    const main = { className: "primary", autofocus: Boolean(own) };
    return [
      own ? button("Resume", () => this.dialog?.close(), main) : button("Join", () => this.ask("player"), main),
      ...teams.map((team) => button(`Join ${team}`, () => this.ask(team))),
      button("Watch", () => this.ask("spectator")),
    ];
  }

  private update(): void {
    const { roster } = this.desk.sim;
    this.name.disabled = typeof roster?.you === "number";
    if (roster && this.name.disabled) this.name.value = roster.name;
    render(this.buttons, [roster?.you, roster?.hasTeams], () => this.choices());
    render(this.people, roster?.people ?? [], () => [peopleList(roster)]);
  }

  open(): void {
    this.update();
    const field = element("label", {}, element("span", { className: "quiet" }, "Your name"), this.name);
    this.dialog = openMenuScreen(this.desk, {
      tagline: "Every rocket is flown by one of the host's mods, which can change while you play.",
      start: this.buttons,
      options: element("div", { className: "options" }, field, this.people),
      openMods: this.openMods,
    });
  }
}
