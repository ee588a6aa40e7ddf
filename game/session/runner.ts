/** Runs what is on show against the clock, turns what the page and the server say into events, and reports back. */

import { describeProblem, InputError } from "../../runtime/common/errors.ts";
import { FieldError } from "../../runtime/common/schema.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import { followMods } from "../client/worker/mod-feed.ts";
import type { Contender } from "../lab/refly.ts";
import type { NamedScenario } from "../lab/scenario.ts";
import { Clock } from "../net/clock.ts";
import { decodeReplay, encodeReplay } from "../replay/format.ts";
import type { LinkMessage, ModChange } from "../server/feed-protocol.ts";
import { ModShelf } from "../sim/mod-registry.ts";
import type { MatchEvent, MatchSetup } from "../sim/setup.ts";
import { type Arena, type ToSim, TRAIL_TICKS } from "./frame.ts";
import { LiveMatch } from "./local-session.ts";
import { Range } from "./range-session.ts";
import { Screening } from "./replay-session.ts";
import { type Post, Reporter } from "./reporter.ts";
import type { Show } from "./session.ts";

export class Director {
  private readonly engine: Engine;
  private readonly post: Post;
  private readonly clock = new Clock(() => this.guard(() => this.tick()));
  /** The player's match. It waits while a range or a replay is on show. */
  private home!: LiveMatch;
  private shelf!: ModShelf;
  private show!: Show;
  private shownArena: Arena | undefined;
  private chosenMod = "";
  private readonly reporter: Reporter;

  constructor(engine: Engine, post: Post) {
    this.engine = engine;
    this.post = post;
    this.reporter = new Reporter(post, this.clock);
  }

  receive(message: ToSim): void {
    this.guard(() => this.handle(message));
  }

