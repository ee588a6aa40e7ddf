/** Runs the match against the clock, turns what the page and the server say into events, and reports back. */
import type { ModChange } from "../../../runtime/host/link-protocol.ts";
import type { CompiledMod } from "../../../runtime/loader/mod.ts";
import type { ParamValues } from "../../../runtime/loader/params.ts";
import type { Engine } from "../../../runtime/sandbox/engine.ts";
import type { LogLine } from "../../../runtime/watchdog/journal.ts";
import { findById } from "../../../runtime/world/senses.ts";
import type { Contender } from "../../lab/refly.ts";
import { ShotRecorder } from "../../lab/shot-recorder.ts";
import { Match } from "../../sim/match.ts";
import { PLAYER_SEAT, skirmish } from "../../sim/skirmish.ts";
import type { FromSim, ToSim } from "../messages.ts";
import { Clock } from "./clock.ts";
import { arenaOf, blastsOf, drawingsOf, rocketRows, sampleOf, seatFrame } from "./frames.ts";
import { followMods } from "./mod-feed.ts";

const REPORT_EVERY_MS = 200;
const DRAWINGS_EVERY_MS = 15;
/** Changes closer together than this are one drag of a slider, and all compare with how things stood before it. */
const DRAG_GAP_MS = 700;

export class Director {
  private readonly engine: Engine;
  private readonly post: (message: FromSim, transfer?: Transferable[]) => void;
  private readonly clock = new Clock(() => this.tick());
  private readonly latest = new Map<string, CompiledMod>();
  private readonly tuned = new Map<string, ParamValues>();
  private match!: Match;
  private shots!: ShotRecorder;
  private logs: LogLine[] = [];
  private followed = 0;
  private reportedAt = 0;
  private drawnAt = 0;
  private drag: { before: Contender; movedAt: number } | undefined;

  constructor(engine: Engine, post: Director["post"]) {
    this.engine = engine;
    this.post = post;
  }

  receive(message: ToSim): void {
    switch (message.type) {
      case "start":
        this.start(message.link, message.seed);
        break;
      case "input":
        this.match.apply({ type: "input", seat: PLAYER_SEAT, input: message.input });
        break;
      case "params":
        this.tune(message.id, message.values);
        break;
      case "drawing":
      case "ceasefire":
        this.match.apply(message);
        break;
      case "speed":
        this.clock.setSpeed(message.speed);
        this.report();
        break;
      case "step":
        this.tick();
        break;
      case "follow":
        this.followed = message.id;
        this.postFrame(false);
        this.report();
        break;
      case "liftQuarantine":
        this.applyChanges([{ type: "touched", id: message.id }], true);
        break;
    }
  }

  private start(link: string, seed: number): void {
    this.match = new Match(this.engine, skirmish(seed), (line) => this.logs.push(line));
    this.shots = new ShotRecorder(this.match, PLAYER_SEAT);
    this.post({ type: "arena", arena: arenaOf(this.match, PLAYER_SEAT) });
    followMods(link, {
      onChanges: (changes, areSaves) => this.applyChanges(changes, areSaves),
      onConnected: (connected) => this.post({ type: "link", connected }),
    });
  }

  private contender(id: string): Contender | undefined {
    const mod = this.match.mods.running(id);
    return mod && { mod, values: this.tuned.get(id) ?? {} };
  }

  private requestRefly(before: Contender): void {
    const { id } = before.mod.source;
    const [shot, after] = [this.shots.lastShot(id), this.contender(id)];
    if (shot && after) this.post({ type: "refly", request: { shot, before, after } }, [shot.ticks.buffer]);
  }

  private tune(id: string, values: ParamValues): void {
    const now = performance.now();
    const isSameDrag =
      this.drag?.before.mod === this.match.mods.running(id) && now - (this.drag?.movedAt ?? 0) < DRAG_GAP_MS;
    const before = isSameDrag ? this.drag?.before : this.contender(id);
    this.tuned.set(id, values);
    this.match.apply({ type: "params", id, values });
    this.drag = before && { before, movedAt: now };
    if (before) this.requestRefly(before);
    if (this.clock.isPaused) this.report();
  }

  /** Returns whether a new version is now flying. */
  private load(mod: CompiledMod): boolean {
    const { id } = mod.source;
    const before = this.contender(id);
    this.match.apply({ type: "load", mod });
    const isFlying = this.match.mods.running(id) === mod;
    if (isFlying && before && before.mod.hash !== mod.hash) this.requestRefly(before);
    return isFlying;
  }

  private applyChanges(changes: readonly ModChange[], areSaves: boolean): void {
    const ids: string[] = [];
    for (const change of changes) {
      if (change.type === "removed") {
        this.latest.delete(change.id);
        this.match.apply({ type: "unload", id: change.id });
      } else if (change.type === "changed") {
        this.latest.set(change.mod.source.id, change.mod);
        if (this.load(change.mod)) ids.push(change.mod.source.id);
      } else if (this.match.mods.mod(change.id)?.status === "quarantined") {
        // If the latest save does not load, it is the version before it that gets another chance.
        const versions = new Set([this.match.mods.running(change.id), this.latest.get(change.id)]);
        for (const mod of versions) if (mod) this.load(mod);
        ids.push(change.id);
      }
    }
    this.report();
    if (areSaves && ids.length > 0) this.post({ type: "reloaded", ids });
  }

  private tick(): void {
    this.match.step();
    this.shots.observe();
    this.postFrame(true);
    this.flushLogs();
    if (this.clock.isPaused || performance.now() - this.reportedAt >= REPORT_EVERY_MS) this.report();
  }

  private postFrame(isNewTick: boolean): void {
    const { match, followed } = this;
    const now = performance.now();
    const isDrawingDue = this.clock.isPaused || now - this.drawnAt >= DRAWINGS_EVERY_MS;
    if (isDrawingDue) this.drawnAt = now;
    const rockets = rocketRows(match.rockets);
    const drawn = (): typeof match.rockets =>
      match.rockets.filter(({ id, seat }) => id === followed || seat === PLAYER_SEAT);
    const frame = {
      tick: match.tick,
      at: performance.timeOrigin + now,
      droppedTicks: this.clock.droppedTicks,
      seats: match.seats.map((seat) => seatFrame(seat, match.tick)),
      rockets,
      blasts: isNewTick ? blastsOf(match) : [],
      drawings: isDrawingDue ? drawingsOf(match, drawn()) : undefined,
      sample: sampleOf(match, followed),
    };
    this.post({ type: "frame", frame }, [rockets.buffer]);
  }

  private flushLogs(): void {
    if (this.logs.length > 0) this.post({ type: "logs", lines: this.logs.splice(0) });
  }

  private report(): void {
    const { mods, rockets } = this.match;
    this.reportedAt = performance.now();
    this.flushLogs();
    this.post({ type: "mods", mods: mods.mods() });
    const rocket = findById(rockets, this.followed);
    const inspection = rocket && mods.inspect(rocket);
    if (inspection) this.post({ type: "inspection", inspection });
  }
}
