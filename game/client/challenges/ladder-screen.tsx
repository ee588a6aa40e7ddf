import type { VNode } from "preact";
import { describeFigure, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { hasOpenPilot } from "../../lab/scenarios/scenario.ts";
import { Button } from "../ui/controls.tsx";
import { Footer } from "../ui/dialog.tsx";
import { progressIn } from "./progress.ts";

const MAX_ERRORS = 3;

export const MedalBadge = ({ medal }: { medal: string | null }): VNode => (
  <span class={`medal ${medal ?? "none"}`}>{medal}</span>
);

interface LadderProps {
  readonly ladder: readonly NamedChallenge[];
  /** The challenges in the player's mods, packs and links. */
  readonly others: readonly NamedChallenge[];
  /** Why each unreadable scenario is so, since it may be meant as a challenge. */
  readonly errors: readonly string[];
  choose(challenge: NamedChallenge): void;
  close(): void;
}

export function LadderScreen({ ladder, others, errors, choose, close }: LadderProps): VNode {
  const next = ladder.find((entry) => progressIn(entry).medal === null);
  const buttonFor = (entry: NamedChallenge): VNode => {
    const { description, challenge } = entry.scenario;
    const { medal, value } = progressIn(entry);
    const number = ladder.indexOf(entry) + 1;
    return (
      <Button
        key={entry.name}
        class={entry === next ? "next" : ""}
        autofocus={entry === next}
        title={medal ? `Your best: ${describeFigure(challenge.best, value)}` : ""}
        onPress={() => choose(entry)}
      >
        <span class="entry">
          <strong>{number > 0 ? `${number}. ${challenge.title}` : `${challenge.title} (${entry.name})`}</strong>
          <MedalBadge medal={medal} />
          <span class="quiet">{description}</span>
        </span>
      </Button>
    );
  };
  const forPilots = ladder.filter(({ scenario }) => hasOpenPilot(scenario));
  const forRockets = ladder.filter((entry) => !forPilots.includes(entry));
  const isClassic = ({ scenario }: NamedChallenge): boolean => (scenario.ruleset ?? "classic") === "classic";
  const groups: [string, readonly NamedChallenge[]][] = [
    ["Classic rules: the rocket knows everything", forRockets.filter(isClassic)],
    ["Advanced rules: a noisy seeker and late steering", forRockets.filter((entry) => !isClassic(entry))],
    ["Pilots: your code drives the player", forPilots],
    ["From your mods and packs", others],
  ];
  return (
    <>
      <h2>Challenges</h2>
      <p class="quiet">
        Each gives you a rocket or a pilot that fails, and its code. Mend it, and every save is scored.
      </p>
      <div class="scroll">
        {groups.map(
          ([title, entries]) =>
            entries.length > 0 && [<h3>{title}</h3>, <div class="entries">{entries.map(buttonFor)}</div>],
        )}
      </div>
      {errors.slice(0, MAX_ERRORS).map((error) => (
        <p class="bad">{error}</p>
      ))}
      <Footer>
        <Button onPress={close}>Close</Button>
      </Footer>
    </>
  );
}
