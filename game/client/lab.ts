/** Opens practice ranges and replays, from the server or from the user's own files. */
import { describeProblem, InputError } from "../../runtime/common/errors.ts";
import { decodeText } from "../../runtime/common/text.ts";
import { builtInScenarios, parseScenarioFile } from "../lab/scenario.ts";
import { isGzip, REPLAY_KIND } from "../replay/format.ts";
import { REPLAY_ROUTE, SCENARIOS_ROUTE, type ServedScenario } from "../server/api.ts";
import { download } from "./files.ts";
import type { Desk } from "./state/playback.ts";

const RECHECK_MS = 1000;

export class Lab {
  scenarios: ServedScenario[] = builtInScenarios();
  private readonly desk: Desk;

  constructor(desk: Desk) {
    this.desk = desk;
    desk.sim.on("replay", ({ bytes, isWhole }) => {
      download(`match-${new Date().toISOString().slice(0, 19).replace(/\D/g, "")}.replay`, bytes);
      if (!isWhole) desk.tell("bad", "The match was too long to record whole. The replay has its beginning.");
    });
    setInterval(() => desk.sim.arena?.mode.type === "range" && this.followEdits(), RECHECK_MS);
  }

  /** With the server away, the list stays as it was. */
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

  private async followEdits(): Promise<void> {
    const mode = this.desk.sim.arena?.mode;
    const name = mode?.type === "range" ? mode.name : "";
    const before = JSON.stringify(this.find(name));
    await this.fetchScenarios();
    if (this.desk.sim.arena?.mode.type === "range" && JSON.stringify(this.find(name)) !== before) this.openRange(name);
  }

  openRange(name: string): void {
    const entry = this.find(name);
    if (entry && "scenario" in entry) this.desk.open({ type: "openRange", named: entry });
    else this.desk.tell("bad", entry?.error ?? `There is no scenario "${name}".`);
  }

  async openServedReplay(): Promise<void> {
    const response = await fetch(REPLAY_ROUTE);
    if (response.ok)
      this.desk.open({ type: "openReplay", name: "replay", bytes: new Uint8Array(await response.arrayBuffer()) });
    else this.desk.tell("bad", "The server has no replay to show.");
  }

  /** Takes a replay or a scenario. */
  openFile(name: string, bytes: Uint8Array): void {
    const text = isGzip(bytes) ? undefined : decodeText(bytes);
    try {
      if (text === undefined || text.includes(`"${REPLAY_KIND}"`)) this.desk.open({ type: "openReplay", name, bytes });
      else this.desk.open({ type: "openRange", named: { name, scenario: parseScenarioFile(name, text) } });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.desk.tell("bad", describeProblem(error));
    }
  }
}
