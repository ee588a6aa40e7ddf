/** Tracks who is in the room and who should be in each seat. The caller handles the sockets and updates the match. */
import { BOT_MODS, CALL_SIGNS, DEFAULT_PILOT, needsPilots, TEAMS, teamOfSeat } from "../../sim/game-modes.ts";
import { type RulesetName, TICKS_PER_SECOND } from "../../sim/rules.ts";
import type { Control, SeatSetup, Skill } from "../../sim/setup.ts";
import { type JoinRequest, MAX_CLIENTS, MAX_SEATS, type Roster } from "../protocol.ts";
import { chooseName } from "./names.ts";

export interface SeatingPlan {
  readonly hasTeams: boolean;
  /** How many seats, counting from the first, are filled by a bot whenever no person has them. */
  readonly bots: number;
  readonly skill: Skill;
  /** The mods whose pilots fill those seats in turn, in place of bots. */
  readonly pilots?: readonly string[];
  readonly ruleset?: RulesetName;
}

interface Person {
  readonly browser: string | undefined;
  /** Empty until the person's first join request is handled. */
  name: string;
  seat: number | null;
  /** Whether the person has left their seat to watch. It is kept, empty, until the match ends or another needs it. */
  isWatching: boolean;
  /** What the person last asked to join as, while there is no seat for that. */
  refused: JoinRequest["as"] | undefined;
  /** Set while the person is away and their seat is held. It is the tick at which they lose the seat. */
  heldUntil?: number | undefined;
  joinRequest?: (JoinRequest & { readonly isHost: boolean }) | undefined;
  /** Whether this tab has asked for the place of another tab of its browser. */
  wantsMove?: boolean;
  /** Whether another tab has taken this tab's place. */
  hasMovedAway?: boolean;
  /** The earliest tick for the person's next join request. Changing seats gives a new life, so it is rate-limited. */
  mayMoveAt: number;
}

export const HOLD_SECONDS = 60;
const SEAT_CHANGE_COOLDOWN_TICKS = 2 * TICKS_PER_SECOND;
const SEATS = Array.from({ length: MAX_SEATS }, (_, seat) => seat);

const newcomer = (browser: string | undefined): Person => ({
  browser,
  name: "",
  seat: null,
  isWatching: false,
  refused: undefined,
  mayMoveAt: 0,
});

const seatPlayedBy = ({ seat, isWatching }: Person): number | null => (isWatching ? null : seat);

export class Seating {
  /** Set whenever anyone's roster changes. The caller clears it after sending the rosters. */
  hasChanged = false;
  /** Keyed by the guest's ticket. */
  private readonly people = new Map<string, Person>();
  private tick = 0;

  constructor(
    private readonly plan: SeatingPlan,
    private readonly report: (line: string) => void,
  ) {}

  nameOf(ticket: string): string {
    return this.people.get(ticket)?.name || "A visitor";
  }

  seatOf(ticket: string): number | null {
    const person = this.people.get(ticket);
    return person ? seatPlayedBy(person) : null;
  }

  /** Gives a tab that has no seat the place of a closed tab of the same browser, if one is being held. */
  reclaim(ticket: string, browser: string | undefined): void {
    if (browser === undefined || typeof this.people.get(ticket)?.seat === "number") return;
    const away = [...this.people].find(([, person]) => person.browser === browser && person.heldUntil !== undefined);
    if (!away) return;
    this.people.delete(away[0]);
    this.people.set(ticket, away[1]);
    this.arrive(ticket, browser);
  }

  /** The ticket and the place of another tab of this person's browser, if that has a seat and this person has none. */
  private otherTabOf({ browser, seat }: Person): [ticket: string, place: Person] | undefined {
    if (!browser || seat !== null) return undefined;
    return [...this.people].find(([, other]) => other.browser === browser && other.seat !== null);
  }

  /** Queues a move for `moveBetweenTabs` to handle. */
  requestMove(ticket: string): void {
    const person = this.people.get(ticket);
    if (person) person.wantsMove = this.otherTabOf(person) !== undefined;
  }

