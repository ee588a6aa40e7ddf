/** Sets the page up to run its own match, with mods from `rocketthink play` or from a static site. */

import { computed, signal } from "@preact/signals";
import type { VNode } from "preact";
import { isChallenge } from "../../lab/challenges/medals.ts";
import { type Errand, errandIn, GAME_PAGE } from "../../lab/league/site-data.ts";
import { FEED_PATH } from "../../server/api.ts";
import { MODES } from "../../sim/game-modes.ts";
import { RULESET_NAMES } from "../../sim/rules.ts";
import type { Inventory } from "../../store/inventory.ts";
import { hasPackLink } from "../../store/pack-link.ts";
import type { PackService } from "../../store/pack-service.ts";
import type { SourceService } from "../../store/source-service.ts";
import type { KeptDefaults } from "../../store/store.ts";
import type { Challenges } from "../challenges/challenges.tsx";
import { loadedEditor } from "../editor/code-panel.tsx";
import { SessionBar } from "../hud/session-bar.tsx";
import type { League } from "../league/league.tsx";
import type { Measuring } from "../measuring/panel.tsx";
import { MainMenu } from "../menus/main-menu.tsx";
import { openMenu } from "../menus/menu-screen.tsx";
import { openModsScreen } from "../menus/mods-screen.tsx";
import { beginMatch, currentFight, reopenFight, showBackdrop } from "../services/matches.ts";
import { PackWorkerClient } from "../services/pack-worker.ts";
import { FIRST_RANGE, Ranges } from "../services/ranges.ts";
import { openServedReplay } from "../services/replays.ts";
import { serverInventory, serverPacks, serverSources } from "../services/server.ts";
import { Site } from "../services/site.ts";
import { DEMONSTRATED_RANGES, Demonstration, FailedDemonstration } from "../sharing/demonstration.tsx";
import { confirmLink, LinkCard } from "../sharing/link-views.tsx";
import { forgetAddress, OpenLink } from "../sharing/open-link.ts";
import { PackOffers } from "../sharing/pack-offers.tsx";
import { code } from "../state/code.ts";
import { HAS_ONLY_TOUCH, layout } from "../state/layout.ts";
import { sendModSettings } from "../state/mod-settings.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { when } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import { IS_LEAGUE, IS_SITE, SITE_PATH } from "../state/storage.ts";
import type { Tab } from "../state/tab-state.ts";
import { closeDialogs } from "../ui/dialog.tsx";
import { LabControls } from "../workbench/lab-controls.tsx";
import { openFile } from "./local-files.ts";
import {
  closeMenuOnOpening,
  fightAgainOnSave,
  LocalStatus,
  openResults,
  pauseWhileAway,
  SparringOffer,
} from "./local-match.tsx";
import type { PageMode } from "./page-mode.ts";

const query = new URLSearchParams(location.search);
const askedRuleset = RULESET_NAMES.find((name) => name === query.get("ruleset"));
const askedMode = MODES.find((name) => name === query.get("mode"));
const askedRange = query.get("range");
const askedErrand = (): Errand | undefined => (IS_LEAGUE ? errandIn(location.hash) : undefined);
const hasErrand = askedErrand() !== undefined;
/** Whether the address says what the page is to open with. */
const isAsked = askedMode !== undefined || askedRange !== null || query.has("replay") || hasErrand;
/** A league's visitor has come to watch, fork and enter, which a phone can do and a demonstration would hide. */
const isDemonstration = HAS_ONLY_TOUCH && !isAsked && (!IS_LEAGUE || hasPackLink(location.hash));

async function loadSite(site: Site): Promise<void> {
  const { featured, problem, superseded, outdated } = await site.load();
  if (superseded.length > 0)
    notice.show("note", `This site has updated ${superseded.join(", ")}, so your copy is set aside. See Mods.`);
  if (outdated.length > 0)
    notice.show("note", `This site has updated ${outdated.join(", ")}, but your changed copy flies. See Mods.`);
  selection.featured = featured ?? selection.featured;
  if (problem) notice.fail("site", problem);
}

/** Medals that only the browser has go to the mods folder at once, since the next game may be on another port. */
async function takeInMedals({ scenarios }: Ranges): Promise<void> {
  if (Object.keys(settings.current.challenges).length > 0)
    await (await import("../challenges/progress.ts")).syncProgress(scenarios);
}

