/** The followed rocket: its memory, and graphs of its acceleration, its ops and whatever its mod plots. */

import type { Inspection } from "#runtime";
import type { RocketTelemetry } from "../../session/frame.ts";
import { button, element, h2, hint, renderIfChanged, setChildren } from "../dom.ts";
import { onChange } from "../state/changes.ts";
import { following } from "../state/following.ts";
import { session } from "../state/session.ts";
import { Graph, shortNumber } from "./graph.ts";

const LONGEST_WINDOW_SECONDS = 15;
/** A mod's plots are capped, but each reload can bring new names. */
const MAX_PLOTS = 16;
const COLORS = { commanded: "#e8a05a", achieved: "#56b4e9", ops: "#b392f0", plot: "#7ee7c0" };

class Inspector {
  readonly rocket: number;
  private readonly summary = element("p", { className: "quiet" });
  private readonly memory = element("table", { className: "memory" });
  private readonly graphs = element("div");
  private readonly accel: Graph;
  private readonly ops = new Graph("Ops", [{ color: COLORS.ops }]);
  private readonly plots = new Map<string, Graph>();
  private readonly firstAge: number;
  private latest: RocketTelemetry;
  private hasEnded = false;
  private isDrawDue = false;

  constructor(section: HTMLElement, first: RocketTelemetry) {
    this.rocket = first.rocket;
    this.firstAge = first.age;
    this.latest = first;
    const series = (["commanded", "achieved"] as const).map((label) => ({ label, color: COLORS[label] }));
    this.accel = new Graph("Accel", series, 2 * (session.arena?.rules.maxAccel ?? 0));
    setChildren(this.graphs, this.accel.element, this.ops.element);
    const title = h2(
      `Rocket ${first.rocket} · ${first.mod}`,
      button("Stop", () => following.follow(0), { title: "Esc" }),
    );
    setChildren(section, title, this.summary, this.memory, this.graphs);
  }

  /** Records one tick. Undefined telemetry means that the rocket has ended. */
  add(telemetry: RocketTelemetry | undefined): void {
    if (this.hasEnded) return;
    this.hasEnded = !telemetry;
    if (telemetry) {
      this.latest = telemetry;
      this.accel.add(telemetry.age, telemetry.commanded, telemetry.achieved);
      this.ops.add(telemetry.age, telemetry.ops);
      for (const [name, value] of telemetry.plots) this.plot(name)?.add(telemetry.age, value);
    }
    if (!this.isDrawDue) requestAnimationFrame(() => this.draw());
    this.isDrawDue = true;
  }

  private plot(name: string): Graph | undefined {
    if (!this.plots.has(name) && this.plots.size < MAX_PLOTS) {
      const graph = new Graph(name, [{ color: COLORS.plot }]);
      this.plots.set(name, graph);
      this.graphs.append(graph.element);
    }
    return this.plots.get(name);
  }

  private draw(): void {
    this.isDrawDue = false;
    const { age, speed, command, maxAccel, seeker } = this.latest;
    const contacts = seeker && `${seeker.beliefs.length} in view`;
    const agility = maxAccel !== session.arena?.rules.maxAccel && `agility ${shortNumber(maxAccel)} u/s²`;
    const parts = [
      `${age.toFixed(2)} s`,
      `${shortNumber(speed)} u/s`,
      this.hasEnded ? "ended" : command,
      contacts,
      agility,
    ];
    this.summary.textContent = parts.filter(Boolean).join(" · ");
    const from = Math.max(this.firstAge, age - LONGEST_WINDOW_SECONDS);
    for (const graph of [this.accel, this.ops, ...this.plots.values()]) graph.draw(from, Math.max(age, from + 1));
  }

  showMemory(inspection: Inspection): void {
    renderIfChanged(this.memory, inspection, () =>
      (["state", "shared"] as const).flatMap((owner) =>
        inspection[owner].map(([name, value]) =>
          element("tr", {}, element("th", {}, `${owner}.${name}`), element("td", {}, value)),
        ),
      ),
    );
  }
}

export function showInspector(section: HTMLElement): void {
  let inspector: Inspector | undefined;
  const how = session.can.controlTime
    ? "Pause or slow down, and click a rocket"
    : "Follow your shots, or middle-click a rocket,";
  const advice = hint("");
  onChange(() => {
    const text = session.can.inspect
      ? `${how} to see inside it.`
      : "Watching a replay runs no mods. Press Look inside to see a rocket's state.";
    renderIfChanged(advice, text, () => [text]);
    if (following.rocket !== 0 || advice.isConnected) return;
    inspector = undefined;
    setChildren(section, advice);
  });
  // Rocket ids restart with each trial of a range, so the same id may now belong to another rocket.
  session.on("arena", () => {
    inspector = undefined;
  });
  session.on("seeked", ({ telemetry: [first, ...rest] }) => {
    inspector = first && new Inspector(section, first);
    for (const reading of first ? [first, ...rest] : []) inspector?.add(reading);
    if (!first) setChildren(section, advice);
  });
  session.on("frame", ({ frame: { telemetry } }) => {
    if (telemetry?.rocket === following.rocket && inspector?.rocket !== telemetry.rocket)
      inspector = new Inspector(section, telemetry);
    if (inspector?.rocket === following.rocket) inspector.add(telemetry);
  });
  session.on("inspection", ({ inspection }) => inspector?.showMemory(inspection));
}
