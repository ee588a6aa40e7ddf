/** Opens practice ranges, from the built-in scenarios, the mods' own, or a file. */

import { describeProblem, InputError } from "#runtime";
import { builtInScenarios, type NamedScenario, parseScenarioFile } from "../../lab/scenarios/scenario.ts";
import { SCENARIOS_ROUTE } from "../../server/api.ts";
import type { RulesetName } from "../../sim/rules.ts";
import type { ServedScenario } from "../../store/mod-scenarios.ts";
import { notice } from "../state/notice.ts";
import { playback } from "../state/playback.ts";
import { makeReactive } from "../state/reactive.ts";
import { selection } from "../state/selection.ts";
import { session } from "../state/session.ts";
import { settings } from "../state/settings.ts";
import type { TabState } from "../state/tab-state.ts";

const POLL_INTERVAL_MS = 1000;
/** The range that flies beside the editor for someone who has not begun a match of their own. */
export const FIRST_RANGE = "crossing";

export type StoredRange = NonNullable<TabState["range"]>;

/** A scenario that names no ruleset is flown under the one that the player has been using. */
export async function startRange(named: NamedScenario, forced?: RulesetName, heldSeed?: number): Promise<void> {
  const ruleset = forced ?? named.scenario.ruleset ?? session.range?.ruleset ?? settings.current.match.ruleset;
  const open = async (): Promise<void> => {
    await playback.open((runner) => runner.openRange(named, ruleset, selection.id));
    if (heldSeed !== undefined) await session.runner.holdSeed(heldSeed);
  };
  if (session.catalogue.length > 0) await open();
  else playback.openWithMods(open);
}

export class Ranges {
  scenarios: readonly ServedScenario[] = builtInScenarios();
  /** The scenarios of a shared link that has not been kept. */
  temporary: readonly ServedScenario[] = [];
  /** What the open range was last told of its scenario, if that is one of `scenarios`. */
  private listed: ServedScenario | undefined;
  /** The last range that was not a challenge, unless a match has been shown since. */
  private earlier: StoredRange | undefined;
  private lastFile: { readonly name: string; readonly text: string } | undefined;

  /** @param fetchOwn Gives the scenarios of the mods that the browser keeps, on an exported site. */
  constructor(private readonly fetchOwn?: () => Promise<ServedScenario[]>) {
    makeReactive(this, "scenarios");
    session.on("arena", ({ arena: { mode } }) => {
      if (mode.type !== "replay" && !session.range?.isChallenge) this.earlier = this.current;
      const name = session.range?.name;
      if (name !== this.listed?.name) this.listed = name === undefined ? undefined : this.find(name);
    });
    setInterval(() => session.range && this.reopenIfEdited(session.range.name), POLL_INTERVAL_MS);
  }

  /** Refreshes `scenarios`. If the server cannot be reached, the list is left unchanged. */
  async fetchScenarios(): Promise<void> {
    const served: ServedScenario[] | undefined = await fetch(SCENARIOS_ROUTE)
      .then((response) => response.json())
      .catch(() => undefined);
    if (!served) return;
    const own = (await this.fetchOwn?.().catch(() => undefined)) ?? [];
    const all = [...builtInScenarios(), ...served, ...this.temporary, ...own];
    this.scenarios = [...new Map(all.map((entry) => [entry.name, entry])).values()];
  }

  private find(name: string): ServedScenario | undefined {
    return this.scenarios.find((entry) => entry.name === name);
  }

  private async reopenIfEdited(name: string): Promise<void> {
    await this.fetchScenarios();
    const { listed } = this;
    if (listed?.name !== name) return;
    const entry = this.find(name) ?? { name, error: `The scenario ${name} has been deleted or renamed.` };
    this.listed = entry;
    if (JSON.stringify(entry) !== JSON.stringify(listed)) void session.runner.updateRange(entry);
  }

  open(name: string, ruleset?: RulesetName): void {
    // A mod's own scenario is named `mod/scenario`, and is meant for that mod.
    const owner = selection.weapons.find(({ id }) => name.startsWith(`${id}/`));
    if (owner) selection.select(owner.id);
    void this.openEntry(name, this.find(name), ruleset);
  }

  private async openEntry(
    name: string,
    entry: ServedScenario | undefined,
    ruleset?: RulesetName,
    heldSeed?: number,
  ): Promise<void> {
    if (entry && "scenario" in entry) await startRange(entry, ruleset, heldSeed);
    else notice.fail("open", entry?.error ?? `There is no scenario "${name}".`);
  }

  private readFile(name: string, text: string): ServedScenario {
    this.lastFile = { name, text };
    try {
      return { name, scenario: parseScenarioFile(name, text) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { name, error: describeProblem(error) };
    }
  }

  openFile(name: string, text: string): void {
    void this.openEntry(name, this.readFile(name, text));
  }

  /** What it takes to open the current range again, after a reload. */
  get current(): StoredRange | undefined {
    if (!session.range) return undefined;
    const { name, ruleset, isChallenge, isHeld, seed } = session.range;
    const text = this.lastFile?.name === name ? this.lastFile.text : undefined;
    return { name, ruleset, isChallenge, mod: selection.id, heldSeed: isHeld ? seed : undefined, text };
  }

  /** Goes back from a replay or a challenge to the range that it took the place of. Returns false if there is none. */
  returnToEarlier(): boolean {
    const { earlier } = this;
    if (!earlier || playback.isMatchBegun || (session.range && !session.range.isChallenge)) return false;
    void this.reopen({ ...earlier, mod: undefined, heldSeed: undefined }, []);
    return true;
  }

  /** @param others Scenarios that are not in the list of ranges, such as the ladder's. */
  reopen({ name, ruleset, mod, heldSeed, text }: StoredRange, others: readonly ServedScenario[]): Promise<void> {
    if (mod !== undefined) selection.select(mod);
    const listed = others.find((entry) => entry.name === name) ?? this.find(name);
    return this.openEntry(name, text === undefined ? listed : this.readFile(name, text), ruleset, heldSeed);
  }
}