export class LocalMode implements PageMode {
  private readonly site = IS_SITE ? new Site() : undefined;
  private readonly packs: PackService = this.site?.packs ?? serverPacks;
  private readonly inventory: Inventory = this.site?.inventory ?? serverInventory;
  private readonly ranges = new Ranges(this.site?.ownScenarios.bind(this.site));
  private readonly offers = new PackOffers(this.packs);
  private readonly link = new OpenLink(
    this.site?.worker ?? new PackWorkerClient(),
    this.offers,
    this.ranges,
    this.inventory,
  );
  private readonly stored = this.link.over(this.site?.sources ?? serverSources());
  readonly measuring = signal<Measuring | undefined>(undefined);
  private readonly league = signal<League | undefined>(undefined);
  private isOpeningLadder = false;

  readonly siteAddress = this.site && new URL(IS_LEAGUE ? GAME_PAGE : ".", location.href).href;
  readonly sources: SourceService = {
    ...this.stored,
    change: (name, request) => {
      const change = this.stored.change(name, request);
      if (name === "remove") this.measuring.value?.challenges.startAgainAfter(request.id, change);
      return change;
    },
  };
  readonly helpTip = (): string => "F4 opens the code";
  readonly openFile = (file: File): void => void notice.attempt("open", openFile(file, this.ranges, this.offers));
  readonly openLink = (text: string): void => void notice.attempt("open", this.offerLink(text));
  readonly openMods = (): void => openModsScreen({ sharer: this, installer: this, site: this.site });
  readonly openMenu = (): void =>
    openMenu(
      <MainMenu
        openMods={this.openMods}
        openCode={() => this.openCode()}
        openChallenges={() => this.openLadder()}
        openResults={() => openResults(this.openMenu)}
      />,
    );
  /** Leaves a range or a replay for the player's match. With none begun, it is for the range before, or the menu. */
  private readonly leave = (): void => {
    if (!this.ranges.returnToEarlier())
      void playback.resumeMatch().then(() => playback.isMatchBegun || this.openMenu());
  };

  readonly status = [<LocalStatus openMenu={this.openMenu} />, <SparringOffer />];
  readonly cards = [
    <LinkCard link={this.link} ranges={this.ranges} />,
    <SessionBar leave={this.leave} />,
    computed(() => this.league.value?.card),
  ];
  readonly panels = <LabControls ranges={this.ranges} openFile={this.openFile} leave={this.leave} />;
  readonly belowArena = computed(() => this.measuring.value?.panel);
  readonly demonstration = signal<VNode | undefined>(undefined);

  constructor(private readonly tab: Tab) {
    if (this.site) settings.useSite(SITE_PATH);
    if (askedRuleset) settings.update(({ match }) => ({ match: { ...match, ruleset: askedRuleset } }));
    layout.isDemonstration = isDemonstration;
  }

  /** A link's mod is packed from the store like any other, so sending it on keeps it. */
  readonly exportPack: PackService["export"] = async (ids, tuned) => {
    if (this.link.pack?.mods.some(({ id }) => ids.includes(id))) await this.link.keep();
    return this.packs.export(ids, tuned);
  };

  readonly keep: PackService["keep"] = async (id, values) => {
    if (this.link.pack?.mods.some((mod) => mod.id === id)) await this.link.keep();
    const keep = (): Promise<KeptDefaults> => this.packs.keep(id, values);
    return loadedEditor()?.workspace.mergeAfter(id, keep) ?? keep();
  };

  private openCode(): void {
    code.open();
    if (playback.isBackdrop) playback.openWithMods(() => this.ranges.open(FIRST_RANGE));
  }

  /** The challenges come with the measuring panel, which scores them. */
  private async loadChallenges(): Promise<Challenges> {
    const { startMeasuring } = await import("../measuring/panel.tsx");
    const { ranges, sources, inventory, link } = this;
    const leave = (): void => void (ranges.returnToEarlier() || playback.resumeMatch().then(this.openMenu));
    this.measuring.value ??= startMeasuring({ ranges, sources, inventory, link, leave }, this.keep);
    return this.measuring.value.challenges;
  }

  private async openLadder(): Promise<void> {
    // The ladder waits for the mods' own challenges, and each press meanwhile would open another.
    if (this.isOpeningLadder) return;
    this.isOpeningLadder = true;
    await notice.attempt(
      "open",
      this.loadChallenges().then((challenges) => challenges.openLadder()),
    );
    this.isOpeningLadder = false;
  }

