/** Challenges in the page. A challenge is open for as long as the range is flying its scenario. */

import { caseKey } from "#runtime";
import { ladder } from "../../lab/ladder.ts";
import { answerTo, beats, isChallenge, type NamedChallenge } from "../../lab/medals.ts";
import { firstFreeId } from "../../store/free-id.ts";
import type { SourceService } from "../../store/source-service.ts";
import { byId } from "../dom.ts";
import type { Lab } from "../lab.ts";
import type { OpenLink } from "../links/open-link.ts";
import { notifyChange, onChange } from "../state/changes.ts";
import { code } from "../state/code.ts";
import { setModEnabled, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { isOwn, selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { ChallengePanel } from "./challenge-panel.ts";
import { openLadderScreen } from "./ladder-screen.ts";
import { progressIn, updateProgress } from "./progress.ts";
import { type Score, Scorer } from "./scorer.ts";

export interface ChallengeParts {
  readonly lab: Lab;
  readonly sources: SourceService;
  readonly link: OpenLink;
  /** Makes sure that there is a match of the player's own to go back to. */
  leaveBackdrop(): void;
  openMenu(): void;
}

export class Challenges {
  private readonly ladder = ladder();
  private readonly scorer = new Scorer((challenge, score) => this.record(challenge, score));
  private current: NamedChallenge | undefined;
  private isChoosing = false;

  constructor(private readonly parts: ChallengeParts) {
    const panel = new ChallengePanel(byId("challenge"), {
      openLadder: () => void this.openLadder(),
      choose: (challenge) => this.choose(challenge),
      leave(): void {
        playback.resumeMatch();
        parts.openMenu();
      },
    });
    // The range starts again, with a new arena, on each save and each change of mod, params or scenario.
    session.on("arena", () => void this.followRange());
    void this.followRange();
    onChange(() => {
      const { current: challenge, scorer } = this;
      const number = this.ladder.findIndex(({ name }) => name === challenge?.name) + 1;
      const next = number > 0 ? this.ladder[number] : undefined;
      const { score } = scorer;
      panel.render(challenge && { challenge, number, next, score, isOwn: this.isPlayers(score?.mod) });
    });
  }

  private get others(): NamedChallenge[] {
    return this.parts.lab.scenarios.filter(isChallenge);
  }

  private isPlayers(id: string | undefined): boolean {
    const isFromLink = this.parts.link.pack?.mods.some((mod) => mod.id === id) && !this.parts.link.isKept;
    return !isFromLink && selection.weapons.some((mod) => mod.id === id && isOwn(mod));
  }

  private async followRange(): Promise<void> {
    const mode = session.arena?.mode;
    const plan = mode?.type === "range" && mode.isChallenge ? await session.runner.trialPlan() : undefined;
    if (mode !== session.arena?.mode) return;
    const entry = plan && { name: plan.name, scenario: plan.scenario };
    if (entry && isChallenge(entry)) {
      this.current = entry;
      await this.scorer.update(entry, plan);
    } else {
      if (mode?.type !== "range" || !mode.isChallenge) this.current = undefined;
      this.scorer.clear();
    }
    notifyChange();
  }

  private record(challenge: NamedChallenge, { mod, verdict }: Score): void {
    if (!verdict || !this.isPlayers(mod)) return;
    const goal = challenge.scenario.challenge;
    const achieved = { medal: verdict.medal, value: verdict.figures[goal.best] };
    const before = progressIn(challenge);
    if (!beats(goal, achieved, before)) return;
    updateProgress(challenge, (old) => (beats(goal, achieved, old) ? achieved : {}));
    notice.show("good", achieved.medal === before.medal ? "A new personal best" : `You have won ${achieved.medal}`);
  }

  async openLadder(): Promise<void> {
    await this.parts.lab.fetchScenarios();
    const errors = this.parts.lab.scenarios.flatMap((entry) => ("error" in entry ? entry.error : []));
    openLadderScreen(this.ladder, this.others, errors, (challenge) => this.choose(challenge));
  }

  /** Returns the id of the player's answer to the challenge, which is made from its starter the first time. */
  private async answerFor(challenge: NamedChallenge): Promise<string> {
    const { name } = challenge;
    const answers = session.catalogue.filter(({ id, manifest }) => manifest.challenge === name && this.isPlayers(id));
    const known = answers.find(({ id }) => id === progressIn(challenge).mod) ?? answers[0];
    if (known) return known.id;
    const stem = (name.split(/[\\/]/).at(-1) ?? "").replace(/\.json$/, "").replace(/[^\p{L}\p{N}]+/gu, "-");
    const id = firstFreeId(
      `my-${stem}`,
      (wanted) => !session.catalogue.some((mod) => caseKey(mod.id) === caseKey(wanted)),
    );
    await this.parts.sources.create(id, { answers: answerTo(challenge) }, []);
    tuneParams(id, {});
    updateProgress(challenge, () => ({ mod: id }));
    return id;
  }

  private async fly(challenge: NamedChallenge, mod: string): Promise<void> {
    setModEnabled(mod, true);
    await session.whenLoaded(mod);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.parts.leaveBackdrop();
    selection.select(mod);
    await playback.open((runner) => runner.openRange(challenge, challenge.scenario.ruleset, mod));
    code.open({ mod });
  }

  private choose(challenge: NamedChallenge): void {
    // A second click, while the first is still making the mod, would make another.
    if (this.isChoosing) return;
    this.isChoosing = true;
    session.modsArrived
      .then(async () => this.fly(challenge, await this.answerFor(challenge)))
      .catch(({ message }: Error) => notice.show("bad", message))
      .finally(() => {
        this.isChoosing = false;
      });
  }

  /** Scores someone's answer against this game's own copy of the challenge. Returns false if there is no such challenge. */
  async judge(name: string, mod: string): Promise<boolean> {
    const challenge = [...this.ladder, ...this.others].find((entry) => entry.name === name);
    if (challenge) await this.fly(challenge, mod);
    else notice.show("note", `${mod} answers the challenge "${name}", which you do not have. Ask for its link too.`);
    return challenge !== undefined;
  }

  /** Opens the first challenge that the open link holds. */
  takeFromLink(): void {
    const challenge = this.parts.link.pack?.scenarios.find(isChallenge);
    if (challenge) this.choose(challenge);
  }
}
