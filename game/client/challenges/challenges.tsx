/** Challenges in the page. A challenge is open for as long as the range is flying its scenario. */

import type { VNode } from "preact";
import { caseKey } from "#runtime";
import { ladder } from "../../lab/challenges/ladder.ts";
import { answerTo, beats, isChallenge, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { hasOpenPilot } from "../../lab/scenarios/scenario.ts";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import { firstFreeId } from "../../store/free-id.ts";
import type { Inventory } from "../../store/inventory.ts";
import { whyNotMadeByPlayer } from "../../store/origins.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { Ranges } from "../services/ranges.ts";
import type { OpenLink } from "../sharing/open-link.ts";
import { code } from "../state/code.ts";
import { setModEnabled, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { makeReactive, when } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { closeDialogs, openDialog } from "../ui/dialog.tsx";
import { ChallengePanel } from "./challenge-panel.tsx";
import { LadderScreen } from "./ladder-screen.tsx";
import { progressIn, syncProgress, updateProgress } from "./progress.ts";
import { type Score, Scorer } from "./scorer.ts";

export interface ChallengeParts {
  readonly ranges: Ranges;
  readonly sources: SourceService;
  readonly inventory: Inventory;
  readonly link: OpenLink;
  leave(): void;
}

function OpenChallenge({ challenges }: { challenges: Challenges }): VNode | null {
  const { current, ladder, scorer, parts } = challenges;
  if (!current) return null;
  return (
    <ChallengePanel
      challenge={current}
      ladder={ladder}
      score={scorer.score}
      isAnswered={session.catalogue.some(({ manifest }) => manifest.challenge === current.name)}
      openLadder={() => void challenges.openLadder()}
      choose={(chosen) => challenges.choose(chosen)}
      leave={parts.leave}
    />
  );
}

export class Challenges {
  readonly ladder = ladder();
  readonly scorer: Scorer;
  private readonly progressRead: Promise<void>;
  current: NamedChallenge | undefined;
  private isChoosing = false;
  private latestFollow = 0;
  /** The panel under the range, which is empty unless a challenge is open. */
  readonly panel: VNode = <OpenChallenge challenges={this} />;

  constructor(readonly parts: ChallengeParts) {
    this.progressRead = syncProgress(parts.ranges.scenarios);
    this.scorer = new Scorer(parts.inventory, (challenge, score) => void this.record(challenge, score));
    makeReactive(this, "current");
    // A change of mod, params or scenario starts the range again with a new arena. A rewound range branches instead.
    for (const event of ["arena", "branched"] as const) session.on(event, () => void this.followRange());
    void this.followRange();
  }

  private get others(): NamedChallenge[] {
    return this.parts.ranges.scenarios.filter(isChallenge);
  }

  private async followRange(): Promise<void> {
    const follow = ++this.latestFollow;
    const isOpen = session.range?.isChallenge;
    const plan = isOpen ? await session.runner.trialPlan() : undefined;
    if (follow !== this.latestFollow) return;
    const entry = plan && { name: plan.name, scenario: plan.scenario };
    if (entry && isChallenge(entry)) {
      this.current = entry;
      await this.scorer.update(entry, plan);
    } else {
      if (!isOpen) this.current = undefined;
      this.scorer.clear();
    }
  }

  private async record(challenge: NamedChallenge, { verdict, whyNotOwn }: Score): Promise<void> {
    if (!verdict || whyNotOwn) return;
    await this.progressRead;
    const goal = challenge.scenario.challenge;
    const achieved = { medal: verdict.medal, value: verdict.figures[goal.best] };
    const before = progressIn(challenge);
    if (!beats(goal, achieved, before)) return;
    updateProgress(challenge, achieved);
    notice.show("good", achieved.medal === before.medal ? "A new personal best" : `You have won ${achieved.medal}`);
  }

  async openLadder(): Promise<void> {
    await this.parts.ranges.fetchScenarios();
    await syncProgress(this.parts.ranges.scenarios);
    const errors = this.parts.ranges.scenarios.flatMap((entry) => ("error" in entry ? entry.error : []));
    const { ladder, others } = this;
    void openDialog("ladder", (close) => (
      <LadderScreen {...{ ladder, others, errors, close }} choose={(challenge) => this.choose(challenge)} />
    ));
  }

  /** Returns the id of the player's answer to the challenge, which is made from its starter the first time. */
  private async answerFor(challenge: NamedChallenge): Promise<string> {
    const { name } = challenge;
    const [origins] = await Promise.all([this.parts.inventory.origins(), this.progressRead]);
    const answers = session.catalogue.filter(
      ({ id, manifest }) => manifest.challenge === name && !whyNotMadeByPlayer(id, manifest, origins),
    );
    const known = answers.find(({ id }) => id === progressIn(challenge).mod) ?? answers[0];
    if (known) return known.id;
    const stem = (name.split(/[\\/]/).at(-1) ?? "").replace(/\.json$/, "").replace(/[^\p{L}\p{N}]+/gu, "-");
    const id = firstFreeId(
      `my-${stem}`,
      (wanted) => !session.catalogue.some((mod) => caseKey(mod.id) === caseKey(wanted)),
    );
    await this.parts.sources.change("create", {
      id,
      answers: answerTo(challenge),
      pilot: hasOpenPilot(challenge.scenario),
      edits: [],
    });
    tuneParams(id, {});
    updateProgress(challenge, { mod: id });
    return id;
  }

  private async fly(challenge: NamedChallenge, mod: string): Promise<void> {
    setModEnabled(mod, true);
    await session.whenLoaded(mod);
    closeDialogs();
    selection.select(mod);
    await playback.open((runner) => runner.openRange(challenge, challenge.scenario.ruleset, mod));
    code.open({ mod });
  }

  /** An answer is of no use without its challenge, so a link that holds the challenge is kept first. */
  private async take(challenge: NamedChallenge): Promise<void> {
    const { link } = this.parts;
    if (link.hasUnkeptScenario(challenge.name) && !(await link.keep()))
      throw new Error("The link has to be kept before its challenge can be answered.");
    await this.fly(challenge, await this.answerFor(challenge));
  }

  choose(challenge: NamedChallenge): void {
    // A second click, while the first is still making the mod, would make another.
    if (this.isChoosing) return;
    this.isChoosing = true;
    const taking = session.modsArrived.then(() => this.take(challenge));
    void notice.attempt("open", taking).finally(() => {
      this.isChoosing = false;
    });
  }

  /** Starts the open challenge again if the player is deleting the answer that it flies. Call this before the deletion. */
  startAgainAfter(id: string, deletion: Promise<unknown>): void {
    const { current } = this;
    const entry = (): CatalogueEntry | undefined => session.catalogue.find((mod) => mod.id === id);
    if (!current || id !== selection.id || entry()?.manifest.challenge !== current.name) return;
    // The editor reports a deletion that fails.
    void deletion.then(
      () => when(() => !entry()).then(() => this.choose(current)),
      () => {},
    );
  }

  /**
   * Scores the answer in the open link against this game's own copy of the challenge, or else against the link's.
   * Returns false if there is neither.
   */
  async judge(name: string, mod: string): Promise<boolean> {
    const named = (wanted: string): NamedChallenge | undefined =>
      [...this.ladder, ...this.others].find((entry) => entry.name === wanted);
    const challenge = named(name) ?? named(this.parts.link.scenarioNameHere(name));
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
