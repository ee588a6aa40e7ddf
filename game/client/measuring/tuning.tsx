/** The Tune button, its progress, and the offer to keep what it found. */

import type { VNode } from "preact";
import { recordFrom } from "#runtime";
import { describeFigure, formatChange, formatFigure, labelOf } from "../../lab/challenges/medals.ts";
import type { PackService } from "../../store/pack-service.ts";
import { tunedParams, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { makeReactive } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import { formatParam } from "../ui/format.ts";
import type { TunedValues } from "../worker/measuring-messages.ts";
import type { Measurer } from "./measurer.ts";
import { describeObjective } from "./objective.ts";

interface Run {
  readonly id: string;
  /** What it is tuned for. */
  readonly objective: string;
  readonly fraction: number;
  readonly best?: string;
  readonly isStopped?: boolean;
  readonly result?: TunedValues;
  readonly problem?: string;
}

const changedIn = ({ params, start }: TunedValues): string[] =>
  Object.keys(params).filter((name) => params[name] !== start[name]);

export class Tuning {
  run: Run | undefined;

  constructor(
    readonly measurer: Measurer,
    private readonly keepValues: PackService["keep"],
  ) {
    makeReactive(this, "run");
    measurer.client.listen((event) => {
      if (event.type === "tuning")
        this.change({ fraction: event.fraction, best: describeFigure(event.figure, event.best) });
    });
  }

  get isSearching(): boolean {
    return this.run !== undefined && !this.run.result && !this.run.problem;
  }

  private change(change: Partial<Run>): void {
    this.run &&= { ...this.run, ...change };
  }

  /** Like `rocketthink tune`, this starts from the defaults in the source. */
  async start(): Promise<void> {
    const { job, measurement, client } = this.measurer;
    if (!job || !measurement) return;
    const { id } = job.mod.source;
    this.run = { id, objective: describeObjective(job.objective), fraction: 0 };
    const { objective, ruleset } = job.request;
    const figure = objective.figure ?? measurement.figure;
    try {
      const result = await client.api.tune({ entrant: { mod: id }, objective: { ...objective, figure }, ruleset });
      if (result) this.change({ result });
      else this.run = undefined;
    } catch (error) {
      this.change({ problem: (error as Error).message });
    }
  }

  stop(): void {
    void this.measurer.client.api.stopTuning();
    this.change({ isStopped: true });
  }

  async keep(id: string, result: TunedValues): Promise<void> {
    const specs = session.mods.find((mod) => mod.id === id)?.params ?? {};
    const names = changedIn(result).filter((name) => specs[name]?.default === result.start[name]);
    const edited = changedIn(result).filter((name) => !names.includes(name));
    const values = recordFrom(names, (name) => result.params[name] ?? 0);
    const { notes, refusals } = await this.keepValues(id, values);
    // A slider that was left off its default would hide the new one.
    tuneParams(id, Object.fromEntries(Object.entries(tunedParams(id)).filter(([name]) => !names.includes(name))));
    const yours = edited.length > 0 ? [`You have changed ${edited.join(" and ")} meanwhile, and yours stays.`] : [];
    notice.show("note", [...(names.length > 0 ? notes : []), ...yours].join(" "));
    if (refusals.length > 0) notice.fail("tune", refusals.join(" "));
    else this.dismiss();
  }

  dismiss(): void {
    this.run = undefined;
  }
}

export function TuneButton({ tuning }: { tuning: Tuning }): VNode {
  const hasParams = Object.keys(selection.selected?.params ?? {}).length > 0;
  return (
    <Button
      title={hasParams ? "Search the mod's params for the best values" : "Declare params in the mod, to tune them"}
      disabled={!hasParams || !tuning.measurer.measurement || tuning.isSearching}
      onPress={() => tuning.start()}
    >
      Tune
    </Button>
  );
}

function Found({ result }: { result: TunedValues }): VNode {
  const { params, start, figure, before, after, change, seeds, isWorse, fault } = result;
  const values = changedIn(result).map((name) => `${name} ${formatParam(start[name])} → ${formatParam(params[name])}`);
  if (values.length === 0) return <>found nothing better than its defaults.</>;
  const [low, high] = change.interval.map((end) => formatChange(figure, end));
  const [tone, word] = isWorse
    ? ["worse", "Worse"]
    : change.isClear
      ? ["better", "A clear gain"]
      : ["", "No clear gain"];
  return (
    <>
      {values.join(", ")}. <strong class={`verdict ${tone}`}>{word}</strong> {labelOf(figure)}{" "}
      {formatFigure(figure, before)} → {formatFigure(figure, after)}{" "}
      <span class="quiet">
        (95% interval {low} to {high}) on {seeds} seeds that the search never saw
      </span>
      {fault && <span class="bad"> {fault}</span>}
    </>
  );
}

export function TuningRow({ tuning }: { tuning: Tuning }): VNode | null {
  if (!tuning.run) return null;
  const { id, objective, fraction, best, isStopped, result, problem } = tuning.run;
  if (tuning.isSearching)
    return (
      <div id="tuning" class="row">
        <progress aria-label="Tuning" value={isStopped ? undefined : fraction} />
        <p>
          {isStopped ? "Measuring the best values so far…" : `Tuning ${id} for ${objective}`}
          {best && !isStopped && <span class="quiet"> · best {best}</span>}
        </p>
        <Button onPress={() => tuning.stop()}>{isStopped ? "Cancel" : "Stop"}</Button>
      </div>
    );
  const canKeep = result && !result.isWorse && changedIn(result).length > 0;
  return (
    <div id="tuning" class="row">
      <p class={problem && "bad"}>
        Tuning {id}
        {isStopped && ", stopped early"}: {result ? <Found result={result} /> : problem}
      </p>
      {canKeep && (
        <Button
          class="primary"
          title="Write these values into the mod's source, as its defaults"
          onPress={() => notice.attempt("tune", tuning.keep(id, result))}
        >
          Keep
        </Button>
      )}
      <Button onPress={() => tuning.dismiss()}>{canKeep ? "Discard" : "OK"}</Button>
    </div>
  );
}
