/** Measures the selected mod against its baseline, in the background, whenever either or the objective changes. */

import { batch, computed, effect, untracked } from "@preact/signals";
import type { CompiledMod, ParamValues } from "#runtime";
import type { NamedChallenge } from "../../lab/challenges/medals.ts";
import type { Measurement } from "../../lab/measuring/measurement.ts";
import type { Score } from "../../lab/measuring/test-set.ts";
import type { EntrantRequest } from "../../lab/requests/entrants.ts";
import type { MeasureRequest } from "../../lab/requests/measure.ts";
import { modsNamedBy } from "../../lab/scenarios/scenario-runner.ts";
import type { FigureName } from "../../lab/scenarios/scenario-schema.ts";
import { drawSeed } from "../../net/seed.ts";
import { DEFAULT_PILOT } from "../../sim/game-modes.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { VersionInfo } from "../../store/versions.ts";
import type { Ranges } from "../services/ranges.ts";
import { code } from "../state/code.ts";
import { paramsOffDefault } from "../state/mod-settings.ts";
import { makeReactive } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { versions } from "../state/versions.ts";
import { REPLACED } from "../worker/measuring-messages.ts";
import { describeVersion, EarlierVersions } from "./earlier-versions.ts";
import { MeasuringClient } from "./measuring-client.ts";
import { chosenObjective, type Objective, objectiveInArena, requestFor } from "./objective.ts";

const CHART_VERSIONS = 12;
/** Fresh seeds lie above those of any tuning, and are short enough to type into `run --seed`. */
const FRESH_SEEDS = { from: 100_000_000, count: 800_000_000 };

/** One measurement's subject and conditions. */
export interface Job {
  readonly mod: CompiledMod;
  readonly objective: Objective;
  readonly request: MeasureRequest;
  /** Such as "version 3". Undefined if there is nothing to measure against. */
  readonly baseline: string | undefined;
  /** Why the baseline that the author chose is not used, if it is not. */
  readonly note: string | undefined;
}

export interface ChartPoint extends Score {
  /** Undefined for what is flying, if no version is that. */
  readonly version: VersionInfo | undefined;
}

interface Baseline {
  readonly label?: string;
  readonly entrant?: EntrantRequest;
  readonly note?: string;
}

const isEmpty = (params: ParamValues): boolean => Object.keys(params).length === 0;

export class Measurer {
  readonly client = new MeasuringClient();
  objective: Objective | undefined;
  inArena: Objective | undefined;
  job: Job | undefined;
  measurement: Measurement | undefined;
  /** Why nothing can be measured, if it cannot. */
  problem: string | undefined;
  /** The selected mod's versions that have names. */
  named: readonly VersionInfo[] = [];
  chart: { readonly id: string; readonly figure: FigureName; readonly points: readonly ChartPoint[] } | undefined;
  private readonly earlier: EarlierVersions;
  private latestUpdate = 0;
  private ticket = 0;
  private key = "";
  /** The tuned params as they were when the mod's code last changed. */
  private atSave = { hash: "", params: "" };

  constructor(
    private readonly ranges: Ranges,
    private readonly sources: SourceService,
  ) {
    makeReactive(this, "objective", "inArena", "job", "measurement", "problem", "named", "chart");
    this.earlier = new EarlierVersions(sources, (source) => this.client.api.hashOf(source));
    this.client.listen((event) => {
      if (event.type === "measurement" && event.ticket === this.ticket) this.measurement = event.measurement;
    });
    // A mod's report is renewed several times a second, so the effect depends only on a text made from it.
    const causes = computed(() =>
      JSON.stringify([
        [this.isShown, selection.id, session.mods.map(({ hash }) => hash), paramsOffDefault(selection.id ?? "")],
        [settings.current.objective, settings.current.baselines, versions.changes],
      ]),
    );
    effect(() => void [causes.value, ranges.scenarios, untracked(() => this.update())]);
    // An edit to a range's scenario or rules starts it again with a new arena. A rewound range branches instead.
    for (const event of ["arena", "branched"] as const) session.on(event, () => void this.update());
    session.on("reloaded", () => this.isShown && void ranges.fetchScenarios());
  }

  get isShown(): boolean {
    return code.isOpen || session.range?.isChallenge === true;
  }

  get challenge(): NamedChallenge | undefined {
    return this.objective && "challenge" in this.objective ? this.objective.challenge : undefined;
  }

  /** Drops the measurement in hand. Returns the ticket of the next. */
  private restart(key: string, problem?: string): number {
    if (key !== "" || this.key !== "") this.client.stopMeasuring();
    this.key = key;
    batch(() => Object.assign(this, { job: undefined, measurement: undefined, problem }));
    return ++this.ticket;
  }

  private async update(): Promise<void> {
    const update = ++this.latestUpdate;
    // Watching one of a measurement's duels must not change what is measured.
    const isReplay = session.arena?.mode.type === "replay";
    const inArena = isReplay && !this.challenge ? this.inArena : await objectiveInArena();
    if (update !== this.latestUpdate) return;
    let ticket = this.ticket;
    try {
      // A challenge whose file has a mistake stays open, and its range names the mistake.
      const isBroken = !inArena && session.range?.isChallenge;
      if (!isBroken) this.setObjective(inArena);
      const { objective } = this;
      if (!objective || !this.isShown || isBroken) return void this.restart("");
      await this.client.syncMods();
      const mod = this.client.flying.get(selection.id ?? "");
      if (update !== this.latestUpdate || !mod) return;
      const key = this.keyOf(mod, objective);
      if (key === this.key) return;
      ticket = this.restart(key);
      if (this.chart?.id !== mod.source.id) this.chart = undefined;
      await this.measure(mod, objective, ticket);
    } catch (error) {
      if (ticket === this.ticket) this.restart(this.objective ? this.key : "", (error as Error).message);
    }
  }

