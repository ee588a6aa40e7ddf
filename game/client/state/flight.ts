import type { Inspection } from "#runtime";
import type { Telemetry } from "../../session/frame.ts";
import { following } from "./following.ts";
import { makeReactive } from "./reactive.ts";
import { session } from "./session.ts";

const MAX_POINTS = 1500;
/** A mod's plots are capped, but each reload can bring new names. */
const MAX_PLOTS = 16;

/** A value against time. */
export class Series {
  readonly times: number[] = [];
  readonly values: number[] = [];

  add(time: number, value: number): void {
    const { times, values } = this;
    if (times.at(-1) === time) return;
    times.push(time);
    values.push(value);
    if (times.length > MAX_POINTS) for (const list of [times, values]) list.shift();
  }
}

/** The telemetry of one rocket or pilot, from when it was first followed. */
export class Flight {
  readonly commanded = new Series();
  readonly achieved = new Series();
  readonly health = new Series();
  readonly ops = new Series();
  readonly plots = new Map<string, Series>();
  latest: Telemetry;
  hasEnded = false;
  memory: Inspection | undefined;
  /** Counts up at most once for each frame that is drawn, since ticks come faster than frames do. */
  revision = 0;
  private isRevisionDue = false;

  constructor(readonly first: Telemetry) {
    this.latest = first;
    makeReactive(this, "memory", "revision");
  }

  /** Records one tick. Undefined telemetry means that the subject has ended. */
  add(telemetry: Telemetry | undefined): void {
    if (this.hasEnded) return;
    this.hasEnded = !telemetry;
    if (telemetry) {
      this.latest = telemetry;
      const { time } = telemetry;
      this.ops.add(time, telemetry.ops);
      if (telemetry.kind === "pilot") this.health.add(time, telemetry.health);
      else for (const name of ["commanded", "achieved"] as const) this[name].add(time, telemetry[name]);
      for (const [name, value] of telemetry.plots) {
        if (!this.plots.has(name) && this.plots.size < MAX_PLOTS) this.plots.set(name, new Series());
        this.plots.get(name)?.add(time, value);
      }
    }
    if (this.isRevisionDue) return;
    this.isRevisionDue = true;
    requestAnimationFrame(() => {
      this.isRevisionDue = false;
      this.revision++;
    });
  }
}

/** Records the followed subject's telemetry, for the inspector. */
class FlightStore {
  recorded: Flight | undefined;
  /** Rocket ids restart with each trial of a range, so the same id may now belong to another rocket. */
  private isFromEarlierMatch = false;

  constructor() {
    makeReactive(this, "recorded");
    session.on("arena", () => {
      this.isFromEarlierMatch = true;
    });
    session.on("seeked", ({ telemetry }) => {
      this.start(undefined);
      for (const reading of telemetry) this.record(reading);
    });
    session.on("frame", ({ frame: { telemetry } }) => {
      if (following.id === 0) return this.start(undefined);
      if (telemetry?.id === following.id) this.record(telemetry);
      else if (!telemetry) this.current?.add(undefined);
    });
    session.on("inspection", ({ inspection }) => {
      if (this.current) this.current.memory = inspection;
    });
  }

  private get current(): Flight | undefined {
    return !this.isFromEarlierMatch && this.recorded?.first.id === following.id ? this.recorded : undefined;
  }

  /** A pilot's id is its seat's, so the next pilot that the player hands over to has the same one. */
  private record(telemetry: Telemetry): void {
    const { current } = this;
    if (!current || current.hasEnded || current.first.mod !== telemetry.mod) this.start(telemetry);
    this.recorded?.add(telemetry);
  }

  private start(first: Telemetry | undefined): void {
    this.recorded = first && new Flight(first);
    this.isFromEarlierMatch = false;
  }
}

export const flight = new FlightStore();
