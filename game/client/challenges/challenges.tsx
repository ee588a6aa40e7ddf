/** Challenges in the page. A challenge is open for as long as the range is flying its scenario. */

import { caseKey } from "#runtime";
import { ladder } from "../../lab/challenges/ladder.ts";
import { answerTo, isChallenge, type NamedChallenge } from "../../lab/challenges/medals.ts";
import { hasOpenPilot } from "../../lab/scenarios/scenario.ts";
import type { CatalogueEntry } from "../../store/catalogue.ts";
import { firstFreeId } from "../../store/free-id.ts";
import type { Inventory } from "../../store/inventory.ts";
import { whyNotMadeByPlayer } from "../../store/origins.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { Measurer } from "../measuring/measurer.ts";
import type { Ranges } from "../services/ranges.ts";
import type { OpenLink } from "../sharing/open-link.ts";
import { code } from "../state/code.ts";
import { setModEnabled, tuneParams } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { when } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { closeDialogs, openDialog } from "../ui/dialog.tsx";
import { LadderScreen } from "./ladder-screen.tsx";
import { MedalJudge } from "./medal-judge.ts";
import { progressIn, syncProgress, updateProgress } from "./progress.ts";

export interface ChallengeParts {
  readonly ranges: Ranges;
  readonly sources: SourceService;
  readonly inventory: Inventory;
  readonly link: OpenLink;
  leave(): void;
}

export class Challenges {
  readonly ladder = ladder();
  readonly medals: MedalJudge;
  private readonly progressRead: Promise<void>;
  private isChoosing = false;

  constructor(
    readonly parts: ChallengeParts,
    readonly measurer: Measurer,
  ) {
    this.progressRead = syncProgress(parts.ranges.scenarios);
    this.medals = new MedalJudge(measurer, parts.inventory, this.progressRead);
  }

  private get others(): NamedChallenge[] {
    return this.parts.ranges.scenarios.filter(isChallenge);
  }

  get all(): NamedChallenge[] {
    return [...this.ladder, ...this.others];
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

  trySelectedMod(challenge: NamedChallenge): void {
    if (selection.id !== undefined) void notice.attempt("open", this.fly(challenge, selection.id));
  }

  /** Starts the open challenge again if the player is deleting the answer that it flies. Call this before the deletion. */
  startAgainAfter(id: string, deletion: Promise<unknown>): void {
    const { challenge: current } = this.measurer;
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
    const named = (wanted: string): NamedChallenge | undefined => this.all.find((entry) => entry.name === wanted);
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
