/** What the director is to a match of one's own, for a hosted one: it joins the page to a Guest. */
import { describeError } from "../../runtime/common/errors.ts";
import type { LogLine } from "../../runtime/diagnostics/fault-log.ts";
import type { Engine } from "../../runtime/quickjs/instance-pool.ts";
import { Guest, type GuestListener, type Trouble } from "../net/client/guest.ts";
import { Clock } from "../net/clock.ts";
import type { Letter } from "../net/protocol.ts";
import type { Match } from "../sim/match.ts";
import type { MatchEvent } from "../sim/setup.ts";
import { catalogueOf } from "../store/catalogue.ts";
import type { ToSim } from "./frame.ts";
import { arenaOf, pictureOf, seatFrame } from "./match-frame.ts";
import { type Post, Reporter } from "./reporter.ts";

export class GuestDirector implements GuestListener {
  private readonly engine: Engine;
  private readonly post: Post;
  private readonly clock = new Clock(() => this.guest.tick());
  /** The page's first message is `join`. */
  private guest!: Guest;
  private readonly reporter: Reporter;
  private showsDrawings = false;

  constructor(engine: Engine, post: Post) {
    this.engine = engine;
    this.post = post;
    this.reporter = new Reporter(post, this.clock);
  }

  /** Pausing, ranges and replays are not for one page to decide, and are passed over. */
  receive(message: ToSim): void {
    switch (message.type) {
      case "join":
        this.guest = new Guest(this.engine, { ...message.credentials, dial: () => new WebSocket(message.url) }, this);
        this.clock.setSpeed(1);
        break;
      case "place":
        this.guest.askFor(message);
        break;
      case "input":
        this.guest.setInput(message.input);
        break;
      case "follow":
        this.reporter.followed = message.id;
        break;
      case "drawing":
        this.showsDrawings = message.enabled;
        this.guest.order(message);
        break;
      case "params":
      case "ceasefire":
      case "liftQuarantine":
        this.guest.order(message);
        break;
      case "exportPack":
        void this.exportPack(message.ids);
        break;
    }
  }

  private async exportPack(ids: readonly string[]): Promise<void> {
    try {
      const { packFromMatch } = await import("../store/match-pack.ts");
      this.post({ type: "pack", result: packFromMatch(this.engine, this.guest.match as Match, ids) });
    } catch (error) {
      this.post({
        type: "pack",
        result: { error: describeError(error) },
      });
    }
  }

  onLog(line: LogLine): void {
    this.reporter.onLog(line);
  }

  onTrouble(trouble: Trouble): void {
    this.post({ type: "trouble", trouble });
  }

  onLetter(letter: Letter): void {
    const match = this.guest.match as Match;
    const arena = arenaOf(match, this.guest.roster?.you ?? null);
    if (letter.type === "roster") this.post({ ...letter, arena });
    else if (letter.type === "events") this.noticeMods(match, letter.events);
    else if (letter.type === "state") {
      this.post({ type: "arena", arena });
      this.post({ type: "trouble", trouble: undefined });
      this.post({ type: "catalogue", entries: catalogueOf(match.mods.offered) });
      this.onFrame(false);
      this.report(match);
    } else {
      this.report(match);
      // This page's own, so that comparing it with the host's means something.
      this.post({ type: "over", mods: letter.result.mods, hash: match.hash });
    }
  }

  private noticeMods(match: Match, events: readonly MatchEvent[]): void {
    const { mods } = match;
    this.report(match);
    if (!events.some(({ type }) => type === "load" || type === "unload")) return;
    this.post({ type: "catalogue", entries: catalogueOf(mods.offered) });
    const ids = events.flatMap((event) =>
      event.type === "load" && mods.running(event.mod.source.id) === event.mod ? event.mod.source.id : [],
    );
    if (ids.length > 0) this.post({ type: "reloaded", ids: [...new Set(ids)] });
  }

  onFrame(hasStepped: boolean): void {
    const { match, roster, predicted } = this.guest;
    if (!match) return;
    const { reporter, showsDrawings } = this;
    reporter.postFrame(({ followed, wantsDrawings }) => {
      const picture = pictureOf(match, roster?.you ?? null, {
        followed,
        wantsDrawings: wantsDrawings && showsDrawings,
      });
      const seats = picture.seats.map((seat, index) => {
        if (index !== predicted?.seat.index) return seat;
        const { x, y, vx, vy, facing, dashWait } = seatFrame(predicted.seat, predicted.tick);
        return { ...seat, x, y, vx, vy, facing, dashWait };
      });
      return {
        ...picture,
        ...(!hasStepped && { blasts: [], cues: [], sample: undefined }),
        ...(!showsDrawings && { drawings: [] }),
        seats,
      };
    });
    reporter.flushLogs();
    if (reporter.isReportDue) this.report(match);
  }

  private report(match: Match): void {
    this.reporter.report(match.mods.mods(), match);
  }
}
