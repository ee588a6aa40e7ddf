/** Names the range or the replay that is open, and offers the way out of it. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { RangeMode, ReplayMode } from "../../session/frame.ts";
import { RULESET_NAMES } from "../../sim/rules.ts";
import { handover } from "../state/handover.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { session } from "../state/session.ts";
import { Button, choicesOf, Select } from "../ui/controls.tsx";

export function describeRangeScore({ pilot, fragLimit, successes, trials, hits, shots }: RangeMode): string {
  const ofPilot = pilot !== 0 && `${successes} of ${trials} ${fragLimit ? "won" : "survived"}`;
  const ofShots = (pilot === 0 || shots > 0) && `${hits} of ${shots} hit`;
  return [ofPilot, ofShots].filter(Boolean).join(", ");
}

function RangeHeading({ mode }: { mode: RangeMode }): VNode {
  const { name, seed, ruleset, isHeld } = mode;
  return (
    <>
      <span class="name">
        Range: {name} · seed {seed} · {describeRangeScore(mode)} since the last change
      </span>
      {isHeld && <Button onPress={() => session.runner.holdSeed(undefined)}>Stop repeating this seed</Button>}
      <Select
        label="Range rules"
        value={ruleset}
        choices={choicesOf(RULESET_NAMES)}
        onChoose={(chosen, list) => {
          void session.runner.setRangeRuleset(chosen);
          list.blur();
        }}
      />
    </>
  );
}

async function takeOverReplay(): Promise<void> {
  await playback.open(async (runner) => {
    await runner.takeOver();
    handover.takeBack();
    session.result = undefined;
    playback.isMatchBegun = true;
  });
  notice.show("good", "The replay's mods fly as they were recorded. Save a change to one to fly your own version.");
}

function ReplayHeading({ mode }: { mode: ReplayMode }): VNode {
  const isVerifying = useSignal(false);
  const lookInside = async (): Promise<void> => {
    isVerifying.value = true;
    playback.setPaused(true);
    await session.runner.lookIntoReplay();
    isVerifying.value = false;
    if (session.can.inspect)
      notice.show("note", "The replay verifies. Go back to a rocket, and click it to see inside it.");
  };
  return (
    <>
      <span class="name">Watching {mode.name}</span>
      {!mode.isRerun && (
        <Button
          title="Run the replay's mods in the sandbox, to inspect and trace its rockets and pilots"
          disabled={isVerifying.value}
          onPress={lookInside}
        >
          {isVerifying.value ? "Verifying…" : "Look inside"}
        </Button>
      )}
      {mode.hasPlayer && <Button onPress={takeOverReplay}>Take over</Button>}
    </>
  );
}

export function SessionBar({ leave }: { leave(): void }): VNode | null {
  const mode = session.arena?.mode;
  // A challenge has a panel of its own.
  if (!mode || mode.type === "match" || session.range?.isChallenge) return null;
  return (
    <section id="session-bar" class="card">
      <header>
        {mode.type === "range" ? <RangeHeading mode={mode} /> : <ReplayHeading mode={mode} />}
        <Button onPress={leave}>{playback.isMatchBegun ? "Back to the match" : `Leave the ${mode.type}`}</Button>
      </header>
      {session.range?.problem && (
        <p class="bad" role="alert">
          {session.range.problem} The range waits for your next change.
        </p>
      )}
    </section>
  );
}
