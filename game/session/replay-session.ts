/** Plays back a replay from its recorded tracks, without running any mod. */

import { clamp, type ModReport } from "#runtime";
import { cornersOf, extentOf } from "../lab/output/field-view.ts";
import type { Replay } from "../replay/format.ts";
import { ReplaySummary } from "../replay/summary.ts";
import { TrackPlayer } from "../replay/track-player.ts";
import { isDuel } from "../sim/result.ts";
import { DEFAULT_RULES, rulesetOf } from "../sim/rules.ts";
import {
  type Arena,
  colorNumber,
  type EffectEvent,
  type ReplayMode,
  rocketRows,
  type SessionFrame,
  TRAIL_TICKS,
  type TrailFrame,
} from "./frame.ts";
import { idleReport } from "./idle-report.ts";
import { LOCAL_CAPABILITIES, type Session, type SessionContext } from "./session.ts";

const PADDING = 220;
const NO_WAITS = { wait: 0, dashWait: 0, gunWait: 0, flareWait: 0 };

/** After a seek, the page rebuilds its trails from frames that are this many ticks apart. */
const TRAIL_STRIDE = 4;

export class ReplaySession implements Session {
  readonly can = { ...LOCAL_CAPABILITIES, seek: true, inspect: false, refly: false, saveReplay: false };
  readonly match = undefined;
  readonly arena: Arena & { readonly mode: ReplayMode };
  private readonly summary: ReplaySummary;
  private readonly trackPlayer: TrackPlayer;
  position = 0;

  constructor(
    private readonly context: SessionContext,
    readonly name: string,
    readonly replay: Replay,
  ) {
    const tracks = replay.film;
    const { walls, pits, bounds, ticks } = tracks;
    this.trackPlayer = new TrackPlayer(tracks);
    this.summary = new ReplaySummary(replay);
    const { setup, result } = this.summary;

    this.arena = {
      mode: {
        type: "replay",
        name,
        ticks,
        ruleset: setup && (rulesetOf(setup.rules) ?? "custom"),
        fragLimit: setup?.fragLimit,
        timeLimit: setup?.timeLimit,
        isDuel: isDuel(setup ?? {}),
        result,
      },
      walls,
      pits,
      bounds,
      area: bounds ?? extentOf([...this.trackPlayer.seatPaths, ...walls.map(cornersOf)], PADDING),
      seats: tracks.seats.map(({ name, team }) => ({ name, team })),
      pickups: tracks.pickups,
      you: null,
      rules: setup?.rules ?? DEFAULT_RULES,
    };
  }

  tick(): void {
    if (this.position >= this.trackPlayer.tracks.ticks) return;
    this.position++;
    this.context.output.sendFrame();
  }

  /** The page builds trails and the kill feed from the frames that it has seen, so it is sent what it has missed. */
  seek(wanted: number): void {
    const { tracks } = this.trackPlayer;
    const { output } = this.context;
    const tick = clamp(Math.round(wanted), 0, tracks.ticks);
    const trails: TrailFrame[] = [];
    for (let at = Math.max(0, tick - TRAIL_TICKS); at < tick; at += TRAIL_STRIDE) trails.push(this.frameAt(at));
    const kills = tracks.kills
      .filter((kill) => kill.tick < tick)
      .map(({ killer, victim, ...kill }) => ({ ...kill, by: killer, seat: victim }));
    this.position = tick;
    output.emit({ type: "seeked", tick, trails, kills, telemetry: [] });
    output.sendFrame();
  }

  modReports(): ModReport[] {
    return this.context.registry.reports().map(idleReport);
  }

  close(): void {}

  frame(): SessionFrame {
    return this.frameAt(this.position);
  }

  private frameAt(tick: number): SessionFrame {
    const { trackPlayer } = this;
    const rockets = trackPlayer.rocketsAt(tick);
    const flying = rockets.filter(({ end }) => end === null).map((rocket) => ({ ...rocket, lock: 0 }));
    const scores = this.summary.scoresAt(tick);
    const seats = trackPlayer
      .seatsAt(tick)
      .map((seat, index) => ({ ...seat, frags: 0, deaths: 0, ...scores[index], id: -1, ...NO_WAITS }));
    const { bursts, kills, pickups } = trackPlayer.tracks;
    const atThisTick = <Entry extends { tick: number }>(entries: readonly Entry[]): Entry[] =>
      entries.filter((entry) => entry.tick === tick);
    return {
      tick,
      seats,
      pilots: [],
      effects: [
        ...atThisTick(bursts).map(({ line: [x = 0, y = 0, toX = 0, toY = 0] }): EffectEvent => {
          return { type: "burst", x, y, to: { x: toX, y: toY } };
        }),
        ...atThisTick(kills).map(({ killer, victim, mod }): EffectEvent => {
          return { type: "kill", x: seats[victim]?.x ?? 0, y: seats[victim]?.y ?? 0, seat: victim, by: killer, mod };
        }),
      ],
      pickups: pickups.map(({ gone }) => gone.filter((at) => at <= tick).length % 2 === 0),
      threat: undefined,
      rockets: rocketRows(flying, ({ color }) => colorNumber(color)),
      flares: trackPlayer.flaresAt(tick),
      blasts: rockets.flatMap(({ id, x, y, end, color }) =>
        end === null ? [] : { rocket: id, x, y, reason: end, color: colorNumber(color) },
      ),
      drawings: [],
      telemetry: undefined,
    };
  }
}
