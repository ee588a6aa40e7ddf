/** The player's choices. The keyboard, the HUD and the workbench all act through here, and redraw when it changes. */
import type { ParamValues } from "../../../runtime/loader/params.ts";
import type { ModReport } from "../../../runtime/scheduler/report.ts";
import { type OpenShow, type ReflyResult, ROCKET } from "../../session/frame.ts";
import type { SimClient } from "./session.ts";
import { type Settings, SettingsStore } from "./settings.ts";

export const SPEEDS: readonly number[] = [0.1, 0.25, 0.5, 1];
const REPLAY_SPEEDS = [...SPEEDS, 2, 4, 8];
const NOTICE_MS = { good: 2000, note: 12_000, bad: 12_000 };
/** As many as there are number keys for. */
const MODS_PER_PAGE = 9;
/** In a narrower window, such as one beside an editor, the arena needs all the room. */
const WORKBENCH_FITS_FROM_PX = 1100;

const SYSTEM_REDUCES_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export type Switch = "drawing" | "ceasefire" | "followShots" | "muted";

export class Desk {
  readonly sim: SimClient;
  speed = 1;
  isPaused = false;
  /** A rocket's id, or 0. It stays after the rocket has ended, so that its graphs can be read. */
  followed = 0;
  ghosts: ReflyResult | undefined;
  notice: { readonly tone: string; readonly text: string } | undefined;
  private readonly store = new SettingsStore();
  private readonly listeners: (() => void)[] = [];
  /** What is chosen until the player chooses. */
  featured = "quake3";
  private awaited: readonly string[] = [];
  /** The first screen is up, and no match of the player's has begun. */
  isBackdrop = false;
  private isAway = false;
  private newestShot = 0;

  constructor(sim: SimClient) {
    this.sim = sim;
    sim.on("mods", () => this.prefer(this.awaited));
    sim.on("ghosts", ({ result }) => this.showGhosts(result));
    sim.on("frame", () => this.noticeShots());
    sim.on("arena", () => {
      this.newestShot = 0;
      this.changed();
    });
    sim.on("roster", () => this.changed());
    sim.on("reloaded", ({ ids: [id, ...others] }) => {
      if (this.isGuest) return;
      if (id !== undefined && others.length === 0 && this.weapons.some((mod) => mod.id === id)) this.select(id);
    });
  }

