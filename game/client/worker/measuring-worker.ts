/** Plans the lab's work for the page, and shares it among a pool of other workers. */

import { type Engine, linkMod, type ModChange, type ModSource, tryLoad } from "#runtime";
import type { DuelResult } from "../../lab/fights/duel.ts";
import { flyFixedSeeds, type Measurement, measure } from "../../lab/measuring/measurement.ts";
import { type Case, type Score, scoreOver } from "../../lab/measuring/test-set.ts";
import type { LabContext } from "../../lab/requests/context.ts";
import { type MeasureRequest, OutcomeCache, planMeasuring } from "../../lab/requests/measure.ts";
import { planTuning, type TuneRequest } from "../../lab/requests/tune.ts";
import type { FigureName } from "../../lab/scenarios/scenario-schema.ts";
import { mean } from "../../lab/statistics.ts";
import type { DuelTask } from "../../lab/tasks.ts";
import { byFitness, Tuner } from "../../lab/tuning/tuner.ts";
import { Workers } from "../../lab/workers.ts";
import type { MeasuringEvent, TunedValues } from "./measuring-messages.ts";
import { PageFinder } from "./page-finder.ts";
import { ThreadPool } from "./thread-pool.ts";

/** The page is told of progress no more often than this, since each report makes it render. */
const PROGRESS_MS = 120;

const emit = (event: MeasuringEvent): void => self.postMessage(event);

/** Resolves to undefined if the work is aborted. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (!signal.aborted) throw error;
    return undefined;
  });
}

export class MeasuringWorker {
  private readonly finder = new PageFinder();
  private readonly lab: LabContext;
  private readonly pool = new ThreadPool();
  private readonly cache = new OutcomeCache();
  private measuring = new AbortController();
  private tuning = new AbortController();

  constructor(engine: Engine) {
    this.lab = { engine, finder: this.finder };
  }

  private workersFor(signal: AbortSignal): Workers {
    return new Workers(this.pool.threadsFor(signal), { signal });
  }

  changeMods(changes: readonly ModChange[]): void {
    this.finder.change(changes);
  }

  /** Returns the hash that a version would have if it were flying, or undefined if it does not load. */
  hashOf(source: ModSource): string | undefined {
    const mod = linkMod(this.finder.compile(source), this.finder.library);
    const { faults, isLibrary } = tryLoad(this.lab.engine, mod);
    return faults.length > 0 || isLibrary ? undefined : mod.hash;
  }

  stopMeasuring(): void {
    this.measuring.abort();
    this.measuring = new AbortController();
  }

  /** Resolves to undefined if it is stopped. @param ticket Comes back with each report of progress. */
  async measure(request: MeasureRequest, ticket: number): Promise<Measurement | undefined> {
    const { signal } = this.measuring;
    const plan = await planMeasuring(this.lab, request, this.cache);
    let [toldAt, timer]: [number, ReturnType<typeof setTimeout> | undefined] = [-PROGRESS_MS, undefined];
    const onProgress = (soFar: () => Measurement): void => {
      const tell = (): void => {
        [toldAt, timer] = [performance.now(), undefined];
        emit({ type: "measurement", ticket, measurement: soFar() });
      };
      timer ??= setTimeout(tell, toldAt + PROGRESS_MS - performance.now());
    };
    return unlessAborted(measure(plan, this.workersFor(signal), onProgress), signal).finally(() => clearTimeout(timer));
  }

  /** The entrant's score on the fixed seeds. Stopping the measurement stops this too. */
  async scoreOf(request: MeasureRequest, figure: FigureName): Promise<Score> {
    const { signal } = this.measuring;
    const { set, entrant } = await planMeasuring(this.lab, request, this.cache);
    await unlessAborted(flyFixedSeeds(set, entrant, this.workersFor(signal)), signal);
    return scoreOver(entrant.fixed.flat(), figure);
  }

  /** Plays one of a measurement's duels again, and records it. */
  async replayOf(request: MeasureRequest, seed: number, { round, seat }: Required<Case>["duel"]): Promise<Uint8Array> {
    const { entrant } = await planMeasuring(this.lab, request, this.cache);
    const task = entrant.jobsFor({ first: seed - round, start: round, count: 1 })[seat]?.task as DuelTask;
    const [result] = await this.workersFor(new AbortController().signal).all([{ ...task, withReplay: true }]);
    return (result as DuelResult).replay as Uint8Array;
  }

  /** The first stop ends the search, whose best values are then measured. A second ends that too. */
  stopTuning(): void {
    this.tuning.abort();
    this.tuning = new AbortController();
  }

  async tune(request: TuneRequest): Promise<TunedValues | undefined> {
    const searching = this.tuning.signal;
    const plan = await planTuning(this.lab, request);
    const { figure, usualSeeds } = plan.objective;
    const tuner = new Tuner(plan);
    const onProgress = (fraction: number, best: number): void => emit({ type: "tuning", fraction, figure, best });
    await unlessAborted(tuner.run(this.workersFor(searching), onProgress), searching);
    const { signal } = this.tuning;
    const report = await unlessAborted(tuner.report(this.workersFor(signal)), signal);
    if (!report) return undefined;
    const { params, change, before, after } = report;
    return {
      ...{ params, change, figure, start: plan.start, seeds: usualSeeds.report, fault: after.fault },
      before: mean(before.bySeed),
      after: mean(after.bySeed),
      isWorse: byFitness(after, before) > 0,
    };
  }
}