  /** A move changes nothing in the match, so unlike a change of seat it need not wait for the next match. */
  moveBetweenTabs(tick: number): void {
    for (const [ticket, person] of this.people) {
      if (!person.wantsMove) continue;
      const [from, place] = this.otherTabOf(person) ?? [];
      person.wantsMove = place !== undefined && tick < place.mayMoveAt;
      if (from === undefined || !place || person.wantsMove) continue;
      if (place.heldUntil === undefined) this.people.set(from, { ...newcomer(place.browser), hasMovedAway: true });
      else this.people.delete(from);
      place.mayMoveAt = tick + SEAT_CHANGE_COOLDOWN_TICKS;
      this.people.set(ticket, place);
      this.arrive(ticket, place.browser);
    }
  }

  /** People who are away count towards the limit, so that there is always room for them to come back. */
  hasRoomFor(ticket: string): boolean {
    return this.people.has(ticket) || this.people.size < MAX_CLIENTS;
  }

  arrive(ticket: string, browser: string | undefined): void {
    const person = this.people.get(ticket);
    this.hasChanged = true;
    if (!person) this.people.set(ticket, newcomer(browser));
    else if (person.heldUntil !== undefined) {
      person.heldUntil = undefined;
      this.report(`${person.name} is back.`);
    }
  }

  markAway(ticket: string, tick: number): void {
    const person = this.people.get(ticket);
    if (!person || person.seat === null) {
      this.remove(ticket);
      return;
    }
    person.heldUntil = tick + HOLD_SECONDS * TICKS_PER_SECOND;
    person.joinRequest = undefined;
    this.hasChanged = true;
    this.report(
      `${person.name} is away. ${person.isWatching || needsPilots(this.plan.ruleset) ? "Their place is kept" : "A bot keeps their place"} for ${HOLD_SECONDS} s.`,
    );
  }

  remove(ticket: string): void {
    const name = this.people.get(ticket)?.name;
    if (name) this.report(`${name} left.`);
    this.people.delete(ticket);
    this.hasChanged = true;
  }

  /** Queues a join request for `advance` to handle. A later request replaces a request that is still waiting. */
  requestSeat(ticket: string, joinRequest: JoinRequest, isHost: boolean): void {
    if (joinRequest.as !== "spectator") this.reclaim(ticket, this.people.get(ticket)?.browser);
    const person = this.people.get(ticket);
    if (person) person.joinRequest = { ...joinRequest, isHost };
  }

  advance(tick: number): void {
    this.tick = tick;
    for (const [ticket, person] of this.people) {
      if (person.heldUntil !== undefined && tick >= person.heldUntil) this.remove(ticket);
      else if (person.joinRequest && tick >= person.mayMoveAt) this.grant(person, person.joinRequest);
      else if (person.refused && this.seatFor(person, person.refused) !== undefined) {
        person.refused = undefined;
        this.hasChanged = true;
      }
    }
  }

  /** Call between two matches, since a kept seat has no score to keep in the next. */
  releaseKeptSeats(): void {
    for (const person of this.people.values()) if (person.isWatching) this.release(person);
  }

  private release(watcher: Person): void {
    Object.assign(watcher, { seat: null, isWatching: false });
    this.hasChanged = true;
  }

  private grant(person: Person, { name, as, isHost }: NonNullable<Person["joinRequest"]>): void {
    const before = { ...person };
    const seat = as === "spectator" ? undefined : this.seatFor(person, as);
    person.joinRequest = undefined;
    person.refused = seat === undefined && as !== "spectator" ? as : undefined;
    person.mayMoveAt = this.tick + SEAT_CHANGE_COOLDOWN_TICKS;
    this.hasChanged = true;
    // A player whose move is refused stays as they were.
    if (person.refused && person.seat !== null) return;

    const others = [...this.people.values()].filter((other) => other !== person);
    for (const watcher of others) if (watcher.seat === seat) this.release(watcher);
    person.seat = seat ?? person.seat;
    person.isWatching = seat === undefined && person.seat !== null;
    person.hasMovedAway = false;
    // Without teams a score belongs to a name, so whoever keeps their seat keeps their name.
    if (person.seat === null || person.seat !== before.seat)
      person.name = chooseName(name, [...CALL_SIGNS, ...TEAMS, ...others.map((other) => other.name)], isHost);
    if (before.name !== "" && seatPlayedBy(person) === seatPlayedBy(before)) return;
    if (seat === undefined) this.report(`${person.name} is watching.`);
    else this.report(`${person.name} joined${this.plan.hasTeams ? ` ${teamOfSeat(seat)}` : ""}.`);
  }