  /** Shows what a link holds, and flies it if the player says so. */
  private async offerLink(text: string): Promise<void> {
    const { link } = this;
    const pack = await link.read(text);
    if (!(await confirmLink(pack))) return forgetAddress();
    await link.load(pack);
    const { weapon } = link;
    const answered = weapon?.compiled.manifest.challenge;
    if (weapon && answered !== undefined && (await (await this.loadChallenges()).judge(answered, weapon.id))) return;
    if (answered === undefined && pack.scenarios.some(isChallenge)) return (await this.loadChallenges()).takeFromLink();
    closeDialogs();
    if (session.arena?.you === null) beginMatch({ mode: "practice" });
    if (!weapon) code.open({ mod: pack.mods[0]?.id });
  }

  /** Loads the league if this is the first time, and does what the address asks of it. */
  private async serveLeague(): Promise<void> {
    const { link, offers, sources, exportPack, openFile } = this;
    const { loadLeague } = await import("../league/league.tsx");
    const loaded = this.league.value ?? (await loadLeague({ link, offers, sources, exportPack, openFile }));
    this.league.value ??= loaded;
    await session.modsArrived;
    const errand = askedErrand();
    if (errand) await this.league.value.run(errand);
  }

  private async demonstrate(): Promise<VNode> {
    // A link that cannot be opened must not seem to have been, so no other mod is shown in its place.
    if (hasPackLink(location.hash)) await this.link.load(await this.link.read(location.hash));
    const id = selection.id ?? "";
    this.ranges.open(DEMONSTRATED_RANGES[0]);
    const { files = {} } = (await this.sources.read(id)) ?? {};
    const play = (): void => {
      layout.isDemonstration = false;
      this.openMenu();
    };
    return <Demonstration id={id} files={files} ranges={this.ranges} play={play} />;
  }

  /** A range or a fight from before a reload comes first, and then whatever the address asks for. */
  private async openFirstSession(): Promise<void> {
    const { ranges, tab } = this;
    // A link's mods are not loaded until the player has agreed to that again.
    const { range: earlier, fight } = isDemonstration || hasErrand || hasPackLink(location.hash) ? {} : tab.before;
    if (askedMode) beginMatch({ mode: askedMode }, Number(query.get("seed")) || undefined);
    else showBackdrop();
    if (!isDemonstration && !isAsked && !earlier && !fight) this.openMenu();
    if (!isDemonstration && hasPackLink(location.hash)) this.openLink(location.hash);

    // A range needs the mods, and may be one of their scenarios.
    await Promise.all([session.modsArrived, ranges.fetchScenarios()]);
    if (isDemonstration)
      this.demonstration.value = await this.demonstrate().catch(({ message }: Error) => (
        <FailedDemonstration message={message} />
      ));
    else if (earlier) await ranges.reopen(earlier, earlier.isChallenge ? (await this.loadChallenges()).ladder : []);
    else if (fight) reopenFight(fight);
    else if (askedRange !== null) ranges.open(askedRange, askedRuleset);
    else if (query.has("replay")) await openServedReplay();
    tab.track("range", () => ranges.current);
    tab.track("fight", currentFight);
    if (!this.site && !query.has("replay")) await takeInMedals(ranges);
  }

  begin(): void {
    // The settings go first, so that a mod that is turned off is never loaded.
    sendModSettings();
    if (this.site) void notice.attempt("site", loadSite(this.site), "The mods did not load: ");
    else void session.runner.followFeed(`ws://${location.host}${FEED_PATH}`);
    void notice.attempt("open", this.openFirstSession());
    if (IS_LEAGUE) void notice.attempt("league", this.serveLeague());
    pauseWhileAway();
    closeMenuOnOpening();
    fightAgainOnSave();
    // A dialog would take the keys that are meant for the code.
    session.on("over", () => code.hasFocus || openResults(this.openMenu));
    // A challenge can also be opened as a range, from the workbench, the address or a dropped file.
    session.on("arena", () => session.range?.isChallenge && this.loadChallenges());
    // The editor tells of a download that fails, since its own fails too.
    void when(() => code.isOpen).then(() => this.loadChallenges().catch(() => {}));
    // A browser does not reload the page when only the fragment changes, as when a second link is opened in its tab.
    window.addEventListener("hashchange", () => {
      if (!hasPackLink(location.hash) && !askedErrand()) return;
      if (isDemonstration) location.reload();
      else if (askedErrand()) void notice.attempt("league", this.serveLeague());
      else this.openLink(location.hash);
    });
  }
}