  /** A scenario or replay that cannot be shown is the user's to hear of, and no reason to lose their match. */
  private guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError || error instanceof FieldError)) throw error;
      this.post({ type: "problem", message: error instanceof InputError ? describeProblem(error) : error.message });
      this.putOnShow(this.home);
    }
  }

  private get range(): Range | undefined {
    return this.show instanceof Range ? this.show : undefined;
  }

  private handle(message: ToSim): void {
    switch (message.type) {
      case "play":
        this.play(message.setup);
        break;
      case "link":
        followMods(
          message.url,
          (news) => this.guard(() => this.hear(news)),
          (connected) => this.post({ type: "link", connected }),
        );
        break;
      case "mods":
        this.hear({ type: "all", mods: message.mods });
        break;
      case "disabled":
        this.shelf.setDisabled(message.ids);
        this.report();
        break;
      case "input":
        if (this.range && message.input.mod !== this.chosenMod) this.range.restart(message.input.mod);
        this.chosenMod = message.input.mod;
        if (this.show === this.home && this.home.arena.you !== null)
          this.home.match.apply({ ...message, seat: this.home.arena.you });
        break;
      case "params":
        this.shelf.tune(message.id, message.values);
        this.range?.restart();
        this.refresh();
        break;
      case "drawing":
      case "ceasefire":
        this.shelf.flip(message);
        this.range?.live.match.apply(message);
        break;
      case "speed":
        this.clock.setSpeed(message.speed);
        this.refresh();
        break;
      case "step":
        this.tick();
        break;
      case "follow":
        this.reporter.followed = message.id;
        this.refresh();
        break;
      case "liftQuarantine":
        this.applyChanges([{ type: "touched", id: message.id }], true);
        break;
      case "openRange":
        this.openRange(message.named);
        break;
      case "openReplay":
        this.putOnShow(new Screening(message.name, decodeReplay(message.name, message.bytes).film));
        break;
      case "goHome":
        this.putOnShow(this.home);
        break;
      case "seek":
        this.seek(message.tick);
        break;
      case "saveReplay": {
        const { recorder } = this.range?.live ?? this.home;
        this.post({ type: "replay", bytes: encodeReplay(recorder.replay()), isWhole: !recorder.isFull });
        break;
      }
    }
  }

  private play(setup: MatchSetup): void {
    const you = setup.seats.findIndex(({ control }) => control.type === "input");
    const live = new LiveMatch(this.engine, setup, you < 0 ? null : you, this.reporter.onLog);
    this.shelf ??= new ModShelf(live.match, (before, after) => this.requestRefly(before, after));
    this.shelf.moveTo(live.match);
    this.home?.match.close();
    this.home = live;
    this.putOnShow(live);
  }

  private openRange(named: NamedScenario): void {
    const { engine, shelf } = this;
    const { onLog } = this.reporter;
    const standingEvents = (): MatchEvent[] => shelf.standingEvents();
    this.putOnShow(new Range({ engine, onLog, findMod: shelf.findMod, standingEvents }, named, this.chosenMod));
  }

  private putOnShow(show: Show): void {
    if (this.range !== show) this.range?.live.match.close();
    this.show = show;
    this.reporter.followed = 0;
    this.postFrame();
    this.report();
  }

  /** The page builds trails from the frames that it is sent, so it is sent the last few seconds too. */
  private seek(tick: number): void {
    const { show } = this;
    if (!(show instanceof Screening)) return;
    const target = Math.max(0, Math.min(Math.round(tick), show.length));
    this.shownArena = undefined;
    for (let back = TRAIL_TICKS; back >= 0; back -= 4) {
      show.tick = target - back;
      if (show.tick >= 0) this.postFrame();
    }
  }

  private requestRefly(before: Contender, after: Contender): void {
    const shot = this.show === this.home && this.home.shots?.lastShot(after.mod.source.id);
    if (shot) this.post({ type: "refly", request: { shot, before, after } }, [shot.ticks.buffer]);
  }

  /** After a break in the link, whatever changed meanwhile arrives as if it had just been saved. */
  private hear(news: LinkMessage): void {
    if (news.type === "zips") this.post(news);
    else if (news.type === "changes") this.applyChanges(news.changes, true);
    else this.applyChanges(this.shelf.changesTo(news.mods), this.shelf.catalogue.length > 0);
  }

  private applyChanges(changes: readonly ModChange[], areSaves: boolean): void {
    const ids = this.shelf.apply(changes);
    this.post({ type: "catalogue", entries: this.shelf.catalogue });
    this.range?.restart();
    if (this.range) this.postFrame();
    this.report();
    if (areSaves && ids.length > 0) this.post({ type: "reloaded", ids });
  }

  private tick(): void {
    if (this.show instanceof Screening && this.show.tick >= this.show.length) return;
    if (this.show === this.home && this.home.match.isOver) return;
    this.show.step();
    this.postFrame();
    const { match, tally } = this.home;
    if (this.show === this.home && match.isOver) this.post({ type: "over", mods: tally.report(), hash: match.hash });
    this.reporter.flushLogs();
    if (this.reporter.isReportDue) this.report();
  }

  /** While paused, no tick is coming to tell the page of a change. */
  private refresh(): void {
    if (!this.clock.isPaused) return;
    this.postFrame();
    this.report();
  }

  private postFrame(): void {
    const { show } = this;
    if (this.shownArena !== show.arena) this.post({ type: "arena", arena: show.arena });
    this.shownArena = show.arena;
    this.reporter.postFrame((gaze) => show.picture(gaze));
  }

  private report(): void {
    const { match } = this.range?.live ?? this.home;
    // A range flies the last good version, so only the player's match knows of a save that did not load.
    const reports = this.home.match.mods.mods().map((report) => {
      const onRange = this.range && match.mods.mod(report.id);
      const isNews = onRange && report.status !== "failed";
      return isNews
        ? { ...onRange, faults: [...report.faults.filter(({ kind }) => kind === "load"), ...onRange.faults] }
        : report;
    });
    this.reporter.report(reports, this.show instanceof Screening ? undefined : match);
  }
}