  private teamAskedFor(as: JoinRequest["as"]): string | undefined {
    return this.plan.hasTeams ? TEAMS.find((known) => known === as) : undefined;
  }

  /**
   * The best seat that suits a request: the person's own, then a free one, and last one that is kept for a watcher. Of
   * the free seats, those of the team with fewer people come first, and then the lowest, which bots fill.
   */
  private seatFor(person: Person, as: JoinRequest["as"]): number | undefined {
    const others = [...this.people.values()].filter((other) => other !== person);
    const taken = others.flatMap(({ seat }) => seat ?? []);
    const teamSize = (seat: number): number =>
      this.plan.hasTeams ? taken.filter((other) => teamOfSeat(other) === teamOfSeat(seat)).length : 0;
    const free = SEATS.filter((seat) => !taken.includes(seat)).sort((a, b) => teamSize(a) - teamSize(b));
    const kept = others.filter(({ isWatching }) => isWatching).map(({ seat }) => seat);
    const team = this.teamAskedFor(as);
    return (
      [person.seat, ...free, ...kept].find((seat) => seat !== null && (!team || teamOfSeat(seat) === team)) ?? undefined
    );
  }

  /** The seats that bots fill if no person has them. A bot whose seat is kept for a watcher takes a spare one. */
  private get botSeats(): number[] {
    const { bots, hasTeams } = this.plan;
    const people = [...this.people.values()];
    const seats = SEATS.slice(0, bots);
    for (const { seat: kept, isWatching } of people) {
      if (!isWatching || kept === null || kept >= bots) continue;
      const isSpare = (seat: number): boolean =>
        !seats.includes(seat) &&
        !people.some((person) => person.seat === seat) &&
        (!hasTeams || teamOfSeat(seat) === teamOfSeat(kept));
      seats.push(...SEATS.filter(isSpare).slice(0, 1));
    }
    return seats;
  }

  private fillerOf(seat: number): Control {
    const { skill, pilots = [], ruleset } = this.plan;
    const mod = pilots[seat % pilots.length] ?? (needsPilots(ruleset) ? DEFAULT_PILOT : undefined);
    return mod === undefined ? { type: "bot", skill, mods: BOT_MODS.slice(seat, seat + 1) } : { type: "pilot", mod };
  }

  /** A bot that stands in for an absent person gets no mods, so that it only dodges and cannot score in their name. */
  private get standIn(): Control {
    const { skill, ruleset } = this.plan;
    return needsPilots(ruleset) ? { type: "vacant" } : { type: "bot", skill, mods: [] };
  }

  get seats(): SeatSetup[] {
    const { hasTeams } = this.plan;
    const { botSeats } = this;
    return SEATS.map((seat) => {
      const person = [...this.people.values()].find((other) => other.seat === seat);
      const bot = person ? this.standIn : this.fillerOf(seat);
      const name = person?.name ?? (botSeats.includes(seat) ? (CALL_SIGNS[seat] ?? "") : "");
      const active: Control = person && person.heldUntil === undefined ? { type: "input" } : bot;
      const control: Control = name === "" || person?.isWatching ? { type: "vacant" } : active;
      return { name, team: hasTeams ? teamOfSeat(seat) : name, control };
    });
  }

  private refusalOf({ refused }: Person): string | null {
    if (!refused) return null;
    const team = this.teamAskedFor(refused);
    return team ? `${team} is full.` : `All ${MAX_SEATS} places are taken.`;
  }

  rosterFor(ticket: string): Omit<Roster, "isHost" | "invitations" | "privateMods" | "isConfigured"> {
    const own = this.people.get(ticket) ?? newcomer(undefined);
    const { name = "", seat = null } = this.otherTabOf(own)?.[1] ?? {};
    const people = [...this.people.values()]
      .filter((person) => person.name !== "")
      .map((person) => ({ name: person.name, seat: seatPlayedBy(person), isAway: person.heldUntil !== undefined }));
    return {
      hasTeams: this.plan.hasTeams,
      you: seatPlayedBy(own),
      name: own.name,
      keptSeat: own.isWatching ? own.seat : null,
      otherTab: seat === null ? null : { name, seat, wasHere: own.hasMovedAway === true },
      refusal: this.refusalOf(own),
      people,
    };
  }
}
