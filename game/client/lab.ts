/** Opens practice ranges and replays, from the server or from the user's own files. */

import { decodeText, describeProblem, InputError } from "#runtime";
import { builtInScenarios, parseScenarioFile } from "../lab/scenario.ts";
import { isGzip, REPLAY_KIND } from "../replay/format.ts";
import { REPLAY_ROUTE, SCENARIOS_ROUTE, type ServedScenario } from "../server/api.ts";
import { download } from "./files.ts";
import { bytesOf } from "./packs/server.ts";
import { notice } from "./state/notice.ts";
import { playback } from "./state/playback.ts";
import { session } from "./state/session.ts";

const POLL_INTERVAL_MS = 1000;

export async function saveReplay(): Promise<void> {
  const saved = await session.runner.saveReplay();
  if (!saved) return;
  download(`match-${new Date().toISOString().slice(0, 19).replace(/\D/g, "")}.replay`, saved.bytes);
  if (!saved.isComplete) notice.show("bad", "The match was too long to record whole. The replay has its beginning.");
}

export class Lab {
  scenarios: ServedScenario[] = builtInScenarios();

  constructor() {
    setInterval(() => session.arena?.mode.type === "range" && this.reopenIfEdited(), POLL_INTERVAL_MS);
  }

  /** Refreshes `scenarios`. If the server cannot be reached, the list is left unchanged. */
  async fetchScenarios(): Promise<void> {
    const served: ServedScenario[] | undefined = await fetch(SCENARIOS_ROUTE)
      .then((response) => response.json())
      .catch(() => undefined);
    if (served)
      this.scenarios = [...new Map([...builtInScenarios(), ...served].map((entry) => [entry.name, entry])).values()];
  }

  private find(name: string): ServedScenario | undefined {
    return this.scenarios.find((entry) => entry.name === name);
  }

  private async reopenIfEdited(): Promise<void> {
    const mode = session.arena?.mode;
    const name = mode?.type === "range" ? mode.name : "";
    const before = JSON.stringify(this.find(name));
    await this.fetchScenarios();
    if (session.arena?.mode.type === "range" && JSON.stringify(this.find(name)) !== before) this.openRange(name);
  }

  openRange(name: string): void {
    const entry = this.find(name);
    if (entry && "scenario" in entry) playback.open((runner) => runner.openRange(entry));
    else notice.show("bad", entry?.error ?? `There is no scenario "${name}".`);
  }

  async openServedReplay(): Promise<void> {
    const response = await fetch(REPLAY_ROUTE);
    const bytes = await bytesOf(response);
    if (response.ok) playback.open((runner) => runner.openReplay("replay", bytes));
    else notice.show("bad", "The server has no replay to show.");
  }

  /** Opens a replay or a scenario, telling the two apart by their content. */
  openFile(name: string, bytes: Uint8Array): void {
    const text = isGzip(bytes) ? undefined : decodeText(bytes);
    try {
      if (text === undefined || text.includes(`"${REPLAY_KIND}"`))
        playback.open((runner) => runner.openReplay(name, bytes));
      else playback.open((runner) => runner.openRange({ name, scenario: parseScenarioFile(name, text) }));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notice.show("bad", describeProblem(error));
    }
  }
}
