/** A challenge's part of the measuring panel: the brief, the hints, the medals' targets, and a mark for each seed. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import {
  describeFigure,
  describeScore,
  describeTargets,
  type NamedChallenge,
  seedsOf,
} from "../../lab/challenges/medals.ts";
import { MEDALS } from "../../lab/scenarios/scenario-schema.ts";
import { paramsOffDefault } from "../state/mod-settings.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { Button } from "../ui/controls.tsx";
import type { Challenges } from "./challenges.tsx";
import { MedalBadge } from "./ladder-screen.tsx";
import type { Award } from "./medal-judge.ts";
import { progressIn, updateProgress } from "./progress.ts";

interface PanelProps {
  readonly challenge: NamedChallenge;
  readonly challenges: Challenges;
  /** The Tune button. */
  readonly tune: VNode;
}

const MARK_CLASSES = { passed: "hit", partial: "partial", failed: "missed" } as const;

/** The award of the version that is being measured, once it has one. */
const awardIn = ({ medals: { award }, measurer }: Challenges): Award | undefined =>
  award?.job === measurer.job ? award : undefined;

function Heading({ challenge, challenges, tune }: PanelProps): VNode {
  const { ladder, parts } = challenges;
  const isAnswered = session.catalogue.some(({ manifest }) => manifest.challenge === challenge.name);
  const hasParams = Object.keys(selection.selected?.params ?? {}).length > 0;
  const { title, hints, best } = challenge.scenario.challenge;
  const number = ladder.findIndex(({ name }) => name === challenge.name) + 1;
  const next = number > 0 ? ladder[number] : undefined;
  const progress = progressIn(challenge);
  const hintsLeft = hints.length - progress.hints;
  return (
    <div class="row wrap">
      <h2>{number > 0 ? `${number}. ${title}` : title}</h2>
      {progress.medal && (
        <span class="quiet best">
          Your best: <MedalBadge medal={progress.medal} /> {describeFigure(best, progress.value)}
        </span>
      )}
      <span class="gap" />
      {!isAnswered && (
        <Button class="primary" onPress={() => challenges.choose(challenge)}>
          Start from the starter
        </Button>
      )}
      {hasParams && tune}
      {hintsLeft > 0 && (
        <Button onPress={() => updateProgress(challenge, { hints: progress.hints + 1 })}>
          Hint ({hintsLeft} left)
        </Button>
      )}
      {next && (
        <Button class={progress.medal ? "primary" : ""} onPress={() => challenges.choose(next)}>
          Next challenge
        </Button>
      )}
      <Button onPress={() => challenges.openLadder()}>All</Button>
      <Button aria-label="Leave the challenge" onPress={parts.leave}>
        ✕
      </Button>
    </div>
  );
}

function Brief({ challenge }: PanelProps): VNode {
  const { brief, hints } = challenge.scenario.challenge;
  const shown = hints.slice(0, progressIn(challenge).hints);
  const box = useRef<HTMLDivElement>(null);
  // The newest hint is last, and may be below the fold.
  useLayoutEffect(
    () => box.current?.scrollTo({ top: shown.length > 0 ? box.current.scrollHeight : 0 }),
    [brief, shown.length],
  );
  return (
    <div ref={box} class="brief">
      <p>{brief}</p>
      {shown.map((text, index) => (
        <p>
          <strong>Hint {index + 1}. </strong>
          {text}
        </p>
      ))}
    </div>
  );
}

function Score({ challenge, challenges }: PanelProps): VNode {
  const { measurer } = challenges;
  const award = awardIn(challenges);
  const problem = session.range?.problem ?? measurer.problem ?? (award && "problem" in award && award.problem);
  if (problem) return <span class="bad">{problem}</span>;
  if (!award || "problem" in award) return <span class="quiet">Scoring…</span>;
  const { job, medal, figures, whyNotOwn } = award;
  const { id: mod } = job.mod.source;
  const fault = figures.faults > 0 && measurer.measurement?.fault;
  const notes = [
    session.mods.find(({ id }) => id === mod)?.faults.some(({ kind }) => kind === "load") &&
      "the last save did not load",
    Object.keys(paramsOffDefault(mod)).length > 0 && "with your tuned params",
    whyNotOwn && `not recorded, since ${whyNotOwn}`,
  ].filter(Boolean);
  return (
    <>
      <strong>{mod}: </strong>
      {medal ? <MedalBadge medal={medal} /> : "no medal yet."} {describeScore(challenge.scenario.challenge, figures)}
      {notes.length > 0 && <span class="quiet"> ({notes.join("; ")})</span>}
      {fault && <span class="bad"> This version has a fault, so it earns no medal. {fault}</span>}
    </>
  );
}

function SeedMarks({ challenge, challenges }: PanelProps): VNode {
  const marks = challenges.measurer.measurement?.fixed.marks ?? [];
  const { seed: flying, isHeld } = session.range ?? {};
  return (
    <fieldset class="marks" aria-label="Seeds">
      {seedsOf(challenge.scenario).map((seed, index) => {
        const mark = marks[index];
        const title = mark ? `Seed ${seed}: ${mark.text}` : "Not flown yet";
        const hold = (): unknown => session.runner.holdSeed(isHeld && flying === seed ? undefined : seed);
        return (
          <Button
            key={seed}
            class={mark ? MARK_CLASSES[mark.grade] : "waiting"}
            title={title}
            aria-label={title}
            aria-pressed={seed === flying}
            onPress={hold}
          />
        );
      })}
      <span class="quiet">
        {isHeld
          ? "This flight repeats. Click it again to go on."
          : "Each square is a test flight. Click one to watch it."}
      </span>
    </fieldset>
  );
}

export function ChallengePanel(props: PanelProps): VNode {
  const { medals } = props.challenge.scenario.challenge;
  const award = awardIn(props.challenges);
  const medal = award && "medal" in award && award.medal;
  const earned = medal ? MEDALS.indexOf(medal) : -1;
  return (
    <section id="challenge" aria-label="Challenge">
      <Heading {...props} />
      <Brief {...props} />
      <div class="row wrap targets">
        {MEDALS.map((name, rank) => (
          <span class={rank <= earned ? "met" : ""}>
            <MedalBadge medal={name} /> {describeTargets(medals[name])}
          </span>
        ))}
      </div>
      <p role="status">
        <Score {...props} />
      </p>
      <SeedMarks {...props} />
    </section>
  );
}
