/** Says whether the last change helped, by how much, and where it did harm. */

import type { VNode } from "preact";
import { describeFigures, formatChange, formatFigure, labelOf } from "../../lab/challenges/medals.ts";
import type { Measurement } from "../../lab/measuring/measurement.ts";
import { notice } from "../state/notice.ts";
import { session } from "../state/session.ts";
import { Button, Select } from "../ui/controls.tsx";
import { VersionChart } from "./chart.tsx";
import { describeVersion } from "./earlier-versions.ts";
import type { Job, Measurer } from "./measurer.ts";
import { isRepeating, watch } from "./watching.ts";

interface Props {
  readonly measurer: Measurer;
  readonly job: Job;
  readonly measurement: Measurement;
}

const VERDICTS = { better: "Better", worse: "Worse", same: "No change", undecided: "No clear change" } as const;

const unitOf = ({ objective }: Job): string => ("against" in objective ? "rounds" : "seeds");

function BaselineList({ measurer, job }: Props): VNode {
  const { id } = job.mod.source;
  const { named } = measurer;
  if (named.length === 0) return <>{job.baseline}</>;
  const chosen = named.find(({ number }) => number === measurer.chosenBaseline(id))?.number ?? 0;
  const before = chosen === 0 && job.baseline ? `${job.baseline} (before)` : "the version before";
  const choices = named.map((version) => ({ value: version.number, label: describeVersion(version) }));
  return (
    <Select
      label="Measure against"
      value={chosen}
      choices={[{ value: 0, label: before }, ...choices]}
      onChoose={(number, list) => {
        measurer.chooseBaseline(id, number);
        list.blur();
      }}
    />
  );
}

function Headline(props: Props): VNode {
  const { job, measurement } = props;
  const { figure, fresh, isDone, fixed, fault } = measurement;
  if (!job.baseline)
    return job.note ? (
      <p>
        {job.note} <BaselineList {...props} />
      </p>
    ) : (
      <p class="quiet">Change the code and save, and this says whether it helped.</p>
    );
  if (isDone && fixed.before === undefined)
    return (
      <p class="quiet">
        There is nothing to compare with, since <BaselineList {...props} /> cannot take part in this.
      </p>
    );
  const { verdict = "undecided", interval } = fresh ?? {};
  const isKnown = isDone || verdict !== "undecided";
  // A version with a fault wins no medal and forfeits a duel, so whatever else it gains is no gain.
  const [tone, word] = fault ? ["worse", "Has a fault"] : isKnown ? [verdict, VERDICTS[verdict]] : ["", "Measuring…"];
  const [low, high] = interval?.map((end) => formatChange(figure, end)) ?? [];
  return (
    <p>
      <strong class={`verdict ${tone}`}>{word}</strong> against <BaselineList {...props} />
      {fresh && `: ${labelOf(figure)} ${formatChange(figure, fresh.difference)}`}
      {fresh && (
        <span class="quiet">
          {interval && low !== high && ` (95% interval ${low} to ${high})`} on {fresh.count} fresh {unitOf(job)}
        </span>
      )}
    </p>
  );
}

function FixedFigures({ job, measurement: { figure, fixed } }: Props): VNode {
  const { seeds, isDone, marks, value, before, figures } = fixed;
  const won = `${marks.filter(({ grade }) => grade === "passed").length} of ${marks.length} won`;
  const isTuned = Object.keys(job.request.entrant.params ?? {}).length > 0;
  return (
    <p class="quiet">
      {isDone ? `On the ${seeds} fixed ${unitOf(job)}` : "So far"}
      {isTuned && ", with your tuned params"}: {labelOf(figure)}{" "}
      {before !== undefined && `${formatFigure(figure, before)} → `}
      <strong>{formatFigure(figure, value)}</strong>,{" "}
      {figures ? describeFigures([], figures) || `${marks.length} trials` : won}
    </p>
  );
}

function Regressions({ measurer, job, measurement: { figure, regressions } }: Props): VNode | null {
  if (regressions.length === 0) return null;
  const hasOneName = "scenarios" in job.objective && job.objective.scenarios.length === 1;
  return (
    <fieldset class="regressions" aria-label="Seeds that got worse">
      <span class="quiet name">Watch one that got worse:</span>
      {regressions.map((found) => (
        <Button
          key={JSON.stringify(found)}
          title={`${found.name}, seed ${found.seed}`}
          aria-pressed={isRepeating(found)}
          onPress={() => notice.attempt("open", watch(measurer, job, found))}
        >
          {!hasOneName && `${found.name} `}
          {formatFigure(figure, found.before)} → {formatFigure(figure, found.after)}
        </Button>
      ))}
    </fieldset>
  );
}

function Notes({ job, measurement }: Props): VNode | null {
  const { id } = job.mod.source;
  const isChallenge = "challenge" in job.objective;
  const hasLoadFault = session.mods.find((mod) => mod.id === id)?.faults.some(({ kind }) => kind === "load");
  // A challenge's own score tells of these two.
  const isTold = isChallenge && measurement.fixed.figures?.faults !== 0;
  const notes = [
    !isChallenge && hasLoadFault && !measurement.fault && "The last save did not load, so this is the one before it.",
    !isTold && measurement.fault,
    measurement.isCostSetAside && "It hits less often, so it is judged by its hits.",
    measurement.isUnconfirmed && "It gains on the fixed seeds, but fresh ones do not confirm that.",
  ].filter(Boolean);
  return notes.length > 0 ? <p class="caution">{notes.join(" ")}</p> : null;
}

export function Verdict({ measurer }: { measurer: Measurer }): VNode | null {
  const { job, measurement, problem, chart, challenge } = measurer;
  const props = job && measurement && { measurer, job, measurement };
  // Until a challenge's answer has been changed, its score says everything.
  if (challenge && !job?.baseline && !job?.note && (chart?.points.length ?? 0) < 2) return null;
  return (
    <div class="measurement">
      <div class="findings" aria-live="polite" aria-busy={!problem && !measurement?.isDone}>
        {props && <Headline {...props} />}
        {props && !challenge && <FixedFigures {...props} />}
        {props && <Notes {...props} />}
        {props && <Regressions {...props} />}
        {!props && !challenge && <p class={problem ? "bad" : "quiet"}>{problem ?? "Measuring…"}</p>}
      </div>
      {!problem && <VersionChart chart={chart} />}
    </div>
  );
}
