/** The panel under the arena that measures each save. In a challenge it also has the brief and the medals. */

import type { VNode } from "preact";
import type { PackService } from "../../store/pack-service.ts";
import { ChallengePanel } from "../challenges/challenge-panel.tsx";
import { type ChallengeParts, Challenges } from "../challenges/challenges.tsx";
import { keepFocus } from "../ui/controls.tsx";
import { Measurer } from "./measurer.ts";
import { ObjectivePicker } from "./objective-picker.tsx";
import { TuneButton, Tuning, TuningRow } from "./tuning.tsx";
import { Verdict } from "./verdict.tsx";

export interface Measuring {
  readonly measurer: Measurer;
  readonly challenges: Challenges;
  readonly panel: VNode;
}

function Panel({ challenges, tuning }: { challenges: Challenges; tuning: Tuning }): VNode | null {
  const { measurer } = tuning;
  const { challenge, objective, problem } = measurer;
  if (!measurer.isShown && !tuning.run) return null;
  const tune = <TuneButton tuning={tuning} />;
  return (
    <section id="measuring" aria-label="Measuring" onMouseDown={keepFocus}>
      {challenge ? (
        <ChallengePanel challenge={challenge} challenges={challenges} tune={tune} />
      ) : (
        measurer.isShown && (
          <div class="row wrap">
            <ObjectivePicker
              measurer={measurer}
              ranges={challenges.parts.ranges}
              challenges={challenges.all}
              openChallenge={(chosen) => challenges.trySelectedMod(chosen)}
            />
            <span class="gap" />
            {objective && tune}
          </div>
        )
      )}
      {measurer.isShown && (objective || problem) && <Verdict measurer={measurer} />}
      <TuningRow tuning={tuning} />
    </section>
  );
}

export function startMeasuring(parts: ChallengeParts, keep: PackService["keep"]): Measuring {
  const measurer = new Measurer(parts.ranges, parts.sources);
  const challenges = new Challenges(parts, measurer);
  return { measurer, challenges, panel: <Panel challenges={challenges} tuning={new Tuning(measurer, keep)} /> };
}