  /** Tells the sim what was remembered, and sets it going. */
  start(): void {
    for (const [id, values] of Object.entries(this.settings.params)) this.sim.send({ type: "params", id, values });
    this.sim.send({ type: "disabled", ids: this.settings.disabled });
    this.sendSwitches();
    this.sendSpeed();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  get settings(): Settings {
    return this.store.current;
  }

  remember(change: (settings: Settings) => Partial<Settings>): void {
    this.store.update(change);
    this.changed();
  }

  /** The mods, their params and the match's switches are someone else's to change. */
  get isGuest(): boolean {
    return this.sim.isHosted && !this.sim.roster?.isHost;
  }

  get weapons(): ModReport[] {
    return this.sim.mods.filter(({ isLibrary }) => !isLibrary);
  }

  get selected(): ModReport | undefined {
    const { weapons } = this;
    const withId = (wanted: string): ModReport | undefined => weapons.find(({ id }) => id === wanted);
    return withId(this.settings.mod) ?? withId(this.featured) ?? weapons[0];
  }

  /** The mods that the number keys reach now. */
  get page(): ModReport[] {
    const { weapons, selected } = this;
    const first = selected ? Math.floor(weapons.indexOf(selected) / MODS_PER_PAGE) * MODS_PER_PAGE : 0;
    return weapons.slice(first, first + MODS_PER_PAGE);
  }

  select(mod: string): void {
    this.remember(() => ({ mod }));
  }

  /** Chooses the first of these that can be fired, once they have all arrived. */
  prefer(ids: readonly string[]): void {
    const reports = ids.map((id) => this.sim.mods.find((mod) => mod.id === id));
    this.awaited = reports.includes(undefined) ? ids : [];
    const weapon = this.awaited.length === 0 && reports.find((report) => !report?.isLibrary);
    if (weapon) this.select(weapon.id);
    else this.changed();
  }

  setEnabled(id: string, isOn: boolean): void {
    this.remember(({ disabled }) => ({
      disabled: [...disabled.filter((other) => other !== id), ...(isOn ? [] : [id])],
    }));
    this.sim.send({ type: "disabled", ids: this.settings.disabled });
  }

  selectNext(step: 1 | -1): void {
    const { weapons, selected } = this;
    const next = selected && weapons.at((weapons.indexOf(selected) + step) % weapons.length);
    if (next) this.select(next.id);
  }

  tuned(id: string): ParamValues {
    if (this.isGuest) return this.sim.mods.find((mod) => mod.id === id)?.values ?? {};
    const { params } = this.settings;
    return (Object.hasOwn(params, id) && params[id]) || {};
  }

  tune(id: string, values: ParamValues): void {
    this.sim.send({ type: "params", id, values });
    this.remember(({ params }) => ({ params: { ...params, [id]: values } }));
  }

  get isWorkbenchOpen(): boolean {
    const isAtWork = this.sim.arena?.mode.type !== "replay" && !this.isBackdrop && !this.isGuest;
    return this.settings.workbench ?? (window.innerWidth >= WORKBENCH_FITS_FROM_PX && isAtWork);
  }

  setWorkbenchOpen(workbench: boolean): void {
    this.remember(() => ({ workbench }));
  }

  toggle(name: Switch): void {
    const value = !this.settings[name];
    this.remember(() => ({ [name]: value }));
    this.sendSwitches();
  }

  private sendSwitches(): void {
    // Plots are drawings, so following a rocket needs them on.
    this.sim.send({ type: "drawing", enabled: this.settings.drawing || this.followed !== 0 });
    this.sim.send({ type: "ceasefire", enabled: this.settings.ceasefire });
  }

  private sendSpeed(): void {
    this.sim.send({ type: "speed", speed: this.isPaused || this.isAway ? 0 : this.speed });
    this.changed();
  }

  /** Holds the match while the player cannot be playing it, without touching their own pause. */
  setAway(isAway: boolean): void {
    if (isAway === this.isAway) return;
    this.isAway = isAway;
    this.sendSpeed();
  }

  get isMotionReduced(): boolean {
    return this.settings.reducedMotion ?? SYSTEM_REDUCES_MOTION.matches;
  }

  setPaused(isPaused: boolean): void {
    if (this.sim.isHosted) this.tell("good", "A hosted match cannot be paused or slowed.");
    else this.isPaused = isPaused;
    this.sendSpeed();
  }

  setSpeed(speed: number): void {
    if (!this.sim.isHosted) this.speed = speed;
    this.setPaused(false);
  }

  shiftSpeed(step: 1 | -1): void {
    const speeds = this.sim.arena?.mode.type === "replay" ? REPLAY_SPEEDS : SPEEDS;
    this.setSpeed(speeds[speeds.indexOf(this.speed) + step] ?? this.speed);
  }

  /** Only a replay can. */
  stepBack(): void {
    if (this.sim.arena?.mode.type !== "replay") return;
    this.setPaused(true);
    this.sim.send({ type: "seek", tick: (this.sim.frame?.tick ?? 0) - 1 });
  }

  open(show: OpenShow): void {
    this.sim.send(show);
    this.isBackdrop = false;
    this.showGhosts(undefined);
    this.follow(0);
    this.setSpeed(Math.min(this.speed, 1));
  }

  tell(tone: keyof typeof NOTICE_MS, text: string): void {
    const notice = { tone, text };
    this.notice = notice;
    this.changed();
    setTimeout(() => {
      if (this.notice === notice) this.notice = undefined;
      this.changed();
    }, NOTICE_MS[tone]);
  }

  step(): void {
    this.setPaused(true);
    this.sim.send({ type: "step" });
  }

  follow(id: number): void {
    this.followed = id;
    this.sendSwitches();
    this.sim.send({ type: "follow", id });
    this.changed();
  }

  showGhosts(ghosts: ReflyResult | undefined): void {
    this.ghosts = ghosts;
    this.changed();
  }

  private noticeShots(): void {
    const { frame, arena } = this.sim;
    const rows = frame?.rockets ?? [];
    let newest = 0;
    for (
      let row = rows.length - ROCKET.length;
      row >= 0 && (rows[row + ROCKET.id] ?? 0) > this.newestShot;
      row -= ROCKET.length
    ) {
      if (arena?.mode.type === "range" || rows[row + ROCKET.seat] === arena?.you) newest ||= rows[row + ROCKET.id] ?? 0;
    }
    if (newest === 0) return;
    this.newestShot = newest;
    if (arena?.mode.type === "match" && !this.sim.isHosted) this.sim.prepareRefly();
    if (this.ghosts) this.showGhosts(undefined);
    if (this.settings.followShots) this.follow(newest);
  }
}