  private setObjective(inArena: Objective | undefined): void {
    // A range sends its arena again for each trial, and an equal objective need not be shown again.
    const assign = (field: "inArena" | "objective", value: Objective | undefined): void => {
      if (JSON.stringify(value) === JSON.stringify(this[field])) return;
      this[field] = value;
      if (field === "objective") this.chart = undefined;
    };
    assign("inArena", inArena);
    try {
      assign("objective", chosenObjective(this.ranges, inArena));
    } catch (error) {
      this.objective = undefined;
      throw error;
    }
  }

  private keyOf({ source: { id }, hash }: CompiledMod, objective: Objective): string {
    const others =
      "against" in objective
        ? [objective.against, DEFAULT_PILOT]
        : objective.scenarios.flatMap(({ scenario }) => modsNamedBy(scenario));
    const conditions = [
      requestFor(objective),
      objective.ruleset,
      others.map((one) => this.client.flying.get(one)?.hash),
    ];
    return JSON.stringify([id, hash, paramsOffDefault(id), conditions, this.chosenBaseline(id), versions.changes]);
  }

  /** The number of the named version that the author measures against, or 0 for the version before. */
  chosenBaseline(id: string): number {
    const { baselines } = settings.current;
    return (Object.hasOwn(baselines, id) && baselines[id]) || 0;
  }

  chooseBaseline(id: string, number: number): void {
    settings.update(({ baselines }) => ({ baselines: { ...baselines, [id]: number } }));
  }

  /** The baseline is the mod as it was before the last change, be that to its code, a library or a slider. */
  private async lastChange(mod: CompiledMod, params: ParamValues, saved: readonly VersionInfo[]): Promise<Baseline> {
    const { id } = mod.source;
    const replaced = this.client.replaced.get(id);
    if (this.atSave.hash !== mod.hash) this.atSave = { hash: mod.hash, params: replaced ? JSON.stringify(params) : "" };
    if (!isEmpty(params) && JSON.stringify(params) !== this.atSave.params)
      return { label: "its defaults", entrant: { mod: id } };
    const before = replaced && !replaced.problem && { mod: id + REPLACED, params };
    if (before && JSON.stringify(replaced.source) === JSON.stringify(mod.source))
      return { label: "its old library", entrant: before };
    for await (const version of this.earlier.distinct(id, saved))
      if (version.hash !== mod.hash)
        return { label: describeVersion(version), entrant: { mod: version.source, params } };
    return before ? { label: "the version before", entrant: before } : {};
  }

  private async baselineOf(mod: CompiledMod, params: ParamValues, saved: readonly VersionInfo[]): Promise<Baseline> {
    const { id } = mod.source;
    const chosen = saved.find(({ number, name }) => name && number === this.chosenBaseline(id));
    if (!chosen) return this.lastChange(mod, params, saved);
    const loaded = await this.earlier.load(id, chosen);
    if (!loaded) return { note: `${describeVersion(chosen)} does not load, so nothing is measured against it.` };
    return { label: describeVersion(chosen), entrant: { mod: loaded.source } };
  }

  private async measure(mod: CompiledMod, objective: Objective, ticket: number): Promise<void> {
    const { id } = mod.source;
    const params = paramsOffDefault(id);
    // The score does not depend on the versions, so it is given even while the server is away.
    const saved = await this.sources.versions(id).catch(() => []);
    const { label, entrant, note } = await this.baselineOf(mod, params, saved).catch(
      ({ message }: Error): Baseline => ({ note: message }),
    );
    if (ticket !== this.ticket) return;
    const request: MeasureRequest = {
      entrant: { mod: id, params },
      baseline: entrant,
      objective: requestFor(objective),
      ruleset: objective.ruleset,
      firstFreshSeed: FRESH_SEEDS.from + (drawSeed() % FRESH_SEEDS.count),
    };
    const job = { mod, objective, request, baseline: label, note };
    batch(() => Object.assign(this, { job, named: saved.filter(({ name }) => name) }));
    const measurement = await this.client.api.measure(request, ticket);
    if (ticket !== this.ticket || !measurement) return;
    this.measurement = measurement;
    await this.drawChart(job, measurement, ticket).catch(() => {
      if (ticket === this.ticket) this.chart = undefined;
    });
  }

  private async drawChart({ mod, request }: Job, { figure }: Measurement, ticket: number): Promise<void> {
    const { id } = mod.source;
    const points: ChartPoint[] = [];
    const scoreOf = (entrant: EntrantRequest): Promise<Score> =>
      this.client.api
        .scoreOf({ ...request, entrant, baseline: undefined }, figure)
        .catch(() => ({ value: null, hasFault: false }));
    // The save that is being measured may have been recorded since the versions were last listed.
    for await (const version of this.earlier.distinct(id, await this.sources.versions(id))) {
      const isFlying = version.hash === mod.hash && isEmpty(request.entrant.params ?? {});
      if (ticket !== this.ticket || points.length === CHART_VERSIONS) break;
      if (points.length === 0 && !isFlying) points.push({ version: undefined, ...(await scoreOf(request.entrant)) });
      const { number, name, savedAt } = version;
      points.unshift({ version: { number, name, savedAt }, ...(await scoreOf({ mod: version.source })) });
    }
    if (ticket === this.ticket) this.chart = { id, figure, points };
  }
}
