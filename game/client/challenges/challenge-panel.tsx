/** The panel under the range: the brief, the hints, the medals' targets, and a mark for each seed. */

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { describeFigure, describeScore, describeTargets, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { MEDALS } from "../../lab/scenarios/scenario-schema.ts";
import type { Trial } from "../../lab/trials/trials.ts";
import { verdictOf } from "../../lab/trials/verdict.ts";
import { paramsOffDefault } from "../state/mod-settings.ts";
import { session } from "../state/session.ts";
import { Button, keepFocus } from "../ui/controls.tsx";
import { MedalBadge } from "./ladder-screen.tsx";
import { progressIn, updateProgress } from "./progress.ts";
import type { Score } from "./scorer.ts";

interface PanelProps {
  readonly challenge: NamedChallenge;
  readonly ladder: readonly NamedChallenge[];
  readonly score: Score | undefined;
  /** Whether any of the mods is an answer to the challenge. */
  readonly isAnswered: boolean;
  openLadder(): void;
  leave(): void;
  choose(challenge: NamedChallenge): void;
}

const MARK_CLASSES = { passed: "hit", partial: "partial", failed: "missed" } as const;

function markOf({ scenario }: NamedChallenge, trial: Trial | undefined): { className: string; title: string } {
  if (!trial) return { className: "waiting", title: "Not flown yet" };
  const { grade, text } = verdictOf(scenario, trial);
  return { className: MARK_CLASSES[grade], title: `Seed ${trial.seed}: ${text}` };
}

function Heading({ challenge, ladder, isAnswered, openLadder, leave, choose }: PanelProps): VNode {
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
        <Button class="primary" onPress={() => choose(challenge)}>
          Start from the starter
        </Button>
      )}
      {hintsLeft > 0 && (
        <Button onPress={() => updateProgress(challenge, { hints: progress.hints + 1 })}>
          Hint ({hintsLeft} left)
        </Button>
      )}
      {next && (
        <Button class={progress.medal ? "primary" : ""} onPress={() => choose(next)}>
          Next challenge
        </Button>
      )}
      <Button onPress={openLadder}>All</Button>
      <Button aria-label="Leave the challenge" onPress={leave}>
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

function Verdict({ challenge, score }: PanelProps): VNode {
  const problem = score?.problem ?? session.range?.problem;
  if (problem) return <span class="bad">{problem}</span>;
  if (!score?.verdict) return <span class="quiet">Scoring…</span>;
  const { mod, trials, verdict, whyNotOwn } = score;
  const fault = trials.find((trial) => trial.fault)?.fault;
  const notes = [
    session.mods.find(({ id }) => id === mod)?.faults.some(({ kind }) => kind === "load") &&
      "the last save did not load",
    Object.keys(paramsOffDefault(mod)).length > 0 && "with your tuned params",
    whyNotOwn && `not recorded, since ${whyNotOwn}`,
  ].filter(Boolean);
  return (
    <>
      <strong>{mod}: </strong>
      {verdict.medal ? <MedalBadge medal={verdict.medal} /> : "no medal yet."}{" "}
      {describeScore(challenge.scenario.challenge, verdict.figures)}
      {notes.length > 0 && <span class="quiet"> ({notes.join("; ")})</span>}
      {fault && <span class="bad"> This version has a fault, so it earns no medal. {fault}</span>}
    </>
  );
}

function SeedMarks({ challenge, score }: PanelProps): VNode {
  const { seeds = [], trials = [] } = score ?? {};
  const { seed: flying, isHeld } = session.range ?? {};
  return (
    <fieldset class="marks" aria-label="Seeds">
      {seeds.map((seed, index) => {
        const { className, title } = markOf(challenge, trials[index]);
        const hold = (): unknown => session.runner.holdSeed(isHeld && flying === seed ? undefined : seed);
        return (
          <Button
            key={seed}
            class={className}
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
  const medal = props.score?.verdict?.medal;
  const earned = medal ? MEDALS.indexOf(medal) : -1;
  return (
    <section id="challenge" aria-label="Challenge" onMouseDown={keepFocus}>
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
        <Verdict {...props} />
      </p>
      <SeedMarks {...props} />
    </section>
  );
}
